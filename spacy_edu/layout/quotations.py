"""Finds a text's quotations by their marks, whichever language's custom they follow."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..data.blank_lines import paragraph_starts
from ..data.stops import (
    CLOSING_BRACKETS,
    FINAL_QUOTES,
    OPENING_BRACKETS,
    PAUSES,
    QUOTATION_MARKS,
    STOPS,
    any_of,
)

_SINGLE_MARKS = "'‘’‚‛"  # these may be apostrophes too
_DOUBLE = re.compile(any_of("".join(m for m in QUOTATION_MARKS if m not in _SINGLE_MARKS)))
_SINGLE = re.compile(rf"(?<![A-Za-zÀ-ɏ\d])[{_SINGLE_MARKS}]|[{_SINGLE_MARKS}](?![A-Za-zÀ-ɏ\d])")
_PUNCTUATION = set(f"{STOPS}{PAUSES}…")


def quotations(text: str) -> list[tuple[int, int]]:
    """Give the start and end of each quotation, with its marks. They may overlap or nest."""
    paragraphs = [*paragraph_starts(text), len(text)]
    return sorted([*_in_double_marks(text, paragraphs), *_in_single_marks(text, paragraphs)])


def _in_double_marks(text: str, paragraphs: list[int]) -> Iterator[tuple[int, int]]:
    """Pair the marks. A quotation that is never closed ends with its paragraph."""
    opened: list[int] = []
    paragraph_end = 0  # of the last mark that opened
    for mark in _DOUBLE.finditer(text):
        at = mark.start()
        if not _opens(text, at, is_open=bool(opened)):
            if opened:
                yield opened.pop(), at + 1
            continue
        following = bisect_right(paragraphs, at)
        # A quotation of several paragraphs repeats its opening mark at the start of each.
        is_repeated = bool(opened) and at == paragraphs[following - 1] == paragraph_end
        if at >= paragraph_end and not is_repeated:
            yield from ((start, paragraph_end) for start in opened)
            opened = []
        opened += [] if is_repeated else [at]
        paragraph_end = paragraphs[following]
    yield from ((start, paragraph_end) for start in opened)


def _in_single_marks(text: str, paragraphs: list[int]) -> Iterator[tuple[int, int]]:
    """Pair the marks within a paragraph. One that finds no partner is an apostrophe."""
    start, is_open, paragraph_end = 0, False, 0
    for mark in _SINGLE.finditer(text):
        at = mark.start()
        if _opens(text, at, is_open=True):
            if mark[0] != "’":
                # An elision such as 'em, or a new paragraph, leaves a sentence's quotation open.
                goes_on = is_open and at <= paragraph_end and not text[start + 1].islower()
                start, is_open = start if goes_on else at, True
                paragraph_end = paragraphs[bisect_right(paragraphs, at)]
        elif at < paragraph_end and (is_open or text[at - 1] in _PUNCTUATION):
            # After a stop, the mark shows that an earlier one, as in "dogs' ", did not close.
            yield start, at + 1
            is_open = False


def _opens(text: str, at: int, *, is_open: bool) -> bool:
    """Tell whether a mark opens a quotation: by the spaces around it, its shape or its turn."""
    mark, before, after = text[at], text[at - 1 : at].strip(), text[at + 1 : at + 2].strip()
    if mark in OPENING_BRACKETS or mark in CLOSING_BRACKETS:
        return mark in OPENING_BRACKETS
    if not after and at + 1 == len(text):
        return False
    follows_word = bool(before) and before not in f"{OPENING_BRACKETS}*_:—–"
    precedes_word = bool(after) and after not in f"{STOPS}{PAUSES}{CLOSING_BRACKETS}"
    if follows_word != precedes_word:
        return precedes_word
    return not is_open if mark in "\"'＂＇" else mark not in FINAL_QUOTES
