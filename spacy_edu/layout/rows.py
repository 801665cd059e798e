"""Outlines a table's row, which is one EDU unless a cell holds prose."""

import re

from ..data.kinds import TABLE
from .outline import Line, Outline, Region

WORDS_IN_A_PROSE_CELL = 12
# The characters between two bars or tabs. An escaped bar is one of them.
_CELL = re.compile(r"(?:\\\||[^|\t])+")


def add_row(outline: Outline, line: Line, level: int = 0) -> None:
    """Add a row's regions. Only cells of prose are read, and each but the first opens one."""
    cells = (cell.span() for cell in _CELL.finditer(outline.text, line.content, line.end))
    prose = [cell for cell in cells if _is_prose(outline, *cell)]
    starts, position = [line.start], line.start
    for start, end in prose:
        if position > line.start and not outline.flags[start - 1]:
            starts.append(start)
        outline.closing_markup(position, start)
        position = end
    outline.closing_markup(position, line.end)
    ends = [*starts[1:], line.end]
    outline.regions += [Region(*edges, TABLE, level) for edges in zip(starts, ends, strict=True)]


def _is_prose(outline: Outline, start: int, end: int) -> bool:
    is_long = end - start >= 2 * WORDS_IN_A_PROSE_CELL - 1
    return is_long and len(outline.reading(start, end).split()) >= WORDS_IN_A_PROSE_CELL
