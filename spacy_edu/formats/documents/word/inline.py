"""Reads what a paragraph of a Word file shows: its text, symbols, fields and formulas."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ..blocks import INLINE_CODE, LOWERED, NOTE_MARK, RAISED, Run
from ..builder import LINE_BREAK
from ..notation import checkbox, grouped
from ..numerals import whole_number
from ..symbols import shown_in, symbol
from .formulas import formula, symbol_of
from .package import child_at, is_on, setting
from .styles import Properties, RunLook, run_properties

# Deleted or moved text, settings, and data that is no text. Any other element gives its text.
LEFT_OUT = frozenset("del moveFrom delText pPr rPr sdtPr sectPr tcPr fldData binData".split())
# What these hold is read as blocks, after the paragraph.
_BOXES = ("txbxContent", "txBody", "chart", "relIds", "textpath", "OLEObject", "subDoc")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_SYMBOL_FIELD = re.compile(r'SYMBOL\s+(?:0x([\da-f]+)|(\d{1,7}))(?:.*?\\f\s*"([^"]*))?', re.I)
_BUTTON_FIELD = re.compile(r"(?:MACRO|GOTO)BUTTON\s+\S+\s(.*)", re.I)
_FRACTION = re.compile(r"\\f\s*\(([^();]*)[,;]([^(),;]*)\)", re.I)
_FIELD_SWITCH = re.compile(r'\\\*\s*(?:"[^"]*"|\w+)|\\[a-z]+\s?\d*', re.I)
# A number that is moved off the line by this many half points is a superscript or a subscript.
_LEAST_SHIFT = 4


@dataclass
class _Field:
    """A field, such as a date or a checkbox. Its instruction comes first, and then its result."""

    start: Any
    runs_before: int
    instruction: str = ""
    is_at_result: bool = False


class InlineReader:
    """Collects a paragraph's runs, and the boxes that hang on it.

    note_mark: gives the mark that a reference to a footnote or an endnote shows.
    """

    def __init__(self, note_mark: Callable[[Any], str]) -> None:
        self.runs: list[Run] = []
        self.boxes: list[Any] = []
        self._note_mark = note_mark
        self._fields: list[_Field] = []
        self._shift = 0

    def read(
        self, elements: Iterable[Any], look_of: Callable[[Properties], RunLook], on: str
    ) -> None:
        """Read these elements, which stand `on` a background of this colour."""
        self._look_of, self._background = look_of, on
        self._read(elements, look_of(()))
        self._fields.clear()  # a field that is never closed must not hide the rest

    def _read(self, elements: Iterable[Any], look: RunLook) -> None:
        for element in elements:
            tag = element.tag
            if tag == "r":
                self._read(element, self._look_of(run_properties(child_at(element, "rPr"))))
            elif tag == "fldChar":
                self._field_mark(element, look)
            elif tag == "instrText":
                if self._fields:
                    self._fields[-1].instruction += element.text or ""
            elif tag == "t":
                self._add(shown_in(look.font, element.text or ""), look)
            elif tag not in LEFT_OUT:
                self._read_other(element, look)

    def _read_other(self, element: Any, look: RunLook) -> None:
        tag = element.tag
        if tag in _CHARACTERS:
            self._add(_CHARACTERS[tag], look)
        elif tag in ("sym", "symEx"):
            self._add(symbol_of(element), look)
        elif tag in ("br", "cr"):
            self.runs += [LINE_BREAK] * (not look.is_hidden)
        elif tag in ("footnoteReference", "endnoteReference"):
            if not look.is_hidden:
                self.runs.append(Run(self._note_mark(element), NOTE_MARK))
        elif tag == "m_oMath":
            last = self.runs[-1] if self.runs else Run("")
            gap = " " * (last.style == INLINE_CODE or last.text[-1:].isdigit())
            self._add(gap + formula(element), look._replace(style=INLINE_CODE))
        elif tag in ("drawing", "pict", "object", *_BOXES):
            self.boxes += () if look.is_hidden else _boxes_in(element)
        elif tag in ("p", "tbl", "altChunk"):  # templates put blocks inside a paragraph
            self.boxes.append(element)
        elif tag == "ruby":  # its reading aid, "rt", stands above the word and comes first
            self._read(reversed(element), look)
        elif tag == "rt":
            start = len(self.runs)
            self._read(element, look)
            self.runs[start:] = self.runs[start:] and [Run("("), *self.runs[start:], Run(")")]
        elif tag == "fldSimple" and not len(element):
            self._add(_computed_result(element.get("instr", "")), look)
        else:
            self._add((element.text or "").strip(), look)
            self._read(element, look)

    def _add(self, text: str, look: RunLook) -> None:
        if not text or look.is_hidden or look.colour == (look.background or self._background):
            return
        if self._fields and (unfinished := [f for f in self._fields[-9:] if not f.is_at_result]):
            unfinished[-1].instruction += text
            return
        style = look.style
        if abs(look.shift) >= _LEAST_SHIFT and re.fullmatch(r"[-−+]?\d{0,3}", text) and self.runs:
            is_attached = look.shift != self._shift and not self.runs[-1].text[-1:].isspace()
            if is_attached or self.runs[-1].style in (RAISED, LOWERED):
                style = RAISED if look.shift > 0 else LOWERED
        self._shift = look.shift
        self.runs.append(Run(text, style, is_struck=look.is_struck))

    def _field_mark(self, mark: Any, look: RunLook) -> None:
        kind = mark.get("fldCharType")
        if kind == "begin":
            self._fields.append(_Field(mark, len(self.runs)))
        elif self._fields and kind == "separate":
            self._fields[-1].is_at_result = True
        elif self._fields and (field := self._fields.pop()).runs_before == len(self.runs):
            self._add(_form_value(field.start) or _computed_result(field.instruction), look)


def _boxes_in(element: Any) -> list[Any]:
    """List the text boxes, charts and diagrams in a drawing, but not those in hidden shapes."""
    if element.tag in _BOXES:
        return [element]
    is_hidden = "visibility:hidden" in element.get("style", "").replace(" ", "") or any(
        child.tag in ("docPr", "cNvPr") and is_on(child.get("hidden")) for child in element
    )
    return [] if is_hidden else [box for child in element for box in _boxes_in(child)]


def _form_value(start: Any) -> str:
    """Give what a form's checkbox or list of choices shows."""
    if (box := start.find("ffData/checkBox")) is not None:
        return checkbox(is_on(setting(box, "checked") or setting(box, "default"))).text
    if (choices := start.find("ffData/ddList")) is not None:
        index = whole_number(setting(choices, "result") or setting(choices, "default"), 0)
        return "".join(e.get("val", "") for e in choices.findall("listEntry")[index : index + 1])
    return ""


def _computed_result(instruction: str) -> str:
    """Give what a field shows, for the kinds of field whose result Word does not store."""
    instruction = instruction.strip()
    if found := _SYMBOL_FIELD.match(instruction):
        return symbol(found[3] or "", int(found[1], 16) if found[1] else int(found[2]))
    if found := _BUTTON_FIELD.match(instruction):
        return found[1].strip()
    if instruction[:3].upper() != "EQ ":
        return ""
    terms = _FRACTION.sub(lambda f: f" {grouped(f[1])}/{grouped(f[2])}", instruction[3:])
    return _FIELD_SWITCH.sub("", terms.replace("\\r(", "√("))
