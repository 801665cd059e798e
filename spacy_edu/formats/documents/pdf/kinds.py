"""Tells from how a paragraph is set whether it is a heading, an item, code, a note or prose."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ....data.kinds import CODE, HEADING, ITEM, PARAGRAPH, TABLE
from ..blocks import INLINE_CODE, NOTE_MARK, PLAIN, FileBlock, Run
from .hyphens import Joiner
from .lines import (
    BULLET,
    CAPTION,
    LETTER_WIDTH,
    MARKER,
    SECTION_NUMBER,
    BodyStyle,
    PdfLine,
    has_stop,
)
from .paragraphs import Paragraph
from .tables import Table, is_header

_LONGEST_HEADING = 200
_TICKS = set("☐☑☒✓✔✗✘✅❌")  # bullets that say something
_WORD = re.compile(r"[^\W\d_]{2}")
_DOT_LEADER = re.compile(r"(?: ?\.){5,} ?")


def pdf_blocks(
    parts: Sequence[Paragraph | Table], lines: Sequence[PdfLine], body: BodyStyle
) -> Iterator[FileBlock]:
    """Yield a block for each paragraph and table. `lines` are all the document's lines."""
    joiner = Joiner(lines)
    ranks = {
        index: rank
        for index, part in enumerate(parts)
        if isinstance(part, Paragraph) and (rank := _heading_rank(part, body))
    }
    levels = {rank: level for level, rank in enumerate(sorted(set(ranks.values())), start=1)}
    indents: list[float] = []  # of the open lists
    for index, part in enumerate(parts):
        if isinstance(part, Table):
            rows = [[joiner.runs(cell) for cell in row] for row in part.rows]
            yield FileBlock(TABLE, rows=rows, has_header=is_header(part.rows))
            continue
        first = part.lines[0]
        is_monospaced = all(line.is_monospaced for line in part.lines)
        if is_monospaced and not body.is_monospaced and not BULLET.match(first.text):
            yield _code(part.lines)
            continue
        runs = [
            run._replace(
                text=_DOT_LEADER.sub(" … ", run.text),
                style=PLAIN if body.is_monospaced and run.style == INLINE_CODE else run.style,
            )
            for run in joiner.runs(part.lines)
        ]
        marker = MARKER.match(first.text)
        if index in ranks:
            indents = []
            yield FileBlock(HEADING, runs, levels[ranks[index]])
        elif marker and len(first.text) > marker.end() <= len(runs[0].text) and _is_item(part):
            indents = [x for x in indents if 0.8 * first.size < first.left - x < 8 * first.size]
            if marker[0] not in _TICKS:
                runs[0] = runs[0]._replace(text=runs[0].text[marker.end() :])
            yield FileBlock(ITEM, runs, len(indents), marker[0] if len(marker[0]) > 1 else "-")
            indents.append(first.left)
        else:
            indents = []
            yield FileBlock(runs=runs)


def _is_item(paragraph: Paragraph) -> bool:
    """Tell a list's marker from an initial, or from the dash that opens a line of dialogue."""
    first, *others = paragraph.lines
    may_be_prose = first.text[0] == "—" or (first.text[0].isupper() and first.text[1] == ".")
    return not may_be_prose or bool(others and others[0].left > first.left + 0.5 * first.size)


def _heading_rank(paragraph: Paragraph, body: BodyStyle) -> tuple[float, bool, int] | None:
    """Give what sorts a heading among the others, the highest first. Give None for other text."""
    first, last = paragraph.lines[0], paragraph.lines[-1]
    text = " ".join(line.text for line in paragraph.lines[:5])
    if len(paragraph.lines) > 4 or len(text) > _LONGEST_HEADING or first.angle:
        return None
    if (
        (not text[0].isalnum() and MARKER.match(text))
        or not _WORD.search(text)
        or CAPTION.match(text)
        or _DOT_LEADER.search(text)
    ):
        return None
    is_larger = first.size > 1.12 * body.size
    is_bold = not body.is_bold and all(line.is_bold for line in paragraph.lines)
    number = SECTION_NUMBER.match(text)
    if not is_larger:
        is_sentence = (has_stop(last) and not text.endswith("?")) or text[0].islower()

        is_numbered_title = number and "." in number[0].rstrip(".") and text.count(" ") < 9
        if is_sentence or first.size < 0.88 * body.size or len(paragraph.lines) > 2:
            return None
        if not (
            is_bold
            or (is_numbered_title and text[number.end() + 1 :][:1].isupper() if number else False)
        ):
            return None
    elif text.endswith(".") and text.count(" ") > 12:  # an opening paragraph in large type
        return None
    depth = number[0].rstrip(".").count(".") if number and not is_larger else 0
    return -round(first.size * 2) / 2, not is_bold, depth


def _code(lines: Sequence[PdfLine]) -> FileBlock:
    """Give lines of code with their indentation and their blank lines."""
    margins: dict[int, float] = {}
    for line in lines:
        margins[line.page] = min(line.left, margins.get(line.page, line.left))
    runs = []
    for before, line in zip([None, *lines], lines, strict=False):
        width = (line.right - line.left) / len(line.text)
        width = width if 0.45 < width / line.size < 0.65 else LETTER_WIDTH * line.size
        indent = min(round((line.left - margins[line.page]) / width), 40)
        blank = "\n" if before and line.baseline - before.baseline > 2 * line.size else ""
        runs.append(Run(f"{blank}{' ' * indent}{line.text}\n", page=line.page))
    return FileBlock(CODE, runs)


def with_notes_in_place(blocks: Sequence[FileBlock]) -> Iterator[FileBlock]:
    """Move each footnote from its page's end to follow the paragraph or the list that cites it."""
    citing: dict[tuple[int | None, str], int] = {}  # by the page and the mark
    notes: dict[int, list[FileBlock]] = defaultdict(list)
    others: list[FileBlock] = []
    for block in blocks:
        if block.kind == PARAGRAPH and block.runs[0].style == NOTE_MARK:
            mark = block.runs[0]
            if (index := citing.pop((mark.page, mark.text.strip()), None)) is not None:
                block.runs.insert(1, Run(" "))
                notes[index].append(block)
                continue
        for run in block.runs[1:]:
            if run.style == NOTE_MARK:
                citing.setdefault((run.page, run.text.strip()), len(others))
        others.append(block)
    waiting: list[FileBlock] = []
    for index, block in enumerate(others):
        if block.kind != ITEM:
            yield from waiting
            waiting = []
        yield block
        waiting += notes[index]
    yield from waiting
