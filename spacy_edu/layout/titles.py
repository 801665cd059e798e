"""Guesses the headings of plain text, which has no markup to show them."""

import re
from itertools import pairwise

from ..data.kinds import HEADING, ITEM, PARAGRAPH, TABLE
from ..data.languages import CHINESE_OR_JAPANESE
from ..data.stops import FULL_STOPS, ends_with_stop
from .lines import SECTION_NUMBER
from .outline import Outline, Region

# The level of a guessed heading with no number, which lies below Markdown's six.
_PLAIN_LEVEL = 7
_LONGEST_LINE, _MOST_WORDS_IN_A_TITLE, _FEWEST_UNDER_A_TITLE = 80, 10, 4
# Any number such as 2.1, then words that hold no colon or full stop and end with no punctuation.
_TITLE = re.compile(
    rf"(\d{{1,2}}(?:\.\d{{1,2}}){{0,4}}\.? )?[^\W\d_](?:(?!, \d|[:{FULL_STOPS}] ).)*[\w)]"
)
# A greeting, or a remark that breaks off.
_TALK = re.compile(
    r"^(?:And|But|So|If|Well|Yeah|Yes|No|Oh|Okay|OK|Hi|Hello|Hey|Dear|Thanks|Cheers|Best,)(?!\w)"
    r"|\b(?:uh|um|the|a|of|and|but|to|that|is|was|regards|wishes)$|\b(?:uh|um)\b|'(?:ve|m|re|ll)\b"
)
# A word. Where no spaces are written, about two characters make one.
_WORD = re.compile(rf"[{CHINESE_OR_JAPANESE}]{{1,2}}|[^ {CHINESE_OR_JAPANESE}]+")
# The digits and numerals in a section's number.
_NUMERALS = re.compile(r"\w+")


def find_titles(outline: Outline) -> None:
    """Make a heading of each short line with no stop that has sentences or a list under it.

    A line with a section's number, such as 1.2. or 一、, came here as an item. It stays one if its
    neighbour is an item with a number of the same style.
    """
    style_above = ""
    for region, following in pairwise(outline.regions):
        number = _section_number(outline, region)
        style = _style(number)
        is_listed = style and style in (style_above, _style(_section_number(outline, following)))
        is_candidate = region.kind == PARAGRAPH or (style and not is_listed)
        if is_candidate and (title := _title_of(outline, region)) and _leads_on(outline, following):
            region.kind, region.level = HEADING, _level(number[0] if number else title[1] or "")
            if number:  # the number is a part of the title
                outline.mark(*number.span(), 0)
        style_above = style if region.kind == ITEM else ""


def _section_number(outline: Outline, region: Region) -> re.Match[str] | None:
    if region.kind != ITEM:
        return None
    line = outline.text[region.start : region.start + _LONGEST_LINE]
    start = region.start + len(line) - len(line.lstrip())
    return SECTION_NUMBER.match(outline.text, start, region.end)


def _style(number: re.Match[str] | None) -> str:
    """Give what all the numbers of one series have in common."""
    return _NUMERALS.sub(lambda found: str(found[0].isdigit()), number[0]) if number else ""


def _level(number: str) -> int:
    """Rank a heading by its number. Chinese sections go from 一、 to (一) to 1、."""
    if number.startswith(("(", "（")):
        return _PLAIN_LEVEL + 1
    if number[:1].isdigit() and number.endswith("、"):
        return _PLAIN_LEVEL + 2
    return _PLAIN_LEVEL + number.strip(". ").count(".")


def _title_of(outline: Outline, region: Region) -> re.Match[str] | None:
    """Match the region's words, if they are one short line in the shape of a title."""
    start, end = region.start, region.end
    if end - start > _LONGEST_LINE or "\n" in outline.text[start:end]:
        return None
    title = _TITLE.fullmatch(outline.shown(start, end))
    if title is None or title[0][0].islower() or _TALK.search(title[0]):
        return None
    return title if len(_WORD.findall(title[0])) <= _MOST_WORDS_IN_A_TITLE else None


def _leads_on(outline: Outline, following: Region) -> bool:
    """Tell whether a title could stand over this region: it is a list, a table or sentences."""
    if following.kind in (ITEM, TABLE):
        return True
    under = outline.shown(following.start, following.end)
    is_long = len(_WORD.findall(under[:400])) >= _FEWEST_UNDER_A_TITLE
    return is_long and ends_with_stop(under, also=":：")
