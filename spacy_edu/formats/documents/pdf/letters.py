"""Takes a page's letters from PDFium, and makes words of them, with their places and fonts."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, repeat
from typing import Any

import pypdfium2.raw as pdfium

from ..blocks import MONOSPACED_FONT
from ..symbols import shown_in
from .paint import Drawing
from .places import RIGHT_TO_LEFT, Font, Word, turned

_BOLD_FONT = re.compile(
    r"bold|black|heavy|demi|-medi(?!um)|(?:cm|sf|ec)(?:ss)?[bs]x|-bd|cmb\d", re.I
)
_SYMBOL_FONT = re.compile(r"(^symbol|w(?:ing|eb)dings|dingbats)[- ]?([23])?")
_HYPHEN_AT_LINE_END = {2: "-", 0xFFFE: "-"}  # as PDFium gives it
_STRETCH = re.compile("[^\\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_LIGATURES = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
# Old TeX fonts set an accent and its letter as two characters.
_ACCENTS = dict(zip("´¨ˆ˜¸˚ˇ", "\u0301\u0308\u0302\u0303\u0327\u030a\u030c", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")
UNMAPPED = re.compile("[\0-\x1f\ue000-\uf8ff\ufffd]")


def words_of(text_page: Any, drawing: Drawing) -> Iterator[Word]:
    """Yield the words that lie on the page."""
    first_box, last_box = pdfium.FS_RECTF(), pdfium.FS_RECTF()
    x, y, bottom, top, unused = (ctypes.c_double() for _ in range(5))
    fonts: dict[int, tuple[Font, str]] = {}
    to_x, to_y = drawing.from_file.e, drawing.from_file.f
    most_x, most_y = drawing.width / 2 + 5, drawing.height / 2 + 5
    waiting = list(_stretches(text_page))[::-1]
    while waiting:
        text, first, last, command, follows_space = waiting.pop()
        if command not in fonts:
            fonts[command] = _font(text_page, first)
        font, symbol_font = fonts[command]
        pdfium.FPDFText_GetCharOrigin(text_page, first, x, y)
        across, down = x.value + to_x, to_y - y.value
        if not (-most_x < across < most_x and -most_y < down < most_y):
            continue
        pdfium.FPDFText_GetLooseCharBox(text_page, first, first_box)
        pdfium.FPDFText_GetLooseCharBox(text_page, last, last_box)
        left, right = _extent(first_box, last_box, font, drawing)
        if not math.isfinite(left + right):
            continue
        if len(text) > 1 and right - left > 1.6 * font.size * len(text):
            # One command draws a letter in each of several cells.
            waiting += [(text[i - first], i, i, command, True) for i in range(last, first - 1, -1)]
            continue
        if len(text) < 4 and text.isdecimal() and text.isascii() and not font.angle:
            # Some fonts have shapes of their own for raised and lowered digits.
            pdfium.FPDFText_GetCharBox(text_page, first, unused, unused, bottom, top)
            low, high = ((edge.value - y.value) / font.size for edge in (bottom, top))
            if low > 0.25 or (low < -0.04 and 0.1 < high < 0.38):
                font = font._replace(size=round(0.7 * font.size, 1))
                down = to_y - bottom.value
        if not text.isascii() and RIGHT_TO_LEFT.search(text):
            text = _with_ligatures_turned(text, text_page, first)
        if symbol_font:
            text = _as_shown(text, symbol_font)
        baseline = turned(across, down, font.angle)[1] if font.angle else down
        order = drawing.orders.get(command, 0)
        yield Word(_spelt_out(text), left, right, baseline, font, follows_space, order)


def _extent(first: Any, last: Any, font: Font, drawing: Drawing) -> tuple[float, float]:
    """Give where a word starts and ends along its baseline, from the boxes of its outer letters."""
    if not font.angle:
        shift = drawing.from_file.e
        return min(first.left, last.left) + shift, max(first.right, last.right) + shift
    corners = [
        drawing.from_file.on_point(x, y)
        for box in (first, last)
        for x in (box.left, box.right)
        for y in (box.top, box.bottom)
    ]
    edges = [turned(x, y, font.angle)[0] for x, y in corners]
    # The upright box around a slanted letter is wider than the letter.
    excess = font.size * abs(math.sin(math.radians(2 * font.angle))) / 2
    excess = min(excess, (max(edges) - min(edges)) / 2)
    return min(edges) + excess, max(edges) - excess


def _stretches(text_page: Any) -> Iterator[tuple[str, int, int, int, bool]]:
    """Yield the letters between spaces that one command of the file draws.

    With them come the indices of the first and the last, the command's address, and whether a
    space comes before them.
    """

    def command_of(index: int) -> int:
        command = pdfium.FPDFText_GetTextObject(text_page, index)
        return ctypes.addressof(command.contents) if command else 0

    indices = range(pdfium.FPDFText_CountChars(text_page))
    codes = map(pdfium.FPDFText_GetUnicode, repeat(text_page), indices)
    text = "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])
    spelt, end = text.translate(_HYPHEN_AT_LINE_END), 0
    for stretch in _STRETCH.finditer(text):
        # PDFium also sees a line's end before a superscript, so only places show those.
        follows_space = not end or bool(text[end : stretch.start()].strip("\r\n"))
        start, end = stretch.span()
        command = command_of(start)
        if end - start == 1 or command == command_of(end - 1):
            yield spelt[start:end], start, end - 1, command, follows_space
            continue
        for command, group in groupby(range(start, end), command_of):
            part = list(group)
            yield spelt[part[0] : part[-1] + 1], part[0], part[-1], command, follows_space
            follows_space = False


def _font(text_page: Any, index: int) -> tuple[Font, str]:
    """Give a character's font, and its family if that is one of symbols."""
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), ctypes.c_int())
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(pdfium.FPDFText_GetFontSize(text_page, index)) * scale
    if not math.isfinite(angle + size):
        angle, size = 0, 1
    if size < 2:  # a font of bitmaps states no true size
        letter_box = pdfium.FS_RECTF()
        pdfium.FPDFText_GetLooseCharBox(text_page, index, letter_box)
        size = max(size, 1, abs(letter_box.top - letter_box.bottom))
    return _named_font(name.value, round(size, 1), round(angle, 1))


@lru_cache(256)
def _named_font(name: bytes, size: float, angle: float) -> tuple[Font, str]:
    font_name = name.decode(errors="replace").rpartition("+")[2]
    is_bold, is_monospaced = _BOLD_FONT.search(font_name), MONOSPACED_FONT.search(font_name)
    symbols = _SYMBOL_FONT.search(font_name.lower())
    family = " ".join(filter(None, symbols.groups())) if symbols else ""
    return Font(size, bool(is_bold), bool(is_monospaced), angle), family


def _as_shown(text: str, family: str) -> str:
    """Give the signs that a font of symbols shows, where the file gives only their codes."""
    if family == "symbol":
        return UNMAPPED.sub(lambda code: shown_in(family, code[0]), text)
    # Some files call a picture by any letter, so only other codes can be trusted.
    return "•" if text.isascii() or UNMAPPED.match(shown := shown_in(family, text)) else shown


def _with_ligatures_turned(text: str, text_page: Any, first: int) -> str:
    """Mend a right-to-left word, in which PDFium also reverses the letters of each ligature."""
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
