"""Gives a segmented Doc's chunks as Spans."""

from dataclasses import replace

from spacy.tokens import Doc, Span

from ..chunking.chunker import Chunker
from ..data.chunk import Chunk
from ..data.document import trimmed
from ..errors import EduError
from .conversion import segmented_document, spans_at
from .details import edu_key

LABEL = "CHUNK"


def chunk_spans(doc: Doc, chunker: Chunker) -> list[Span]:
    """Cut a Doc that has EDUs into Spans. With context, each gets `span._.text_with_context`."""
    chunks = doc_chunks(doc, chunker)
    # A Span starts at a word, and so leaves out the indentation that a chunk of code starts with.
    spans = spans_at(doc, (trimmed(chunk.text, chunk.start_char) for chunk in chunks), LABEL)
    if chunker.context:
        if not Span.has_extension("text_with_context"):
            Span.set_extension("text_with_context", default=None)
        for span, chunk in zip(spans, chunks, strict=True):
            span._.text_with_context = chunk.text_with_context
    return spans


def doc_chunks(doc: Doc, chunker: Chunker, text: str | None = None) -> list[Chunk]:
    """Cut a Doc that has EDUs into plain chunks.

    `text` is what the Doc was made of, with any characters that a Doc cannot hold.
    """
    if not isinstance(doc, Doc) or (key := edu_key(doc)) is None:
        given = "a Doc with no EDUs" if isinstance(doc, Doc) else type(doc).__name__
        raise EduError(
            f"chunks takes a segmented Doc, got {given}. Make one with spacy_edu.load()(text), or "
            "cut a text with spacy_edu.split."
        )
    document = segmented_document(doc, key)
    return chunker.chunks(replace(document, text=text or document.text))
