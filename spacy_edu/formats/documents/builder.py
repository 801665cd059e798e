"""Writes a reader's blocks out as one text, and records where each block and page starts.

The text is laid out to read well in a chunk. A blank line parts the blocks, but the items of a
list and the rows of a table take a line each.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...data.document import Document, Origin
from ...data.kinds import CODE, HEADING, ITEM, NO_HEADER, TABLE, BlockStart
from ...data.markup import GIVEN
from ...data.stops import ends_with_stop
from ...layout.given import InlineMarks, given_outline
from ...layout.outline import Outline
from ...layout.structure import with_outline
from .blocks import (
    ASIDE_END,
    ASIDE_START,
    INLINE_CODE,
    NEW_SENTENCE,
    NOTE_MARK,
    PLAIN,
    FileBlock,
    Run,
    text_of,
)
from .notation import spelt_out

# Ends a line inside a block, as <br> does. Any other whitespace in a run is just a space.
LINE_BREAK = Run("\u2028")
DEEPEST_INDENT = 8
_UNMARKED = Run("")[1:]
# Control characters, soft hyphens, zero-width spaces and marks of writing direction.
_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffc"
    "\ufffe\uffff\ud800-\udfff]"
)
_SPACES = re.compile(r"\s+")
_LEADING_BLANK_LINES = re.compile(r"\A\s*\n")
_NUMBER = re.compile(r"\W{0,3}\d")
_ROWS_TO_JUDGE = 12


def build_document(name: str, blocks: Iterable[FileBlock]) -> Document:
    """Make a Document with the text, the structure and the origins of these blocks."""
    writer = _Writer(blocks)
    outline = writer.outline()
    return with_outline(Document(name, outline.text, origins=writer.origins), outline, GIVEN)


def outline_of(blocks: Iterable[FileBlock]) -> Outline:
    """Give the text and the structure of these blocks, as one part of a document."""
    return _Writer(blocks).outline()


class _Writer:
    """The text so far, with the offsets of its blocks, origins and inline marks."""

    def __init__(self, blocks: Iterable[FileBlock]) -> None:
        self.parts: list[str] = []
        self.length = 0
        self.starts: list[BlockStart] = []
        self.origins: list[Origin] = []
        self.aside_edges: list[tuple[int, bool]] = []
        self.marks = InlineMarks([], [], [], [])
        for block in blocks:
            if block.kind == TABLE:
                self.write_table(block)
            elif block.kind == CODE:
                self.write_code(block)
            elif block is ASIDE_START or block is ASIDE_END:
                self.aside_edges.append((self.length, block is ASIDE_START))
            else:
                for line in _split_at_line_breaks(block):
                    self.write_prose(line)

    def outline(self) -> Outline:
        outline = given_outline("".join(self.parts), self.starts, self.marks)
        if self.aside_edges:
            outline.add_headings(self.aside_edges)
        return outline

    def write_prose(self, block: FileBlock) -> None:
        if not (runs := _tidied(block.runs)):
            return
        is_item = block.kind == ITEM
        continues_list = is_item and block.marker and self.starts and self.starts[-1].kind == ITEM
        self._open(block, "\n" if block.is_next_line or continues_list else "\n\n")
        if is_item:
            self._append("  " * (min(block.level, DEEPEST_INDENT) + (not block.marker)))
        if block.marker:
            start = self.length
            self._write([runs[0]._replace(text=f"{block.marker} ", style=PLAIN)])
            if is_item:
                self.marks.markers.append((start, self.length))
        self._write(runs)

    def write_code(self, block: FileBlock) -> None:
        runs = [
            Run(_INVISIBLE.sub("", "\n".join(f"{run.text}.".splitlines())[:-1]), page=run.page)
            for run in spelt_out(block.runs)
        ]
        code = text_of(runs).replace("\xa0", " ").rstrip()
        if not code:
            return
        self._open(block, "\n\n")
        blank = _LEADING_BLANK_LINES.match(code)
        first, position = blank.end() if blank else 0, 0
        for run in runs:
            self._write([run._replace(text=code[max(first, position) : position + len(run.text)])])
            position += len(run.text)

    def write_table(self, block: FileBlock) -> None:
        tidied = ([cell and _tidied_cell(cell) for cell in row] for row in block.rows)
        rows = list(filter(any, tidied))
        filled = sorted({column for row in rows for column, cell in enumerate(row) if cell})
        for number, row in enumerate(rows):
            if number:
                self._append("\n")
            else:
                has_header = block.has_header or _names_columns(rows)
                self._open(replace(block, level=0 if has_header else NO_HEADER), "\n\n")
            while not row[-1]:
                row.pop()
            bar = Run(" | ", page=next(cell[0].page for cell in row if cell))
            kept = (row[column] for column in filled[: bisect_left(filled, len(row))])
            self._write(_tidied([run for cell in kept for run in (bar, *cell)][1:]))

    def _open(self, block: FileBlock, gap: str) -> None:
        if self.length:
            self._append(gap)
        level = block.level if block.kind in (HEADING, TABLE) else 0
        self.starts.append(BlockStart(self.length, block.kind, level=level))

    def _write(self, runs: Iterable[Run]) -> None:
        for run in runs:
            if run[1:] == _UNMARKED:
                self._append(run.text)
                continue
            start = self.length + len(run.text) - len(run.text.lstrip())
            end = self.length + len(run.text.rstrip())
            self._append(run.text)
            if start >= end:
                continue
            place = (run.page, run.start_time)
            if place != (None, None) and not (self.origins and self.origins[-1][1:] == place):
                self.origins.append(Origin(start, *place))
            if run.style == NEW_SENTENCE:
                self.marks.sentence_starts.append(start)
            elif run.style in (INLINE_CODE, NOTE_MARK):
                spans = self.marks.code if run.style == INLINE_CODE else self.marks.notes
                if spans and spans[-1][1] + 1 >= start > self.starts[-1].start:
                    start = spans.pop()[0]
                spans.append((start, end))

    def _append(self, text: str) -> None:
        self.parts.append(text)
        self.length += len(text)


def _names_columns(rows: Sequence[Sequence[Sequence[Run]]]) -> bool:
    """Tell whether a table's first row has only words, and one of them stands above numbers."""
    first, *others = ([text_of(cell) for cell in row] for row in rows[:_ROWS_TO_JUDGE])
    if any(map(_NUMBER.match, first)):
        return False
    for column, name in enumerate(first):
        cells = [row[column] for row in others if column < len(row) and row[column]]
        if name and cells and 3 * sum(bool(_NUMBER.match(c)) for c in cells) > 2 * len(cells):
            return True
    return False


def _tidied_cell(runs: Sequence[Run]) -> list[Run]:
    """Tidy a cell, and escape its bars, which would else be taken for the cell's end."""
    return [
        r._replace(text=r.text.replace("|", r"\|")) if "|" in r.text else r for r in _tidied(runs)
    ]


def _tidied(runs: Sequence[Run]) -> list[Run]:
    """Give the runs on one line, with single spaces, and none at either end."""
    tidy: list[Run] = []
    for run in spelt_out(runs):
        text = run.text
        if not text.isprintable() or "  " in text or "\ufffc" in text:  # else there is no work
            text = _SPACES.sub(" ", _INVISIBLE.sub("", text))
        if not tidy or tidy[-1].text.endswith(" "):
            text = text.lstrip()
        if text:
            tidy.append(run if text == run.text else Run(text, *run[1:]))
    if tidy and tidy[-1].text.endswith(" ") and (last := tidy.pop()).text != " ":
        tidy.append(last._replace(text=last.text.rstrip()))
    return tidy


def _split_at_line_breaks(block: FileBlock) -> Iterator[FileBlock]:
    """Yield a block for each line that was meant, as in an address or a verse.

    Two breaks in a row part paragraphs. A break inside a heading or a sentence is only a wrap.
    """
    if block.kind == HEADING or LINE_BREAK not in block.runs:
        yield block
        return
    current, before, breaks = replace(block, runs=[]), "", 0
    for line in _lines(block.runs):
        if text := text_of(line).strip():
            is_wrap = breaks == 1 and text[0].islower() and not ends_with_stop(before, also=":")
            if before and not is_wrap:
                yield current
                current = replace(block, runs=[], marker="", is_next_line=breaks == 1)
            current.runs += [*line, Run(" ")]
            before, breaks = text, 0
        breaks += 1
    yield current


def _lines(runs: Sequence[Run]) -> list[list[Run]]:
    lines: list[list[Run]] = [[]]
    for run in runs:
        if run == LINE_BREAK:
            lines.append([])
        else:
            lines[-1].append(run)
    return lines
