"""What Word's styles say about a paragraph, a run or a table."""

import re
from functools import cache
from typing import Any, NamedTuple

from ....data.kinds import CODE, HEADING, PARAGRAPH, QUOTE
from ..blocks import INLINE_CODE, LOWERED, MONOSPACED_FONT, PLAIN, RAISED
from ..numerals import whole_number
from .package import Package, is_on, setting

# The kind of a table of contents' lines, which are navigation.
CONTENTS = "contents"
# Built-in styles keep their English names in the file, in whatever language Word runs.
_KINDS = {
    CONTENTS: re.compile(r"(?:toc|contents) \d|table of figures"),
    CODE: re.compile(r"\b(?:source ?)?code(?: ?block)?\b(?! of)|preformatted|verbatim|macro"),
    QUOTE: re.compile(r"quot(?:e|ation)|block text"),
}
_HEADING_NAME = re.compile(r"heading ?([1-9])")
_LEVELS, _LONGEST_CHAIN = 9, 20
_SCRIPTS = {"superscript": RAISED, "subscript": LOWERED}
# A character style that sets one of these switches it off again, if the paragraph's style set it.
_TOGGLES = ("vanish", "strike", "b")
# These make letters show, whatever their colour is.
_EFFECTS = frozenset(("outline", "shadow", "emboss", "imprint", "glow", "textOutline", "textFill"))
_COLOURS = {"BLACK": "000000", "WHITE": "FFFFFF"}
Properties = tuple[tuple[str, str], ...]


class Role(NamedTuple):
    """A paragraph's kind, and its rank if it is a heading. The title has rank 1."""

    kind: str
    level: int = 0


class RunLook(NamedTuple):
    """How a run is shown.

    style: the style of its `Run`.
    shift: how far the run stands above the line, in half points.
    colour, background: in hexadecimal, or "" where the run has none of its own.
    """

    style: str
    font: str
    is_hidden: bool
    is_struck: bool
    is_bold: bool
    shift: int
    colour: str
    background: str


class Styles:
    """A file's styles. A style inherits from the one that it is based on."""

    def __init__(self, package: Package) -> None:
        self._styles = {style.get("styleId"): style for style in package.styles.iter("style")}
        marked = package.styles.iterfind("style[@type='paragraph'][@default]")
        self.default = next((s.get("styleId") for s in marked if is_on(s.get("default"))), None)
        self._defaults = dict(run_properties(package.styles.find("docDefaults/rPrDefault/rPr")))
        # A file that is typed all in Courier, as a screenplay is, holds no more code than another.
        fonts = package.body.xpath(".//r/rPr/rFonts/@ascii", smart_strings=False)
        monospaced = sum(bool(MONOSPACED_FONT.search(font)) for font in fonts)
        self._trusts_fonts = monospaced < 0.9 * package.body.xpath("count(.//r)")
        self.inherited = cache(self._inherited)
        self.role = cache(self._role)
        self.look = cache(self._look)

    def chain(self, style_id: str | None) -> list[Any]:
        """Give a style's element, and those of the styles that it is based on."""
        chain: list[Any] = []
        while style_id and style_id in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[style_id])
            style_id = setting(chain[-1], "basedOn")
        return chain

    def _inherited(self, style_id: str | None, path: str) -> Any:
        """Give the element at this path in the nearest style that has one, or None."""
        found = (style.find(path) for style in self.chain(style_id))
        return next((element for element in found if element is not None), None)

    def _role(self, style_id: str | None) -> Role:
        chain = self.chain(style_id)
        names = [(setting(style, "name") or "").lower() for style in chain]
        for index, name in enumerate(names or [(style_id or "").lower()]):
            if name == "subtitle" or (name == "title" and index and names[0] in ("author", "date")):
                break
            if name == "title":
                return Role(HEADING, 1)
            if found := _HEADING_NAME.fullmatch(name):
                return Role(HEADING, int(found[1]) + 1)
            if kind := next((kind for kind, mark in _KINDS.items() if mark.search(name)), None):
                return Role(kind)
            if chain and (role := outline_role(chain[index])):
                return role
        return Role(PARAGRAPH)

    def _look(
        self, table_style: str | None, paragraph_style: str | None, own: Properties
    ) -> RunLook:
        """Work out a run's look from its table's, its paragraph's and its own properties."""
        direct = dict(own)
        table, paragraph, character = (
            dict(pair for s in self.chain(style_id)[::-1] for pair in run_properties(s.find("rPr")))
            for style_id in (table_style, paragraph_style, direct.get("rStyle"))
        )
        outer = self._defaults | table | paragraph
        toggled = {t: str(int(is_on(outer.get(t)) != is_on(character.get(t)))) for t in _TOGGLES}
        found = outer | character | toggled | direct
        font = (character | direct if self._trusts_fonts else character).get("rFonts", "")
        is_code = self.role(direct.get("rStyle")).kind == CODE or MONOSPACED_FONT.search(font)
        highlight = found.get("highlight", "none").upper().replace("NONE", "")
        return RunLook(
            _SCRIPTS.get(found.get("vertAlign", ""), INLINE_CODE if is_code else PLAIN),
            found.get("rFonts", ""),
            is_on(found["vanish"]),
            is_on(found["strike"]) or is_on(found.get("dstrike")),
            is_on(found["b"]),
            whole_number(found.get("position"), 0),
            found.get("color", "").upper() if _EFFECTS.isdisjoint(found) else "",
            _COLOURS.get(highlight, highlight) or found.get("shd", ""),
        )


def run_properties(properties: Any) -> Properties:
    """Give the names and values in an rPr element, which may be None."""
    pairs = []
    for child in () if properties is None else properties:
        if child.tag == "shd":
            pairs.append(("shd", fill(child)))
        elif child.tag != "rFonts":
            pairs.append((child.tag, child.get("val", "1")))
        elif font := child.get("asciiTheme") or child.get("ascii") or child.get("hAnsi"):
            pairs.append(("rFonts", font))
    return tuple(pairs)


def fill(shading: Any) -> str:
    """Give the colour of a shd element, "?" for a pattern, or "" if there is no shading."""
    if shading is None or shading.get("val") == "nil":
        return ""
    colour = shading.get("fill", "auto").upper().replace("AUTO", "")
    is_even = shading.get("val", "clear") == "clear" and (colour or not shading.get("themeFill"))
    return colour if is_even else "?"


def outline_role(element: Any) -> Role | None:
    """Give the role that a paragraph or a style has by its level in the outline, if it has one."""
    if (written := setting(element, "pPr/outlineLvl")) is None:
        return None
    level = whole_number(written, _LEVELS)
    return Role(HEADING, level + 2) if 0 <= level < _LEVELS else Role(PARAGRAPH)
