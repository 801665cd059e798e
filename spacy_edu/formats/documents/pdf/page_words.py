"""Takes the words of each page from PDFium, with their places and fonts."""

import ctypes
import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import Any, NamedTuple

from ....errors import EduError
from ...source import Source
from ..blocks import MONOSPACED_FONT
from ..signatures import PDF_MARK, binary_format, refuse_other_file
from .size import refuse_huge_streams

MOST_PAGES = 10_000
# PDFium must never run in two threads at once.
_PDFIUM = threading.Lock()
_BOLD_FONT = re.compile(
    r"bold|black|heavy|demi|-medi(?!um)|(?:cm|sf|ec)(?:ss)?[bs]x|-bd|cmb\d", re.I
)
_PICTORIAL_FONT = re.compile(r"w(?:ing|eb)dings|dingbats", re.IGNORECASE)
_HYPHEN_AT_LINE_END = {2: "-", 0xFFFE: "-"}  # as PDFium gives it
_LIGATURES = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
# Old TeX fonts set an accent and its letter as two characters.
_ACCENTS = dict(zip("´¨ˆ˜¸˚ˇ", "\u0301\u0308\u0302\u0303\u0327\u030a\u030c", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_UNMAPPED = re.compile("[\0-\x1f\ue000-\uf8ff\ufffd]")
# A page with no more words than this, and a picture that fills it, is a scan with a stamp.
_WORDS_IN_A_STAMP = 8


class Font(NamedTuple):
    """How a stretch of text is set. `turns` counts the quarter turns from left-to-right."""

    size: float
    is_bold: bool = False
    is_monospaced: bool = False
    is_pictorial: bool = False
    turns: int = 0


class Word(NamedTuple):
    """Letters in one font, with no space among them. A word may come in several such parts.

    Places are in points. `baseline` grows down the page, as the word's reader would hold it.
    """

    text: str
    left: float
    right: float
    baseline: float
    font: Font
    follows_space: bool


class Page(NamedTuple):
    """A page's words, in the order in which the file draws them. Pages count from 1."""

    number: int
    words: list[Word]
    width: float
    height: float
    is_picture: bool


def pages_of(source: Source) -> Iterator[Page]:
    """Yield the pages. A locked, damaged or overlong file gets an error."""
    import pypdfium2

    refuse_other_file(source)
    if PDF_MARK not in source.head()[:1024]:
        fix = "Pass --from docx." if binary_format(source) else "Download or save it again."
        cause = "is no PDF file, despite its name" if source.head() else "is empty"
        raise EduError(f"{source.place} {cause}. {fix}")
    source.file.seek(0)
    data = source.file.read()
    refuse_huge_streams(data, source.place)
    try:
        with _PDFIUM:
            pdf = pypdfium2.PdfDocument(data)
            count = len(pdf)
        try:
            if count > MOST_PAGES:
                raise EduError(
                    f"{source.place} has {count:,} pages, and the limit is {MOST_PAGES:,}. Split "
                    "it into several files."
                )
            for index in range(count):
                with _PDFIUM, closing(pdf[index]) as page:
                    found = _page(page, index + 1)
                yield found
        finally:
            with _PDFIUM:
                pdf.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise EduError(
                f"{source.place} is locked with a password. Save a copy without one."
            ) from error
        raise EduError(
            f"{source.place} is damaged, or was cut short. Download or save it again."
        ) from error


def _page(page: Any, number: int) -> Page:
    import pypdfium2.raw as pdfium

    box = page.get_bbox()
    with closing(page.get_textpage()) as text_page:
        words = list(_words(text_page.raw, box))
    text = "".join(word.text for word in words)
    width, height = box[2] - box[0], box[3] - box[1]
    if len(text) > 20 and len(_UNMAPPED.findall(text)) > len(text) / 2:
        # Its fonts don't say which letters their shapes stand for.
        return Page(number, [], width, height, True)
    is_picture = False
    if len(words) <= _WORDS_IN_A_STAMP:
        for count, drawn in enumerate(page.get_objects(max_depth=3)):
            if drawn.type == pdfium.FPDF_PAGEOBJ_IMAGE:
                left, bottom, right, top = drawn.get_bounds()
                is_picture |= not words or (right - left) * (top - bottom) > 0.7 * width * height
            is_picture |= not words and count > 50  # letters that are drawn as outlines
            if is_picture:
                break
    return Page(number, words, width, height, is_picture)


def _words(text_page: Any, box: tuple[float, float, float, float]) -> Iterator[Word]:
    """Yield the words. Slanted text, such as a watermark, and text off the page are left out."""
    import pypdfium2.raw as pdfium

    first_box, last_box = pdfium.FS_RECTF(), pdfium.FS_RECTF()
    x, y, bottom, unused = (ctypes.c_double() for _ in range(4))
    fonts: dict[int, Font | None] = {}
    waiting = list(_stretches(text_page))[::-1]
    while waiting:
        text, first, last, drawn, follows_space = waiting.pop()
        if drawn not in fonts:
            fonts[drawn] = _font(text_page, first)
        pdfium.FPDFText_GetCharOrigin(text_page, first, x, y)
        is_on_page = box[0] - 5 <= x.value <= box[2] + 5 and box[1] - 5 <= y.value <= box[3] + 5
        if (font := fonts[drawn]) is None or not is_on_page:
            continue
        pdfium.FPDFText_GetLooseCharBox(text_page, first, first_box)
        pdfium.FPDFText_GetLooseCharBox(text_page, last, last_box)
        if font.turns % 2:
            edges = (first_box.bottom, first_box.top, last_box.bottom, last_box.top)
        else:
            edges = (first_box.left, first_box.right, last_box.left, last_box.right)
        left, right = (min(edges), max(edges)) if font.turns < 2 else (-max(edges), -min(edges))
        if 1 < len(text) == last - first + 1 and right - left > 1.6 * font.size * len(text):
            # One command draws a letter in each of several cells.
            waiting += [(text[i - first], i, i, drawn, True) for i in range(last, first - 1, -1)]
            continue
        if len(text) < 4 and text.isdecimal() and not font.turns:
            # Some fonts have shapes of their own for raised digits, which stand on the baseline.
            pdfium.FPDFText_GetCharBox(text_page, first, unused, unused, bottom, unused)
            if bottom.value - y.value > 0.25 * font.size:
                font, y.value = font._replace(size=round(0.7 * font.size, 1)), bottom.value
        baseline = (box[3] - y.value, x.value - box[0], y.value - box[1], box[2] - x.value)
        if font.is_pictorial:  # a bullet or a box to tick, which the file may call any letter
            text = "•" if text.isascii() or _UNMAPPED.match(text) else text
        elif RIGHT_TO_LEFT.search(text) and len(text) == last - first + 1:
            text = _with_ligatures_turned(text, text_page, first)
        yield Word(_spelt_out(text), left, right, baseline[font.turns], font, follows_space)


def _stretches(text_page: Any) -> Iterator[tuple[str, int, int, int, bool]]:
    """Yield the letters between spaces that one command of the file draws.

    With them come the indices of the first and the last, the command's address, and whether a
    space comes before them.
    """
    import pypdfium2.raw as pdfium

    letters: list[str] = []
    first, drawn, follows_space, is_ended = 0, 0, True, False
    count = pdfium.FPDFText_CountChars(text_page)
    for index in range(count + 1):
        code = pdfium.FPDFText_GetUnicode(text_page, index) if index < count else 32
        letter = _HYPHEN_AT_LINE_END.get(code) or chr(min(code, 0x10FFFF))
        is_space = letter.isspace()
        command = None if is_space else pdfium.FPDFText_GetTextObject(text_page, index)
        address = ctypes.addressof(command.contents) if command else 0
        if letters and (is_space or is_ended or address != drawn):
            yield "".join(letters), first, index - 1, drawn, follows_space
            letters, follows_space = [], False
        if is_space:
            # PDFium also sees a line's end before a superscript, so only places show those.
            follows_space |= letter not in "\r\n"
            continue
        if not letters:
            first, drawn = index, address
        letters.append(letter)
        is_ended = code in _HYPHEN_AT_LINE_END


def _font(text_page: Any, index: int) -> Font | None:
    """Give a character's font, or None if the character is slanted."""
    import pypdfium2.raw as pdfium

    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), ctypes.c_int())
    turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(pdfium.FPDFText_GetFontSize(text_page, index)) * scale
    if not math.isfinite(turns + size) or abs(turns - round(turns)) > 0.1:
        return None
    if size < 2:  # a font of bitmaps states no true size
        letter_box = pdfium.FS_RECTF()
        pdfium.FPDFText_GetLooseCharBox(text_page, index, letter_box)
        size = max(size, 1, abs(letter_box.top - letter_box.bottom))
    font_name = name.value.decode(errors="replace").rpartition("+")[2]
    is_bold, is_monospaced = _BOLD_FONT.search(font_name), MONOSPACED_FONT.search(font_name)
    is_pictorial = bool(_PICTORIAL_FONT.search(font_name))
    return Font(round(size, 1), bool(is_bold), bool(is_monospaced), is_pictorial, round(turns) % 4)


def _with_ligatures_turned(text: str, text_page: Any, first: int) -> str:
    """Mend a right-to-left word, in which PDFium also reverses the letters of each ligature."""
    import pypdfium2.raw as pdfium

    x, y = ctypes.c_double(), ctypes.c_double()

    def place(index: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(text_page, first + index, x, y)
        return x.value, y.value

    shapes = ("".join(text[i] for i in group) for _, group in groupby(range(len(text)), place))
    return "".join(shape[::-1] if shape.isalpha() else shape for shape in shapes)


def _spelt_out(text: str) -> str:
    """Give the usual characters for ligatures, loose accents and the halves of a wide character."""
    if text.isascii():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _LOOSE_ACCENT.sub(
        lambda found: unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]]),
        text,
    )
