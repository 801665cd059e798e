"""A record for each chunk, as JSON Lines or a table."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..chunking.chunker import Chunker
from ..data.document import Document
from ..data.fields import without_clashes
from .jsonl import write_records
from .sink import Sink
from .table import distinctly_named, write_rows

CHUNK_FORMATS = ("jsonl", "csv", "tsv")
_KEYS = ("document", "chunk", "text", "start_char", "end_char", "headings")


def write_chunks(
    chunker: Chunker, format_name: str, documents: Iterable[Document], sink: Sink
) -> None:
    records = _records(chunker, documents)
    if format_name == "jsonl":
        write_records(records, sink)
    else:
        write_rows(records, sink, "," if format_name == "csv" else "\t", _KEYS)


def _records(chunker: Chunker, documents: Iterable[Document]) -> Iterator[dict[str, Any]]:
    for name, document in distinctly_named(documents):
        others = without_clashes(document.fields, _KEYS)
        for index, chunk in enumerate(chunker.chunks(document)):
            values = name, index, *chunk
            yield dict(zip(_KEYS, values, strict=True)) | others
