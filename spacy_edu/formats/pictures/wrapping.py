"""Measures and wraps text for a picture, where no browser does it and no font is at hand."""

import re
import unicodedata
from collections.abc import Iterator

from ...data.stops import PAUSES, STOPS

# Chinese and Japanese may break between any two characters, but not before closing punctuation.
_IDEOGRAPH = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_UNBREAKABLE = re.compile(
    rf" ?(?:[（「『《“]*[{_IDEOGRAPH}][{STOPS}{PAUSES}）」』》”ー)]*|[^ {_IDEOGRAPH}-]+-*|-+)"
)
# In ems, a little above Helvetica's.
_WIDTHS = {
    **dict.fromkeys("ijl.,;:!'’|Ift /()[]", 0.3),
    **dict.fromkeys("r-", 0.36),
    **dict.fromkeys("mw%MW@—…", 0.95),
}


def width_of(text: str, font_size: float) -> float:
    """Estimate how wide a text is in a sans-serif font. The estimate errs on the wide side."""
    return font_size * sum(map(_character_width, text))


def _character_width(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):  # accents and invisible marks
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25 if category == "So" else 1
    if character.isupper():
        return _WIDTHS.get(character, 0.75)
    return _WIDTHS.get(character, 0.57 if character.isascii() else 0.66)


def widest_word(text: str, font_size: float) -> float:
    """Give the least width at which a text wraps with no break inside a word."""
    return max((width_of(word, font_size) for word in _UNBREAKABLE.findall(text)), default=0)


def wrapped(text: str, width: float, font_size: float) -> Iterator[str]:
    """Break a one-line text into lines of at most this width. A longer word is broken too."""
    line, used = "", 0.0
    for word in _UNBREAKABLE.findall(text):
        for part in [word] if width_of(word.lstrip(), font_size) <= width else word:
            added = width_of(part, font_size)
            if line and added and used + added > width:
                yield line
                line, used = part.lstrip(), width_of(part.lstrip(), font_size)
            else:
                line, used = line + part, used + added
    if line:
        yield line


def is_right_to_left(text: str) -> bool:
    """Tell whether most of a text's letters are of a script such as Arabic or Hebrew."""
    directions = [unicodedata.bidirectional(character) for character in text]
    return directions.count("R") + directions.count("AL") > directions.count("L")
