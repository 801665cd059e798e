"""Turns the paragraphs and tables of a Word file into blocks."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ....data.kinds import CODE, HEADING, ITEM, PARAGRAPH, TABLE
from ..blocks import INLINE_CODE, NOTE_MARK, PLAIN, FileBlock, Run, as_cell, text_of
from ..builder import LINE_BREAK
from ..notation import superscript
from ..numerals import whole_number
from .formulas import formula
from .package import Package, is_on, setting
from .styles import CONTENTS, Numbering, Styles, has_monospaced_font, outline_role

# Deleted or moved text, properties, ruby annotations, and a second copy for older programs.
_LEFT_OUT = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt", "Fallback")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_TYPED_BULLET = re.compile(r"[•◦▪■●○‣·\uf0b7\uf0a7]\s|[-–*]\t")
_WIDEST_CELL = 63  # Word's limit on columns
_RAISED = "raised"


class BodyReader:
    """Reads blocks in order. Footnotes and text boxes follow the paragraph that holds them."""

    def __init__(self, package: Package) -> None:
        self._styles = Styles(package.styles)
        self._numbering = Numbering(package.numbering)
        notes = (*package.footnotes, *package.endnotes)
        self._unread_notes = {(f"{note.tag}Reference", note.get("id")): note for note in notes}
        self._note_count = 0
        self._waiting_notes: list[tuple[str, Any]] = []
        self._boxes: list[Any] = []
        # A file that is typed all in Courier, as a screenplay is, holds no more code than another.
        runs = list(package.body.iter("r"))
        self._trusts_fonts = sum(map(has_monospaced_font, runs)) < 0.9 * len(runs)

    def blocks(self, body: Any) -> Iterator[FileBlock]:
        """Yield the blocks of the whole file."""
        notes: list[FileBlock] = []
        for block in _with_code_joined(self._blocks_in(body)):
            if block.kind != ITEM:  # a note does not interrupt a list
                yield from notes
                notes = []
            yield block
            notes += self._note_blocks()
        yield from [*notes, *self._note_blocks()]

    def _note_blocks(self) -> Iterator[FileBlock]:
        while self._waiting_notes:
            mark, note = self._waiting_notes.pop(0)
            yield FileBlock(runs=[Run(mark), *as_cell(list(self._blocks_in(note)))])

    def _blocks_in(self, container: Any) -> Iterator[FileBlock]:
        carried: list[Run] = []
        for element in _descendants(container, ("p", "tbl", "m_oMathPara")):
            if element.tag == "tbl":
                yield from self._table(element)
            elif element.tag == "m_oMathPara":
                yield FileBlock(runs=[Run(formula(element), INLINE_CODE)])
            elif element.find("pPr/rPr/del") is not None:  # its end was deleted, so it runs on
                carried += self._runs(element)
            else:
                block = self._paragraph(element, [*carried, *self._runs(element)])
                carried, boxes, self._boxes = [], self._boxes, []
                if block.kind != CONTENTS:
                    yield block
                for box in boxes:
                    yield from self._blocks_in(box)
        if carried:
            yield FileBlock(runs=carried)

    def _paragraph(self, paragraph: Any, runs: list[Run]) -> FileBlock:
        style = setting(paragraph, "pPr/pStyle")
        kind, level = outline_role(paragraph) or self._styles.role(style)
        list_id, written_depth = (
            setting(paragraph, path) or self._styles.inherited(style, path)
            for path in ("pPr/numPr/numId", "pPr/numPr/ilvl")
        )
        depth = whole_number(written_depth, 0)
        marker = self._numbering.next_marker(list_id, depth) if list_id else ""
        words = [run for run in runs if run.text.strip()]
        if kind == HEADING:
            return FileBlock(kind, runs, level, marker.removeprefix("-"))
        if kind in (CODE, CONTENTS):
            return FileBlock(kind, runs)
        if marker:
            return FileBlock(ITEM, runs, depth, marker)
        if _TYPED_BULLET.match(text_of(runs)):
            return FileBlock(
                ITEM, runs=[runs[0]._replace(text=runs[0].text[1:]), *runs[1:]], marker="-"
            )
        is_all_code = words and all(run.style == INLINE_CODE for run in words)
        if kind == PARAGRAPH and is_all_code and paragraph.find(".//m_oMath") is None:
            kind = CODE
        return FileBlock(kind, runs)

    def _runs(self, paragraph: Any) -> list[Run]:
        runs: list[Run] = []
        for element in _descendants(paragraph, ("r", "m_oMath")):
            if element.tag == "m_oMath":
                gap = " " * (bool(runs) and runs[-1].style == INLINE_CODE)
                runs.append(Run(gap + formula(element), INLINE_CODE))
            elif not is_on(setting(element, "rPr/vanish")):
                runs += self._run_content(element)
        # Word cuts a run anywhere, so a superscript is put together before it is judged.
        return [
            run
            for style, group in groupby(runs, lambda run: run.style)
            for run in ([superscript(text_of(group))] if style == _RAISED else group)
        ]

    def _run_content(self, run: Any) -> Iterator[Run]:
        style_id = setting(run, "rPr/rStyle")
        position = setting(run, "rPr/vertAlign") or self._styles.inherited(
            style_id, "rPr/vertAlign"
        )
        is_code = self._styles.is_code(style_id) or (
            self._trusts_fonts and has_monospaced_font(run)
        )
        style = _RAISED if position == "superscript" else INLINE_CODE if is_code else PLAIN
        wanted = ("t", "br", "cr", "txbxContent", "footnoteReference", "endnoteReference")
        for element in _descendants(run, (*wanted, *_CHARACTERS)):
            if element.tag == "t":
                yield Run(element.text or "", style)
            elif element.tag in _CHARACTERS:
                yield Run(_CHARACTERS[element.tag], style)
            elif element.tag in ("br", "cr"):
                yield LINE_BREAK
            elif element.tag == "txbxContent":
                self._boxes.append(element)
            elif (
                note := self._unread_notes.pop((element.tag, element.get("id")), None)
            ) is not None:
                self._note_count += 1
                self._waiting_notes.append((f"[{self._note_count}]", note))
                yield Run(f"[{self._note_count}]", NOTE_MARK)

    def _table(self, table: Any) -> Iterator[FileBlock]:
        """Yield a table's block. A table of one column is only a frame around its blocks."""
        rows: list[list[list[FileBlock]]] = []
        for row in _descendants(table, ("tr",)):
            if row.find("trPr/del") is None:
                skipped = min(whole_number(setting(row, "trPr/gridBefore"), 0), _WIDEST_CELL)
                rows.append([[] for _ in range(skipped)])
                for cell in _descendants(row, ("tc",)):
                    width = min(whole_number(setting(cell, "tcPr/gridSpan"), 1), _WIDEST_CELL)
                    rows[-1] += [list(self._blocks_in(cell)), *([] for _ in range(width - 1))]
        if all(len(row) < 2 for row in rows):
            yield from (block for row in rows for cell in row for block in cell)
        else:
            yield FileBlock(TABLE, rows=[[as_cell(cell) for cell in row] for row in rows])


def _descendants(element: Any, tags: tuple[str, ...]) -> Iterator[Any]:
    """Yield the outermost elements with these tags, from inside links, fields and the like."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _LEFT_OUT:
            yield from _descendants(child, tags)


def _with_code_joined(blocks: Iterator[FileBlock]) -> Iterator[FileBlock]:
    """Make one block of consecutive lines of code, each of which is a paragraph in Word."""
    for is_code, group in groupby(blocks, lambda block: block.kind == CODE):
        if is_code:
            yield FileBlock(CODE, [run for line in group for run in (*line.runs, LINE_BREAK)])
        else:
            yield from group
