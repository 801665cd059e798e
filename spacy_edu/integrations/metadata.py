"""The metadata that both integrations give a chunk, and read when a chunk is split again."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..chunking.excerpts import AFTER_THE_HEADINGS
from ..data.chunk import HEADING_SEPARATOR, Chunk
from ..data.document import Document
from ..data.fields import LANGUAGE, with_source, without_clashes

# A chunk's headings, as one string: many vector stores take no lists.
HEADINGS = "headings"
# With context, the number of characters that stand before the chunk's text.
CONTEXT_LENGTH = "context_length"
# Where the chunk's text starts in the whole text. LangChain's splitters use this name.
START_INDEX = "start_index"


class Parent(NamedTuple):
    """A text to split, which may be a chunk itself.

    text: the text, less any headings that were put before it as context.
    offset: the number of characters that those headings took.
    headings: the headings that its metadata names.
    """

    text: str
    offset: int
    headings: str
    metadata: Mapping[str, Any]

    @classmethod
    def of(cls, text: str, metadata: Mapping[str, Any]) -> "Parent":
        headings, offset = metadata.get(HEADINGS), 0
        headings = headings if isinstance(headings, str) else ""
        if headings and metadata.get(CONTEXT_LENGTH):
            titles, gap, _ = text.partition(AFTER_THE_HEADINGS)
            offset = len(titles + gap) if titles in headings else 0
        return cls(text[offset:], offset, headings, metadata)

    def metadata_for(self, chunk: Chunk) -> dict[str, Any]:
        """Give the entries that a chunk of this text has in addition to the text's metadata."""
        entries: dict[str, Any] = {}
        if isinstance(self.metadata.get(HEADINGS, ""), str):  # any other value is the user's
            entries[HEADINGS] = HEADING_SEPARATOR.join(chunk.headings)
        if chunk.text_with_context is not None or CONTEXT_LENGTH in self.metadata:
            entries[CONTEXT_LENGTH] = len(chunk.text_with_context or chunk.text) - len(chunk.text)
        if chunk.language and LANGUAGE not in self.metadata:
            entries[LANGUAGE] = chunk.language
        return entries


def file_metadata(document: Document) -> dict[str, Any]:
    """Give what all the chunks of a file's document share: its fields, its source and its row.

    A field gets "input_" before its name if a chunk needs that name.
    """
    row = {} if document.row is None else {"row": document.row}
    needed = [HEADINGS, CONTEXT_LENGTH, START_INDEX, *row, *document.origin_at(0)]
    return without_clashes(with_source(document.fields, document.source), needed) | row


def place_metadata(document: Document, chunk: Chunk) -> dict[str, Any]:
    """Say where a chunk starts: at which character, and on which page or at which second."""
    return {START_INDEX: chunk.start_char, **document.origin_at(chunk.start_char)}
