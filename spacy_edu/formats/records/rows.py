"""Reads a table's rows as people save them: any delimiter, a title above, blank rows between."""

import csv
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from importlib.util import find_spec, module_from_spec
from itertools import islice
from typing import Any, cast

from ...errors import EduError, raise_fault, warn
from ..source import Source

_DELIMITERS = "\t,;|"
_ROWS_SEARCHED_FOR_HEADER = 30
_NUMBER, _LINE_END = re.compile(r"[+-]?\d+([.,]\d+)?"), re.compile(r"[\r\n]+")
# The limit on a cell's length holds for the whole process, so we lift it in a copy of the module.
_csv: Any = module_from_spec(_spec := cast(Any, find_spec("_csv")))
_spec.loader.exec_module(_csv)
_csv.field_size_limit(2**31 - 1)

Row = tuple[int, dict[str, str]]  # the line that it starts on, and its cells by their headings


def read_rows(source: Source) -> tuple[list[str], str, Iterator[Row | None]]:
    """Give the header, the heading of the text column, and the rows.

    None stands for a bad row that was passed over, so that the others keep their numbers.
    """
    wanted = (source.column or "text").strip()
    delimiter, header_line, header = _find_header(source, wanted)
    matches = [name for name in header if name == wanted] or [
        name for name in header if name.casefold() == wanted.casefold()
    ]
    if len(matches) > 1:
        raise source.fault(header_line, f"two columns are named {wanted!r}. Rename one of them.")
    header = _distinct(header)
    return header, matches[0], _rows(source, delimiter, header_line, header)


def _find_header(source: Source, wanted: str) -> tuple[str, int, list[str]]:
    """Find the row that names the text column. Give the delimiter, its line and its cells."""
    tops = {delimiter: _top_rows(source, delimiter) for delimiter in _DELIMITERS}
    found = [
        (delimiter, line, cells)
        for delimiter, rows in tops.items()
        for index, (line, cells) in enumerate(rows)
        if wanted.casefold() in map(str.casefold, cells) and not _is_data(rows, index)
    ]
    if not found:
        rows = [cells for top in tops.values() for _, cells in top[:1]]
        widest = max(rows, key=len, default=[])
        names = ", ".join(map(repr, widest))[:300]
        raise EduError(
            f"{source.place} has no column named {wanted!r}. Its first row holds: "
            f"{names or 'nothing'}. Name the column with the text by --column."
        )
    delimiter, line, cells = min(found, key=lambda header: (header[1], -len(header[2])))
    if len(cells) == 1:  # the header then shows no delimiter
        delimiter = "\t" if source.place.lower().endswith(".tsv") else "\x1f"
    return delimiter, line, cells


def _is_data(rows: list[tuple[int, list[str]]], index: int) -> bool:
    """Tell whether a row is data, because a row above it is a header and no mere title."""
    line, cells = rows[index]
    as_wide = [above for _, above in rows[:index] if _width(above) >= _width(cells)]
    # Names over groups of columns leave gaps. A header has none, but for an index's first cell.
    as_wide = [above for above in as_wide if all(above[1 : _width(above)])]
    if not as_wide or any(_NUMBER.fullmatch(cell) for cell in cells):
        return bool(as_wide)
    is_set_off = line > rows[index - 1][0] + 1 + sum(cell.count("\n") for cell in cells)
    if len(cells) == 1:
        return index > 1 and not is_set_off
    return not is_set_off and any(len(above) == len(cells) for above in as_wide)


def _width(cells: list[str]) -> int:
    """Count the cells up to the last one that is not empty."""
    return max((i for i, cell in enumerate(cells, start=1) if cell), default=0)


def _top_rows(source: Source, delimiter: str) -> list[tuple[int, list[str]]]:
    """Give the first rows that are not blank, as this delimiter cuts them, with their lines."""
    rows = []
    with closing(source.lines()) as lines, suppress(_csv.Error):
        reader = _csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        for cells in islice(reader, _ROWS_SEARCHED_FOR_HEADER):
            if any(cells):
                rows.append((reader.line_num, [cell.strip() for cell in cells]))
    return rows


def _distinct(header: list[str]) -> list[str]:
    """Add its column's number to each heading that is empty or repeated."""
    firsts: dict[str, int] = {}
    return [
        name if name and firsts.setdefault(name, i) == i else f"{name or 'column'}_{i + 1}"
        for i, name in enumerate(header[: _width(header)])
    ]


def _rows(
    source: Source, delimiter: str, header_line: int, header: list[str]
) -> Iterator[Row | None]:
    """Yield the rows under the header. Blank rows and repeats of the header are skipped."""
    # TSV is as often written without quoting, and then a quotation mark is just text.
    is_quoted = delimiter != "\t" or _is_well_quoted(source, header_line, len(header))
    for line, cells in _cells(source, delimiter, header_line, is_quoted):
        if cells is None:
            yield None
            continue
        if _seems_to_swallow_rows(cells, delimiter):
            warn(
                f"{source.at(line)}: a quoted cell runs over lines that look like the next rows. "
                "If they are, double the quotation mark that opens it."
            )
        is_empty_text = cells == [""] and len(header) == 1
        if not (is_empty_text or any(cell.strip() for cell in cells)):
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            cause = (
                f"the row has {len(cells)} cells and the header {len(header)}. Put a cell that "
                f"holds {delimiter!r} in double quotes."
            )
            source.on_fault(source.fault(line, cause))
            yield None
        elif [cell.strip() for cell in cells[: len(header)]] != header or len(header) == 1:
            yield line, dict(zip(header, cells + [""] * len(header), strict=False))


def _seems_to_swallow_rows(cells: list[str], delimiter: str) -> bool:
    """Tell whether a cell has a line that starts with the next row's number."""
    if not (cells and re.fullmatch("[0-9]{1,15}", cells[0])):
        return False
    return any(f"\n{int(cells[0]) + 1}{delimiter}" in cell for cell in cells)


def _is_well_quoted(source: Source, header_line: int, width: int) -> bool:
    """Tell whether a TSV's quotation marks all pair up, and none encloses what are really rows."""
    strict, doubtful = replace(source, on_fault=raise_fault), None
    try:
        for line, cells in _cells(strict, "\t", header_line, is_quoted=True):
            if any("\t" in cell and _LINE_END.search(cell) for cell in cells or ()):
                parts = filter(None, _LINE_END.split("\t".join(cells or ())))
                if all(part.count("\t") + 1 >= width for part in parts):
                    return False
                doubtful = doubtful or line
    except EduError:
        return False
    if doubtful:
        warn(
            f"{source.at(doubtful)}: a quoted cell holds tabs and line ends, and is read as one "
            "cell. If those lines are rows, remove the quotation mark that opens it."
        )
    return True


def _cells(
    source: Source, delimiter: str, header_line: int, is_quoted: bool
) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each row's line and cells. A broken row goes to `on_fault`, and has None as cells."""
    taken: list[str] = []  # the lines of the current row

    def noted(text: str) -> str:
        taken.append(text)
        return text.removesuffix("\x1a")

    with closing(source.lines()) as lines:
        reader = _csv.reader(
            map(noted, islice(lines, header_line, None)),
            delimiter=delimiter,
            quoting=_csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
            strict=True,
        )
        while True:
            line = header_line + reader.line_num + 1
            taken.clear()
            try:
                yield line, next(reader)
            except StopIteration:
                return
            except _csv.Error as error:
                fault = source.fault(
                    line,
                    f"the row is broken ({error}). Close each quoted cell, and double any "
                    "quotation mark inside it.",
                )
                if len(taken) > 1 or taken[0].count('"') % 2:  # the next row could start anywhere
                    raise fault from error
                source.on_fault(fault)
                yield line, None
