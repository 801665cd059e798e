"""PDF files. PDFium gives each word and its place, and the modules here put the text together.

A PDF holds no paragraphs, only letters at places on pages. The steps are:

    size        refuses a file that unpacks to a huge size
    words       words, from PDFium
    lines       words → lines
    furniture   drops running headers and page numbers
    order       puts the lines into reading order
    tables      lines that stand side by side → tables
    paragraphs  the other lines → paragraphs, also over a column's or a page's end
    kinds       paragraphs → headings, items, code and prose
    hyphens     joins the words that a line's end broke
    notes       moves each footnote to the paragraph that cites it
"""

from collections.abc import Iterator

from ....data.document import Document
from ....errors import EduError, some_of, warn
from ...source import Source
from ..builder import build_document
from .furniture import without_furniture
from .kinds import pdf_blocks
from .lines import body_style, page_lines
from .notes import with_notes_in_place
from .order import in_reading_order
from .page_words import pages_of
from .paragraphs import paragraphs_and_tables

_OCR = "Run OCR on it first, for example with ocrmypdf."


def read(source: Source) -> Iterator[Document]:
    """Read a PDF file as one document, which records the page that each part came from."""
    pages, pictured = [], []
    for page in pages_of(source):
        pages.append(page_lines(page))
        pictured += [page.number] * page.is_picture
    body = body_style([line for page in pages for line in page])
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
    blocks = pdf_blocks(paragraphs_and_tables(lines, body), lines, body)
    yield build_document(source.name, with_notes_in_place(list(blocks)))
