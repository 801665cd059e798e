"""Plain text: a file is one document."""

from collections.abc import Iterator

from ...data.document import Document
from ..source import Source


def read(source: Source) -> Iterator[Document]:
    """Yield the file's text."""
    yield Document(source.name, source.text())
