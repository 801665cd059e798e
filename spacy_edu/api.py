"""Reading, segmenting, writing and showing documents from Python."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from .document import Document, Edu
from .formats.inputs import ReadOptions, find_files, read_files
from .formats.outputs import Output
from .formats.page import Html, page_parts
from .pipeline.docs import document_of
from .pipeline.documents import segment_document
from .pipeline.extensions import DEFAULT_KEY

__all__ = ["Document", "Edu", "read", "render", "segment", "write"]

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


def segment(nlp: Language, documents: Iterable[Document]) -> Iterator[Document]:
    """The documents with the pipeline's EDUs. Given tokens and sentences are kept."""
    return (segment_document(nlp, document) for document in documents)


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
