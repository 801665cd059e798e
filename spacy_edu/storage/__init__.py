"""Storing files safely: atomic writes, and model folders with hashes and a format version."""
