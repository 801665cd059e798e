"""Reads what is laid over a page: the values in a form's fields, and text that is typed on it."""

import ctypes
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from ..notation import checkbox
from .paint import Drawing, Shape
from .places import Box, Font, Word, box_around, turned_box

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13
_BUTTONS = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_SEE_THROUGH = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_WIDGET)
_BOXES = {checkbox(is_ticked).text.strip() for is_ticked in (True, False)}


def read_annotations(page: Any, form: Any, drawing: Drawing) -> list[tuple[str, Box]]:
    """Give each text with its box. What may cover or strike out words is added to the drawing."""
    texts = []
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation, edges = pdfium.FPDFPage_GetAnnot(page, index), pdfium.FS_RECTF()
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        pdfium.FPDFAnnot_GetRect(annotation, edges)
        box = Box(*drawing.from_file.on_rect(edges.left, edges.bottom, edges.right, edges.top))
        is_on_page = box.left < drawing.width / 2 > -box.right and box.left < box.right
        is_on_page &= box.top < drawing.height / 2 > -box.bottom
        if is_on_page and not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            if kind == pdfium.FPDF_ANNOT_WIDGET:
                texts.append((_value(annotation, form), box))
            elif kind == pdfium.FPDF_ANNOT_FREETEXT:
                texts.append((_entry(annotation, b"Contents"), box))
            if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
                drawing.strokes += _strikes(annotation, drawing)
            elif kind not in _SEE_THROUGH:
                drawing.shapes.append(Shape(box, drawing.count + 1, (0, 0, 0, 0)))
        pdfium.FPDFPage_CloseAnnot(annotation)
    return [(text, box) for text, box in texts if text.strip()]


def _value(field: Any, form: Any) -> str:
    """Give what a form's field shows."""
    kind, state = pdfium.FPDFAnnot_GetFormFieldType(form, field), _entry(field, b"AS")
    if kind == pdfium.FPDF_FORMFIELD_PUSHBUTTON:
        return ""
    # A field that the form does not list, as after files are merged, has only its own entries.
    value = _string(pdfium.FPDFAnnot_GetFormFieldValue, form, field) or _entry(field, b"V")
    if kind in _BUTTONS or (kind < 0 and state):
        return checkbox((state or value) not in ("", "Off")).text
    if kind > 0 and pdfium.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD:
        return ""
    chosen = [
        _string(pdfium.FPDFAnnot_GetOptionLabel, form, field, index)
        for index in range(pdfium.FPDFAnnot_GetOptionCount(form, field))
        if pdfium.FPDFAnnot_IsOptionSelected(form, field, index)
    ]
    return ", ".join(chosen) or value


def _entry(annotation: Any, key: bytes) -> str:
    return _string(pdfium.FPDFAnnot_GetStringValue, annotation, key)


def _string(get: Callable[..., int], *arguments: Any) -> str:
    letters = (ctypes.c_ushort * (get(*arguments, None, 0) // 2))()
    get(*arguments, letters, ctypes.sizeof(letters))
    return bytes(letters).decode("utf-16-le", "replace").rstrip("\0")


def _strikes(annotation: Any, drawing: Drawing) -> Iterator[Box]:
    corners = pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        xs, y = (corners.x1, corners.x2), (corners.y1 + corners.y3) / 2
        yield box_around(drawing.from_file.on_point(x, y) for x in xs)


def with_annotations(words: list[Word], texts: Sequence[tuple[str, Box]]) -> list[Word]:
    """Put each text among the page's words, next to its label."""
    angles = Counter(word.font.angle for word in words)
    angle = max(angles, key=angles.__getitem__, default=0)
    upright = [(index, word) for index, word in enumerate(words) if word.font.angle == angle]
    placed: list[tuple[float, Word]] = [(index, word) for index, word in enumerate(words)]
    for box, text in sorted((turned_box(box, angle), text) for text, box in texts):
        parts, (position, size, baseline) = text.split(), _place(box, text, upright)
        font = Font(size, angle=angle)
        command = words[max(0, round(position - 0.1))].command if words else 0
        # Only the text's box is known, so its words are spread over about the width they need.
        step = min(box.right - box.left, 0.5 * size * len(text)) / len(parts)
        edges = pairwise(box.left + step * count for count in range(len(parts) + 1))
        placed += [
            (position, Word(part, left, right, baseline, font, True, command))
            for part, (left, right) in zip(parts, edges, strict=True)
        ]
    return [word for _, word in sorted(placed, key=lambda pair: pair[0])]


def _place(box: Box, text: str, words: Sequence[tuple[int, Word]]) -> tuple[float, float, float]:
    """Give a text's position among the words, and the size and baseline that it takes."""
    bottom = min(box.bottom, box.top + 24)  # of its first line
    level = [(i, w) for i, w in words if box.top < w.baseline - 0.3 * w.font.size < bottom]
    # A value follows its label, but a box to tick may stand on either side.
    beside = [
        (max(0, box.left - w.right), -w.left, i + 0.25, w) for i, w in level if w.left < box.left
    ]
    if text.strip() in _BOXES or not beside:
        beside += [
            (w.left - box.right, w.left, i - 0.25, w) for i, w in level if w.left >= box.left
        ]
    if beside:
        *_, position, label = min(beside)
        return position, label.font.size, label.baseline
    above = [(i, word) for i, word in words if word.baseline < bottom]
    over = [(i, word) for i, word in above if word.left < box.right and box.left < word.right]
    if not above:
        return -1, words[0][1].font.size if words else 10, bottom - 4
    index, label = max(over or above, key=lambda pair: (round(pair[1].baseline), pair[0]))
    return index + 0.5, label.font.size, min(bottom, box.top + label.font.size)
