"""Finds sentences, and gives each a constituency tree with part-of-speech tags.

The tree comes from our encoder, from a benepar model or from the caller. Some models use no tree.
"""
