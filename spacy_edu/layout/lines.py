"""Every line as a block of its own, and the markers that people type at a line's start."""

import re

from ..data.kinds import ITEM, PARAGRAPH
from .notes import mark_notes
from .outline import Line, Outline, Region

GLYPHS = "•◦▪▫■□●○‣⁃∙·►▶▸➢➤→⇒✓✔✗✘☐☑☒✅❌★◆❖\uf0b7\uf0a7"
_NUMBER = r"(?:\d{1,3}|[a-z]|[ivx]{1,5})"
BULLET = re.compile(
    rf"(?:[{GLYPHS}]\ufe0f?|(?:[-–—*+]|->|=>|\[[ xX]?\]|\(?{_NUMBER}\)|{_NUMBER}\.|[A-Z]\))(?=\s))"
    r"(?:\s+\[[ xX]\](?=\s))?\s*(?=\S)"
)
_TIME = (
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?Z?(?: ?[AaPp][Mm])?"
)
TIME_STAMP = re.compile(rf"(?:\[{_TIME}\]|\({_TIME}\))\s+(?=\S)")
# With no brackets, it shows that a line is new only where other lines have one too.
BARE_TIME = re.compile(rf"{_TIME}\s+(?=\S)")


def lines_outline(text: str) -> Outline:
    outline = Outline(text)
    for line in outline.lines():
        if line.content < line.end:
            outline.regions.append(typed_region(outline, line, PARAGRAPH))
    mark_notes(outline)
    return outline


def typed_region(outline: Outline, line: Line, kind: str) -> Region:
    """The region that a line opens. Its bullet or time stamp is not read."""
    place = outline.text, line.content, line.end
    bullet = BULLET.match(*place)
    if marker := bullet or TIME_STAMP.match(*place) or BARE_TIME.match(*place):
        outline.opening_markup(line.start, marker.end())
    return Region(line.start, line.end, ITEM if bullet else kind)
