"""A chunk of a document, as plain data."""

from typing import NamedTuple

from .pickling import public

# Joins a chunk's headings wherever they must be one string.
HEADING_SEPARATOR = " > "


@public
class Chunk(NamedTuple):
    """A stretch of a text that is short enough to embed or retrieve.

    text: the chunk's text.
    start_char, end_char: its character offsets in the whole text.
    headings: the titles that all of it stands under, outermost first.
    text_with_context: its headings, the header of a table that began earlier, and its text.
        None unless you ask for context.
    page: the page that it starts on, if the document has pages.
    start_time: the second at which it starts, if the document is subtitles.
    language: the language that was found for its text, with `lang="auto"`.
    """

    text: str
    start_char: int
    end_char: int
    headings: list[str]
    text_with_context: str | None = None
    page: int | None = None
    start_time: float | None = None
    language: str | None = None
