"""The spaCy component, and all else that knows about Docs."""
