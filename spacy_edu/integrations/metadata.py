"""The metadata that both integrations give a chunk, and read when a chunk is split again."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..chunking.excerpts import AFTER_THE_HEADINGS
from ..data.chunk import HEADING_SEPARATOR, Chunk
from ..data.fields import LANGUAGE

# A chunk's headings, as one string: many vector stores take no lists.
HEADINGS = "headings"
# With context, the number of characters that stand before the chunk's text.
CONTEXT_LENGTH = "context_length"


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
