"""Opens a PDF file with PDFium, and gives what a person sees on each page."""

import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ....errors import EduError
from ...source import Source
from ..signatures import PDF_MARK, binary_format, refuse_other_file
from .annotations import read_annotations, with_annotations
from .letters import UNMAPPED, words_of
from .paint import Drawing, visible_words
from .places import Page

MOST_PAGES = 10_000
MOST_BYTES_IN_A_STREAM = 100_000_000
# The keyword that opens a stream, before the first byte of zlib's format.
_PACKED_STREAM = re.compile(rb"(?<!end)stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_PICTURE = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")
_LONGEST_DICTIONARY, _STEP = 2000, 1 << 16
# PDFium must never run in two threads at once.
_PDFIUM = threading.Lock()
# A page with no more words than this, and a picture that fills it, is a scan with a stamp.
_WORDS_IN_A_STAMP = 8
_UNKNOWN_LETTERS = 20


def pages_of(source: Source) -> Iterator[Page]:
    """Yield the pages. A locked, damaged or overlong file gets an error."""
    refuse_other_file(source)
    if PDF_MARK not in source.head()[:1024]:
        fix = "Pass --from docx." if binary_format(source) else "Download or save it again."
        cause = "is no PDF file, despite its name" if source.head() else "is empty"
        raise EduError(f"{source.place} {cause}. {fix}")
    source.file.seek(0)
    data = source.file.read()
    _refuse_huge_streams(data, source.place)
    try:
        with _PDFIUM:
            pdf = pypdfium2.PdfDocument(data)
            count = len(pdf)
            # With these settings PDFium reads a form's values, and runs none of its scripts.
            settings = pdfium.FPDF_FORMFILLINFO(version=2)
            form = pdfium.FPDFDOC_InitFormFillEnvironment(pdf, settings)
        try:
            if count > MOST_PAGES:
                raise EduError(
                    f"{source.place} has {count:,} pages, and the limit is {MOST_PAGES:,}. Split "
                    "it into several files."
                )
            for index in range(count):
                with _PDFIUM, closing(pdf[index]) as page:
                    found = _page(page, form, index + 1)
                yield found
        finally:
            with _PDFIUM:
                pdfium.FPDFDOC_ExitFormFillEnvironment(form)
                pdf.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise EduError(
                f"{source.place} is locked with a password. Save a copy without one."
            ) from error
        raise EduError(
            f"{source.place} is damaged, or was cut short. Download or save it again."
        ) from error


def _page(page: Any, form: Any, number: int) -> Page:
    drawing = Drawing(page)
    annotations = read_annotations(page, form, drawing)
    with closing(page.get_textpage()) as text_page:
        words = visible_words(list(words_of(text_page.raw, drawing)), drawing, page)
    # A lone letter that its font does not name is a bullet, or a sign in a formula.
    unknown = len(UNMAPPED.findall("".join(word.text for word in words if len(word.text) > 2)))
    if unknown > _UNKNOWN_LETTERS:  # the other letters of these commands are wrong too
        spoilt = {word.command for word in words if len(UNMAPPED.findall(word.text)) > 1}
        words = [word for word in words if word.command not in spoilt]
    areas = [(box.right - box.left) * (box.bottom - box.top) for box in drawing.pictures]
    if words:
        is_filled = max(areas, default=0) > 0.7 * drawing.width * drawing.height
        is_picture = is_filled and len(words) <= _WORDS_IN_A_STAMP
    else:  # many commands may draw letters as outlines
        is_picture = bool(areas or unknown) or drawing.count > 50
    words = with_annotations(words, annotations) if annotations else words
    has_unknown_letters = unknown > _UNKNOWN_LETTERS and not is_picture
    size = drawing.width, drawing.height
    return Page(number, words, drawing.strokes, *size, is_picture, has_unknown_letters)


def _refuse_huge_streams(data: bytes, place: str) -> None:
    """Raise an error if a stream unpacks past the limit. Pictures and attachments don't count.

    PDFium would unpack such a stream all at once. This check sees only streams that are packed
    with zlib, as nearly all are, and not encrypted.
    """
    position = 0
    while stream := _PACKED_STREAM.search(data, position):
        position = stream.end()
        before = data[max(0, stream.start() - _LONGEST_DICTIONARY) : stream.start()]
        if _PICTURE.search(before.rpartition(b" obj")[2]):
            continue
        unpacker, size = zlib.decompressobj(), 0
        try:
            while not unpacker.eof and position < len(data) and size <= MOST_BYTES_IN_A_STREAM:
                step = data[position : position + _STEP]
                size += len(unpacker.decompress(step))
                position += len(step) - len(unpacker.unused_data)
        except zlib.error:  # PDFium reports the damage, or reads around it
            continue
        if size > MOST_BYTES_IN_A_STREAM:
            raise EduError(
                f"{place} has a page or a font that unpacks to over "
                f"{MOST_BYTES_IN_A_STREAM // 10**6} MB, which is the limit. Leave that page out, "
                "or print the file to a new PDF."
            )
