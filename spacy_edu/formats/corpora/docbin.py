"""spaCy's DocBin, with the EDUs in `doc.spans["edu"]`."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import spacy
import srsly
from spacy.lang.en import English
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab, create_vocab

from ...data.document import Document
from ...data.languages import ENGLISH
from ...data.originals import Originals
from ...errors import EduError, warn
from ...spacy_doc.conversion import (
    annotated_doc,
    document_of,
    original_with_edus,
    set_name_and_fields,
    with_connectives,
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
    blank, vocab = cache(spacy.blank), create_vocab(ENGLISH, English.Defaults)
    docs = DocBin(store_user_data=True)
    for document in documents:
        doc = original_with_edus(document)
        if doc is None:
            tokens = document.tokens
            if tokens is None:
                tokens = token_offsets(blank(document.language or ENGLISH), document.text)
            doc = annotated_doc(vocab, replace(document, tokens=tokens))
        else:
            doc = _storable_copy(doc)
        set_name_and_fields(doc, document)
        docs.add(with_connectives(doc, document))
    sink.file.write(docs.to_bytes())


def _storable_copy(doc: Doc) -> Doc:
    """Copy a user's Doc, less the user data that a DocBin cannot hold."""
    copy = Doc(doc.vocab).from_bytes(doc.to_bytes(exclude=["user_data", "tensor"]))
    for key, value in doc.user_data.items():
        try:
            srsly.msgpack_dumps({key: value})
        except (TypeError, ValueError, OverflowError):
            name = key[1] if isinstance(key, tuple) and key[0] == "._." else key
            warn(f"A DocBin cannot hold the Doc's {name!r}, which is left out.")
        else:
            copy.user_data[key] = value
    return copy
