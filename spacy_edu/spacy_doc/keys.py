"""The names under which a Doc holds our annotation. Stored Docs depend on them."""

DEFAULT_KEY = "edu"
LABEL = "EDU"
# This attr marks a span group as ours, and gives the version of what its other attrs hold.
VERSION_ATTR, VERSION = "edu_format", 1
# The span group in which spacy-layout describes a document's blocks.
LAYOUT_SPANS = "layout"

# These keys of `Doc.user_data` hold the Document's attributes that a Doc has no place for.
NAME_KEY = "spacy_edu.name.v1"
SOURCE_KEY = "spacy_edu.source.v1"
FIELDS_KEY = "spacy_edu.fields.v1"
# A corpus's constituency trees, as one bracketed string a sentence.
TREES_KEY = "spacy_edu.trees.v1"
# The blocks that a reader or the caller gave, with their markup, and the text's pages or times.
STRUCTURE_KEY = "spacy_edu.structure.v1"
