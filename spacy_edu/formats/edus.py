"""One EDU a line, as RST-DT and rstWeb have it."""

from collections.abc import Iterable, Iterator

from ..data.document import Document
from .sink import Sink
from .source import Source
from .units import document_from_units


def read(source: Source) -> Iterator[Document]:
    yield document_from_units(source.name, (line for _, line in source.numbered_lines()))


def write(documents: Iterable[Document], sink: Sink) -> None:
    """A blank line parts one document from the next."""
    for number, document in enumerate(documents):
        if number:
            sink.line()
        for edu in document.require_edus():
            sink.line(document.one_line(edu))
