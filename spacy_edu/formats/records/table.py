"""CSV and TSV. We write a row for each EDU. In any other table, a row is a document."""

import csv
import io
import json
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from pathlib import PurePosixPath
from typing import Any

from ...data.document import Document, Edu, Origin, edus_from_starts
from ...data.fields import name_in, strict_json, with_source, without_clashes
from ...errors import warn
from ..corpora.rst_trees import with_tree
from ..corpora.units import with_edu_breaks
from ..sink import Sink
from ..source import Source
from .columns import (
    COLUMNS,
    ORIGIN_COLUMNS,
    TREE_COLUMNS,
    guarded,
    number,
    tree_cells,
    tree_from_cells,
    unguarded,
    whole_number,
)
from .rows import Row, read_rows

_RECORD_EXTENSIONS = ".csv", ".tsv", ".jsonl", ".ndjson", ".json"
# Marks the key of a document's field in a row, until the field's column has its heading.
_FIELD = "field:"


def read(source: Source) -> Iterator[Document]:
    """Yield the table's documents."""
    header, text_column, rows = read_rows(source)
    if our_names := _our_columns(header):
        edu_rows = (
            (line, {our_names.get(name) or unguarded(name): cell for name, cell in cells.items()})
            for line, cells in filter(None, rows)
            if cells[text_column].strip()
        )
        yield from (_segmented(source, group) for group in _by_document(edu_rows))
        return
    for row, found in enumerate(rows, start=1):
        if found is not None:
            line, cells = found
            text = cells.pop(text_column)
            name = name_in(cells) or f"{source.name}-{row}"
            yield with_edu_breaks(
                Document(name, text, fields=cells, row=row, place=source.at(line))
            )


def _our_columns(header: Sequence[str]) -> dict[str, str]:
    """If we wrote the table, map its headings to our columns' names, which may be retyped."""
    headings = {"_".join(name.lower().split()): name for name in reversed(header)}
    headings |= {name: name for name in header}  # an exact heading wins
    if not set(COLUMNS) <= headings.keys():
        return {}
    names = [*COLUMNS, *(TREE_COLUMNS if set(TREE_COLUMNS) <= headings.keys() else ())]
    if headings["document"] != "document":  # otherwise a "Source" or a "Page" is the user's
        names += [name for name in ("source", *ORIGIN_COLUMNS) if name in headings]
    return {headings[name]: name for name in names}


def _by_document(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Group the rows. A document ends where the name changes, or the count of EDUs starts again."""
    for _, named in groupby(rows, key=lambda row: (row[1]["document"], row[1]["row"])):
        group: list[Row] = []
        for row in named:
            if group and row[1]["edu"] == group[0][1]["edu"] == "0":
                yield group
                group = []
            group.append(row)
        yield group


def _segmented(source: Source, rows: list[Row]) -> Document:
    """Make a document from the rows of its EDUs."""
    records = [{name: unguarded(cell) for name, cell in cells.items()} for _, cells in rows]
    first = records[0]
    has_tree_columns = set(TREE_COLUMNS) <= first.keys()
    reserved = (*COLUMNS, *(TREE_COLUMNS if has_tree_columns else ()))
    document = Document(
        first["document"],
        *_text_and_edus(records),
        fields={name: cell for name, cell in first.items() if name not in reserved},
        row=whole_number(first["row"]),
        place=source.at(rows[0][0]),
    )
    if len(document.require_edus()) == len(records):
        document.add_details(
            [number(record["score"]) for record in records],
            [record["sentence"] or None for record in records],
        )
        document = _with_source_and_origins(document, records)
    if has_tree_columns:
        return with_tree(document, document.place, len(records), partial(tree_from_cells, records))
    return document


def _text_and_edus(records: Sequence[Mapping[str, str]]) -> tuple[str, list[Edu]]:
    """Join the EDUs' texts, with a space or a blank line where the original had a gap."""
    text, starts = records[0]["text"], [0]
    for previous, record in pairwise(records):
        if previous["paragraph"] != record["paragraph"]:
            text += "\n\n"
        elif previous["end_char"] != record["start_char"]:
            text += " "
        starts.append(len(text))
        text += record["text"]
    return text, edus_from_starts(text, starts)


def _with_source_and_origins(document: Document, records: Sequence[Mapping[str, str]]) -> Document:
    """Restore the document's source, pages and times.

    A user's fields can have the same names as these columns. A value that may be such a field
    stays in `fields`, from where it is written to the same column again.
    """
    fields = dict(document.fields)
    path = fields.get("source")
    extension = PurePosixPath(path or "").suffix.lower()
    is_whole_file = document.row is None and path is not None and bool(extension or not path)
    if is_whole_file or extension in _RECORD_EXTENSIONS:
        del fields["source"]
    columns = [
        name
        for name in ORIGIN_COLUMNS
        if name in fields and (is_whole_file or len({record[name] for record in records}) > 1)
        if all(number(record[name]) is not None or not record[name] for record in records)
    ]
    origins: list[Origin] = []
    for edu, record in zip(document.require_edus(), records, strict=True):
        page, time = (record[name] if name in columns else "" for name in ORIGIN_COLUMNS)
        origin = Origin(edu.start, whole_number(page), number(time))
        if origin[1:] != (origins[-1][1:] if origins else (None, None)):
            origins.append(origin)
    fields = {name: value for name, value in fields.items() if name not in columns}
    return replace(document, source=(path or "").strip() or None, origins=origins, fields=fields)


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
