"""The blocks within a stretch of HTML."""

import re

from ..data.kinds import CODE, HEADING, ITEM, QUOTE, TABLE
from .outline import ATTACHED, UNREAD, Outline, Region

_CODE_OR_BLOCK_TAG = re.compile(
    r"(?P<code><!--.*?(?:-->|\Z)|<(pre|script|style)\b.*?(?:</\2>|\Z))"
    r"|<(?P<name>p|div|h[1-6]|li|tr|dt|dd|blockquote|summary|figcaption|caption)\b",
    re.DOTALL | re.IGNORECASE,
)
_CLOSING_TAGS = re.compile(r"(?:\s*</\w+>)*\s*")
_KINDS = {"li": ITEM, "tr": TABLE, "blockquote": QUOTE}


def add_html(outline: Outline, start: int, end: int, kind: str) -> None:
    """Its tags are flagged already. A tag opens a region only after text."""
    regions, seen, has_text = [Region(start, end, kind)], start, False

    def open_at(position: int, own: str, level: int = 0) -> None:
        if has_text:
            regions[-1].end = position
            regions.append(Region(position, end, own, level))
        elif own != kind:
            regions[-1].kind, regions[-1].level = own, level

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
