"""What a page paints, and which of its words show.

A word may be white on white, covered, clipped or in a layer that is switched off. Places and
colours only put a word in doubt. The word is left out if the page looks the same without it.
"""

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from typing import Any, NamedTuple

import numpy
import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from .places import NEAR, Box, Word, box_around, turned

Colour = tuple[int, ...]  # red, green, blue and opacity, each up to 255
_CUT = "cut"
_FAINTEST = 8  # the least difference in a colour, of 255, that shows
_MAP_SIDE, _MOST_PIXELS, _MOST_SEGMENTS = 400, 4_000_000, 5000


class TextCommand(NamedTuple):
    """One command that draws text. `order` counts all the page's commands.

    is_unpainted: whether the command asks for no ink at all, as those of an OCR layer do.
    may_be_cut: whether a clipping path or a layer that is switched off may hide the text.
    """

    handle: Any
    order: int
    colour: Colour
    is_unpainted: bool
    may_be_cut: bool


class Shape(NamedTuple):
    """The box around something filled. `colour` is None for a picture or a gradient."""

    box: Box
    order: int
    colour: Colour | None
    is_rectangle: bool = False


_PAPER = Shape(Box(0, 0, 0, 0), 0, (255, 255, 255, 255), is_rectangle=True)


class Drawing:
    """A page's commands. A stroke is a thin box around a straight line.

    `texts` has the commands that draw text by their order, and `orders` gives that for an address.
    """

    def __init__(self, page: Any) -> None:
        self.texts: dict[int, TextCommand] = {}
        self.orders: dict[int, int] = {}
        self.shapes: list[Shape] = []
        self.pictures: list[Box] = []
        self.strokes: list[Box] = []
        self.artwork: list[Any] = []  # the commands that draw no text
        self.count = 0
        left, bottom, right, top = page.get_bbox()
        self.width, self.height = right - left, top - bottom
        self.from_file = PdfMatrix(1, 0, 0, -1, -(left + right) / 2, (top + bottom) / 2)
        self._floats = [ctypes.c_float() for _ in range(4)]
        self._channels = [ctypes.c_uint() for _ in range(4)]
        count = pdfium.FPDFPage_CountObjects(page)
        self._add((pdfium.FPDFPage_GetObject(page, i) for i in range(count)), self.from_file, False)

    def _add(self, commands: Iterator[Any], matrix: PdfMatrix, may_be_cut: bool) -> None:
        for command in commands:
            self.count += 1
            kind = pdfium.FPDFPageObj_GetType(command)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                mode, colour = pdfium.FPDFTextObj_GetTextRenderMode(command), self._fill(command)
                if mode == pdfium.FPDF_TEXTRENDERMODE_CLIP:  # what comes later fills these letters
                    continue
                is_unpainted = mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or (
                    mode == pdfium.FPDF_TEXTRENDERMODE_FILL and not colour[3]
                )
                self.orders[ctypes.addressof(command.contents)] = self.count
                self.texts[self.count] = TextCommand(
                    command, self.count, colour, is_unpainted, may_be_cut or _may_be_cut(command)
                )
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:  # a group of commands
                count = pdfium.FPDFFormObj_CountObjects(command)
                inner = (pdfium.FPDFFormObj_GetObject(command, i) for i in range(count))
                is_doubtful = may_be_cut or _may_be_cut(command) or not self._fill(command)[3]
                self._add(inner, _matrix(command).multiply(matrix), is_doubtful)
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self.artwork.append(command)
                self._add_path(command, matrix)
            else:
                self.artwork.append(command)
                self.shapes.append(Shape(self._box(command, matrix), self.count, None))
                if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                    self.pictures.append(self.shapes[-1].box)

    def _add_path(self, path: Any, matrix: PdfMatrix) -> None:
        box = self._box(path, matrix)
        if min(box.right - box.left, box.bottom - box.top) <= NEAR:
            self.strokes.append(box)
            return
        is_filled, is_stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
        pdfium.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
        pdfium.FPDFPageObj_GetStrokeWidth(path, width)
        count = pdfium.FPDFPath_CountSegments(path)
        is_rectangle = bool(is_filled) and count <= 5
        if is_filled or width.value > NEAR:
            self.shapes.append(Shape(box, self.count, self._fill(path), is_rectangle))
        if is_rectangle and not is_stroked:
            if min(self.shapes[-1].colour or ()) < 250:  # a row's shading does for its rules
                self.strokes += [box._replace(bottom=box.top), box._replace(top=box.bottom)]
        elif count <= _MOST_SEGMENTS and width.value <= 2 * NEAR:
            self.strokes += self._straight_edges(path, count, matrix, bool(is_stroked))

    def _straight_edges(
        self, path: Any, count: int, matrix: PdfMatrix, is_stroked: bool
    ) -> list[Box]:
        """Give the edges that run across or down the page. A filled curve has none."""
        matrix, (x, y, *_) = _matrix(path).multiply(matrix), self._floats
        edges, last = [], (0.0, 0.0)
        for index in range(count):
            segment = pdfium.FPDFPath_GetPathSegment(path, index)
            kind = pdfium.FPDFPathSegment_GetType(segment)
            if kind == pdfium.FPDF_SEGMENT_BEZIERTO and not is_stroked:
                return []
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            point = matrix.on_point(x.value, y.value)
            is_straight = min(abs(point[0] - last[0]), abs(point[1] - last[1])) < 0.5
            if kind == pdfium.FPDF_SEGMENT_LINETO and is_straight:
                edges.append(box_around((last, point)))
            last = point
        return edges

    def _box(self, command: Any, matrix: PdfMatrix) -> Box:
        pdfium.FPDFPageObj_GetBounds(command, *self._floats)
        return Box(*matrix.on_rect(*[edge.value for edge in self._floats]))

    def _fill(self, command: Any) -> Colour:
        red, green, blue, opacity = self._channels
        if not pdfium.FPDFPageObj_GetFillColor(command, red, green, blue, opacity):
            return 0, 0, 0, 255
        return red.value, green.value, blue.value, opacity.value


def _matrix(command: Any) -> PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(command, matrix)
    return PdfMatrix.from_raw(matrix)


def _may_be_cut(command: Any) -> bool:
    # PDFium has already taken away a clipping rectangle that cuts nothing off.
    if pdfium.FPDFClipPath_CountPaths(pdfium.FPDFPageObj_GetClipPath(command)) > 0:
        return True
    for index in range(pdfium.FPDFPageObj_CountMarks(command)):
        mark, name = pdfium.FPDFPageObj_GetMark(command, index), (ctypes.c_ushort * 3)()
        pdfium.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
        if bytes(name) == "OC\0".encode("utf-16-le"):  # optional content, which is a layer
            return True
    return False


def visible_words(words: list[Word], drawing: Drawing, page: Any) -> list[Word]:
    """Give the words that show, and those of an OCR layer, which stand for a picture's words."""
    # Text needs no closer look if it is drawn after all shapes, and in a colour of its own.
    last = max((shape.order for shape in drawing.shapes), default=0)
    colours = {shape.colour for shape in (_PAPER, *drawing.shapes) if shape.colour}
    inks = {text.colour for text in drawing.texts.values()}
    faint = inks  # unless there are few enough colours to compare
    if len(inks) * len(colours) < 1000:
        faint = {ink for ink in inks if min(ink) > 230 or any(_blends(ink, c) for c in colours)}
    doubtful = {
        order: text
        for order, text in drawing.texts.items()
        if order < last or text.colour in faint or text.is_unpainted or text.may_be_cut
    }
    drawn = [(word, doubtful[word.command]) for word in words if word.command in doubtful]
    if not drawn:
        return words
    tops = _top_shapes([word for word, _ in drawn], drawing)
    # OCR programs write their words with no ink, or under the scan.
    unseen = sum(
        text.is_unpainted or (top.colour is None and top.order > text.order)
        for (_, text), top in zip(drawn, tops, strict=True)
    )
    is_ocr = unseen == len(words) or (2 * unseen > len(words) and bool(drawing.shapes))
    hidden: set[int] = set()
    doubts: dict[str, list[Word]] = defaultdict(list)
    for (word, text), top in zip(drawn, tops, strict=True):
        is_in_picture = top.colour is None
        if text.is_unpainted:
            hidden.update([] if is_ocr or is_in_picture else [id(word)])
        elif is_ocr and is_in_picture:
            continue
        elif (doubt := _doubt(text, top)) and _can_be_painted(word, text):
            doubts[doubt].append(word)
    if doubts:
        # PDFium gives text that is drawn twice only once, and the other copy may be what shows.
        copies = drawing.texts.keys() - {word.command for word in words}
        hidden.update(map(id, _without_ink(doubts, copies, drawing, page)))
    return [word for word in words if id(word) not in hidden]


def _top_shapes(words: Sequence[Word], drawing: Drawing) -> list[Shape]:
    """Give for each word the last shape that is painted at its middle, before it or after it."""
    if not drawing.shapes:
        return [_PAPER] * len(words)
    half = max(drawing.width, drawing.height, 1) / 2

    def on_map(places: Sequence[tuple[float, ...]]) -> Any:
        shares = (numpy.nan_to_num(numpy.array(places)) + half) / (2 * half)
        return (shares * _MAP_SIDE).clip(0, _MAP_SIDE - 1).astype(int).tolist()

    tops, shapes = numpy.zeros((_MAP_SIDE, _MAP_SIDE), numpy.int32), [_PAPER, *drawing.shapes]
    for index, (left, top, right, bottom) in enumerate(on_map([s.box for s in shapes[1:]]), 1):
        tops[top : bottom + 1, left : right + 1] = index
    return [shapes[tops[y, x]] for x, y in on_map([word.middle() for word in words])]


def _doubt(text: TextCommand, top: Shape) -> str | None:
    """Say why text may not show."""
    if top.order > text.order:
        return "covered"
    if top.colour is not None:
        may_be_on_paper = not top.is_rectangle or top.colour[3] < 255
        if _blends(text.colour, top.colour) or (may_be_on_paper and min(text.colour) > 230):
            return "faint"
    return _CUT if text.may_be_cut else None


@lru_cache(1024)
def _blends(ink: Colour, ground: Colour) -> bool:
    contrast = max(abs(ink[0] - ground[0]), abs(ink[1] - ground[1]), abs(ink[2] - ground[2]))
    return contrast * ink[3] / 255 < 2 * _FAINTEST


def _can_be_painted(word: Word, text: TextCommand) -> bool:
    """Tell whether PDFium has the letters' shapes. It brings only Latin ones of its own."""
    font = pdfium.FPDFTextObj_GetFont(text.handle)
    return not any(c > "ɏ" and c.isalpha() for c in word.text) or bool(
        pdfium.FPDFFont_GetIsEmbedded(font)
    )


def _without_ink(
    doubts: dict[str, list[Word]], copies: set[int], drawing: Drawing, page: Any
) -> Iterator[Word]:
    """Paint the page without text, and then with each group of words in doubt.

    Yield the words that add nothing. The groups are painted apart, so that a word on a patch does
    not vouch for the word under it.
    """
    boxes = {id(word): _core(word) for group in doubts.values() for word in group}
    area = box_around(corner for box in boxes.values() for corner in (box[:2], box[2:]))
    width, height = area.right - area.left + 2, area.bottom - area.top + 2
    scale = min(1.5, math.sqrt(_MOST_PIXELS / (width * height)))
    x, y = drawing.width / 2, drawing.height / 2
    crop = (x + area.left - 1, y - area.bottom - 1, x - area.right - 1, y + area.top - 1)
    left, top = (math.ceil(edge * scale) for edge in (crop[0], crop[3]))
    page.set_rotation(0)

    def painted(commands: set[int], **options: Any) -> Any:
        for text in drawing.texts.values():
            pdfium.FPDFPageObj_SetIsActive(text.handle, text.order in commands)
        with closing(page.render(scale, crop=crop, **options)) as bitmap:
            return bitmap.to_numpy().astype(numpy.int16)

    bare = painted(set()) if doubts.keys() - {_CUT} else None
    for doubt, group in sorted(doubts.items(), key=lambda pair: pair[0] == _CUT):
        commands = copies | {word.command for word in group}
        if doubt == _CUT:  # these need no background, which is slow to paint
            for command in drawing.artwork:
                pdfium.FPDFPageObj_SetIsActive(command, False)
            has_ink = painted(commands, fill_color=(0, 0, 0, 0))[..., 3] >= _FAINTEST
        else:
            has_ink = abs(painted(commands) - bare) >= _FAINTEST
        for word in group:
            box = boxes[id(word)]
            x0, x1 = (max(0, round((x + edge) * scale) - left) for edge in (box.left, box.right))
            y0, y1 = (max(0, round((y + edge) * scale) - top) for edge in (box.top, box.bottom))
            if not has_ink[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)].any():
                yield word


def _core(word: Word) -> Box:
    """Give the box in which a word must leave ink. Its edges may stick out from under a cover."""
    size, inset = word.font.size, min(0.2 * word.font.size, (word.right - word.left) / 4)
    above, below = (0.6, -0.05) if any(map(str.isalnum, word.text)) else (0.8, 0.25)
    return box_around(
        turned(x, word.baseline + rise * size, -word.font.angle)
        for x in (word.left + inset, word.right - inset)
        for rise in (-above, below)
    )
