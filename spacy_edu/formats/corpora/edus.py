"""edus, the format with one EDU a line that RST-DT and rstWeb use."""

from collections.abc import Iterable, Iterator

from ...data.document import Document
from ..sink import Sink
from ..source import Source
from .units import document_from_units


def read(source: Source) -> Iterator[Document]:
    """Read the file as one document. Blank lines are ignored."""
    yield document_from_units(source.name, (line for _, line in source.numbered_lines()))


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write each EDU on a line, with a blank line between documents."""
    for number, document in enumerate(documents):
        if number:
            sink.line()
        for edu in document.require_edus():
            sink.line(document.one_line(edu))
