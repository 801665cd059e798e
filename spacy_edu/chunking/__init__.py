"""Cuts a segmented document into chunks for retrieval."""
