"""PDF files. PDFium gives each word and its place, and the modules here put the text together.

A PDF holds no paragraphs, only letters at places on pages. The steps are:

    pages       opens the file, and gives each page's words and rules (see `places`). It uses:
      letters     letters → words
      paint       leaves out the words that do not show
      annotations adds the values in a form's fields
    page_lines  turns the page level, and marks the words that are struck out. It uses:
      lines       words → lines
      ruled       words among rules → tables
    furniture   leaves out running headers and page numbers
    order       puts the lines into reading order
    tables      lines that stand side by side → tables
    paragraphs  the other lines → paragraphs, also over a column's or a page's end
    kinds       paragraphs → headings, items, code, footnotes and prose
    hyphens     joins the words that a line's end broke
"""

from collections.abc import Iterator

from ....data.document import Document
from ....errors import EduError, some_of, warn
from ...source import Source
from ..builder import build_document
from .furniture import without_furniture
from .kinds import pdf_blocks, with_notes_in_place
from .lines import body_style
from .order import in_reading_order
from .page_lines import page_lines
from .paragraphs import paragraphs_and_tables

_OCR = "Run OCR on it first, for example with ocrmypdf."


def read(source: Source) -> Iterator[Document]:
    """Read a PDF file as one document, which records the page that each part came from."""
    from .pages import pages_of  # needs the extra

    pages, pictured, garbled = [], [], []
    for page in pages_of(source):
        pages.append(page_lines(page))
        pictured += [page.number] * page.is_picture
        garbled += [page.number] * page.has_unknown_letters
    body = body_style([part for page in pages for line in page for part in line.parts()])
    lines = [
        line for page in without_furniture(pages, body) for line in in_reading_order(page, body)
    ]
    if pictured and not any(line.page not in pictured for line in lines):
        raise EduError(
            f"{source.place} is a scan: its pages are pictures, with no text to read. {_OCR}"
        )
    if pictured:
        warn(f"{source.place}: page(s) {some_of(pictured)} are pictures, with no text. {_OCR}")
    elif not lines:
        warn(f"{source.place} has no text.")
    if garbled:
        warn(
            f"{source.place}: some text on page(s) {some_of(garbled)} cannot be read, as its font "
            f"does not say which letters it has. {_OCR}"
        )
    all_lines = [part for line in lines for part in line.parts()]
    blocks = pdf_blocks(paragraphs_and_tables(lines, body), all_lines, body)
    yield build_document(source.name, with_notes_in_place(list(blocks)))
