"""What a layout knows of a text, character by character, and so for any tokens."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ..data.blank_lines import LINE_BREAK
from ..data.kinds import HEADING
from ..data.markup import Markup

# A character's flags: the encoder does not see it; no cut may fall before it; it is markup; it
# belongs to code or an address; the encoder sees something else.
UNREAD, ATTACHED, SYNTAX, VERBATIM, RESPELT = 1, 2, 4, 8, 16
LONGEST_TITLE = 300
_FLAGGED_RUN = re.compile(rb"([^\0])\1*")
_LINE_END = re.compile(f"{LINE_BREAK.pattern}|\u2029")


class Line(NamedTuple):
    """Offsets in the text. `content` is where the indentation and markers end."""

    start: int
    content: int
    end: int


@dataclass
class Region:
    """A block's characters. Lines that no region claims join the one before them."""

    start: int
    end: int
    kind: str
    level: int = 0
    headings: tuple[str, ...] = ()


class Outline:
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
        breaks = [edge for found in _LINE_END.finditer(self.text) for edge in found.span()]
        edges = [0, *breaks, len(self.text)]
        lines = []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            content = self.text[start:end].rstrip()
            indent = len(content) - len(content.lstrip("\ufeff").lstrip())
            lines.append(Line(start, start + indent, start + len(content)))
        return lines

    def mark(self, start: int, end: int, flags: int) -> None:
        self.flags[start:end] = bytes([flags]) * (end - start)

    def opening_markup(self, start: int, end: int) -> None:
        """Markup that goes with the word after it."""
        while start < end and self.text[start].isspace():
            start += 1
        if start < end:
            self.closing_markup(start, end)
            self.flags[start] &= ~ATTACHED

    def closing_markup(self, start: int, end: int) -> None:
        """Markup that goes with the word before it."""
        self.mark(start, end, UNREAD | ATTACHED | SYNTAX)

    def read_as(self, start: int, end: int, spelling: str, flags: int = 0) -> None:
        self.mark(start, end, UNREAD | ATTACHED | flags)
        self.flags[start] = flags | RESPELT
        self.spellings[start] = spelling

    def is_plain(self, start: int, end: int) -> bool:
        return self.flags.count(0, start, end) == end - start

    def reading(self, start: int, end: int) -> str:
        """These characters as the encoder gets them."""
        text, flags, spellings = self.text, self.flags, self.spellings
        return "".join(
            spellings.get(i, text[i]) for i in range(start, end) if not flags[i] & UNREAD
        )

    def shown(self, start: int, end: int) -> str:
        """These characters as a reader sees them: without the markup, on one line."""
        if self.is_plain(start, end):
            return " ".join(self.text[start:end].split())
        text, flags = self.text, self.flags
        kept = (
            self.spellings[i] if flags[i] == SYNTAX | RESPELT else text[i]
            for i in range(start, end)
            if flags[i] & (SYNTAX | UNREAD) != SYNTAX | UNREAD or text[i].isspace()
        )
        return " ".join("".join(kept).split())

    def add_headings(self) -> None:
        """Give each region the titles above it."""
        above: dict[int, str] = {}
        titles: tuple[str, ...] = ()
        for region in self.regions:
            if region.kind == HEADING and (title := self.shown(region.start, region.end)):
                above = {level: own for level, own in above.items() if level < region.level}
                above[region.level] = title[:LONGEST_TITLE]
                titles = tuple(above.values())
            region.headings = titles
