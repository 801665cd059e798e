"""Measures, reports and explanations."""
