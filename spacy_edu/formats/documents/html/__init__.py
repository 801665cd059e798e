"""HTML files. Lexbor parses a page as a browser does, and its visible elements give the blocks."""

from collections.abc import Iterator

from ....data.document import Document
from ....errors import warn
from ...source import Source
from ..builder import build_document
from ..charsets import declared_label, fitting_encoding
from .walker import html_blocks

__all__ = ["declared_encoding", "html_blocks", "read"]


def read(source: Source) -> Iterator[Document]:
    """Read a web page as one document."""
    source.file.seek(0)
    data = source.file.read()
    try:
        html = data.decode(source.encoding)
    except UnicodeError:
        html = data.decode(source.encoding, "replace")
        warn(
            f"{source.place} has bytes that are not valid {source.encoding}, and each is read as "
            "\ufffd. If there are many, name the file's encoding with --encoding."
        )
    blocks = html_blocks(html.removeprefix("\ufeff"), source.place, is_whole_page=True)
    document = build_document(source.name, blocks)
    if not document.text:
        warn(f"{source.place} has no text. If scripts fill the page, save it from a browser.")
    yield document


def declared_encoding(source: Source) -> str | None:
    """Give the encoding that the page names, or UTF-8, if the file's bytes bear that out."""
    source.file.seek(0)
    data = source.file.read()
    label = declared_label(data)
    # Unlabelled UTF-16 and ISO 2022 can pass for UTF-8.
    if not label and (b"\0" in data or b"\x1b" in data):
        return None
    return fitting_encoding(data, label)
