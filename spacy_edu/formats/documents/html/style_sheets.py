"""Applies a page's own CSS to its elements, as on a desktop's screen.

Only the properties that hide text or change its meaning are kept. Lexbor matches the selectors.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

UNKNOWN = "unknown"
_SCREEN_PIXELS = {"width": 1280, "height": 800}
_PROPERTIES = (
    "display|(?:content-)?visibility|opacity|color|background(?:-color|-image)?|position|left|top"
    "|right|font(?:-size|-weight|-family)?|text-(?:indent|shadow|decoration(?:-line)?)|transform"
    "|(?:max-)?(?:height|width)|clip|clip-path|overflow(?:-y)?|padding-(?:top|bottom)|transition"
    "|animation(?:-name)?|vertical-align|white-space|list-style(?:-type)?|-webkit-text-stroke"
)
_DECLARATION = re.compile(rf"(?:^|;)\s*({_PROPERTIES})\s*:([^;]*)")
_SHORTHANDS = {
    "background-color": "background",
    "font": "font-size",
    "overflow-y": "overflow",
    "text-decoration-line": "text-decoration",
    "list-style-type": "list-style",
    "animation-name": "animation",
}
_STRING_OR_COMMENT = re.compile(
    r""""[^"\n]*"|'[^'\n]*'|url\([^"'()]*\)|/\*.*?(?:\*/|\Z)|<!--|-->""", re.DOTALL
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_NO_DELIMITERS = str.maketrans("{};", "   ")
_BRACKETS = r"\[[^\[\]]*\]|\((?:[^()]|\([^()]*\))*\)"
_SELECTOR = re.compile(rf"(?:\\.|{_BRACKETS}|[^,])+")
_CLASS_OR_ID = re.compile(rf"{_BRACKETS}|([.#](?:[\w-]|\\.)+)")
_SPECIFIC = re.compile(
    rf":where(?:{_BRACKETS})|:(?:not|is|has)\b|\[[^\[\]]*\]|[#.:]?(?:[\w-]|\\.)+"
)
_SIZE_TEST = re.compile(r"(min-|max-)?(?:device-)?(width|height) ?([:<>])=? ?(\d+\.?\d*)(px|r?em)")
_AFTER_A_CLICK = re.compile(r"(?<!\():(?:checked|target)\b")
_LONGEST_SELECTOR = 10_000
# Attributes that browsers treat as the weakest of styles: for the tags named, or else for any.
_HINTS = {
    "hidden": ("display:none", ()),
    "popover": ("display:none", ()),
    "bgcolor": ("background:{}", ()),
    "background": ("background-image:{}", ()),
    "color": ("color:{}", ("font",)),
    "face": ("font-family:{}", ("font",)),
    "size": ("font-size:medium", ("font",)),
    "display": ("display:{}", ("svg", "g", "text", "tspan")),
    "visibility": ("visibility:{}", ("svg", "g", "text", "tspan")),
}
_STYLING = frozenset(("style", *_HINTS))


class Style(dict[str, str]):
    """CSS properties with their values. Elements share one Style, which can be a cache's key."""

    __hash__ = object.__hash__  # type: ignore[assignment]


_NO_STYLE = Style()


class StyleSheets:
    """The styles that a page's <style> elements give its elements."""

    def __init__(self, tree: Any) -> None:
        self._tree = tree
        # For each element's mem_id, the bodies of the rules that match it, the weakest first.
        self._bodies: dict[int, list[str]] = defaultdict(list)
        self._elements: dict[str, list[Any]] = defaultdict(list)  # by ".class" and "#id"
        sheets = [
            f"@media {style.attrs.get('media') or 'all'} {{{style.text()}}}"
            for style in tree.css("style")
            if "css" in (style.attrs.get("type") or "css").lower()
            and style.parent.tag != "template"
        ]
        sheets = list(dict.fromkeys(sheets[::-1]))[::-1]  # templates repeat a sheet at each use
        self.has_counters = any("counter" in sheet for sheet in sheets)
        for element in tree.css("[class]") if sheets else ():
            for name in (element.attrs["class"] or "").split():
                self._elements[f".{name}"].append(element)
        for element in tree.css("[id]") if sheets else ():
            self._elements[f"#{element.id}"].append(element)
        matches = [match for sheet in sheets for match in self._matches(sheet)]
        for _, elements, body in sorted(matches, key=lambda match: match[0]):
            for element in elements:
                self._bodies[element.mem_id].append(body)

    def style_of(self, element_id: int, tag: str, attributes: Mapping[str, Any]) -> Style:
        """Give an element's style, from its attributes and the sheets. Do not change it."""
        if element_id not in self._bodies and _STYLING.isdisjoint(attributes):
            return _NO_STYLE
        hints = [
            _HINTS[name][0].format(value or "")
            for name, value in attributes.items()
            if name in _HINTS and tag in (_HINTS[name][1] or (tag,))
        ]
        return _cascaded(*hints, *self._bodies.get(element_id, ()), attributes.get("style") or "")

    def _matches(self, sheet: str) -> Iterator[tuple[tuple[bool, int], list[Any], str]]:
        """Yield each selector's priority, its elements, and the declarations that they get."""
        for selectors, body, is_sure, is_layered in _rules(sheet):
            for selector in _SELECTOR.findall(selectors) if "," in selectors else [selectors]:
                names = [n.replace("\\", "") for n in _CLASS_OR_ID.findall(selector) if n]
                if not all(name in self._elements for name in names):
                    continue
                if not _cascaded(body):
                    break
                selector, clicks = _AFTER_A_CLICK.subn(":nth-child(n)", selector.strip())
                declared = body if is_sure and not clicks else _doubted(body)
                priority = (not is_layered, _specificity(selector))
                yield priority, self._selected(selector, names), declared

    def _selected(self, selector: str, names: list[str]) -> list[Any]:
        """Find a selector's elements. To search the whole page for each would take squared time."""
        from selectolax.lexbor import SelectolaxError

        if names == [selector]:
            return self._elements[selector]
        scopes = min((self._elements[name] for name in names), key=len, default=[])
        if not 0 < len(scopes) < 10 or "+" in selector or "~" in selector:
            scopes = [self._tree]
        try:
            return [element for scope in scopes for element in scope.css(selector)]
        except SelectolaxError:  # as for ::before, which is no element
            return []


def _rules(sheet: str) -> Iterator[tuple[str, str, bool, bool]]:
    """Yield each rule's selectors and body, whether it surely holds, and whether it is layered."""
    sheet = _STRING_OR_COMMENT.sub(
        lambda found: " " if found[0][0] in "/<-" else found[0].translate(_NO_DELIMITERS), sheet
    )
    pieces = re.split("([{}])", sheet)
    opened: list[tuple[str, bool | None, bool]] = [("", True, False)]
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        selectors, holds, is_layered = opened[-1]
        body, _, prelude = text.rpartition(";") if brace == "{" else (text, "", "")
        if selectors and holds is not False and ":" in body:
            yield selectors, body, bool(holds), is_layered
        if brace == "}":
            opened[max(1, len(opened) - 1) :] = []
        elif (prelude := prelude.strip()).startswith("@"):
            own = _holds(" ".join(prelude.lower().split()))
            holds = False if False in (holds, own) else holds and own
            opened.append((selectors, holds, is_layered or prelude.startswith("@layer")))
        else:
            if selectors:  # a nested rule
                prelude = prelude if "&" in prelude else f"& {prelude}"
                prelude = prelude.replace("&", f":is({selectors})")[:_LONGEST_SELECTOR]
            opened.append((prelude, holds, is_layered))


def _holds(at_rule: str) -> bool | None:
    """Tell whether the rules inside an at-rule hold on a desktop's screen. None means maybe."""
    if not at_rule.startswith("@media"):
        is_condition = at_rule.startswith(("@supports", "@container", "@scope"))
        return None if is_condition else at_rule.startswith("@layer")
    answers = []
    for query in at_rule.removeprefix("@media").split(","):
        tests = _SIZE_TEST.findall(query)
        is_met = not re.search(r"\b(?:print|speech|amzn|dark|portrait)\b", query) and all(
            (_SCREEN_PIXELS[side] >= float(size) * (1 if unit == "px" else 16))
            == (bound == "min-" or sign == ">")
            for bound, side, sign, size, unit in tests
        )
        is_understood = not is_met or len(tests) == query.count("(")
        answers.append(is_met != ("not" in query.split()) if is_understood else None)
    return any(answers) or (None if None in answers else False)


@lru_cache(maxsize=1024)
def _cascaded(*bodies: str) -> Style:
    """Merge lists of declarations. A later one wins, unless the earlier one is !important."""
    normal, important = Style(), Style()
    for body in bodies:
        for name, written in _DECLARATION.findall(_COMMENT.sub("", body.lower())):
            value, is_important, _ = written.partition("!")
            style = important if is_important else normal
            style[_SHORTHANDS.get(name, name)] = value.strip()
            if name == "font":
                style["font-family"] = value.strip()
    normal.update(important)
    return normal


def _doubted(body: str) -> str:
    """Rewrite a rule that may or may not hold, so that it can show text and never hides any."""
    declared = _DECLARATION.findall(body.lower())
    return ";".join(
        f"{name}:{UNKNOWN}{'!' * ('!' in value)}"
        for name, value in declared
        if not value.strip().startswith(("none", "hidden"))
    )


def _specificity(selector: str) -> int:
    parts = (p for p in _SPECIFIC.findall(selector) if not re.match(":(?:where|not|is|has)", p))
    return sum(10_000 if part[0] == "#" else 100 if part[0] in ".:[" else 1 for part in parts)
