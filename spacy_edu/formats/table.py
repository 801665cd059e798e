"""CSV and TSV: a text column in, and a row an EDU out."""

import csv
import io
import json
import re
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import groupby
from typing import Any

from ..data.document import Document, edus_from_starts
from ..data.fields import name_in, strict_json, without_clashes
from ..errors import warn
from .rows import Row, read_rows
from .sink import Sink
from .source import Source
from .units import with_edu_breaks

COLUMNS = (
    *("document", "row", "edu", "text"),
    *("start_char", "end_char", "score", "sentence", "paragraph"),
)
# A spreadsheet runs a cell that starts so. An apostrophe keeps it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def read(source: Source) -> Iterator[Document]:
    header, column, rows = read_rows(source)
    ours = {name: plain for name in header if (plain := _plain(name)) in COLUMNS}
    if set(ours.values()) == set(COLUMNS):
        edus = (
            (line, {ours.get(name) or _unguarded(name): cell for name, cell in cells.items()})
            for line, cells in filter(None, rows)
            if cells[column].strip()
        )
        yield from (_segmented(source, group) for group in _by_document(edus))
        return
    for row, found in enumerate(rows, start=1):
        if found is not None:
            line, cells = found
            text = cells.pop(column)
            name = name_in(cells) or f"{source.name}-{row}"
            yield with_edu_breaks(
                Document(name, text, fields=cells, row=row, place=source.at(line))
            )


def _by_document(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """A document ends where the name changes, or where the count of EDUs starts again."""
    for _, named in groupby(rows, key=lambda row: (row[1]["document"], row[1]["row"])):
        group: list[Row] = []
        for row in named:
            if group and row[1]["edu"] == group[0][1]["edu"] == "0":
                yield group
                group = []
            group.append(row)
        yield group


def _plain(name: str) -> str:
    return "_".join(name.lower().split())


def _segmented(source: Source, rows: list[tuple[int, dict[str, str]]]) -> Document:
    """A document from the rows that `write` made of it."""
    records = [{name: _unguarded(cell) for name, cell in cells.items()} for _, cells in rows]
    text, starts = "", []
    for previous, record in zip([None, *records], records, strict=False):
        if previous and previous["paragraph"] != record["paragraph"]:
            text += "\n\n"
        elif previous and previous["end_char"] != record["start_char"]:
            text += " "
        starts.append(len(text))
        text += record["text"]
    first = records[0]
    document = Document(
        first["document"],
        text,
        edus_from_starts(text, starts),
        fields={name: cell for name, cell in first.items() if name not in COLUMNS},
        row=int(first["row"]) if re.fullmatch("[0-9]{1,12}", first["row"]) else None,
        place=source.at(rows[0][0]),
    )
    if len(document.require_edus()) == len(records):
        scores = [r["score"].replace(",", ".") for r in records]
        document.add_details(
            [float(score) if _NUMBER.fullmatch(score) else None for score in scores],
            [record["sentence"] or None for record in records],
        )
    return document


def write_csv(documents: Iterable[Document], sink: Sink) -> None:
    write_rows(_edu_rows(documents), sink, ",", COLUMNS)


def write_tsv(documents: Iterable[Document], sink: Sink) -> None:
    write_rows(_edu_rows(documents), sink, "\t", COLUMNS)


def _edu_rows(documents: Iterable[Document]) -> Iterator[dict[str, Any]]:
    for name, document in distinctly_named(documents):
        others = without_clashes(document.fields, COLUMNS)
        for index, record in enumerate(document.edu_records()):
            record |= {"document": name, "row": document.row, "edu": index}
            yield {column: record[column] for column in COLUMNS} | others


def write_rows(
    rows: Iterable[Mapping[str, Any]], sink: Sink, delimiter: str, first_columns: Iterable[str]
) -> None:
    """A later row may bring a new column, so the rows wait on disk for the header."""
    columns = dict.fromkeys(first_columns)
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for own in rows:
            columns |= dict.fromkeys(own)
            print(json.dumps({key: _as_text(cell) for key, cell in own.items()}), file=waiting)
        waiting.seek(0)
        sink.line(_line(columns, delimiter))
        for row in map(json.loads, waiting):
            sink.line(_line(map(row.get, columns), delimiter))


def distinctly_named(documents: Iterable[Document]) -> Iterator[tuple[str, Document]]:
    """Each document, with a name that no other of its row has, as tables are grouped by those."""
    has_warned = False
    with closing(sqlite3.connect("")) as seen:  # on disk, so that memory stays flat
        seen.execute("CREATE TABLE names (key TEXT PRIMARY KEY, uses INTEGER)")
        count = "INSERT INTO names VALUES (?, 1) ON CONFLICT (key) DO UPDATE SET uses = uses + 1"
        for document in documents:
            key = [ascii((document.name, document.row))]
            seen.execute(count, key)
            (uses,) = seen.execute("SELECT uses FROM names WHERE key = ?", key).fetchone()
            if uses > 1 and document.name and not has_warned:
                has_warned = True
                warn(f"Several documents are named {document.name!r}. Later ones get (2), (3)...")
            yield f"{document.name} ({uses})".lstrip() if uses > 1 else document.name, document


def _line(values: Iterable[Any], delimiter: str) -> str:
    cells = [_as_text(value) for value in values]
    if delimiter == "\t":
        cells = [" ".join(cell.split()) for cell in cells]
    line = io.StringIO()
    # Before Python 3.11, the csv module refuses NUL.
    guarded = (_guarded(cell).replace("\0", "\ufffd") for cell in cells)
    csv.writer(line, delimiter=delimiter).writerow(guarded)
    return line.getvalue().removesuffix("\r\n")


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, dict | list | tuple | int | float):
        return "" if (text := strict_json(value)) == "null" else text
    return str(value)


def _guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
