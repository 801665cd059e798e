"""Builds discourse (RST) trees over EDUs, and derives dependencies and summaries from them."""
