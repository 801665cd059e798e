"""The names under which a Doc holds our annotation. Stored Docs depend on them."""

DEFAULT_KEY = "edu"
LABEL = "EDU"
# Marks a span group as ours, and versions what its attrs hold.
VERSION_ATTR, VERSION = "edu_format", 1
# In `Doc.user_data`. The trees are a corpus's parses, as one bracketed string a sentence.
NAME_KEY, FIELDS_KEY, TREES_KEY = "spacy_edu.name.v1", "spacy_edu.fields.v1", "spacy_edu.trees.v1"
