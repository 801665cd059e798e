"""The kinds of block, by the names that users get, and a block's place in a document."""

from typing import NamedTuple

KINDS = PARAGRAPH, HEADING, ITEM, QUOTE, TABLE, CODE, FRONT_MATTER, MARKUP = (
    *("paragraph", "heading", "item", "quote"),
    *("table", "code", "front_matter", "markup"),
)


class BlockStart(NamedTuple):
    """A block reaches from this character up to the next block."""

    start: int
    kind: str
    # The titles above it, outermost first. A heading's own is the last.
    headings: tuple[str, ...] = ()
