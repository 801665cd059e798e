"""The spaCy component, and the ways to run it on documents."""
