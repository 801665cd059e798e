"""Makes a stretch of a document into a chunk, with its headings and context, and measures it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real

from ..data.chunk import HEADING_SEPARATOR, Chunk
from ..data.document import Document
from ..data.kinds import HEADING, block_index, headings_above
from ..errors import EduError
from .blocks import Blocks

# Context is shortened until it takes no more than this share of the limit.
MOST_CONTEXT = 0.75
AFTER_THE_HEADINGS = "\n\n"


@dataclass(frozen=True)
class ChunkSettings:
    """What chunks should be like. Users' pickles hold these, so a new setting needs a default.

    max_length, length, overlap, join_sections, context: as for `spacy_edu.split`.
    embedded: gives the string that must fit the limit in place of a chunk's text. LlamaIndex, for
        one, embeds a chunk together with its metadata.
    parent_headings: if the text was a chunk itself, that chunk's headings as one string.
    """

    max_length: float
    length: Callable[[str], float] = len
    overlap: float = 0
    join_sections: bool = True
    context: bool = False
    embedded: Callable[[Chunk], str] | None = None
    parent_headings: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.max_length, Real) or not self.max_length > 0:
            raise EduError(
                f"The greatest length must be a number above 0, got {self.max_length!r}."
            )
        if not isinstance(self.overlap, Real) or not 0 <= self.overlap < self.max_length:
            raise EduError(
                f"The overlap must be 0 or more, and less than the greatest length of "
                f"{self.max_length}, got {self.overlap!r}."
            )
        if not callable(self.length) or not isinstance(self.length("a"), Real):
            raise EduError(
                f"length must be a function from a string to a number, got {self.length!r:.60}. "
                "For a tokenizer, pass: lambda text: len(tokenizer.encode(text))"
            )


class Excerpts:
    """The chunks that could be made of one document, each named by its character offsets."""

    def __init__(self, document: Document, settings: ChunkSettings) -> None:
        self.blocks = Blocks(document)
        self.max_length = settings.max_length
        # Whether more than a chunk's text counts towards the limit.
        self.adds_text = settings.context or settings.embedded is not None
        self._document, self._settings = document, settings
        self._outer, self._trusts_headings = _inheritance(self.blocks, settings.parent_headings)
        self._contexts: dict[tuple[tuple[str, ...], str], str] = {}

    def text_length(self, start: int, end: int) -> float:
        """Measure just the text between two offsets."""
        return self._settings.length(self._document.text[start:end])

    def size(self, start: int, end: int) -> float:
        """Measure all that counts towards the limit, for the chunk between two offsets."""
        if not self.adds_text:
            return self.text_length(start, end)
        return self._size_of(self._with_context(start, end))

    def fits(self, start: int, end: int) -> bool:
        return self.size(start, end) <= self.max_length

    def fits_alone(self, start: int, end: int) -> bool:
        """Tell whether the text between two offsets fits, if need be without its context."""
        return self._size_of(self.chunk(start, end)) <= self.max_length

    def chunk(self, start: int, end: int) -> Chunk:
        """Make the chunk between two offsets. A token that leaves no room gets no context."""
        chunk = self._with_context(start, end)
        if self._settings.context and self._size_of(chunk) > self.max_length:
            chunk = chunk._replace(text_with_context=chunk.text)
        return chunk._replace(**self._document.origin_at(start))

    def _with_context(self, start: int, end: int) -> Chunk:
        text = self._document.text[start:end]
        titles = headings_above(self.blocks, start, end) if self._trusts_headings else []
        headings = [*self._outer, *titles]
        if not self._settings.context:
            return Chunk(text, start, end, headings)
        key = self._titles_outside(headings, start, end), self.blocks.header_above(start)
        if key not in self._contexts:
            self._contexts[key] = next(
                context
                for context in _contexts(*key)
                if not context
                or self._size_of(Chunk("", 0, 0, headings, context))
                <= MOST_CONTEXT * self.max_length
            )
        return Chunk(text, start, end, headings, self._contexts[key] + text)

    def _titles_outside(self, headings: list[str], start: int, end: int) -> tuple[str, ...]:
        """Give a chunk's headings, less those that its text opens with."""
        index = block_index(self.blocks, start)
        first = self.blocks[index]
        is_whole = first.start == start and self.blocks.ends[index] <= end
        if self._trusts_headings and first.kind == HEADING and first.headings and is_whole:
            return tuple(headings[: len(self._outer) + len(first.headings) - 1])
        return tuple(headings)

    def _size_of(self, chunk: Chunk) -> float:
        embedded = self._settings.embedded
        return self._settings.length(embedded(chunk) if embedded else text_to_embed(chunk))


def text_to_embed(chunk: Chunk) -> str:
    """Give a chunk's text, with its context if it has any."""
    return chunk.text if chunk.text_with_context is None else chunk.text_with_context


def _contexts(headings: Sequence[str], header: str) -> Iterator[str]:
    """Yield what could stand before a chunk's text, from the fullest context down to none."""
    titles = [HEADING_SEPARATOR.join(headings[i:]) for i in range(len(headings))]
    # A Markdown table's header ends with a line of dashes, which can be spared.
    for rows in [header, header.splitlines()[0], ""] if header else [""]:
        for title in [*titles, ""]:
            yield (title and title + AFTER_THE_HEADINGS) + (rows and rows + "\n")


def _inheritance(blocks: Blocks, parent_headings: str) -> tuple[list[str], bool]:
    """For a text that was a chunk, give the titles outside it, and whether its headings are real.

    A chunk with headings in it opens with one, and the titles that all its blocks share end the
    chunk's list. In any other chunk, what looks like a heading is none: a comment in code, say.
    """
    if not parent_headings or not blocks:
        return [], True
    outer = parent_headings.split(HEADING_SEPARATOR)
    shared = HEADING_SEPARATOR.join(headings_above(blocks, 0, len(blocks.text)))
    inner = shared.split(HEADING_SEPARATOR) if shared else []
    count = len(outer) - len(inner)
    if blocks[0].kind == HEADING and outer[count:] == inner:
        return outer[:count], True
    return outer, False
