"""Plain text: a file is one document."""

from collections.abc import Iterator

from ...data.document import Document
from ..source import Source


def read(source: Source) -> Iterator[Document]:
    """Yield the file's text, less the Ctrl-Z with which DOS ended a file."""
    yield Document(source.name, source.text().removesuffix("\x1a"))
