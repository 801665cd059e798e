"""Finds the blocks in a stretch of HTML that stands in Markdown."""

import re
from bisect import bisect_right

from ..data.document import trimmed
from ..data.kinds import CODE, HEADING, ITEM, QUOTE, TABLE
from .outline import ATTACHED, SYNTAX, UNREAD, Outline, Region

# A whole comment or element of code, or else the start of a tag that opens a block.
_CODE_OR_BLOCK_TAG = re.compile(
    r"(?P<code><!--.*?(?:-->|\Z)|<(pre|script|style)\b.*?(?:</\2>|\Z))"
    r"|<(?P<name>p|div|h[1-6]|li|tr|dt|dd|blockquote|summary|figcaption|caption)\b",
    re.DOTALL | re.IGNORECASE,
)
# Any closing tags in a row, with the whitespace around them.
_CLOSING_TAGS = re.compile(r"(?:\s*</\w+>)*\s*")
# The start of a tag that opens or closes a quotation.
_QUOTATION_TAG = re.compile(r"<(/?)blockquote\b", re.IGNORECASE)
_KINDS = {"li": ITEM, "tr": TABLE, "blockquote": QUOTE}


def add_html(outline: Outline, start: int, end: int, kind: str) -> None:
    """Add the regions of a stretch of HTML, whose tags are flagged already.

    A tag opens a new region only after text. Otherwise it sets the current region's kind.
    """
    regions, seen, has_text = [Region(start, end, kind)], start, False

    def open_at(position: int, new_kind: str, level: int = 0) -> None:
        if has_text:
            regions[-1].end = position
            regions.append(Region(position, end, new_kind, level))
        elif new_kind != kind:
            regions[-1].kind, regions[-1].level = new_kind, level

    for found in _CODE_OR_BLOCK_TAG.finditer(outline.text, start, end):
        if found.start() < seen or (outline.flags[found.start()] & ATTACHED and found["name"]):
            continue
        has_text |= bool(outline.reading(seen, found.start()).strip())
        name, seen = (found["name"] or "").lower(), found.start()
        if found["code"]:
            open_at(seen, CODE)
            rest = _CLOSING_TAGS.match(outline.text, found.end(), end)
            seen, has_text = rest.end() if rest else end, True
            outline.closing_markup(found.start(), seen)
            if seen < end:
                open_at(seen, kind)
        elif outline.flags[seen] & UNREAD:
            level = int(name[1]) if name[1:].isdigit() else 0
            open_at(seen, HEADING if level else _KINDS.get(name, kind), level)
        has_text = False
    outline.regions += regions


def demote_quoted_headings(outline: Outline) -> None:
    """Make a quotation of each heading in a `<blockquote>`, as it opens no section of the text."""
    opened: list[int] = []
    # The start and end of each outermost quotation, in turn.
    edges: list[int] = []
    for tag in _QUOTATION_TAG.finditer(outline.text):
        if not tag[1] and outline.flags[tag.start()] == UNREAD | SYNTAX:  # so not in code
            opened.append(tag.start())
        elif tag[1] and opened:
            start = opened.pop()
            edges[bisect_right(edges, start) :] = start, tag.start()
    for region in outline.regions if edges else ():
        start, _ = trimmed(outline.text[region.start : region.end], region.start)
        if region.kind == HEADING and bisect_right(edges, start) % 2:
            region.kind = QUOTE
