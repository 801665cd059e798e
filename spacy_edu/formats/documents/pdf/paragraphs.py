"""Decides which lines make a paragraph, also where a column's or a page's end comes between."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ..blocks import INLINE_CODE, NOTE_MARK
from .lines import BULLET, CAPTION, MARKER, BodyStyle, PdfLine, has_stop
from .tables import Table, continues_table, lines_and_tables

_DANGLING = re.compile(r"(?:\b(?:the|an?|of|and|or|to|in|by|for|with|that|from|at|as)|\w[-‐]|,)$")
_DOT_LEADER = re.compile(r"(?:\. ?){5} ?\w{1,4}$")
# How many lines on either side show where a column's margins are.
_NEIGHBOURS = 12
# How many footnotes, captions and labels of a figure may interrupt a paragraph.
_MOST_ASIDES = 60


@dataclass
class Paragraph:
    """Lines that belong together: a paragraph, but also a heading, an item or a footnote.

    is_full: whether its last line reaches the margin, so that the text may go on elsewhere.
    """

    lines: list[PdfLine]
    is_full: bool = False


def paragraphs_and_tables(lines: Sequence[PdfLine], body: BodyStyle) -> list[Paragraph | Table]:
    """Group a document's lines. What interrupts a paragraph is put after it."""
    parts: list[Paragraph | Table] = []
    for is_table, group in groupby(lines_and_tables(lines, body), lambda p: isinstance(p, Table)):
        found = list(group)
        if is_table:
            parts += [table for table in found if isinstance(table, Table)]
        else:
            parts += _paragraphs([line for line in found if isinstance(line, PdfLine)], body)
    return _rejoined(parts, body)


def _paragraphs(lines: Sequence[PdfLine], body: BodyStyle) -> Iterator[Paragraph]:
    """Group the lines that stand one under another in a column."""
    current: list[PdfLine] = []
    for index, line in enumerate(lines):
        current.append(line)
        following = lines[index + 1] if index + 1 < len(lines) else None
        nearby = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
        is_full = _is_full(line, following, nearby)
        if not (following and _continues(current, following, is_full, body)):
            yield Paragraph(current, is_full)
            current = []


def _is_full(line: PdfLine, following: PdfLine | None, nearby: Sequence[PdfLine]) -> bool:
    """Tell whether a line ended for lack of room: the next word would not have fitted on it."""
    width = line.right - line.left
    if width < 7 * line.size:
        return False
    column = [
        other
        for other in nearby
        if abs(other.left - line.left) < 4 * line.size and (other is line or _is_alike(other, line))
    ]
    edges = sorted((other.right for other in column), reverse=True)
    if sum(abs(edge - line.right) < 0.1 * line.size for edge in edges) > 2:
        return sum(abs(other.left - line.left) < 2 * line.size for other in column) > 2  # justified
    # One line may jut out, as a long address does.
    margin = edges[1] if len(edges) > 4 else edges[0]
    shortfalls = [(margin - edge) / line.size for edge in edges]
    flush = sum(shortfall < 0.1 for shortfall in shortfalls)
    is_justified = flush > max(4, 2 * sum(0.1 <= shortfall < 3 for shortfall in shortfalls))
    room = margin - line.right
    if is_justified:
        return room < 0.6 * line.size
    word = following.first_word if following else 0
    if following and " " not in following.text and word > 10 * line.size:  # a script with no spaces
        word = 2 * line.size
    # Typesetters even out a ragged margin, and so break some lines early.
    slack = 0 if has_stop(line) else 0.2 * width
    return room < max(word + line.size, slack) and margin - line.left > 11 * line.size


def _is_alike(first: PdfLine, second: PdfLine) -> bool:
    return abs(first.size - second.size) <= 0.06 * first.size


def _is_mostly_code(line: PdfLine) -> bool:
    return sum(len(run.text) for run in line.runs if run.style == INLINE_CODE) > len(line.text) / 2


def _is_code(lines: Sequence[PdfLine], body: BodyStyle) -> bool:
    is_monospaced = lines[0].is_monospaced and lines[-1].is_monospaced
    return is_monospaced and not body.is_monospaced and not BULLET.match(lines[0].text)


def _runs_on(before: PdfLine, line: PdfLine) -> bool:
    """Tell whether the words themselves show that a sentence goes on into `line`."""
    if has_stop(before):
        return False
    return bool(_DANGLING.search(before.text[-8:])) or line.text.lstrip("(“\"'‘")[:1].islower()


def _opens_item(paragraph: Sequence[PdfLine], line: PdfLine, is_full: bool) -> bool:
    """Tell a bullet, a number or a footnote's mark from a wrap that happens to look like one."""
    before, first = paragraph[-1], paragraph[0]
    if BULLET.match(line.text):
        return True
    if not (MARKER.match(line.text) or line.runs[0].style == NOTE_MARK):
        return False
    is_marked = MARKER.match(first.text) or first.runs[0].style == NOTE_MARK
    is_sibling = is_marked and abs(first.left - line.left) < 0.8 * line.size
    is_indented = line.overlaps(before) and line.left - before.left > 0.5 * line.size
    if not is_sibling and _may_be_prose(line):
        return not is_full
    return bool(is_sibling or (is_indented and not is_marked) or has_stop(before) or not is_full)


def _may_be_prose(line: PdfLine) -> bool:
    """Tell whether a line's marker is also common inside sentences: a dash, [1] or an initial."""
    return line.text[0] in "–—[" or line.text[0].isupper() or " " not in line.text


def _continues(paragraph: Sequence[PdfLine], line: PdfLine, is_full: bool, body: BodyStyle) -> bool:
    """Tell whether a line goes on with the paragraph that stands over it."""
    before, size = paragraph[-1], line.size
    step = (line.baseline - before.baseline) / size
    if _is_code(paragraph, body) and line.is_monospaced and not BULLET.match(line.text):
        return before.page == line.page and 0 < step < 4 and _is_alike(before, line)
    if line.angle != before.angle or line.is_aside != before.is_aside:
        return False
    if not line.is_under(before, 3) or _DOT_LEADER.search(before.text[-20:]):
        return False
    # A line of a paragraph can be nearly all inline code, which is often set smaller.
    has_code = not body.is_monospaced and any(map(_is_mostly_code, (before, line)))
    runs_on = _runs_on(before, line) or (has_code and is_full and not has_stop(before))
    if not _is_alike(before, line) and not (runs_on and has_code):
        return False
    if _opens_item(paragraph, line, is_full):
        return False
    if len(paragraph) > 1:
        leading = max((before.baseline - paragraph[-2].baseline) / size, min(body.leading, 1.2))
        leading = min(leading, max(body.leading, 1.5))
    else:
        leading = body.leading if abs(size - body.size) < 0.5 else max(body.leading, 1.3)
    if step > leading + 0.18 and not (runs_on and is_full and step < leading + 0.9):
        return False
    if before.is_bold != line.is_bold or before.is_monospaced != line.is_monospaced:
        return is_full and not has_stop(before) and (runs_on or len(paragraph) > 1)
    if size > 1.12 * body.size or (line.is_bold and not body.is_bold):  # a heading of two lines
        return not (line.text[0].isdigit() and paragraph[0].text[0].isdigit()) or runs_on
    if runs_on and (is_full or before.right - before.left > (9 if paragraph[1:] else 12) * size):
        return True
    indent = line.left - before.left
    is_centred = abs(indent + line.right - before.right) < 0.3 * size and abs(indent) > size
    if is_centred and not has_stop(before) and before.right - before.left > 20 * size:
        return True
    if abs(indent) > 0.6 * size:
        hangs = len(paragraph) == 1 and abs(line.left - before.second_word) < 0.3 * size
        if len(paragraph) > 1 or (indent > 0 and has_stop(before) and not hangs):
            return False
    return is_full or (runs_on and line.text[0].islower() and " " in before.text)


def _rejoined(parts: Sequence[Paragraph | Table], body: BodyStyle) -> list[Paragraph | Table]:
    """Join each paragraph or table to its rest, which is in the next column or after a figure."""
    joined: list[Paragraph | Table] = []
    taken: set[int] = set()
    table: Table | None = None  # the last one, if no text has come since
    for index, part in enumerate(parts):
        if index in taken or (table and isinstance(part, Table) and continues_table(table, part)):
            continue
        table = part if isinstance(part, Table) else table if _is_aside(part) else None
        joined.append(part)
        last = index
        while isinstance(part, Paragraph) and (found := _rest(part, parts, last, taken, body)):
            last, rest = found
            taken.add(last)
            part.lines += rest.lines
            part.is_full = rest.is_full
    return joined


def _is_aside(part: Paragraph | Table) -> bool:
    return isinstance(part, Paragraph) and (part.lines[0].is_aside or bool(part.lines[0].angle))


def _rest(
    paragraph: Paragraph,
    parts: Sequence[Paragraph | Table],
    last: int,
    taken: set[int],
    body: BodyStyle,
) -> tuple[int, Paragraph] | None:
    """Find what goes on with a paragraph whose end so far is `parts[last]`, and its index."""
    before = paragraph.lines[-1]
    is_code = _is_code(paragraph.lines, body)
    if before.size > 1.12 * body.size or before.is_aside or _DOT_LEADER.search(before.text[-20:]):
        return None
    has_passed_heading = False
    for index in range(last + 1, min(len(parts), last + _MOST_ASIDES)):
        part = parts[index]
        if index in taken or isinstance(part, Table) or _is_aside(part):
            continue
        line = part.lines[0]
        is_next = all(map(_is_aside, parts[last + 1 : index]))
        if line.page > before.page + 2 or (line.size > 1.12 * body.size and has_stop(before)):
            return None
        is_caption = CAPTION.match(line.text) and not (is_next and _runs_on(before, line))
        if not _is_alike(before, line) or is_caption:
            if line.size > before.size and before.size < 0.94 * body.size:
                return None  # small print does not go on past the running text
            has_passed_heading |= line.size > 1.06 * before.size and len(line.text) > 3
            continue
        if has_passed_heading and not line.text[0].islower():
            return None
        has_jumped = line.page > before.page or line.baseline < before.baseline - line.size
        if is_code:
            return (index, part) if is_next and has_jumped and line.is_monospaced else None
        if (has_jumped or not is_next) and _is_rest(paragraph, part, is_next and has_jumped):
            return index, part
        is_label = len(part.lines) == 1 and not part.is_full and not has_stop(line)
        if not (is_label and paragraph.is_full and not has_stop(before)):
            return None
    return None


def _is_rest(paragraph: Paragraph, rest: Paragraph, is_next: bool) -> bool:
    """Judge two paragraphs in one size of type, where no gap between them can be measured."""
    before, line = paragraph.lines[-1], rest.lines[0]
    if BULLET.match(line.text) or line.runs[0].style == NOTE_MARK:
        return False
    if MARKER.match(line.text) and not _DANGLING.search(before.text[-8:]):
        is_sibling = line.text[0] == paragraph.lines[0].text[0]
        if is_sibling or not _may_be_prose(line):
            return False
    is_sentence = len(rest.lines) > 1 or has_stop(line)
    if _runs_on(before, line) and (paragraph.is_full or (is_next and before.text.count(" ") > 2)):
        return is_sentence or rest.is_full or is_next
    if not paragraph.is_full or before.is_bold != line.is_bold or line.is_monospaced:
        return False
    if len(rest.lines) > 1 and abs(line.left - rest.lines[1].left) > 0.6 * line.size:
        return False  # it has a first line's indent
    # A sentence ends at the margin more often than a paragraph does. But prose follows a list.
    is_item = MARKER.match(paragraph.lines[0].text)
    return is_sentence and (not has_stop(before) or (is_next and not is_item))
