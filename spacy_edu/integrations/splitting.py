"""What the integrations share: from a text to its chunks."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from spacy.language import Language

from ..api import load
from ..chunking.chunker import Chunker
from ..pipeline.extensions import headings_of
from ..spacy_doc.chunks import chunk_spans


class Chunk(NamedTuple):
    text: str
    start: int
    # One string, as many vector stores take no lists.
    headings: str


@cache
def shared_pipeline(model: str, layout: str | None) -> Language:
    return load(model, layout=layout)


def split(nlp: Language, text: str, chunker: Chunker) -> Iterator[Chunk]:
    for span in chunk_spans(nlp(text), chunker):
        own = text[span.start_char : span.end_char]
        yield Chunk(own, span.start_char, " > ".join(headings_of(span)))
