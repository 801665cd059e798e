"""A table's row: one unit, unless a cell holds prose."""

import re

from ..data.kinds import TABLE
from .outline import Line, Outline, Region

WORDS_IN_A_PROSE_CELL = 12
_CELL = re.compile(r"(?:\\\||[^|\t])+")


def add_row(outline: Outline, line: Line) -> None:
    """Only cells of prose are read. Each after the first opens a region of its own."""
    cells = (cell.span() for cell in _CELL.finditer(outline.text, line.content, line.end))
    prose = [own for own in cells if len(outline.reading(*own).split()) >= WORDS_IN_A_PROSE_CELL]
    starts, position = [line.start], line.start
    for start, end in prose:
        if position > line.start and not outline.flags[start - 1]:
            starts.append(start)
        outline.closing_markup(position, start)
        position = end
    outline.closing_markup(position, line.end)
    ends = [*starts[1:], line.end]
    outline.regions += [Region(start, end, TABLE) for start, end in zip(starts, ends, strict=True)]
