"""Word files (.docx): a zip file of XML parts, which lxml parses."""

from collections.abc import Iterator

from ....data.document import Document
from ....errors import warn
from ...source import Source
from ..archive import Archive
from ..builder import build_document
from ..signatures import ZIP_MARK, wrong_kind
from .body import BodyReader


def read(source: Source) -> Iterator[Document]:
    """Read a Word file as one document, as it stands once its tracked changes are accepted."""
    if not source.head().startswith(ZIP_MARK):
        raise wrong_kind(source, "Word file")
    document = build_document(source.name, BodyReader(Archive(source.file, source.place)).blocks())
    if not document.text:
        warn(f"{source.place} has no text. Words in pictures are not read.")
    yield document
