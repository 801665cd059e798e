"""Finds a document's structure, once: its blocks, and the markup inside them.

The result is put on the Document. Every later stage reads it there.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

from ..data.blank_lines import paragraph_starts
from ..data.document import Document
from ..data.kinds import CODE, PARAGRAPH, TABLE, BlockStart
from ..data.markup import GIVEN, checksum_of
from ..data.spelling import without_lone_surrogates
from .auto import auto_outline
from .given import given_outline
from .lines import lines_outline
from .markdown import markdown_outline
from .outline import Outline, Region

AUTO, PROSE = "auto", "prose"
# The ways to guess, by the names that the `layout` setting gives them. An empty outline leaves
# just the blank lines, which open a block in every layout.
LAYOUTS: dict[str, Callable[[str], Outline]] = {
    AUTO: auto_outline,
    "markdown": markdown_outline,
    "lines": lines_outline,
    PROSE: Outline,
}
_VISIBLE = re.compile(r"\S")


def with_structure(document: Document, layout: str) -> Document:
    """Give the document with its `blocks` and `markup`, as the named layout finds them.

    "auto" takes the blocks that a reader or the caller gave, and guesses only if there are none.
    A structure that this layout has found before is kept.
    """
    if layout == AUTO and document.blocks is not None and document.markup is None:
        outline = given_outline(without_lone_surrogates(document.text), document.blocks)
        return with_outline(document, outline, GIVEN)
    found_by = _layout_of(document)
    if found_by == layout or (found_by, layout) == (GIVEN, AUTO):
        return document
    return with_outline(document, LAYOUTS[layout](without_lone_surrogates(document.text)), layout)


def with_earlier_structure(document: Document, layout: str) -> Document:
    """Do as `with_structure` does, except that "auto" keeps what any layout has found before.

    This is for the stages after the segmenter, which should see the segmenter's blocks.
    """
    return document if layout == AUTO and _layout_of(document) else with_structure(document, layout)


def with_outline(document: Document, outline: Outline, layout: str) -> Document:
    """Give the document with the blocks and the markup that an outline of its text holds."""
    markup = outline.to_markup(layout, checksum_of(document.text))
    return replace(document, blocks=_block_starts(outline), markup=markup)


def _layout_of(document: Document) -> str | None:
    """Name the layout that found the document's structure. None means that it has none yet."""
    markup = document.markup
    if document.blocks is None or markup is None or not markup.belongs_to(document.text):
        return None
    return markup.layout


def _block_starts(outline: Outline) -> list[BlockStart]:
    """Open a block at each region of the outline, and after each blank line outside code."""
    text, regions = outline.text, outline.regions
    firsts: dict[int, Region] = {}
    for region in regions:
        if visible := _VISIBLE.search(text, region.start):
            firsts[visible.start()] = region
    region_starts = [region.start for region in regions]
    for number, start in enumerate(paragraph_starts(text) if text.strip() else ()):
        index = bisect_right(region_starts, start) - 1
        around = regions[index] if index >= 0 else Region(0, 0, PARAGRAPH)
        if start >= around.end:
            firsts.setdefault(start, replace(around, kind=PARAGRAPH))
        elif around.kind != CODE or not number:
            firsts.setdefault(start, around)
    return [
        BlockStart(start, first.kind, first.headings, first.level if first.kind == TABLE else 0)
        for start, first in sorted(firsts.items())
    ]
