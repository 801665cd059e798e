"""A Doc's chunks, as Spans."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from spacy.tokens import Doc, Span

from ..chunking.chunker import Chunker
from ..data.block import OPENS_EDU
from ..errors import EduError
from .conversion import document_of
from .details import OPENS, detail, edu_group

LABEL = "CHUNK"


def chunk_spans(doc: Doc, chunker: Chunker) -> list[Span]:
    if not isinstance(doc, Doc) or (edus := edu_group(doc)) is None:
        given = "a Doc with no EDUs" if isinstance(doc, Doc) else type(doc).__name__
        raise EduError(
            f"chunks takes a segmented Doc, got {given}. Make one with spacy_edu.load()(text)."
        )
    document = document_of(doc, next(key for key, own in doc.spans.items() if own is edus))
    if opens := detail(edus, OPENS):  # the Doc's own sentences may be others
        starts = [edu.start_char for edu, own in zip(edus, opens, strict=True) if own != OPENS_EDU]
        document = replace(document, sentence_starts=starts)
    offsets = [token.idx for token in doc]
    return [
        Span(doc, bisect_right(offsets, start) - 1, bisect_left(offsets, end), label=LABEL)
        for start, end in chunker(document)
    ]
