"""Writes a record for each chunk, as JSON Lines or as a table."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...data.document import Document
from ...data.fields import with_source, without_clashes
from ..sink import Sink
from .jsonl import write_records
from .table import distinctly_named, write_rows

CHUNK_FORMATS = ("jsonl", "csv", "tsv")
# Every record has these keys. A chunk's other attributes are written where they are known.
_KEYS = ("document", "chunk", "text", "start_char", "end_char", "headings")


def write_chunks(format_name: str, documents: Iterable[Document], sink: Sink) -> None:
    """Write the chunks that these documents have been given."""
    records = _records(documents, names_model=format_name == "jsonl")
    if format_name == "jsonl":
        write_records(records, sink)
    else:
        write_rows(records, sink, "," if format_name == "csv" else "\t", _KEYS)


def _records(documents: Iterable[Document], *, names_model: bool) -> Iterator[dict[str, Any]]:
    """Yield each chunk's record, followed by the other fields of the input's record.

    An input's field named `source` keeps that name, in place of the file's path.
    """
    for name, document in distinctly_named(documents):
        fields = with_source(document.fields, document.source)
        model = {"model": document.model} if names_model and document.model else {}
        for index, chunk in enumerate(document.chunks or ()):
            known = {key: value for key, value in chunk._asdict().items() if value is not None}
            record = {"document": name, "chunk": index, **known, **model}
            yield record | without_clashes(fields, record)
