"""Gives a segmented Doc's chunks as Spans."""

from dataclasses import replace

from spacy.tokens import Doc, Span

from ..chunking.chunker import Chunker
from ..data.chunk import Chunk
from ..data.document import Document, trimmed
from ..errors import EduError
from .conversion import annotated_doc, segmented_document, spans_at
from .details import edu_key

LABEL = "CHUNK"


def chunk_spans(doc: Doc, chunker: Chunker) -> list[Span]:
    """Cut a Doc that has EDUs into Spans. With context, each gets `span._.text_with_context`.

    If a token is too long for a chunk, they are Spans of a new Doc in which that token is split.
    """
    document = _segmented(doc)
    chunks = chunker.chunks(document)
    # A Span starts at a word, and so leaves out the indentation that a chunk of code starts with.
    offsets = [trimmed(chunk.text, chunk.start_char) for chunk in chunks]
    tokens = document.tokens_or_words()
    if not {end for _, end in offsets} <= {end for _, end in tokens}:
        doc = annotated_doc(doc.vocab, replace(document, tokens=sorted(tokens + offsets)))
    spans = spans_at(doc, offsets, LABEL)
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
    document = _segmented(doc)
    return chunker.chunks(replace(document, text=text or document.text))


def _segmented(doc: Doc) -> Document:
    if not isinstance(doc, Doc) or (key := edu_key(doc)) is None:
        given = "a Doc with no EDUs" if isinstance(doc, Doc) else type(doc).__name__
        raise EduError(
            f"chunks takes a segmented Doc, got {given}. Make one with spacy_edu.load()(text), or "
            "cut a text with spacy_edu.split."
        )
    return segmented_document(doc, key)
