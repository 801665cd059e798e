"""Finds tables: rows of cells that stand side by side, in columns that line up."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby, pairwise
from typing import NamedTuple

from .lines import BodyStyle, Cell, PdfLine, merged

# A longer stack of lines is a column of the page.
MOST_LINES_IN_A_CELL = 12
_MOST_COLUMNS = 60


class Table(NamedTuple):
    """The cells, row by row. An empty cell has no lines."""

    rows: list[list[Cell]]


class _Row(NamedTuple):
    """Cells side by side. They are the lines from index `start` up to `end`."""

    start: int
    end: int
    cells: list[Cell]

    @property
    def bottom(self) -> float:
        return max(cell[-1].baseline for cell in self.cells)


def lines_and_tables(lines: Sequence[PdfLine], body: BodyStyle) -> Iterator[PdfLine | Table]:
    """Yield the tables, and the lines outside them. Lines that only a gap parts become one."""
    for ruled, group in groupby(lines, lambda line: line if line.rows else None):
        if ruled and ruled.rows:
            yield Table(ruled.rows)
        else:
            yield from _by_gaps(list(group), body)


def continues_table(table: Table, rest: Table) -> bool:
    """Add `rest` to the table if it goes on with it on the next page, less a repeated header."""
    last, first = (
        [line for cell in row for line in cell] for row in (table.rows[-1], rest.rows[0])
    )
    columns = [_columns(rows) for rows in (table.rows[-50:], rest.rows[:50])]
    if first[0].page != last[0].page + 1 or len(columns[0]) != len(columns[1]):
        return False
    header = [line.text for cell in table.rows[0] for line in cell]
    is_repeated = header == [line.text for line in first] and header != [n.text for n in last]
    is_in_line = all(a[0] < b[1] and b[0] < a[1] for a, b in zip(*columns, strict=True))
    if is_repeated or (is_in_line and not is_header(rest.rows)):
        table.rows.extend(rest.rows[is_repeated:])
        return True
    return False


def is_header(rows: Sequence[list[Cell]]) -> bool:
    """Tell whether a table's first row is set off from its second by bold type."""
    bold = [all(line.is_bold for cell in row for line in cell) for row in rows[:2]]
    return bold == [True, False]


def _by_gaps(lines: Sequence[PdfLine], body: BodyStyle) -> Iterator[PdfLine | Table]:
    position = 0
    for rows in _runs_of_rows(lines, body):
        if len(rows) > 1 and _line_up(rows):
            yield from _rejoined(lines[position : rows[0].start])
            yield _table(rows, lines)
            position = rows[-1].end
    yield from _rejoined(lines[position:])


def _rejoined(lines: Sequence[PdfLine]) -> Iterator[PdfLine]:
    level: list[PdfLine] = []
    for line in lines:
        is_beside = level and line.is_level_with(level[-1]) and line.angle == level[-1].angle
        if level and not (is_beside and len(level) < _MOST_COLUMNS):
            yield reduce(merged, level)
            level = []
        level.append(line)
    if level:
        yield reduce(merged, level)


def _runs_of_rows(lines: Sequence[PdfLine], body: BodyStyle) -> Iterator[list[_Row]]:
    """Group the rows that follow one another closely. A row of one cell may stand between two."""
    run: list[_Row] = []
    for row in _rows(lines, max(1.45, 1.1 * body.leading)):
        if run:
            first, between = lines[row.start], lines[run[-1].end : row.start]
            width = max(line.right for cell in row.cells for line in cell) - first.left
            reach = run[-1].bottom + (4 + 1.5 * len(between)) * first.size
            is_near = lines[run[-1].start].baseline < first.baseline < reach
            are_labels = len(between) <= 2 and all(b.right - b.left < 0.6 * width for b in between)
            if not (first.page == lines[run[-1].start].page and is_near and are_labels):
                yield run
                run = []
        run.append(row)
    yield run


def _rows(lines: Sequence[PdfLine], leading: float) -> Iterator[_Row]:
    """Find each place where the file goes on to the right of what it has just drawn."""
    earliest, index = 0, 1
    while index < len(lines):
        start = _start_of_cell_beside(lines, index, earliest, leading)
        if start is None:
            index += 1
            continue
        cells = [list(lines[start:index]), [lines[index]]]
        bottom = max(lines[index - 1].baseline, lines[index].baseline)
        index += 1
        while index < len(lines) and lines[index].page == lines[start].page:
            line, last = lines[index], cells[-1]
            is_beside = line.left >= max(each.right for each in last)
            if is_beside and line.baseline < bottom + line.size and len(cells) < _MOST_COLUMNS:
                cells.append([line])
            elif line.is_under(last[-1], leading) and line.left >= max(e.right for e in cells[-2]):
                last.append(line)
            else:
                break
            bottom, index = max(bottom, line.baseline), index + 1
            if len(last) > MOST_LINES_IN_A_CELL:
                break
        if all(len(cell) <= MOST_LINES_IN_A_CELL for cell in cells):
            yield _Row(start, index, cells)
        earliest, index = index, index + 1


def _start_of_cell_beside(
    lines: Sequence[PdfLine], index: int, earliest: int, leading: float
) -> int | None:
    """If the lines before `index` are a cell to the left of that line, give the cell's start."""
    line, start = lines[index], index - 1
    before = lines[start]
    if before.page != line.page or before.right > line.left:
        return None
    if line.baseline > before.baseline + 0.8 * line.size:
        return None
    while start > earliest and index - start <= MOST_LINES_IN_A_CELL:
        above = lines[start - 1]
        # A short cell can stand in the middle of its row's height.
        reach = max(0.5 * line.size, before.baseline - line.baseline + 0.1 * line.size)
        is_in_row = above.baseline > line.baseline - reach and above.right <= line.left
        if not (is_in_row and lines[start].is_under(above, 1.5 * leading)):
            break
        start -= 1
    is_level = lines[start].baseline - line.baseline < 4 * line.size
    return start if is_level else None


def _line_up(rows: Sequence[_Row]) -> bool:
    """Tell a table from lines of prose with wide spaces: most rows leave the same strip empty."""
    gaps = [
        (max(line.right for line in row.cells[0]), min(line.left for line in row.cells[1]))
        for row in rows[:20]
    ]
    size = rows[0].cells[0][0].size
    shared = max(
        sum(min(right, b) - max(left, a) > 0.5 * size for a, b in gaps) for left, right in gaps
    )
    if len(rows) == 2 and all(row.cells[-1][0].text[0].islower() for row in rows):
        return shared == 2 and min(right - left for left, right in gaps) > 2 * size
    return shared >= max(2, len(gaps) / 3)


def _table(rows: Sequence[_Row], lines: Sequence[PdfLine]) -> Table:
    placed = in_columns([row.cells for row in rows])
    table = placed[:1]
    for (before, row), cells in zip(pairwise(rows), placed[1:], strict=True):
        table += [*([[line]] for line in lines[before.end : row.start]), cells]
    return Table(table)


def _columns(rows: Sequence[list[Cell]]) -> list[tuple[float, float]]:
    """Give where each cell of the fullest row starts and ends."""
    fullest = max(rows, key=lambda row: sum(map(bool, row)))
    return [(cell[0].left, cell[0].right) for cell in fullest if cell]


def in_columns(rows: Sequence[list[Cell]]) -> list[list[Cell]]:
    """Put each cell into the nearest column of the fullest row, so that empty cells are kept."""
    columns, table = _columns(rows), []
    for cells in rows:
        placed: list[Cell] = []
        for index, cell in enumerate(cells):
            free = range(len(placed), len(columns) - (len(cells) - index) + 1)
            left, right = cell[0].left, cell[0].right
            distances = {at: max(0, columns[at][0] - right, left - columns[at][1]) for at in free}
            placed += [[]] * (min(distances, key=distances.__getitem__) - len(placed)) + [cell]
        table.append(placed)
    return table
