"""Between spaCy's Docs and the plain records."""
