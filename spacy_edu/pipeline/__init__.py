"""What spaCy registers: the two components, their attributes, the scorer and the corpus reader."""
