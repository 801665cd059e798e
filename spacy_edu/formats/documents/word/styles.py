"""What Word's styles and list definitions say about a paragraph or a run."""

import re
from functools import cache
from typing import Any, NamedTuple

from ....data.kinds import CODE, HEADING, PARAGRAPH, QUOTE
from ..blocks import MONOSPACED_FONT
from ..numerals import numeral, whole_number
from .package import setting

# The kind of a table of contents' lines, which are navigation.
CONTENTS = "contents"
# Built-in styles keep their English names in the file, in whatever language Word runs.
_KINDS = {
    CONTENTS: re.compile(r"(?:toc|contents) (?:\d|heading)|table of figures"),
    CODE: re.compile(r"\b(?:source ?)?code(?: ?block)?\b(?! of)|preformatted|verbatim|macro"),
    QUOTE: re.compile(r"quot(?:e|ation)|block text"),
}
_HEADING_NAME = re.compile(r"heading ?([1-9])")
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LEVELS = 9
_LONGEST_CHAIN = 20


class Role(NamedTuple):
    """A paragraph's kind, and its rank if it is a heading. The title has rank 1."""

    kind: str
    level: int = 0


class Styles:
    """A file's styles. A style inherits from the one that it is based on."""

    def __init__(self, part: Any) -> None:
        self._styles = {style.get("styleId"): style for style in part.iter("style")}
        self.inherited = cache(self._inherited)
        self.role = cache(self._role)
        self.is_code = cache(self._is_code)

    def _chain(self, style_id: str | None) -> list[Any]:
        chain: list[Any] = []
        while style_id in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[style_id])
            style_id = setting(chain[-1], "basedOn")
        return chain

    def _inherited(self, style_id: str | None, path: str) -> str | None:
        values = (setting(style, path) for style in self._chain(style_id))
        return next((value for value in values if value is not None), None)

    def _role(self, style_id: str | None) -> Role:
        chain = self._chain(style_id)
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

    def _is_code(self, style_id: str | None) -> bool:
        chain = self._chain(style_id)
        return self.role(style_id).kind == CODE or any(map(has_monospaced_font, chain))


def outline_role(element: Any) -> Role | None:
    """Give the role that a paragraph or a style has by its level in the outline, if it has one."""
    if (written := setting(element, "pPr/outlineLvl")) is None:
        return None
    level = whole_number(written, _LEVELS)
    return Role(HEADING, level + 2) if 0 <= level < _LEVELS else Role(PARAGRAPH)


def has_monospaced_font(element: Any) -> bool:
    fonts = element.find("rPr/rFonts")
    return fonts is not None and bool(MONOSPACED_FONT.search(fonts.get("ascii", "")))


class Numbering:
    """Counts the items of a file's lists, whose numbers Word does not store."""

    def __init__(self, part: Any) -> None:
        definitions = {each.get("abstractNumId"): each for each in part.iter("abstractNum")}
        by_style = {setting(each, "styleLink"): each for each in definitions.values()}
        self._levels: dict[str, dict[int, Any]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        # Lists with one definition share their counts, so that a list can go on after a break.
        self._counts: dict[str, dict[int, int]] = {}
        shared: dict[Any, dict[int, int]] = {}
        for instance in part.iter("num"):
            list_id = instance.get("numId")
            if (definition := definitions.get(setting(instance, "abstractNumId"))) is None:
                continue
            definition = by_style.get(setting(definition, "numStyleLink") or "", definition)
            levels = [*definition.iter("lvl"), *instance.iter("lvl")]
            self._levels[list_id] = {whole_number(each.get("ilvl"), 0): each for each in levels}
            self._counts[list_id] = shared.setdefault(definition, {})
            for override in instance.iter("lvlOverride"):
                if start := setting(override, "startOverride"):
                    depth = whole_number(override.get("ilvl"), 0)
                    self._restarts[list_id, depth] = whole_number(start, 1)

    def next_marker(self, list_id: str, depth: int) -> str:
        """Count an item, and give its bullet or number. Give "" if the list shows none."""
        levels = self._levels.get(list_id, {})
        if depth not in levels:
            return ""
        counts = self._counts[list_id]

        def first(at: int) -> int:
            return whole_number(setting(levels[at], "start"), 1) if at in levels else 1

        def written(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            is_legal = at not in levels or levels[depth].find("isLgl") is not None
            style = "1" if is_legal else _NUMERALS.get(setting(levels[at], "numFmt") or "", "1")
            return numeral(counts.setdefault(at, first(at)), style)

        following = counts[depth] + 1 if depth in counts else first(depth)
        counts[depth] = self._restarts.pop((list_id, depth), following)
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]
        pattern = (setting(levels[depth], "lvlText") or "").strip()
        style = setting(levels[depth], "numFmt")
        if style == "bullet":
            return "-" if pattern else ""
        return re.sub(r"%(\d)", "" if style == "none" else written, " ".join(pattern.split()))
