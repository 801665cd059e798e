"""The annotated formats of the field: CoNLL-U, rs3, dis, DocBin and others."""
