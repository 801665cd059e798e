"""Everything between spaCy's Docs and our plain Documents, tokenising included."""
