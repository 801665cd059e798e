"""Puts a page's words into lines.

A line here ends at a wide gap too, so each cell of a table's row is a line.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from ....data.stops import ends_with_stop
from ....layout.lines import GLYPHS
from ....layout.notes import ends_in_abbreviation
from ..blocks import INLINE_CODE, LOWERED, PLAIN, RAISED, Run, text_of
from ..notation import spelt_out
from .places import Word

# Symbol fonts put their bullets among the private characters.
_BULLETS = f"{GLYPHS}\uf020-\uf0ff\x7f"
BULLET = re.compile(f"[{_BULLETS}]")
_NUMBER = r"(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5})"
MARKER = re.compile(rf"[{_BULLETS}]|(?:[-–—*]|\(?{_NUMBER}\)|{_NUMBER}\.|\[\d{{1,3}}\])(?=\s|$)")
CAPTION = re.compile(
    r"(?i:fig(?:ure|\.)|tab(?:le|elle|\.)|listing|exhibit|chart|abb\w*\.?) ?[\dIVX]"
)
_NOTE_MARKS = re.compile(r"(?:[⁰¹²³⁴-⁹,*†]|\[[\d, –-]+\])+$")
_LATIN = re.compile(r"[ -ɏ]*[A-Za-z0-9][ -ɏ]*|/")
# A letter of a monospaced font is about this wide, in font sizes.
LETTER_WIDTH = 0.6
_WIDEST_SPACE = 0.8  # in font sizes
SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.))(?:\.\d{1,2})*\.?(?=\s|$)")


@dataclass(slots=True, eq=False)
class PdfLine:
    """Words on one baseline. Lengths are in points, and `size` and the flags are most words'."""

    runs: list[Run]
    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    is_monospaced: bool
    first_word: float  # its width
    second_word: float  # where it starts, which is where the text after a bullet starts
    depth: float  # the baseline's place, from 0 at the page's top to 1 at its foot
    follows_space: bool  # whether the file has a space where the line before it was broken
    angle: float  # to the page's other lines, in degrees
    is_aside: bool = False  # whether it stands in the margin, and so goes on with no sentence
    rows: "list[list[Cell]] | None" = None  # of the ruled table that this line stands for

    def parts(self) -> list["PdfLine"]:
        """Give the lines of the table that this line stands for, or else the line itself."""
        return [line for row in self.rows for cell in row for line in cell] if self.rows else [self]

    def overlaps(self, other: "PdfLine") -> bool:
        """Tell whether one of the lines stands over the other, at least in part."""
        return self.page == other.page and self.left < other.right and other.left < self.right

    def is_level_with(self, other: "PdfLine") -> bool:
        gap = abs(self.baseline - other.baseline)
        return self.page == other.page and gap < 0.5 * max(self.size, other.size)

    def is_under(self, other: "PdfLine", most: float) -> bool:
        """Tell whether this line stands under the other, by at most `most` times its size."""
        return self.overlaps(other) and 0.5 < (self.baseline - other.baseline) / self.size <= most


Cell = list[PdfLine]


def has_stop(line: PdfLine) -> bool:
    """Tell whether a line ends as a sentence does, but for the marks of footnotes."""
    ending = _NOTE_MARKS.sub("", line.text[-30:])
    return ends_with_stop(ending, also=":：") and not ends_in_abbreviation(line.text[-16:])


class BodyStyle(NamedTuple):
    """How most of a document's text is set. `leading` is the step between lines, in font sizes."""

    size: float
    leading: float
    is_bold: bool
    is_monospaced: bool


def body_style(lines: Sequence[PdfLine]) -> BodyStyle:
    """Find the style of the running text."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=10.0)
    # Only a line that goes on in lower case is sure to be in the same paragraph.
    pairs = [(a, b) for a, b in pairwise(lines) if b.size == size and b.is_under(a, 3)]
    wraps = [(a, b) for a, b in pairs if b.text[0].islower()] or pairs
    steps = sorted((b.baseline - a.baseline) / size for a, b in wraps)
    total = 0.8 * sizes.total()
    return BodyStyle(
        size,
        steps[len(steps) // 3] if steps else 1.2,
        sum(len(line.text) for line in lines if line.is_bold) > total,
        sum(len(line.text) for line in lines if line.is_monospaced) > total,
    )


def lines_of(
    words: Sequence[Word], page: int = 0, height: float = 1, is_right_to_left: bool = False
) -> list[PdfLine]:
    """Give the lines of words that run the same way, in the order in which they are drawn."""
    rows = map(_from_the_right, _rows(words)) if is_right_to_left else _rows(words)
    return [_line(part, page, height) for row in rows for part in _split_at_gaps(row)]


def merged(first: PdfLine, second: PdfLine) -> PdfLine:
    """Make one line of two that stand side by side."""
    longer = max(first, second, key=lambda line: len(line.text))
    return replace(
        first,
        runs=[*first.runs, Run(" "), *second.runs],
        text=f"{first.text} {second.text}",
        left=min(first.left, second.left),
        right=max(first.right, second.right),
        baseline=longer.baseline,
        size=longer.size,
        is_bold=first.is_bold and second.is_bold,
        is_monospaced=longer.is_monospaced,
        second_word=first.second_word if " " in first.text else second.left,
    )


def _rows(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Group words that are drawn one after another on a baseline, or raised or lowered from it."""
    row: list[Word] = []
    largest = words[0]
    for word in words:
        size = max(word.font.size, largest.font.size)
        smaller = min(word.font.size, largest.font.size)
        # A drop capital stands on a lower line than the word that it begins.
        is_initial = len(row) == 1 and len(largest.text) == 1 and size > 2 * word.font.size
        is_initial = is_initial and 0 <= largest.baseline - word.baseline < size
        if (
            row
            and abs(word.baseline - largest.baseline) > min(0.6 * size, smaller)
            and not is_initial
        ):
            yield row
            row = []
        is_level = word.font.size == size and abs(word.baseline - largest.baseline) < 0.25 * size
        if not row or is_initial or is_level or word.font.size > largest.font.size:
            largest = word
        row.append(word)
    yield row


def _from_the_right(row: list[Word]) -> list[Word]:
    """Order a mirrored row's words by their places. Latin words and numbers run the other way."""
    row = sorted(row, key=lambda word: word.left + word.right)
    ordered: list[Word] = []
    for is_latin, group in groupby(row, lambda word: bool(_LATIN.fullmatch(word.text))):
        words = list(group)
        if is_latin and all(_gap(*pair) < _WIDEST_SPACE for pair in pairwise(words)):
            span = words[0].left + words[-1].right
            words = [w._replace(left=span - w.right, right=span - w.left) for w in reversed(words)]
        ordered += words
    gaps = [1.0, *(_gap(*pair) for pair in pairwise(ordered))]
    return [w._replace(follows_space=gap > 0.12) for w, gap in zip(ordered, gaps, strict=True)]


def _gap(before: Word, after: Word) -> float:
    """Measure the space between two words, in font sizes."""
    forward, back = after.left - before.right, before.left - after.right
    first, second = before.font.size, after.font.size
    return (forward if forward > back else back) / (first if first > second else second)


def _split_at_gaps(row: list[Word]) -> Iterator[list[Word]]:
    """Cut a row of words at each gap that is too wide to be a space."""
    gaps = [_gap(before, after) for before, after in pairwise(row)]
    spaces = sorted(gap for gap in gaps if gap > 0.15)
    # Justified text stretches all its spaces alike.
    is_prose = len(spaces) > 1 and sum(word.text[0].islower() for word in row) >= len(row) / 2
    widest = min(3.5, max(_WIDEST_SPACE, 1.9 * spaces[0])) if is_prose else _WIDEST_SPACE
    if all(word.font.is_monospaced for word in row):  # code lines its parts up with spaces
        widest = math.inf
    cuts = [index for index, gap in enumerate(gaps, start=1) if gap > widest]
    if cuts and gaps[cuts[0] - 1] < 4:
        opening = "".join(word.text for word in row[: cuts[0]])
        is_numbered_title = len(cuts) == 1 and row[cuts[0]].text[0].isalpha()
        is_caption = len(cuts) == 1 and len(opening) < 12 and CAPTION.match(opening)
        if (
            is_caption
            or MARKER.fullmatch(opening)
            or (is_numbered_title and SECTION_NUMBER.fullmatch(opening))
        ):
            del cuts[0]
    for start, end in pairwise([0, *cuts, len(row)]):
        yield row[start:end]


def _line(words: Sequence[Word], page: int, height: float) -> PdfLine:
    sizes: Counter[float] = Counter()
    lettered = [word for word in words if any(map(str.isalpha, word.text))] or words
    for word in lettered:
        sizes[word.font.size] += len(word.text)
    # Small capitals and indices can outnumber the letters at the line's true size.
    size = max(
        size
        for size, count in sizes.items()
        if count >= sizes.total() / 4 or count == max(sizes.values())
    )
    baseline = next(word.baseline for word in lettered if word.font.size == size)
    spaced = [
        index
        for index, (before, word) in enumerate(pairwise(words), start=1)
        if word.follows_space or _gap(before, word) > 0.2
    ]
    runs = _runs(words, _styles(words, size, baseline), set(spaced))
    second = spaced[0] if spaced else len(words)
    left = min(word.left for word in words)
    return PdfLine(
        runs,
        text_of(runs),
        page,
        left,
        max(word.right for word in words),
        baseline,
        size,
        all(word.font.is_bold for word in lettered),
        all(word.font.is_monospaced for word in lettered),
        max(word.right for word in words[:second]) - left,
        words[second].left if second < len(words) else left,
        0.5 + baseline / height,
        words[0].follows_space,
        words[0].font.angle,
    )


def _runs(words: Sequence[Word], styles: Sequence[str], spaced: set[int]) -> list[Run]:
    """Give a line's text. `spaced` has the indices of the words that follow a space."""
    if set(styles) == {PLAIN} and not any(word.is_struck for word in words):
        return [Run("".join([" " * (i in spaced) + word.text for i, word in enumerate(words)]))]
    pieces: list[tuple[str, str, bool]] = []  # text, style, and whether it is struck out
    for index, (word, style) in enumerate(zip(words, styles, strict=True)):
        before, last_style = words[index - 1], styles[index - 1] if index else PLAIN
        if (last_style, style) == (RAISED, LOWERED) and _is_fraction(words[: index + 1][-3:]):
            pieces.append(("/", PLAIN, word.is_struck))
        elif index in spaced:
            shared = style if style == last_style else PLAIN
            count = round(_gap(before, word) / LETTER_WIDTH) if shared == INLINE_CODE else 1
            spaces = " " * min(40, max(1, count))
            pieces.append((spaces, shared, word.is_struck and before.is_struck))
        pieces.append((word.text, style, word.is_struck))
    runs = []
    for is_struck, stretch in groupby(pieces, itemgetter(2)):
        groups = groupby(stretch, itemgetter(1))
        plain = [Run("".join(map(itemgetter(0), group)), style) for style, group in groups]
        # The later steps look for footnotes' marks. A strike may go on in the next line.
        runs += [run._replace(is_struck=True) if is_struck else run for run in spelt_out(plain)]
    return runs


def _is_fraction(words: Sequence[Word]) -> bool:
    """Tell whether the last two words are centred one over the other, and are no name's indices."""
    *before, top, bottom = words
    is_index = before and before[0].text[-1].isalpha() and _gap(before[0], top) < 0.1
    return not is_index and abs(top.left + top.right - bottom.left - bottom.right) < 1


def _styles(words: Sequence[Word], size: float, baseline: float) -> list[str]:
    """Tell for each word of a line whether it is raised, lowered, code or plain."""
    styles: list[str] = []
    for index, word in enumerate(words):
        style = INLINE_CODE if word.font.is_monospaced else PLAIN
        rise, is_small = (baseline - word.baseline) / size, word.font.size < 0.9 * size
        if is_small or abs(rise) > 0.25:
            before, after = words[max(0, index - 1)], words[min(index + 1, len(words) - 1)]
            is_attached = index and not word.follows_space and _gap(before, word) < 0.2
            is_attached = is_attached or (styles[-1:] == [RAISED] and word.left < before.right)
            may_be_script = is_small or (is_attached and word.text[-1].isdigit())
            is_logo = word.text.isupper() and after.text.isalpha() and after is not word
            is_in_fraction = styles[-2:] == [RAISED, PLAIN] and before.text in "/⁄∕"
            if may_be_script and rise > 0.2 and not (is_logo and _gap(word, after) <= 0.1):
                style = RAISED
            elif may_be_script and (rise < -0.08 or is_in_fraction):
                style = LOWERED if is_attached or LOWERED in styles[-1:] else style
        elif word.font.size == size:  # a scan's line may bend
            baseline = word.baseline
        styles.append(style)
    return styles
