"""Reading, segmenting, writing and showing documents from Python."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .document import Document, Edu
from .errors import EduError
from .formats.inputs import ReadOptions, find_files, read_files
from .formats.outputs import Output
from .formats.page import Html, page_parts
from .pipeline.conversion import document_of
from .pipeline.extensions import DEFAULT_KEY
from .pipeline.running import segment_documents
from .pipeline.settings import Settings
from .scale.bag import PartitionSegmenter
from .scale.worker import Job, Worker

__all__ = ["Document", "Edu", "read", "render", "segment", "segment_bag", "write"]

Segmented = Document | Doc | Iterable[Document | Doc]


def read(
    path: str | Path,
    *,
    format: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    trees: str | Path | None = None,
) -> Iterator[Document]:
    """The documents in a file, a folder or the matches of a wildcard."""
    options = ReadOptions(format, column, encoding, trees)
    return (document for _, document in read_files(find_files([path], format), options))


def segment(
    nlp: Language, documents: Document | str | Iterable[Document | str]
) -> Iterator[Document]:
    """The documents with the pipeline's EDUs. Given tokens and sentences are kept."""
    items = [documents] if isinstance(documents, Document | str) else documents
    return segment_documents(nlp, map(_to_segment, items))


def segment_bag(
    bag: Any,
    *,
    model: str = "default",
    parser: str = "auto",
    threshold: float | None = None,
    encoder_path: str | None = None,
) -> Any:
    """From a Dask bag of texts, records or Documents to a bag of segmented Documents."""
    if not hasattr(bag, "map_partitions"):
        raise EduError(
            f"segment_bag takes a Dask bag, got {type(bag).__name__}. Make one with "
            'dask.bag.from_sequence. For Dask, run in a clone of spacy-edu: pip install ".[dask]"'
        )
    job = Job(Settings(model, parser, threshold=threshold, encoder_path=encoder_path))
    return bag.map_partitions(PartitionSegmenter(job, Worker(job).identity))


def write(
    documents: Segmented,
    path: str | Path,
    *,
    format: str | None = None,
    relations: str | Path | None = None,
    spans_key: str = DEFAULT_KEY,
) -> None:
    """Write to a file, or to a folder if the path has no extension."""
    output = Output.at(path, format, relations)
    output.write((None, document) for document in _documents(documents, spans_key))


def render(documents: Segmented, *, spans_key: str = DEFAULT_KEY) -> str:
    """A self-contained HTML page, which Jupyter shows in place."""
    return Html("\n".join(page_parts(_documents(documents, spans_key))))


def _documents(documents: Segmented, key: str) -> Iterator[Document]:
    for item in [documents] if isinstance(documents, Document | Doc) else documents:
        yield document_of(item, key) if isinstance(item, Doc) else item


def _to_segment(item: Document | str) -> Document:
    if not isinstance(item, Document | str):
        raise EduError(
            f"segment takes Documents or strings, got {item!r:.60}. For a Doc, call nlp."
        )
    return Document("", item) if isinstance(item, str) else item
