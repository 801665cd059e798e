"""Finds TeX formulas, and tells them from prices and from Markdown's escaped brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..data.stops import PAUSES, STOPS, any_of, beyond_ascii

# The search for a formula's closing delimiter gives up after this many characters.
LONGEST_FORMULA = 8000
_ENVIRONMENTS = (
    "equation|align|alignat|aligned|flalign|gather|gathered|multline|eqnarray|displaymath|math"
    "|subequations|split|cases|array|[pbBvV]?matrix|dmath|IEEEeqnarray|CD"
)
# What opens a display formula: $$, \[ or \begin{equation} and its like.
_DISPLAY = rf"\$\$|\\\[|\\begin\{{(?:{_ENVIRONMENTS})\*?\}}"
_DISPLAY_OPENER = re.compile(_DISPLAY)
# What opens any formula: one of those, $ or \(.
_OPENER = re.compile(rf"{_DISPLAY}|\$|\\\(")
_CLOSERS = {"$$": "$$", "$": "$", "\\[": "\\]", "\\(": "\\)"}
# A TeX command, or a sign that prose seldom has.
_MATHS = re.compile(r"\\[A-Za-z]|(?<!\\)[=^_+<{]|\w ?[>*/] ?\w|[A-Za-z]\(\w|[±×÷\u2200-\u22ff]")
# Words that a formula holds on purpose, as in \text{if it rains}, and TeX's comments.
_TEXT = re.compile(r"\\(?:text\w*|math\w+|[mh]box|operatorname|intertext)\{[^{}]*\}|(?<!\S)%.*")
# A word of prose between spaces, with any punctuation around it.
_WORD = re.compile(
    rf"""[("“]?(?:[^\W\d_]{{3,}}|an|a[st]|i[fnst]|o[fnr]|to|by|we|We)[,;:{STOPS})"”]*"""
)
# Scripts that have no spaces between their words.
_UNSPACED = "\u0e00-\u0e7f\u3001-\u30ff\u3400-\u9fff"
# A clause in one of those, or the punctuation of any script but the Latin one.
_CLAUSE = re.compile(rf"[{_UNSPACED}]{{4}}|{any_of(beyond_ascii(STOPS + PAUSES))}")
# Code, a link's address or an HTML tag. No formula reaches into one.
_OTHER_MARKUP = re.compile(r"`|\]\([^)]*/|://|</\w+>|~~~")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
# What may follow the closing $ of a formula: no Latin letter or digit, except as in $n$th.
_AFTER_DOLLAR = re.compile(r"(?:th|st|nd|rd|s)?(?![A-Za-z0-9$])")


class Formula(NamedTuple):
    """The offsets of a formula, and of its content between the delimiters."""

    start: int
    content_start: int
    content_end: int
    end: int


def display_formulas(text: str) -> Iterator[Formula]:
    """Yield each formula between `$$` and `$$`, or the like, wherever on its line it starts."""
    position = 0
    while opener := _DISPLAY_OPENER.search(text, position):
        formula = formula_at(text, opener.start(), len(text))
        position = formula.end if formula else opener.end()
        if formula:
            yield formula


def formula_at(text: str, start: int, limit: int) -> Formula | None:
    """Give the formula that opens at `start` and closes before `limit`, if there is one."""
    found = _OPENER.match(text, start, limit)
    if found is None or text[start - 1 : start] in ("\\", "$"):
        return None
    opener = found[0]
    closer = _CLOSERS.get(opener) or opener.replace("begin", "end")
    limit = min(limit, start + LONGEST_FORMULA)
    close = text.find(closer, found.end(), limit)
    while close > 0 and opener == "$" and text[close - 1] == "\\":
        close = text.find(closer, close + 1, limit)
    content = text[found.end() : close] if close > 0 else ""
    # `\\[2pt]` ends a formula's line, and `\$` is a dollar sign. Neither opens another formula.
    if not content.strip() or content.count(opener) > content.count("\\" + opener):
        return None
    formula = Formula(start, found.end(), close, close + len(closer))
    return formula if _is_formula(text, formula, opener, content) else None


def _is_formula(text: str, formula: Formula, opener: str, content: str) -> bool:
    """Judge by the content and its surroundings whether a pair of delimiters holds a formula."""
    if _OTHER_MARKUP.search(content):
        return False
    if opener.startswith("\\begin"):
        return True
    has_maths, starts_a_line = bool(_MATHS.search(content)), content[0] == "\n"
    if _BLANK_LINE.search(content):
        paragraphs = _BLANK_LINE.split(content)
        return starts_a_line and has_maths and not any(map(_is_prose, paragraphs))
    if _is_prose(content) and not (has_maths and opener == "$$" and "=" in content):
        return False
    if opener == "$":
        return _is_between_dollars(text, formula, content, has_maths)
    if has_maths or starts_a_line:
        return True
    before = text[formula.start - 1 : formula.start]
    if opener == "\\(":  # a variable, but no plural as in "item\(s\)"
        return len(content.strip()) == 1 and content.strip().isalpha() and not _is_latin(before)
    return opener == "$$" and content == content.strip() and any(map(str.isalnum, content))


def _is_between_dollars(text: str, formula: Formula, content: str, has_maths: bool) -> bool:
    """Tell `$x$` from two prices, as in "$5 and $10", and from a shell's `$HOME/$USER`."""
    if _is_latin(text[formula.start - 1 : formula.start]):
        return False
    if not _AFTER_DOLLAR.match(text, formula.end):
        return "\\" in content and content == content.strip() and text[formula.end].isalpha()
    if content[0].isspace() or content[-1].isspace():
        return has_maths and content[0].isspace() and content[-1].isspace()
    is_balanced = sum(map(content.count, "([")) == sum(map(content.count, ")]"))
    is_price = content[0].isdigit() and any(map(_WORD.fullmatch, content.split()))
    return (is_balanced and not is_price) or "\\" in content


def _is_prose(content: str) -> bool:
    """Tell whether ordinary words make up most of the content."""
    content = _TEXT.sub(" x ", content)
    parts = content.split()
    words = sum(bool(_WORD.fullmatch(part)) for part in parts)
    return (len(parts) > 1 and 2 * words > len(parts)) or bool(_CLAUSE.search(content))


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()
