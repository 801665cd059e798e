"""spaCy's DocBin, with the EDUs in `doc.spans["edu"]`."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ...data.document import Document
from ...data.languages import ENGLISH
from ...data.originals import Originals
from ...errors import EduError
from ...spacy_doc.conversion import (
    annotated_doc,
    document_of,
    original_with_edus,
    set_name_and_fields,
)
from ...spacy_doc.tokenising import token_offsets
from ..sink import Sink
from ..source import Source


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each Doc. It keeps the Doc, so that other annotations are not lost."""
    source.file.seek(0)
    try:
        docs = DocBin(store_user_data=True).from_bytes(source.file.read())
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise EduError(f"{source.place} is no whole DocBin. Save it again.") from error
    for number, doc in enumerate(docs.get_docs(Vocab()), start=1):
        document = document_of(doc)
        document.name = document.name or source.name + f"-{number}" * (len(docs) > 1)
        document.place = f"{source.place}, document {number}"
        document.originals = Originals(doc=doc, relations=document.originals.relations)
        yield document


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write one DocBin. It is built in memory, as it is one compressed block."""
    blank = cache(spacy.blank)
    docs = DocBin(store_user_data=True)
    for document in documents:
        doc = original_with_edus(document)
        if doc is None:
            is_tokenised = document.tokens is not None
            nlp = blank(ENGLISH if is_tokenised else document.language or ENGLISH)
            tokens = (
                token_offsets(nlp, document.text) if document.tokens is None else document.tokens
            )
            doc = annotated_doc(nlp.vocab, replace(document, tokens=tokens))
        set_name_and_fields(doc, document)
        docs.add(doc)
    sink.file.write(docs.to_bytes())
