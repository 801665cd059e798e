"""Finds the tables whose rules show their cells, wherever in a cell the text stands."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ..blocks import Run
from .lines import Cell, PdfLine
from .places import NEAR, Rule, Word
from .tables import MOST_LINES_IN_A_CELL, in_columns

_AMOUNT = re.compile(r"(?:[A-Z]{3} )?\W*\d[\d\W]*\w{0,3}\W*")
ToLines = Callable[[Sequence[Word]], list[PdfLine]]


def with_grids(
    words: Sequence[Word], across: Sequence[Rule], down: Sequence[Rule], to_lines: ToLines
) -> list[PdfLine]:
    """Make a page's lines, with one that stands for each table in a grid of rules."""
    tables: dict[int, PdfLine] = {}  # by the indices of their words
    grids = list(_grids(across, down))
    square = [i for i, word in enumerate(words if grids else ()) if not round(word.font.angle) % 90]
    middles = sorted((*words[index].middle()[::-1], index) for index in square)
    for grid in grids:
        inside = middles[bisect(middles, (grid.ys[0],)) : bisect(middles, (grid.ys[-1],))]
        places = {
            index: grid.cell_at(x, y)
            for y, x, index in inside
            if grid.xs[0] < x < grid.xs[-1] and index not in tables
        }
        # Text on squared paper, or over a chart, pays no heed to the rules.
        cuts = sum(
            places.get(i) != places.get(i + 1) and _is_next_word(words[i], words[i + 1])
            for i in {*places, *(index - 1 for index in places)} - {-1, len(words) - 1}
        )
        if 20 * cuts > len(places):
            continue
        cells: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for index, (row, column) in sorted(places.items()):
            cells[row][column].append(index)
        lines = {
            row: [to_lines([words[i] for i in cells[row].get(c, ())]) for c in range(len(grid.xs))]
            for row in cells
        }
        for rows in _tables_in(grid, lines):
            is_open = len(rows) <= 3  # only its header and its total may be ruled off
            parts = [part for row in rows for part in _unruled_rows(lines[row], is_open)]
            split = [part for part in parts if sum(map(bool, part)) > 1]
            if len(split) > 1 or (split and max(map(len, split[0])) <= 8):  # else they are frames
                table = _as_line(parts)
                tables.update((i, table) for r in rows for cell in cells[r].values() for i in cell)
    found: dict[int, PdfLine] = {}
    for ruled, group in groupby(range(len(words)), tables.get):
        stretch = [ruled] if ruled else to_lines([words[index] for index in group])
        found.update((id(line), line) for line in stretch)
    return list(found.values())


def _is_next_word(word: Word, following: Word) -> bool:
    """Tell whether at most a space stands between two words."""
    gap = abs(following.left - word.right) + abs(following.baseline - word.baseline)
    return gap < 0.33 * word.font.size


class _Grid:
    """Rules that meet. `xs` and `ys` are the edges of its columns and rows."""

    def __init__(self, across: Sequence[Rule], down: Sequence[Rule]) -> None:
        left, right = min(rule.start for rule in across), max(rule.end for rule in across)
        top, bottom = min(rule.start for rule in down), max(rule.end for rule in down)
        self.xs = _distinct([left, right, *(rule.place for rule in down)])
        # A rule that ends inside a cell underlines its text.
        floors = [r for r in across if _is_at(r.start, self.xs) and _is_at(r.end, self.xs)]
        self.ys = _distinct([top, bottom, *(rule.place for rule in floors)])
        self._floors: dict[int, list[Rule]] = defaultdict(list)
        for rule in floors:
            self._floors[bisect(self.ys, rule.place) - 1].append(rule)
        # For each row, the columns that a rule parts from the one before.
        self.walls = [
            sorted(
                {bisect(self.xs, r.place) - 1 for r in down if r.start < (a + b) / 2 < r.end}
                - {0, len(self.xs) - 1}
            )
            for a, b in pairwise(self.ys)
        ]

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """Give the row and the column of a place. Those of a merged cell are its first."""
        row, column = bisect(self.ys, y) - 1, bisect(self.xs, x) - 1
        while row and not any(rule.start < x < rule.end for rule in self._floors[row]):
            row -= 1
        return row, max((wall for wall in self.walls[row] if wall <= column), default=0)


def _distinct(places: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] > 1.5 * NEAR:
            kept.append(place)
    return kept


def _is_at(place: float, edges: Sequence[float]) -> bool:
    return bisect(edges, place - 1.6 * NEAR) < bisect(edges, place + 1.6 * NEAR)


def _grids(across: Sequence[Rule], down: Sequence[Rule]) -> Iterator[_Grid]:
    """Yield the grids that have columns. A grid comes before one that lies around it."""
    meetings: dict[tuple[bool, Rule], list[tuple[bool, Rule]]] = defaultdict(list)
    for wall in down:
        first, stop = (bisect(across, (y,)) for y in (wall.start - NEAR, wall.end + NEAR))
        for floor in across[first:stop]:
            if floor.start - NEAR <= wall.place <= floor.end + NEAR:
                meetings[True, floor].append((False, wall))
                meetings[False, wall].append((True, floor))
    grids = []
    while meetings:
        met, waiting = [], [next(iter(meetings))]
        while waiting:
            if (rule := waiting.pop()) in meetings:
                met.append(rule)
                waiting += meetings.pop(rule)
        grids.append(_Grid(*([r for kind, r in met if kind == way] for way in (True, False))))
    yield from sorted((g for g in grids if any(g.walls)), key=lambda g: g.ys[-1] - g.ys[0])


def _tables_in(grid: _Grid, lines: dict[int, list[Cell]]) -> list[list[int]]:
    """Group a grid's rows into tables. Boxes of prose and the columns of a page are left out."""
    groups: list[list[int]] = [[]]
    walls: set[int] = set()
    for row in sorted(lines):
        own, counts = set(grid.walls[row]), [len(cell) for cell in lines[row] if cell]
        prose = [cell for cell in lines[row] if sum(line.text.count(" ") > 3 for line in cell) > 9]
        is_prose = (len(prose) == len(counts) or max(counts) > 60) if own else counts[0] > 3
        if is_prose or not (own <= walls or walls <= own):
            groups.append([])
            walls = set()
        if not is_prose and (own or groups[-1]):
            groups[-1].append(row)
            walls |= own
    return groups


def _unruled_rows(cells: list[Cell], is_open: bool) -> list[list[Cell]]:
    """Cut what stands between two rules into rows, where a column shows that it holds several."""
    stacks = [starts for cell in cells if len(starts := _first_on_each_level(cell)) > 1]
    listed = [stack for stack in stacks if not any(line.text[0].islower() for line in stack)]
    amounts = [stack for stack in stacks if all(_AMOUNT.fullmatch(line.text) for line in stack)]
    lengths = [len(stack) for stack in listed]
    amounts = [stack for stack in amounts if len(stack) > 2 or lengths.count(len(stack)) > 1]
    are_lists = lengths and lengths[0] > 2 and lengths.count(lengths[0]) > max(1, len(stacks) / 2)
    if not (amounts or (is_open and are_lists)):
        return [cells]
    openers = max(amounts, key=len) if amounts else listed[0]
    # A row ends at the widest gap before the next one. Of equal gaps, the last is taken.
    levels = sorted({line.baseline for cell in cells for line in cell})
    ends = []
    for a, b in pairwise(openers):
        between = levels[bisect(levels, a.baseline) - 1 : bisect(levels, b.baseline)]
        ends.append(max(pairwise(between), key=lambda y: (round(y[1] - y[0]), y))[0] + 0.01)
    rows: list[list[Cell]] = [[[] for _ in cells] for _ in openers]
    for column, cell in enumerate(cells):
        for line in cell:
            rows[bisect(ends, line.baseline)][column].append(line)
    return rows


def _first_on_each_level(cell: Cell) -> list[PdfLine]:
    lines = sorted((line for line in cell if not line.angle), key=lambda line: line.baseline)
    return lines[:1] + [b for a, b in pairwise(lines) if not b.is_level_with(a)]


def with_ruled_rows(lines: list[PdfLine], across: Sequence[Rule]) -> list[PdfLine]:
    """Put one line for each table that has a rule between its rows, and none between its columns.

    Only a table with a cell of several lines needs this: the others are found by their gaps.
    """
    stacks: dict[tuple[int, int], list[Rule]] = defaultdict(list)
    for rule in across:
        stacks[round(rule.start / NEAR), round(rule.end / NEAR)].append(rule)
    tables: dict[int, PdfLine] = {}  # by the ids of their lines
    for rules in (rules for rules in stacks.values() if len(rules) > 1):
        start, end, ys = rules[0].start - NEAR, rules[0].end + NEAR, [rule.place for rule in rules]
        bands: list[list[PdfLine]] = [[] for _ in range(len(ys) + 1)]
        for line in lines:
            if start < line.left < line.right < end and not line.angle and id(line) not in tables:
                bands[bisect(ys, line.baseline - 0.3 * line.size)].append(line)
        bands[0], bands[-1] = _next_to(ys[0], bands[0]), _next_to(ys[-1], bands[-1])
        for is_table, group in groupby(map(_cells, bands), bool):
            rows = list(group)
            if is_table and len(rows) > 2 and any(len(cell) > 1 for row in rows for cell in row):
                table = _as_line(in_columns(rows))
                tables.update((id(line), table) for line in table.parts())
    kept = (tables.get(id(line), line) for line in lines)
    return list({id(line): line for line in kept}.values())


def _next_to(y: float, lines: Sequence[PdfLine]) -> list[PdfLine]:
    """Give the lines that may be a row before the first rule, or after the last."""
    near: list[PdfLine] = []
    for line in sorted(lines, key=lambda line: abs(line.baseline - y)):
        if abs(line.baseline - y) > (1.45 if near else 2.5) * line.size:
            break
        near.append(line)
        y = line.baseline
    return near


def _cells(lines: Sequence[PdfLine]) -> list[Cell]:
    """Group the lines between two rules into cells. Give none unless they are plainly one row."""
    cells: list[Cell] = []
    right = -float("inf")
    for line in sorted(lines, key=lambda line: line.left):
        if line.left > right:
            cells.append([])
        cells[-1].append(line)
        right = max(right, line.right)
    counts = [len(cell) for cell in cells]
    if len(cells) < 2 or min(counts) > 1 or max(counts) > MOST_LINES_IN_A_CELL:
        return []
    for cell in cells:
        cell.sort(key=lambda line: line.baseline)
        is_one_text = all(b.is_under(a, 1.7) for a, b in pairwise(cell))
        are_amounts = len(cell) > 1 and all(_AMOUNT.fullmatch(line.text) for line in cell)
        if are_amounts or not is_one_text or any(line.rows for line in cell):
            return []
    return cells


def _as_line(rows: list[list[Cell]]) -> PdfLine:
    """Make the line that stands for a table while the page is put in order."""
    lines = [line for row in rows for cell in row for line in cell]
    lines = [line for line in lines if not line.angle] or lines
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    return replace(lines[0], runs=[Run("|")], text="|", left=left, right=right, angle=0, rows=rows)
