"""Cuts a document into chunks for retrieval, between its sections, blocks, sentences and EDUs."""
