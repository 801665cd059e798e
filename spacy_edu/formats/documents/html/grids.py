"""Tells a table of data from one that only lays out a page, and puts its cells in their columns."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ....data.kinds import CODE, HEADING, TABLE
from ..blocks import FileBlock, Run, as_cell
from ..builder import LINE_BREAK
from ..numerals import whole_number

_WIDEST_CELL, _WIDEST_TABLE = 100, 1000
_GROUP_ORDER = {"thead": 0, "tfoot": 2}


class GridCell(NamedTuple):
    """A cell's element, and where its blocks lie in the list of the page's blocks."""

    element: Any
    start: int
    end: int
    is_bold: bool


@dataclass
class Grid:
    """An open table. Its blocks are read as any others are, and become cells when it closes.

    start: the index of its first block in the list of the page's blocks.
    rows: for each row, the element of its group, such as <thead>, and its cells.
    """

    start: int
    rows: list[tuple[Any, list[GridCell]]] = field(default_factory=list)

    def close(self, blocks: list[FileBlock]) -> None:
        """If the table holds data, put one block for it in place of its cells' blocks."""
        if not self._holds_data(blocks):
            return
        in_cells = {i for _, row in self.rows for cell in row for i in range(cell.start, cell.end)}
        captions = [blocks[i] for i in range(self.start, len(blocks)) if i not in in_cells]
        self.rows.sort(key=lambda row: _GROUP_ORDER.get(row[0].tag, 1))
        filled = ([cell for cell in row if cell.start < cell.end] for _, row in self.rows)
        has_header = all(cell.is_bold for cell in next(filter(None, filled), ()))
        table = FileBlock(TABLE, rows=self._columns(blocks), has_header=has_header)
        blocks[self.start :] = [*captions, table]

    def _holds_data(self, blocks: list[FileBlock]) -> bool:
        cells = [cell for _, row in self.rows for cell in row]
        filled = [sum(cell.start < cell.end for cell in row) for _, row in self.rows]
        if max(filled, default=0) < 2:
            return False
        kinds = {block.kind for cell in cells for block in blocks[cell.start : cell.end]}
        if any(cell.element.tag == "th" for cell in cells):
            return True
        if HEADING not in kinds and len(filled) > 1 and min(filled) > 1:
            return True
        has_prose = any(
            cell.end - cell.start > 2 or blocks[cell.start].runs.count(LINE_BREAK) > 3
            for cell in cells
            if cell.start < cell.end
        )
        return not has_prose and kinds.isdisjoint((HEADING, CODE, TABLE))

    def _columns(self, blocks: list[FileBlock]) -> list[list[list[Run]]]:
        """Give the cells' text. A merged cell's text stands once, and leaves the rest empty."""
        rows: list[list[list[Run]]] = []
        covered_until: dict[int, int] = {}  # for a column, the row at which a tall cell has ended
        for number, (group, cells) in enumerate(self.rows):
            if group.mem_id != self.rows[number - 1][0].mem_id:
                covered_until.clear()
            row: list[list[Run]] = []
            rows.append(row)
            for cell in cells:
                while covered_until.get(len(row), 0) > number and len(row) < _WIDEST_TABLE:
                    row.append([])
                spans = cell.element.attributes
                width = max(1, min(whole_number(spans.get("colspan"), 1), _WIDEST_CELL))
                if (height := whole_number(spans.get("rowspan"), 1) or len(self.rows)) > 1:
                    covered_until |= dict.fromkeys(
                        range(len(row), len(row) + width), number + height
                    )
                row.append(as_cell(blocks[cell.start : cell.end]) or _pictured(cell.element))
                row += [[]] * (width - 1)
        return rows


def _pictured(cell: Any) -> list[Run]:
    """Give what a cell with no text says by a picture, such as a tick or a flag."""
    picture = cell.first_child and cell.css_first("img[alt]")
    return [Run(picture.attrs["alt"] or "")] if picture else []
