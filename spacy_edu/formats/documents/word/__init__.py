"""Word files (.docx): a zip file of XML parts, which lxml parses."""

from collections.abc import Iterator

from ....data.document import Document
from ....errors import warn
from ...source import Source
from ..builder import build_document
from .body import BodyReader
from .package import Package


def read(source: Source) -> Iterator[Document]:
    """Read a Word file as one document, as it stands once its tracked changes are accepted."""
    package = Package(source)
    document = build_document(source.name, BodyReader(package).blocks(package.body))
    if not document.text:
        warn(f"{source.place} has no text. Words in pictures are not read.")
    yield document
