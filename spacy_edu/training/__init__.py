"""Training encoders, CRFs and discourse parsers. It works on plain records, without spaCy."""
