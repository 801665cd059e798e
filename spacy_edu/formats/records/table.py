"""CSV and TSV. This module writes them, with a row for each EDU; table_reader.py reads them."""

import csv
import io
import json
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any

from ...data.document import Document
from ...data.fields import strict_json, with_source, without_clashes
from ...errors import warn
from ..sink import Sink
from .cells import COLUMNS, ORIGIN_COLUMNS, guarded
from .table_reader import read
from .tree_columns import TREE_COLUMNS, tree_cells

__all__ = ["distinctly_named", "read", "write_csv", "write_rows", "write_tsv"]

# Marks the key of a document's field in a row, until the field's column has its heading.
_FIELD = "field:"


def write_csv(documents: Iterable[Document], sink: Sink) -> None:
    write_rows(_edu_rows(documents), sink, ",", COLUMNS, _edu_headings)


def write_tsv(documents: Iterable[Document], sink: Sink) -> None:
    write_rows(_edu_rows(documents), sink, "\t", COLUMNS, _edu_headings)


def _edu_rows(documents: Iterable[Document]) -> Iterator[dict[str, Any]]:
    for name, document in distinctly_named(documents):
        fields = with_source(document.fields, document.source)
        records = document.edu_records()
        origin_columns = [key for key in ORIGIN_COLUMNS if any(key in row for row in records)]
        fields = {_FIELD + str(k): v for k, v in without_clashes(fields, origin_columns).items()}
        tree = document.checked_rst_tree()
        for index, cells in enumerate(tree_cells(tree) if tree else ({} for _ in records)):
            record = records[index] | {"document": name, "row": document.row, "edu": index}
            # A page shares its column with the field of that name in other documents.
            origin = {_FIELD + key: record.get(key) for key in origin_columns}
            yield {column: record[column] for column in COLUMNS} | fields | origin | cells


def _edu_headings(keys: list[str]) -> dict[str, str]:
    """Order and name the columns. A field makes way for a tree's column, if any row has a tree."""
    tree_columns = TREE_COLUMNS if "head" in keys else ()
    fields = {key.removeprefix(_FIELD): key for key in keys if key.startswith(_FIELD)}
    renamed = without_clashes(fields, (*COLUMNS, *tree_columns))
    return (
        {column: column for column in COLUMNS}
        | {key: heading for heading, key in renamed.items()}
        | {column: column for column in tree_columns}
    )


def _keys_as_headings(keys: list[str]) -> dict[str, str]:
    return {key: key for key in keys}


def write_rows(
    rows: Iterable[Mapping[str, Any]],
    sink: Sink,
    delimiter: str,
    first_columns: Iterable[str],
    headings: Callable[[list[str]], Mapping[str, str]] = _keys_as_headings,
) -> None:
    """Write a table with `first_columns`, and a column for every other key that any row has.

    `headings` gets all the keys, and maps each to its heading, in the order of the columns.
    """
    keys = dict.fromkeys(first_columns)
    # A later row may bring a new column, so the rows wait on disk until the header is known.
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for row in rows:
            keys |= dict.fromkeys(row)
            print(json.dumps({key: _as_text(cell) for key, cell in row.items()}), file=waiting)
        waiting.seek(0)
        columns = headings(list(keys))
        sink.line(_line(columns.values(), delimiter))
        for row in map(json.loads, waiting):
            sink.line(_line(map(row.get, columns), delimiter))


def distinctly_named(documents: Iterable[Document]) -> Iterator[tuple[str, Document]]:
    """Yield each document with a name for its rows, by which readers can group them.

    A document with the name and the row number of an earlier one gets (2), (3) and so on after its
    name. That gets a warning, unless their sources tell the documents apart.
    """
    has_warned = False
    with closing(sqlite3.connect("")) as seen:  # on disk, so that memory stays flat
        seen.execute("CREATE TABLE names (key TEXT PRIMARY KEY, uses INTEGER, source TEXT)")
        count = "INSERT INTO names VALUES (?, 1, ?) ON CONFLICT (key) DO UPDATE SET uses = uses + 1"
        for document in documents:
            key, source = ascii((document.name, document.row)), ascii(document.source)
            seen.execute(count, [key, source])
            found = seen.execute("SELECT uses, source FROM names WHERE key = ?", [key])
            uses, first_source = found.fetchone()
            if uses > 1 and source == first_source and document.name and not has_warned:
                has_warned = True
                warn(f"Several documents are named {document.name!r}. Later ones get (2), (3)...")
            yield f"{document.name} ({uses})".lstrip() if uses > 1 else document.name, document


def _line(values: Iterable[Any], delimiter: str) -> str:
    cells = [_as_text(value) for value in values]
    if delimiter == "\t":
        cells = [" ".join(cell.split()) for cell in cells]
    line = io.StringIO()
    # Before Python 3.11, the csv module refuses NUL.
    safe_cells = (guarded(cell).replace("\0", "\ufffd") for cell in cells)
    csv.writer(line, delimiter=delimiter).writerow(safe_cells)
    return line.getvalue().removesuffix("\r\n")


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, dict | list | tuple | int | float):
        return "" if (text := strict_json(value)) == "null" else text
    return str(value)
