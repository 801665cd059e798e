"""What a reader takes from a file: blocks, such as headings and paragraphs, made of runs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...data.kinds import PARAGRAPH

PLAIN, INLINE_CODE, NOTE_MARK, NEW_SENTENCE = "plain", "code", "note mark", "new sentence"
RAISED, LOWERED = "raised", "lowered"
MONOSPACED_FONT = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|code\b|(?:cm|sf|ec)tt\d|nimbusmon", re.I
)


class Run(NamedTuple):
    """A stretch of text in one style, from one place in the file.

    style: PLAIN; INLINE_CODE; RAISED or LOWERED for a superscript or a subscript; NOTE_MARK for
        the mark of a footnote or a citation; or NEW_SENTENCE for text that opens a sentence,
        though no stop comes before it.
    is_struck: whether a line is drawn through the text.
    """

    text: str
    style: str = PLAIN
    page: int | None = None
    start_time: float | None = None
    is_struck: bool = False


@dataclass
class FileBlock:
    """A heading, a paragraph, a list item, a quotation, a stretch of code or a whole table.

    level: a heading's rank from 1, or an item's depth in its list from 0.
    marker: an item's bullet or number.
    rows: a table's cells, row by row. A merged cell's text stands in its first row and column,
        and the other places that it covers are empty cells.
    is_next_line: whether only a line break parts this block from the one before it.
    has_header: whether the file marks the table's first row as its header.
    """

    kind: str = PARAGRAPH
    runs: list[Run] = field(default_factory=list)
    level: int = 0
    marker: str = ""
    rows: list[list[list[Run]]] = field(default_factory=list)
    is_next_line: bool = False
    has_header: bool = False


# These two stand around the blocks of a side box, whose headings end where the box ends.
ASIDE_START, ASIDE_END = FileBlock("aside start"), FileBlock("aside end")


def text_of(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)


def as_cell(blocks: Sequence[FileBlock]) -> list[Run]:
    """Put blocks on one line, as a table's cell needs."""
    runs = []
    for block in blocks:
        runs += [Run(f" {block.marker} "), *block.runs]
        for cell in (cell for row in block.rows for cell in row):
            runs += [*cell, Run(" ")]
    return runs
