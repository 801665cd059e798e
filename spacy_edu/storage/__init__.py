"""Hashed, atomic and versioned folders, and the values that format 1 left unwritten."""
