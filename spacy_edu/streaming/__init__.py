"""Clauses from a text that is still being written: its words, their boundaries, and the chunks."""
