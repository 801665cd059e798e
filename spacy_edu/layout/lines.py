"""The "lines" layout, in which every line is a block, and what one line can show by itself.

That is a table's row, or a bullet, number or time stamp. The other layouts look for these too.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..data.kinds import ITEM, PARAGRAPH, TABLE
from ..data.languages import CHINESE_OR_JAPANESE
from .notes import mark_notes
from .outline import Line, Outline, Region

# Signs that are bullets even with no space after them. The last two are Word's.
GLYPHS = "•◦▪▫■□●○‣⁃∙·►▶▸➢➤→⇒✓✔✗✘☐☑☒✅❌★◆❖・◇◎※\uf0b7\uf0a7"
_NUMBER = r"(?:\d{1,3}|[a-z]|[ivx]{1,5})"
_CHINESE_NUMBER = "[一二三四五六七八九十]{1,3}"
# One letter that is not Latin: Greek, Cyrillic, Hebrew, Arabic, Hindi, kana, Korean and so on.
_OTHER_LETTER = r"[^\W\d_\0-\u024f\u3400-\u9fff]"
# A marker that may also be the number of a section's title: 1.2., 一、, (一) or 1、.
_SECTION = (
    rf"\d{{1,2}}(?:\.\d{{1,2}}){{1,4}}[.)](?=\s)|[（(]{_CHINESE_NUMBER}[）)]、?"
    rf"|{_CHINESE_NUMBER}[、．.）](?!{_CHINESE_NUMBER}[、年月])|\d{{1,3}}[、．](?!\d)"
)
SECTION_NUMBER = re.compile(_SECTION)
_MARKERS = (
    rf"[{GLYPHS}]\ufe0f?",
    # Before a space: a dash, an arrow, a box, or a number or letter as in (a), 1) or iv.
    rf"(?:[-–—*+]|->|=>|\[[ xX]?\]|\(?{_NUMBER}\)|{_NUMBER}\.|[A-Z]\))(?=\s)",
    _SECTION,
    # A number or letter in a circle or in brackets that is one character, such as ①.
    r"[①-⒛ⓐ-ⓩ❶-➓㈀-㈍㈠-㈩㉠-㉻㊀-㊉㋐-㋾]",
    # A number or letter before a full-width closing bracket.
    rf"[（(]?(?:{_NUMBER}|[A-Zａ-ｚＡ-Ｚ]|{_OTHER_LETTER})）",
    # Another script's letter with a bracket, as in д) or (क), and Korean's 가. and 나.
    rf"\(?{_OTHER_LETTER}\u0640?\)|[가나다라마바사아자차카타파하]\.(?=\s)",
    # A number with no space between it and another script's word.
    rf"\(?\d{{1,3}}\)(?={_OTHER_LETTER}|[{CHINESE_OR_JAPANESE}])|\d{{1,2}}\.(?=[{CHINESE_OR_JAPANESE}])",
)
# A list item's marker, with any task's box and whitespace after it.
BULLET = re.compile(rf"(?:{'|'.join(_MARKERS)})(?:\s+\[[ xX]\](?=\s))?\s*(?=\S)")
# What is a marker only in a series, as it may also be a quantity or an abbreviation: 1.2 with no
# last dot, a number or letter of another script with a dash, or such a letter with a dot.
_DOUBTFUL_MARKER = re.compile(
    r"(?:(?P<section>(?:\d{1,2}\.){1,4})(?P<last>\d{1,2})\s|(?P<number>(?![0-9])\d{1,2}) ?[-–]"
    rf"|(?P<letter>{_OTHER_LETTER})(?:\.\s|[．、]| ?[-–] ))\s*(?=\S)"
)
# A time of day, perhaps after a date.
_TIME = (
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?Z?(?: ?[AaPp][Mm])?"
)
# A time in brackets, as in a chat's log.
TIME_STAMP = re.compile(rf"(?:\[{_TIME}\]|\({_TIME}\))\s+(?=\S)")
# A time with no brackets. It shows that a line is new only where other lines have one too.
BARE_TIME = re.compile(rf"{_TIME}\s+(?=\S)")
WORDS_IN_A_PROSE_CELL = 12
# The characters between two bars or tabs. An escaped bar is one of them.
_CELL = re.compile(r"(?:\\\||[^|\t])+")


def lines_outline(text: str) -> Outline:
    """Outline a text with a region for each line that is not blank."""
    outline = Outline(text)
    for line in outline.lines():
        if line.content < line.end:
            outline.regions.append(typed_region(outline, line, PARAGRAPH))
    mark_notes(outline)
    return outline


def typed_region(outline: Outline, line: Line, kind: str) -> Region:
    """Make the region that a line opens, and flag any bullet or time stamp typed at its start.

    With a bullet, the region is an item. Otherwise it has the given kind.
    """
    place = outline.text, line.content, line.end
    bullet = BULLET.match(*place)
    if marker := bullet or TIME_STAMP.match(*place) or BARE_TIME.match(*place):
        outline.opening_markup(line.start, marker.end())
    return Region(line.start, line.end, ITEM if bullet else kind)


def markers_in_series(text: str, lines: Sequence[Line]) -> dict[int, int]:
    """Find the doubtful markers that count up from one line to a later one, as 1.1 and 1.2 do.

    Give the index of each line that has one, and the offset at which that marker ends.
    """
    found = [
        (index, marker)
        for index, (_, content, end) in enumerate(lines)
        if (marker := _DOUBTFUL_MARKER.match(text, content, end))
    ]
    return {
        index: marker.end()
        for pair in pairwise(found)
        if _counts_up(pair[0][1], pair[1][1])
        for index, marker in pair
    }


def _counts_up(first: re.Match[str], second: re.Match[str]) -> bool:
    if first["letter"] and second["letter"]:
        # Lists skip some letters, and kana's small forms lie between the others.
        return 0 < ord(second["letter"]) - ord(first["letter"]) <= 5
    if first["number"] and second["number"]:
        return int(second["number"]) == int(first["number"]) + 1
    if not (first["section"] and second["section"]):
        return False
    is_next = (
        second["section"] == first["section"] and int(second["last"]) == int(first["last"]) + 1
    )
    return is_next or (second["section"], second["last"]) == (f"{first[0].strip()}.", "1")


def add_row(outline: Outline, line: Line, level: int = 0) -> None:
    """Add a row's regions. Only cells of prose are read, and each but the first opens one."""
    cells = (cell.span() for cell in _CELL.finditer(outline.text, line.content, line.end))
    prose = [cell for cell in cells if _is_prose(outline, *cell)]
    starts, position = [line.start], line.start
    for start, end in prose:
        if position > line.start and not outline.flags[start - 1]:
            starts.append(start)
        outline.closing_markup(position, start)
        position = end
    outline.closing_markup(position, line.end)
    ends = [*starts[1:], line.end]
    outline.regions += [Region(*edges, TABLE, level) for edges in zip(starts, ends, strict=True)]


def _is_prose(outline: Outline, start: int, end: int) -> bool:
    is_long = end - start >= 2 * WORDS_IN_A_PROSE_CELL - 1
    return is_long and len(outline.reading(start, end).split()) >= WORDS_IN_A_PROSE_CELL
