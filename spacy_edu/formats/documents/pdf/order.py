"""Puts a page's lines into reading order.

Nearly every program draws a page in the order in which it is read. That order is kept, except
where the lines' places plainly contradict it.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from .lines import BodyStyle, PdfLine

_LINES_IN_A_COLUMN = 5
_MOST_STACKS = 200


def in_reading_order(lines: Sequence[PdfLine], body: BodyStyle) -> list[PdfLine]:
    """Give a page's lines in reading order. Notes in the margin and turned lines come last."""
    upright = [line for line in lines if not line.angle]
    text, notes = _margins_apart(upright, body)
    turned = [line for line in lines if line.angle]
    return [*_frames_in_order(_columns_apart(text)), *notes, *turned]


def _margins_apart(lines: list[PdfLine], body: BodyStyle) -> tuple[list[PdfLine], list[PdfLine]]:
    """Give the page's text, and the small notes beside it. A manuscript's line numbers go."""
    prose = [line for line in lines if line.size == body.size and line.text.count(" ") > 5]
    if len(prose) < max(_LINES_IN_A_COLUMN, len(lines) / 4):
        return lines, []
    left, right = min(line.left for line in prose), max(line.right for line in prose)
    outside = [line for line in lines if line.right < left or line.left > right]
    numbers = [line for line in outside if line.text.isdecimal()]
    # A table's first column has numbers too, but no line of prose runs on past them.
    wraps = sum(line.text[0].islower() for line in prose)
    steps = {int(b.text[:9]) - int(a.text[:9]) for a, b in pairwise(numbers)}
    is_count = len(steps) == 1 and len(numbers) * min(steps) >= 0.8 * len(prose)
    numbers = numbers if is_count and wraps > len(prose) / 3 else []
    notes = [line for line in outside if line.size < 0.9 * body.size and not line.text.isdecimal()]
    moved = set(map(id, [*numbers, *notes]))
    return [line for line in lines if id(line) not in moved], notes


def _columns_apart(lines: list[PdfLine]) -> list[PdfLine]:
    """Sort out columns of prose that the file draws across the page, a line of each in turn."""
    rows: list[list[PdfLine]] = []
    for line in lines:
        if rows and line.is_level_with(rows[-1][-1]) and line.left > rows[-1][-1].right:
            rows[-1].append(line)
        else:
            rows.append([line])
    pairs = [row for row in rows if len(row) == 2 and min(line.text.count(" ") for line in row) > 3]
    wraps = sum(all(line.text[0].islower() for line in pair) for pair in pairs)
    if wraps < max(_LINES_IN_A_COLUMN, 0.3 * len(pairs)):
        return lines
    gutter = sorted(pair[1].left for pair in pairs)[len(pairs) // 4] - 2
    return [
        line
        for _, band in groupby(lines, lambda line: line.left < gutter < line.right)
        for line in sorted(band, key=lambda line: line.left >= gutter)
    ]


class _Stack(NamedTuple):
    """Lines that the file draws one under another, and the box around them."""

    lines: list[PdfLine]
    left: float
    right: float
    top: float
    bottom: float

    @classmethod
    def of(cls, lines: list[PdfLine]) -> "_Stack":
        left, right = min(line.left for line in lines), max(line.right for line in lines)
        return cls(lines, left, right, lines[0].baseline, lines[-1].baseline)

    def is_above(self, other: "_Stack") -> bool:
        return self.left < other.right and other.left < self.right and self.bottom < other.top

    def is_left_of(self, other: "_Stack") -> bool:
        reach = self.lines[0].size
        is_beside = self.top - reach < other.bottom and other.top - reach < self.bottom
        return is_beside and self.left < other.left - reach

    def is_read_before(self, other: "_Stack", is_drawn_before: bool) -> bool:
        are_columns = min(len(self.lines), len(other.lines)) >= _LINES_IN_A_COLUMN
        is_plainly_left = is_drawn_before or (are_columns and self.right < other.left)
        return self.is_above(other) or (is_plainly_left and self.is_left_of(other))


def _frames_in_order(lines: list[PdfLine]) -> list[PdfLine]:
    """Move a frame of text before the frames under it, and a column before those to its right."""
    groups: list[list[PdfLine]] = []
    for line in lines:
        last = groups[-1][-1] if groups else None
        if last and (line.is_under(last, 4) or line.is_level_with(last)):
            groups[-1].append(line)
        else:
            groups.append([line])
    if len(groups) > _MOST_STACKS:  # a map or a large table, in which the file knows best
        return lines
    stacks = [_Stack.of(group) for group in groups]
    ordered: list[PdfLine] = []
    seen: set[int] = set()

    def place(index: int) -> None:
        seen.add(index)
        for other_index, other in enumerate(stacks):
            if other_index not in seen and other.is_read_before(stacks[index], other_index < index):
                place(other_index)
        ordered.extend(stacks[index].lines)

    for index in range(len(stacks)):
        if index not in seen:
            place(index)
    return ordered
