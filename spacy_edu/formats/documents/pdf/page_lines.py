"""Turns a page so that its text is level, and gives its lines and its ruled tables."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import median

from .lines import PdfLine, lines_of
from .places import NEAR, RIGHT_TO_LEFT, Box, Page, Rule, Word, turned, turned_box
from .ruled import with_grids, with_ruled_rows

# A word that slopes by fewer degrees than this is part of the page's text.
_SLOPE = 6
_MOST_RULES = 2000  # a page with more is a drawing


def page_lines(page: Page) -> list[PdfLine]:
    """Give a page's lines as the file draws them. One line stands for each ruled table."""
    if not page.words:
        return []
    angle = _angle_of_text(page.words)
    words = [_seen_at(word, angle) if angle or word.font.angle else word for word in page.words]
    if angle % 90 or any(0 < abs(word.font.angle) < _SLOPE for word in page.words):
        words.sort(key=lambda word: word.command)  # PDFium shuffles the words of sloping lines
    strokes = [turned_box(stroke, angle) for stroke in page.strokes]
    text = "".join(word.text for word in words)
    is_right_to_left = len(RIGHT_TO_LEFT.findall(text)) > 0.4 * len(text)
    if is_right_to_left:  # the page is mirrored, so that every line starts at its `left`
        words = [
            w._replace(left=-w.right, right=-w.left, font=w.font._replace(angle=-w.font.angle))
            for w in words
        ]
        strokes = [Box(-box.right, box.top, -box.left, box.bottom) for box in strokes]
    height = page.width if round(angle / 90) % 2 else page.height

    def to_lines(words: Sequence[Word]) -> list[PdfLine]:
        level_first = sorted(words, key=lambda word: word.command + 1 if word.font.angle else 0)
        groups = groupby(level_first, lambda word: word.font.angle)
        return [
            line
            for _, group in groups
            for line in lines_of(list(group), page.number, height or 1, is_right_to_left)
        ]

    across, down = _rules(strokes)
    if not across or len(across) + len(down) > _MOST_RULES:
        return to_lines(words)
    _mark_struck(words, across)
    return with_ruled_rows(with_grids(words, across, down, to_lines), across)


def _angle_of_text(words: Sequence[Word]) -> float:
    """Find the angle at which most lines run. That of a scan is seldom quite 0."""
    ((angle, _),) = Counter(word.font.angle for word in words).most_common(1)
    level = [_seen_at(word, angle) if angle or word.font.angle else word for word in words[:100]]
    # Some OCR programs set each word upright, so only the words' places show the tilt.
    slopes = [
        (a.baseline - b.baseline) / (b.left - a.left)
        for a, b in pairwise(word for word in level if not word.font.angle)
        if a.left < b.left < a.right + 2 * a.font.size
        and abs(a.baseline - b.baseline) < a.font.size
    ]
    tilt = math.degrees(math.atan(median(slopes))) if len(slopes) > 4 else 0
    return angle + tilt if 0.1 < abs(tilt) < _SLOPE else angle


def _seen_at(word: Word, angle: float) -> Word:
    """Give a word as it stands on the page that is turned by this angle."""
    slope = (word.font.angle - angle + 180) % 360 - 180
    if abs(slope) >= _SLOPE:
        return word._replace(font=word.font._replace(angle=slope))
    left, baseline = turned(word.left, word.baseline, -slope)
    right, font = left + word.right - word.left, word.font._replace(angle=0)
    return word._replace(left=left, right=right, baseline=baseline, font=font)


def _rules(strokes: Sequence[Box]) -> tuple[list[Rule], list[Rule]]:
    """Give the rules that run across the page, and those that run down it."""
    across, down = [], []
    for left, top, right, bottom in strokes:
        if bottom - top <= min(NEAR, right - left):
            across.append(Rule((top + bottom) / 2, left, right))
        elif right - left <= NEAR:
            down.append(Rule((left + right) / 2, top, bottom))
    return _joined(across), _joined(down)


def _joined(pieces: Iterable[Rule]) -> list[Rule]:
    """Join the pieces of each rule, and sort the rules by their places."""
    levels: list[list[Rule]] = []
    for piece in sorted(pieces):
        if not levels or piece.place - levels[-1][0].place > NEAR:
            levels.append([])
        levels[-1].append(piece)
    rules: list[Rule] = []
    for level in levels:
        for index, piece in enumerate(sorted(level, key=lambda rule: rule.start)):
            if not index or piece.start > rules[-1].end + NEAR:
                rules.append(piece)
            elif piece.end > rules[-1].end:
                rules[-1] = rules[-1]._replace(end=piece.end)
    return sorted(rules)


def _mark_struck(words: list[Word], across: Sequence[Rule]) -> None:
    """Mark the words that a rule strikes out: it runs through them, and ends where they do."""
    level = sorted((word.middle()[1], i) for i, word in enumerate(words) if not word.font.angle)
    for y, start, end in across:
        crossed = {
            index: word
            for middle, index in level[bisect(level, (y - 10,)) : bisect(level, (y + 10,))]
            if abs(middle - y) < 0.17 * (word := words[index]).font.size
            and 2 * start < word.left + word.right < 2 * end
        }
        if any(abs(w.left - start) < 0.6 * w.font.size for w in crossed.values()) and any(
            abs(w.right - end) < 0.6 * w.font.size for w in crossed.values()
        ):
            for index, word in crossed.items():
                words[index] = word._replace(is_struck=True)
