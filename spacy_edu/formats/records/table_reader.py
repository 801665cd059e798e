"""Reads CSV and TSV: a row is a document, or else an EDU in a table that we wrote."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from pathlib import PurePosixPath

from ...data.document import Document, Edu, Origin, edus_from_starts
from ...data.fields import name_in
from ..corpora.rst_trees import with_tree
from ..corpora.units import with_edu_breaks
from ..source import Source
from .cells import COLUMNS, ORIGIN_COLUMNS, number, unguarded, whole_number
from .rows import Row, read_rows
from .tree_columns import TREE_COLUMNS, tree_from_cells

_RECORD_EXTENSIONS = ".csv", ".tsv", ".jsonl", ".ndjson", ".json"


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
