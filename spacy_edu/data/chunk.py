"""A chunk of a document, as plain data."""

from typing import NamedTuple


class Chunk(NamedTuple):
    """A stretch of a text that is short enough to embed or retrieve.

    text: the chunk's text.
    start_char, end_char: its character offsets in the whole text.
    headings: the titles above it, outermost first.
    """

    text: str
    start_char: int
    end_char: int
    headings: list[str]
