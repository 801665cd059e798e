"""Gives a segmented Doc's chunks as Spans."""

from spacy.tokens import Doc, Span

from ..chunking.chunker import Chunker
from ..engine import Engine
from ..errors import EduError
from .conversion import segmented_document, spans_at
from .details import edu_key

LABEL = "CHUNK"


def chunk_spans(doc: Doc, chunker: Chunker) -> list[Span]:
    """Cut a Doc that has EDUs into chunks."""
    if not isinstance(doc, Doc) or (key := edu_key(doc)) is None:
        given = "a Doc with no EDUs" if isinstance(doc, Doc) else type(doc).__name__
        raise EduError(
            f"chunks takes a segmented Doc, got {given}. Make one with spacy_edu.load()(text)."
        )
    chunks = Engine(chunker=chunker).run(segmented_document(doc, key)).chunks or ()
    return spans_at(doc, ((chunk.start_char, chunk.end_char) for chunk in chunks), LABEL)
