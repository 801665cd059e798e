"""EPUB books: a zip file of web pages, which the reader of HTML takes in the book's order."""

import re
from collections.abc import Iterator
from functools import cache

from ...data.document import Document
from ...errors import EduError, warn
from ..source import Source
from .archive import Archive, damaged
from .blocks import FileBlock
from .builder import build_document
from .charsets import decoded, decoded_page
from .html import html_blocks
from .signatures import ZIP_MARK, wrong_kind

_STYLE_LINK = re.compile(r"""<link\s(?![^<>]*alternate)[^<>]*?href=["']([^"'<>]+\.css)[^<>]*>""")


def read(source: Source) -> Iterator[Document]:
    """Read a book as one document."""
    if not source.head().startswith(ZIP_MARK):
        raise wrong_kind(source, "EPUB book")
    document = build_document(source.name, _blocks(Archive(source.file, source.place)))
    if not document.text:
        warn(f"{source.place} has no text. Words in pictures are not read.")
    yield document


def _blocks(archive: Archive) -> Iterator[FileBlock]:
    @cache
    def style_sheet(path: str) -> str:
        return f"<style>{decoded(archive.read(path))}</style>" if path in archive.parts else ""

    for path in _chapters(archive):
        pieces = _STYLE_LINK.split(decoded_page(archive.read(path)))
        pieces[1::2] = [style_sheet(archive.path_of(link, path)) for link in pieces[1::2]]
        yield from html_blocks("".join(pieces), archive.place)


def _chapters(archive: Archive) -> list[str]:
    """Give the paths of the book's pages, in reading order."""
    root = archive.xml("meta-inf/container.xml").find(".//{*}rootfile[@full-path]")
    if root is None:
        raise damaged(archive.place, "it has no list of chapters")
    package = archive.xml(path := archive.path_of(root.get("full-path"), ""))
    links = {item.get("id"): item.get("href", "") for item in package.iter("{*}item")}
    order = (links.get(entry.get("idref"), "a chapter") for entry in package.iter("{*}itemref"))
    chapters = list(dict.fromkeys(archive.path_of(link, path) for link in order))
    if "meta-inf/encryption.xml" in archive.parts:  # often it lists only fonts
        locked = archive.xml("meta-inf/encryption.xml").iter("{*}CipherReference")
        if {archive.path_of(each.get("URI", ""), "") for each in locked}.intersection(chapters):
            raise EduError(f"{archive.place} is locked by DRM. Get a copy without it.")
    return chapters
