"""The outline of a text, which a layout makes: its regions, and flags for each character.

A region is a block's stretch of characters. An outline goes by characters, so it fits any tokens.
"""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..data.blank_lines import LINE_BREAK
from ..data.kinds import HEADING
from ..data.markup import Markup

# A character's flags. Stored Docs hold these values.
UNREAD = 1  # the encoder does not see it
ATTACHED = 2  # no cut may fall before it
SYNTAX = 4  # it is markup
VERBATIM = 8  # it belongs to code, a formula or an address
RESPELT = 16  # the encoder sees something else in its place
LONGEST_TITLE = 300
# In the flags, characters in a row that all have the same ones.
_FLAGGED_RUN = re.compile(rb"([^\0])\1*")
_UNREAD_SYNTAX = bytes(flags for flags in range(32) if flags & UNREAD and flags & SYNTAX)
# In the flags, what a person does not see as it stands: markup, or an entity's first character.
_HIDDEN = re.compile(b"[%b]+|%c" % (re.escape(_UNREAD_SYNTAX), SYNTAX | RESPELT))
# In markup: whitespace, and the marks of struck-out text, which must not read as if it stood.
_STILL_SHOWN = re.compile(r"\s+|(?P<strike>(?<![~/])~~(?!~))")
_LINE_END = re.compile(f"{LINE_BREAK.pattern}|\u2029")


class Line(NamedTuple):
    """A line's offsets in the text, less any whitespace at its end.

    `content` is where the indentation and markers end.
    """

    start: int
    content: int
    end: int


@dataclass
class Region:
    """A block's characters, with its kind, its level if it is a heading, and the titles above it.

    Lines that no region claims join the region before them.
    """

    start: int
    end: int
    kind: str
    level: int = 0
    headings: tuple[str, ...] = ()


class Outline:
    """A text, with the regions and flags that a layout has found in it so far."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.flags = bytearray(len(text))
        # What is read in place of a character.
        self.spellings: dict[int, str] = {}
        self.regions: list[Region] = []
        # Where a sentence starts that the encoder would miss.
        self.sentence_starts: set[int] = set()

    @classmethod
    def from_markup(cls, text: str, markup: Markup) -> "Outline":
        """Restore the flags that `to_markup` stored. The regions are not restored."""
        outline = cls(text)
        for start, end, flags in markup.runs:
            outline.mark(start, end, flags)
        outline.spellings = dict(markup.spellings)
        outline.sentence_starts = set(markup.sentence_starts)
        return outline

    def to_markup(self, layout: str, checksum: int) -> Markup:
        """Give all but the regions in a compact form, which a Document carries."""
        runs = ((*run.span(), self.flags[run.start()]) for run in _FLAGGED_RUN.finditer(self.flags))
        spellings, starts = sorted(self.spellings.items()), sorted(self.sentence_starts)
        return Markup(layout, checksum, tuple(runs), tuple(spellings), tuple(starts))

    def lines(self) -> list[Line]:
        """Give all the text's lines, the blank ones too."""
        breaks = [edge for found in _LINE_END.finditer(self.text) for edge in found.span()]
        edges = [0, *breaks, len(self.text)]
        lines = []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            content = self.text[start:end].rstrip()
            indent = len(content) - len(content.lstrip("\ufeff").lstrip())
            lines.append(Line(start, start + indent, start + len(content)))
        return lines

    def mark(self, start: int, end: int, flags: int) -> None:
        """Give these characters exactly these flags."""
        self.flags[start:end] = bytes([flags]) * (end - start)

    def opening_markup(self, start: int, end: int) -> None:
        """Flag markup that goes with the word after it."""
        while start < end and self.text[start].isspace():
            start += 1
        if start < end:
            self.closing_markup(start, end)
            self.flags[start] &= ~ATTACHED

    def closing_markup(self, start: int, end: int) -> None:
        """Flag markup that goes with the word before it."""
        self.mark(start, end, UNREAD | ATTACHED | SYNTAX)

    def read_as(self, start: int, end: int, spelling: str, flags: int = 0) -> None:
        """Have the encoder read `spelling` in place of these characters."""
        self.mark(start, end, UNREAD | ATTACHED | flags)
        self.flags[start] = flags | RESPELT
        self.spellings[start] = spelling

    def is_plain(self, start: int, end: int) -> bool:
        """Tell whether none of these characters has a flag."""
        return self.flags.count(0, start, end) == end - start

    def reading(self, start: int, end: int) -> str:
        """Give these characters as the encoder gets them."""
        if self.is_plain(start, end):
            return self.text[start:end]
        text, flags, spellings = self.text, self.flags, self.spellings
        return "".join(
            spellings.get(i, text[i]) for i in range(start, end) if not flags[i] & UNREAD
        )

    def shown(self, start: int, end: int) -> str:
        """Give these characters as a person sees them: without the markup, on one line."""
        if self.is_plain(start, end):
            return " ".join(self.text[start:end].split())
        kept, position = [], start
        for hidden in _HIDDEN.finditer(self.flags, start, end):
            first, last = hidden.span()
            kept.append(self.text[position:first])
            if self.flags[first] == SYNTAX | RESPELT:
                kept.append(self.spellings[first])
            else:
                kept += (
                    mark["strike"] or " " for mark in _STILL_SHOWN.finditer(self.text, first, last)
                )
            position = last
        kept.append(self.text[position:end])
        return " ".join("".join(kept).split())

    def add_headings(self, aside_edges: Iterable[tuple[int, bool]] = ()) -> None:
        """Give each region the titles of the sections that it lies in, a heading's own included.

        aside_edges: the offsets at which side boxes open (True) and close (False). After a box,
            the titles from before it hold again.
        """
        edges, outside = deque(aside_edges), []
        above: dict[int, str] = {}
        titles: tuple[str, ...] = ()
        for region in self.regions:
            while edges and edges[0][0] <= region.start:
                if edges.popleft()[1]:
                    outside.append((above, titles))
                else:
                    above, titles = outside.pop()
            if region.kind == HEADING and (title := self.shown(region.start, region.end)):
                above = {level: above[level] for level in above if level < region.level}
                above[region.level] = title[:LONGEST_TITLE]
                titles = tuple(above.values())
            region.headings = titles
