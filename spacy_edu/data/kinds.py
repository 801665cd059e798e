"""The kinds of block, such as heading or code, and the record that says where a block starts."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

KINDS = PARAGRAPH, HEADING, ITEM, QUOTE, TABLE, CODE, FRONT_MATTER, MARKUP = (
    *("paragraph", "heading", "item", "quote"),
    *("table", "code", "front_matter", "markup"),
)


class BlockStart(NamedTuple):
    """The start of a block: a paragraph, a heading, a list item and so on.

    The block reaches up to the start of the next one.

    start: its character offset in the document's text.
    kind: "paragraph", "heading", "item", "quote", "table", "code", "front_matter" or "markup".
    headings: the titles above it, outermost first. A heading's list ends with its own title.
        The segmenter fills this in.
    level: for a heading that you give, its rank: 1 is the highest.
    """

    start: int
    kind: str
    headings: tuple[str, ...] = ()
    level: int = 0


def block_index(blocks: Sequence[BlockStart], offset: int) -> int:
    """Give the index of the block that holds the character at `offset`."""
    return max(0, bisect_right(blocks, offset, key=lambda block: block[0]) - 1)


def headings_above(blocks: Sequence[BlockStart], start: int, end: int) -> list[str]:
    """Give the titles above the characters from `start` to `end`, outermost first.

    If the stretch opens with headings, they count as titles above it.
    """
    if not blocks:
        return []
    index, last = block_index(blocks, start), block_index(blocks, end - 1)
    while index < last and blocks[index].kind == HEADING:
        index += 1
    return list(blocks[index].headings)
