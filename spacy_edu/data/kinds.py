"""The kinds of block, such as heading or code, and the record that says where a block starts."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .pickling import public

KINDS = PARAGRAPH, HEADING, ITEM, QUOTE, TABLE, CODE, FRONT_MATTER, MARKUP = (
    *("paragraph", "heading", "item", "quote"),
    *("table", "code", "front_matter", "markup"),
)
# The level of a table whose first row is data like the other rows.
NO_HEADER = -1


@public
class BlockStart(NamedTuple):
    """The start of a block: a paragraph, a heading, a list item and so on.

    The block reaches up to the start of the next one.

    start: its character offset in the document's text.
    kind: "paragraph", "heading", "item", "quote", "table", "code", "front_matter" or "markup".
    headings: the titles above it, outermost first. A heading's list ends with its own title.
        The segmenter fills this in.
    level: for a heading that you give, its rank: 1 is the highest. For a table, -1 says that the
        first row is no header.
    """

    start: int
    kind: str
    headings: tuple[str, ...] = ()
    level: int = 0


def stored_blocks(rows: Iterable[Sequence[Any]]) -> list[BlockStart]:
    """Restore blocks that msgpack has stored as lists."""
    return [BlockStart(start, kind, tuple(titles), level) for start, kind, titles, level in rows]


def block_index(blocks: Sequence[BlockStart], offset: int) -> int:
    """Give the index of the block that holds the character at `offset`."""
    return max(0, bisect_right(blocks, offset, key=lambda block: block[0]) - 1)


def headings_above(blocks: Sequence[BlockStart], start: int, end: int) -> list[str]:
    """Give the titles that hold for all the characters from `start` to `end`, outermost first.

    If the stretch opens with a heading and its subheadings, they count as titles above it.
    """
    if not blocks:
        return []
    first, last = block_index(blocks, start), block_index(blocks, end - 1)
    while first < last and leads_into(blocks[first], blocks[first + 1]):
        first += 1
    shared = blocks[first].headings
    for index in range(first + 1, last + 1):
        titles = blocks[index].headings
        while titles[: len(shared)] != shared:
            shared = shared[:-1]
    return list(shared)


def leads_into(block: BlockStart, following: BlockStart) -> bool:
    """Tell whether a block is a heading, and the next block stands under it."""
    return block.kind == HEADING and following.headings[: len(block.headings)] == block.headings
