"""Finds discourse connectives, with their senses and arguments, from the encoder's vectors."""
