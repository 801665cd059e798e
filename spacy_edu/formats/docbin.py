"""spaCy's DocBin, with the EDUs in `doc.spans["edu"]`."""

import zlib
from collections.abc import Iterable, Iterator

import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..document import Document
from ..errors import EduError
from ..pipeline.conversion import (
    annotated_doc,
    document_of,
    edus_of,
    original_doc,
    set_name_and_fields,
)
from ..pipeline.extensions import DEFAULT_KEY
from .sink import Sink
from .source import Source


def read(source: Source) -> Iterator[Document]:
    source.file.seek(0)
    try:
        docs = DocBin(store_user_data=True).from_bytes(source.file.read())
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise EduError(f"{source.place} is no whole DocBin. Save it again.") from error
    for number, doc in enumerate(docs.get_docs(Vocab()), start=1):
        document = document_of(doc)
        document.name = document.name or source.name + f"-{number}" * (len(docs) > 1)
        document.place = f"{source.place}, document {number}"
        document.originals["spacy"] = doc
        yield document


def write(documents: Iterable[Document], sink: Sink) -> None:
    """A DocBin is one compressed block, so it is built in memory."""
    nlp = spacy.blank("en")
    docs = DocBin(store_user_data=True)
    for document in documents:
        doc = original_doc(document)
        if doc is None or DEFAULT_KEY not in doc.spans or edus_of(doc) != document.edus:
            doc = annotated_doc(nlp, document)
        set_name_and_fields(doc, document)
        docs.add(doc)
    sink.file.write(docs.to_bytes())
