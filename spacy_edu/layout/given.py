"""Makes an outline from blocks that are known, because a reader or the caller gave them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..data.document import trimmed
from ..data.kinds import (
    CODE,
    FRONT_MATTER,
    ITEM,
    KINDS,
    MARKUP,
    PARAGRAPH,
    TABLE,
    BlockStart,
)
from ..errors import EduError, require_choice
from .inline import mark_code
from .lines import add_row, typed_region
from .notes import mark_notes
from .outline import ATTACHED, UNREAD, Line, Outline, Region


class InlineMarks(NamedTuple):
    """What a reader knows of the text inside its blocks, as pairs of offsets.

    code: inline code and formulas, which are never cut.
    notes: the marks of footnotes and citations, which the encoder does not see.
    markers: the bullets and numbers of list items, which it does not see either.
    sentence_starts: single offsets, of sentences that no stop comes before.
    """

    code: list[tuple[int, int]]
    notes: list[tuple[int, int]]
    markers: list[tuple[int, int]]
    sentence_starts: list[int]


def given_outline(text: str, blocks: Sequence[Any], marks: InlineMarks | None = None) -> Outline:
    """Outline a text by its blocks, which are BlockStarts or tuples like them.

    The text is taken for plain text, so that nothing in it counts as Markdown. Each line of a
    table is a row. Without `marks`, an item's bullet or number is guessed.
    """
    outline = Outline(text)
    lines = outline.lines()
    if marks:
        _mark_inline(outline, marks)
    # In the files that readers read, people type a list's numbers into ordinary paragraphs.
    may_have_typed_marker = (PARAGRAPH,) if marks else (ITEM,)
    for block, start, end in _extents(text, blocks):
        if block.kind == TABLE:
            first, stop = (
                bisect_left(lines, edge, key=lambda line: line.end) for edge in (start, end)
            )
            for line in lines[first : stop + 1]:
                if (content := max(start, line.content)) < min(end, line.end):
                    add_row(outline, Line(content, content, min(end, line.end)), block.level)
        elif block.kind in may_have_typed_marker and not outline.flags[start]:
            outline.regions.append(typed_region(outline, Line(start, start, end), block.kind))
        else:
            level = block.level or len(block.headings) or 1
            outline.regions.append(Region(start, end, block.kind, level))
            if block.kind in (CODE, FRONT_MATTER, MARKUP):
                outline.closing_markup(start, end)
    outline.add_headings()
    mark_notes(outline)
    return outline


def checked_blocks(text: str, blocks: Sequence[Any]) -> list[BlockStart]:
    """Give the caller's blocks as BlockStarts, or an error that names the one that is wrong."""
    checked: list[BlockStart] = []
    for index, given in enumerate(blocks):
        try:
            block = BlockStart(*given)
        except TypeError:
            raise EduError(
                f'blocks[{index}] is {given!r:.60}. Give a start and a kind, as in (0, "heading").'
            ) from None
        require_choice(f"The kind of blocks[{index}]", block.kind, KINDS)
        earliest = checked[-1].start if checked else 0
        if not isinstance(block.start, int) or not earliest <= block.start <= len(text):
            raise EduError(
                f"blocks[{index}] starts at {block.start!r}. Give character offsets in rising "
                f"order, from 0 to the text's length, {len(text)}."
            )
        if not isinstance(block.level, int):
            raise EduError(f"blocks[{index}] has the level {block.level!r}. Give a whole number.")
        checked.append(block)
    return checked


def _extents(text: str, blocks: Sequence[Any]) -> Iterator[tuple[BlockStart, int, int]]:
    """Yield each block that has words, with its start and end less the whitespace around it."""
    for block, following in pairwise([*checked_blocks(text, blocks), BlockStart(len(text), "")]):
        start, end = trimmed(text[block.start : following.start], block.start)
        if start < end:
            yield block, start, end


def _mark_inline(outline: Outline, marks: InlineMarks) -> None:
    """Flag code, notes and markers as they are flagged in Markdown."""
    for start, end in marks.code:
        mark_code(outline, start, start, end)
        outline.flags[start] &= ~ATTACHED  # there is no backtick for a cut to fall before
    for start, end in marks.notes:
        outline.mark(start, end, UNREAD | ATTACHED)
    for start, end in marks.markers:
        outline.opening_markup(start, end)
    outline.sentence_starts.update(marks.sentence_starts)
