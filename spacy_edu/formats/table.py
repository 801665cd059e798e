"""CSV and TSV: a text column in, and a row an EDU out."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from ..data.document import Document, edus_from_starts
from ..data.fields import name_in, without_clashes
from .rows import read_rows
from .sink import Sink
from .source import Source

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
            (line, {ours.get(name, name): cell for name, cell in cells.items()})
            for line, cells in filter(None, rows)
            if cells[column].strip()
        )
        for _, group in groupby(edus, key=lambda row: (row[1]["document"], row[1]["row"])):
            yield _segmented(source, list(group))
        return
    for row, found in enumerate(rows, start=1):
        if found is not None:
            line, cells = found
            text = cells.pop(column)
            name = name_in(cells) or f"{source.name}-{row}"
            yield Document(name, text, fields=cells, row=row, place=source.at(line))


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
    _write(documents, sink, ",")


def write_tsv(documents: Iterable[Document], sink: Sink) -> None:
    _write(documents, sink, "\t")


def _write(documents: Iterable[Document], sink: Sink, delimiter: str) -> None:
    """A later record may bring a new column, so the rows wait on disk for the header."""
    columns = dict.fromkeys(COLUMNS)
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for document in documents:
            others = without_clashes(document.fields, COLUMNS)
            columns |= dict.fromkeys(others)
            for index, record in enumerate(document.edu_records()):
                place = {"document": document.name, "row": document.row, "edu": index}
                print(json.dumps(place | record | others, default=str), file=waiting)
        waiting.seek(0)
        sink.line(_line(columns, delimiter))
        for row in map(json.loads, waiting):
            sink.line(_line(map(row.get, columns), delimiter))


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
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
