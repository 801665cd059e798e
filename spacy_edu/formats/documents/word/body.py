"""Turns the paragraphs and tables of a Word file into blocks."""

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from ....data.kinds import CODE, HEADING, ITEM, PARAGRAPH, TABLE
from ....errors import some_of, warn
from ..archive import Archive, damaged
from ..blocks import ASIDE_END, ASIDE_START, INLINE_CODE, FileBlock, Run, as_cell, text_of
from ..builder import LINE_BREAK
from ..numerals import whole_number
from ..signatures import ZIP_MARK
from .embedded import chart_table, embedded_blocks
from .inline import LEFT_OUT, InlineReader
from .margins import with_margins
from .numbering import Numbering
from .package import Package, child_at, is_on, setting
from .styles import CONTENTS, Styles, fill, outline_role, run_properties

_TYPED_BULLET = re.compile(r"[•◦▪■●○‣·➢\uf0b7\uf0a7]\s|[-–*]\t")
_PAGE_NUMBER_AT_END = re.compile(r"\t\S+\s*$")
_WIDEST_CELL = 63  # Word's limit on columns
_DEEPEST_FILE = 3
_FIRST_ROW_BIT = re.compile(r"[2367abef].$", re.I)  # 0x20, in hexadecimal


class _Ground(NamedTuple):
    """What a block stands on: a colour, or "?" if that is not known, and its table's style."""

    colour: str = "?"
    table_style: str | None = None


class BodyReader:
    """Reads blocks in order. Footnotes and text boxes follow the paragraph that holds them.

    depth: how many Word files this one is embedded in.
    """

    def __init__(self, archive: Archive, depth: int = 0) -> None:
        self._archive, self._depth = archive, depth
        self._package = package = Package(archive)
        self._styles = Styles(package)
        self._numbering = Numbering(package.numbering, self._styles)
        notes = (*package.footnotes, *package.endnotes)
        self._unread_notes = {(f"{note.tag}Reference", note.get("id")): note for note in notes}
        self._note_count = 0
        self._waiting_notes: deque[tuple[str, Any]] = deque()
        self._unread_objects: list[str] = []

    def blocks(self) -> Iterator[FileBlock]:
        """Yield the blocks of the whole file."""
        notes: list[FileBlock] = []
        ground = _Ground(self._page_colour())
        for block in _with_code_joined(self._blocks_in(with_margins(self._package), ground)):
            if block.kind != ITEM:  # a note does not interrupt a list
                yield from notes
                notes = []
            yield block
            notes += self._note_blocks()
        yield from [*notes, *self._note_blocks()]
        if self._unread_objects:
            kinds = some_of(sorted(set(self._unread_objects)))
            warn(f"{self._archive.place}: its embedded objects are not read: {kinds}.")

    def _page_colour(self) -> str:
        """Give white, unless the page has a background or a drawing may lie behind the text."""
        body = self._package.body
        if body.xpath("boolean(.//color[translate(@val, 'f', 'F')='FFFFFF'])") or any(
            color.get("val").upper() == "FFFFFF"
            for color in self._package.styles.iterfind("style/rPr/color[@val]")
        ):
            headers = set(body.xpath(".//sectPr/*/@target", smart_strings=False)) - {""}
            parts = [body.getparent(), *map(self._package.part, headers)]
            if all(next(p.iter("background", "anchor", "pict"), None) is None for p in parts):
                return "FFFFFF"
        return "?"

    def _note_mark(self, reference: Any) -> str:
        """Give the mark for a reference, and queue its note. A mark of its own is typed text."""
        if (note := self._unread_notes.pop((reference.tag, reference.get("id")), None)) is None:
            return ""
        is_counted = not is_on(reference.get("customMarkFollows"))
        self._note_count += is_counted
        self._waiting_notes.append((f"[{self._note_count}]" * is_counted, note))
        return self._waiting_notes[-1][0]

    def _note_blocks(self) -> Iterator[FileBlock]:
        while self._waiting_notes:
            mark, note = self._waiting_notes.popleft()
            yield FileBlock(runs=[Run(mark), *as_cell(list(self._blocks_in(note, _Ground())))])

    def _blocks_in(self, elements: Iterable[Any], ground: _Ground) -> Iterator[FileBlock]:
        line = InlineReader(self._note_mark)
        for element in _outermost(elements, ("p", "tbl", "altChunk", "r", "m_oMath")):
            if element.tag in ("tbl", "altChunk"):
                yield from self._finished(line, FileBlock(runs=line.runs), ground)
                is_table = element.tag == "tbl"
                yield from self._table(element, ground) if is_table else self._embedded(element)
                continue
            style = setting(element, "pPr/pStyle") or self._styles.default
            shading = child_at(element, "pPr/shd")
            colour = fill(self._styles.inherited(style, "pPr/shd") if shading is None else shading)
            look_of = partial(self._styles.look, ground.table_style, style)
            line.read(
                element if element.tag == "p" else [element], look_of, colour or ground.colour
            )
            if element.tag == "p" and not _runs_on(element):
                yield from self._finished(line, self._paragraph(element, style, line.runs), ground)
        yield from self._finished(line, FileBlock(runs=line.runs), ground)

    def _finished(self, line: InlineReader, block: FileBlock, on: _Ground) -> Iterator[FileBlock]:
        """Yield a paragraph's block and then its boxes, and clear the line for the next one."""
        boxes, line.boxes, line.runs = line.boxes, [], []
        if block.kind != CONTENTS and (block.runs or block.marker or block.kind == CODE):
            yield block
        for box in boxes:
            yield from (ASIDE_START, *self._box(box, _Ground("?", on.table_style)), ASIDE_END)

    def _box(self, box: Any, ground: _Ground) -> Iterator[FileBlock]:
        if box.tag in ("OLEObject", "subDoc"):
            self._unread_objects.append(box.get("ProgID", "a subdocument"))
        elif box.tag == "textpath":  # WordArt
            yield FileBlock(runs=[Run(box.get("string", ""))])
        elif box.get("target"):  # a chart or a SmartArt diagram
            part = self._package.part(box.get("target"))
            yield from (FileBlock(runs=[Run(title)]) for title in part.xpath(".//title//v/text()"))
            yield from self._blocks_in(part.iter("p"), ground)
            yield chart_table(part)
        else:
            yield from self._blocks_in([box], ground)

    def _embedded(self, link: Any) -> Iterable[FileBlock]:
        """Read a file that is embedded whole, which Word shows in its place."""
        path, place = link.get("target") or "an embedded part", self._archive.place
        data = self._archive.read(path)
        if not data.startswith(ZIP_MARK):
            return embedded_blocks(data, path, place)
        if self._depth >= _DEEPEST_FILE:
            raise damaged(place, f"Word files are nested over {_DEEPEST_FILE} deep in it")
        return BodyReader(Archive(io.BytesIO(data), place, self._archive), self._depth + 1).blocks()

    def _paragraph(self, paragraph: Any, style: str | None, runs: list[Run]) -> FileBlock:
        kind, level = outline_role(paragraph) or self._styles.role(style)
        marker, depth = self._numbering.count(paragraph, style)
        if marker and not runs:
            own = run_properties(paragraph.find("pPr/rPr"))
            marker = "" if self._styles.look(None, style, own).is_hidden else marker
        text = text_of(runs)
        if kind == CONTENTS:
            if paragraph.find(".//hyperlink") is not None or _PAGE_NUMBER_AT_END.search(text):
                return FileBlock(CONTENTS)
            kind = PARAGRAPH
        if kind == HEADING:
            return FileBlock(kind, runs, level, marker.removeprefix("-"))
        if marker:
            return FileBlock(ITEM, runs, depth, marker)
        if kind != CODE and _TYPED_BULLET.match(text):
            rest = [runs[0]._replace(text=runs[0].text[1:]), *runs[1:]]
            return FileBlock(ITEM, rest, marker="-")
        is_all_code = {run.style for run in runs if run.text.strip()} == {INLINE_CODE}
        if kind == PARAGRAPH and is_all_code and paragraph.find(".//m_oMath") is None:
            kind = CODE
        return FileBlock(kind, runs)

    def _table(self, table: Any, ground: _Ground) -> Iterator[FileBlock]:
        """Yield a table's block. A table of one column is only a frame around its blocks."""
        style = setting(table, "tblPr/tblStyle")
        is_shaded = self._styles.inherited(style, ".//shd") is not None
        if is_shaded or table.xpath("boolean(tblPr/shd|tr/tblPrEx/shd)"):
            ground = _Ground()
        shown = [
            row
            for row in _outermost(table, ("tr",))
            if child_at(row, "trPr/del") is None and not is_on(setting(row, "trPr/hidden"))
        ]
        rows: list[list[list[FileBlock]]] = []
        merging: set[int] = set()
        for row in shown:
            skipped = min(whole_number(setting(row, "trPr/gridBefore"), 0), _WIDEST_CELL)
            cells: list[list[FileBlock]] = [[] for _ in range(skipped)]
            merging_above, merging = merging, set()
            for cell in _outermost(row, ("tc",)):
                if merge := setting(cell, "tcPr/vMerge"):
                    merging.add(len(cells))
                is_covered = merge not in (None, "restart") and len(cells) in merging_above
                on = _Ground(fill(child_at(cell, "tcPr/shd")) or ground.colour, style)
                width = min(whole_number(setting(cell, "tcPr/gridSpan"), 1), _WIDEST_CELL)
                cells.append([] if is_covered else list(self._blocks_in(cell, on)))
                cells += ([] for _ in range(width - 1))
            rows.append(cells)
        if all(len(row) < 2 for row in rows):
            yield from (block for row in rows for cell in row for block in cell)
        else:
            texts = [[as_cell(cell) for cell in row] for row in rows]
            yield FileBlock(TABLE, rows=texts, has_header=self._has_header(table, style, shown))

    def _has_header(self, table: Any, style: str | None, rows: list[Any]) -> bool:
        """Tell whether the first row is marked as the header, or is set off from the second."""

        def is_bold(row: Any) -> bool:
            return all(
                self._styles.look(
                    style, setting(paragraph, "pPr/pStyle"), run_properties(run.find("rPr"))
                ).is_bold
                for paragraph in row.iter("p")
                for run in paragraph.xpath(".//r[normalize-space(t)]")
            )

        def is_shaded(row: Any) -> bool:
            return all(fill(c.find("tcPr/shd")) not in ("", "FFFFFF") for c in row.iter("tc"))

        options = table.find("tblPr/tblLook")
        is_styled = self._styles.inherited(style, "tblStylePr[@type='firstRow']") is not None
        if is_styled and options is not None:
            is_styled = is_on(options.get("firstRow")) or bool(
                _FIRST_ROW_BIT.search(options.get("val", ""))
            )
        return (
            is_styled
            or is_on(setting(rows[0], "trPr/tblHeader"))
            or any(has(rows[0]) and not all(map(has, rows[1:4])) for has in (is_bold, is_shaded))
        )


def _outermost(elements: Iterable[Any], tags: tuple[str, ...]) -> Iterator[Any]:
    """Yield the outermost elements with these tags, from inside content controls and the like."""
    for element in elements:
        if element.tag in tags:
            yield element
        elif element.tag not in LEFT_OUT:
            yield from _outermost(element, tags)


def _runs_on(paragraph: Any) -> bool:
    """Tell whether a paragraph's end was deleted or moved, or the paragraph is a drop cap."""
    return any(
        mark.get("dropCap", "none") != "none" if mark.tag == "framePr" else True
        for settings in paragraph.iterchildren("pPr")
        for mark in settings.iter("del", "moveFrom", "framePr")
    )


def _with_code_joined(blocks: Iterator[FileBlock]) -> Iterator[FileBlock]:
    """Make one block of consecutive lines of code, each of which is a paragraph in Word."""
    for is_code, group in groupby(blocks, lambda block: block.kind == CODE):
        if is_code:
            yield FileBlock(CODE, [run for line in group for run in (*line.runs, LINE_BREAK)])
        else:
            yield from group
