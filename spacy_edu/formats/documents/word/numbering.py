"""Counts the items of a Word file's lists, whose numbers the file does not store."""

import re
from typing import Any

from ..numerals import numeral, whole_number
from ..symbols import shown_in
from .package import is_on, setting
from .styles import Styles, run_properties

_DEEPEST_LEVEL = 8
# After the last letter, Word goes on with aa, bb, cc.
_ALPHABETS = {
    "letter": "abcdefghijklmnopqrstuvwxyz",
    "russian": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "chicago": "*†‡§",
}
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ganada": "가나다라마바사아자차카타파하",
    "aiueo": "アイウエオカキクケコサシスセソタチツテト",
    "iroha": "イロハニホヘトチリヌルヲワカヨタレソツネ",
    "hebrew": "אבגדהוזחטי",
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
    "cardinalText": "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve".split(),
    "ordinalText": "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth".split(),
}
# A bullet that says something: a checkbox, a tick, a cross, or a word.
_TELLING_BULLET = re.compile(r"[☐☑☒✓✔✗✘]|.*\w\w.*")


class Numbering:
    """The lists of a file, and how far each has counted."""

    def __init__(self, part: Any, styles: Styles) -> None:
        definitions = {each.get("abstractNumId"): each for each in part.iter("abstractNum")}
        by_style = {setting(each, "styleLink"): each for each in definitions.values()}
        self._styles = styles
        self._levels: dict[str, dict[int, Any]] = {}
        self._starts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()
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
            self._starts[list_id] = {
                whole_number(override.get("ilvl"), 0): whole_number(start, 1)
                for override in instance.iter("lvlOverride")
                if (start := setting(override, "startOverride"))
            }

    def count(self, paragraph: Any, style_id: str | None) -> tuple[str, int]:
        """Count a paragraph. Give its bullet or number, or "" if it shows none, and its depth."""
        list_id, depth = self._place(paragraph, style_id)
        levels = self._levels.get(list_id, {})
        if depth not in levels:
            return "", 0
        counts, starts = self._counts[list_id], self._starts[list_id]
        for at in range(min(depth, _DEEPEST_LEVEL) + 1):
            if at in starts and (list_id, at) not in self._begun:
                self._begun.add((list_id, at))
                counts.pop(at, None)
            if at not in counts:
                counts[at] = starts.get(at, _start(levels.get(at)))
            elif at == depth:
                counts[at] += 1
        for deeper in [at for at in counts if at > depth]:
            # lvlRestart counts from 1. It names the deepest level after which this one restarts.
            last = setting(levels[deeper], "lvlRestart") if deeper in levels else None
            if depth < whole_number(last, deeper):
                del counts[deeper]
        return _marker(levels, depth, counts), depth

    def _place(self, paragraph: Any, style_id: str | None) -> tuple[str, int]:
        """Give the list that a paragraph is in, and its depth there."""
        list_id, depth = (setting(paragraph, f"pPr/numPr/{name}") for name in ("numId", "ilvl"))
        if list_id is None:
            inherited = self._styles.inherited(style_id, "pPr/numPr/numId")
            list_id = "" if inherited is None else inherited.get("val", "")
        if list_id and depth is None:
            named = {setting(v, "pStyle"): at for at, v in self._levels.get(list_id, {}).items()}
            for style in self._styles.chain(style_id):
                if style.get("styleId") in named:
                    return list_id, named[style.get("styleId")]
                if depth := setting(style, "pPr/numPr/ilvl"):
                    break
        return list_id, whole_number(depth, 0)


def _format(level: Any) -> str:
    found = None if level is None else level.find(".//numFmt")
    return "" if found is None else found.get("val", "")


def _start(level: Any) -> int:
    """Give a level's first number. Word leaves the setting out where it is 0."""
    if level is None:
        return 1
    return whole_number(setting(level, "start"), int(_format(level) != "decimal"))


def _marker(levels: dict[int, Any], depth: int, counts: dict[int, int]) -> str:
    def number(placeholder: re.Match[str]) -> str:
        at = int(placeholder[1]) - 1
        style = _format(levels.get(at)) or "decimal"
        if is_on(setting(level, "isLgl")) and not style.startswith("decimal"):
            style = "decimal"
        return written_number(counts[at], style) if at <= depth and at in counts else ""

    level = levels[depth]
    properties = dict(run_properties(level.find("rPr")))
    pattern = "" if is_on(properties.get("vanish")) else setting(level, "lvlText") or ""
    is_bullet = setting(level, "numFmt") == "bullet"
    text = pattern if is_bullet else re.sub(r"%(\d)", number, pattern)
    text = " ".join(shown_in(properties.get("rFonts", ""), text).split())
    return "-" if is_bullet and text and not _TELLING_BULLET.fullmatch(text) else text


def written_number(number: int, style: str) -> str:
    """Write a number in one of Word's formats. A format that is not known gives digits."""
    if style in ("none", "bullet"):
        return ""
    if style.endswith("Roman"):
        return numeral(number, "I" if style == "upperRoman" else "i")
    if style in ("decimalZero", "custom"):
        return f"{number:02}"
    if style == "ordinal":
        endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
        return f"{number}{endings.get(number % 10, 'th')}"
    if re.match("(?:chinese|japanese|taiwanese)Counting", style) and 0 < number < 100:
        tens, units = (" 一二三四五六七八九"[digit].strip() for digit in divmod(number, 10))
        return (tens and f"{tens.removeprefix('一')}十") + units
    for name, letters in _ALPHABETS.items():
        if name in style.lower() and style != "thaiLetters" and 0 < number < 1000:
            rounds, index = divmod(number - 1, len(letters))
            return (letters.upper() if "upper" in style.lower() else letters)[index] * (rounds + 1)
    series = next((series for name, series in _SERIES.items() if style.startswith(name)), "")
    return series[number - 1] if 0 < number <= len(series) else str(number)
