"""HTML files. lxml parses the page, and its elements give the blocks."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ...data.document import Document
from ...data.kinds import CODE, HEADING, ITEM, PARAGRAPH, QUOTE, TABLE
from ...errors import EduError, warn
from ..source import Source
from .blocks import INLINE_CODE, PLAIN, FileBlock, Run, as_cell, text_of
from .builder import LINE_BREAK, build_document
from .html_elements import BLOCK_TAGS, content_roots, formula, is_data_table, is_left_out
from .notation import superscript
from .numerals import numeral, whole_number

DEEPEST_NESTING = 2048  # libxml2's limit
_WIDEST_CELL = 100
_CHARSET = re.compile(
    rb"""<(?:meta[^>]{0,200}charset|\?xml[^>]{0,50}encoding)[\s="']+([\w:-]+)""", re.I
)
_CODE_TAGS = ("code", "kbd", "samp", "tt")
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def read(source: Source) -> Iterator[Document]:
    """Read a web page as one document."""
    document = build_document(source.name, html_blocks(source.text(), source.place))
    if not document.text:
        warn(f"{source.place} has no text. If scripts fill the page, save it from a browser.")
    yield document


def declared_encoding(source: Source) -> str | None:
    """Give the encoding that the page's <meta> names, unless the file's bytes contradict it."""
    if found := _CHARSET.search(source.head()):
        source.file.seek(0)
        return fitting_encoding(source.file.read(), found[1].decode())
    return None


def fitting_encoding(data: bytes, declared: str) -> str | None:
    """Give the encoding of bytes that are said to be in `declared`, or None if they are not.

    Editors save a file as UTF-8 and leave its declaration as it was. Browsers and mail programs
    read Latin-1 and GB 2312 as the larger encodings that Windows built on them.
    """
    larger = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}
    with suppress(LookupError, ValueError):
        name = codecs.lookup(declared).name
        is_seven_bit = name.startswith(("iso2022", "utf-7"))
        for encoding in (name,) if is_seven_bit else ("utf-8", larger.get(name, name)):
            with suppress(ValueError, LookupError):
                data.decode(encoding)
                return encoding
    return None


def html_blocks(html: str, place: str) -> list[FileBlock]:
    """Give the blocks of a page's content."""
    from lxml import etree

    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, no_network=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(html.encode(errors="replace").replace(b"\0", b"") or b" ", parser)
    if any(error.level_name == "FATAL" and "depth" in error.message for error in parser.error_log):
        raise EduError(
            f"{place}: its elements are nested over {DEEPEST_NESTING:,} deep. Close the tags that "
            "were left open."
        )
    walker = _Walker()
    for element in () if root is None else content_roots(root):
        walker.walk(element)
    return walker.blocks


@dataclass
class _List:
    """An open list. `style` is its first numeral, or empty for bullets."""

    depth: int
    style: str = ""
    number: int = 1
    step: int = 1

    def next_marker(self, item: Any) -> str:
        number = whole_number(item.get("value"), self.number)
        self.number = number + self.step
        return f"{numeral(number, self.style)}." if self.style else "-"


@dataclass(frozen=True)
class _Context:
    """What the elements around a stretch of text make of it."""

    kind: str = PARAGRAPH
    level: int = 0
    style: str = PLAIN
    open_list: _List | None = None


class _Walker:
    """Collects blocks from elements. It does not recurse, since pages can nest very deep."""

    def __init__(self) -> None:
        self.blocks: list[FileBlock] = []
        self._contexts = [_Context()]
        self._runs: list[Run] = []
        self._marker = ""  # waits for its item's first text

    def walk(self, root: Any) -> None:
        from lxml import etree

        events = etree.iterwalk(root, events=("start", "end"))
        for event, element in events:
            if event == "start":
                if element.tag in BLOCK_TAGS:
                    self._end_block()
                self._contexts.append(self._context_inside(element))
                if is_left_out(element) or self._read_whole(element):
                    events.skip_subtree()
                else:
                    if element.tag == "li":
                        self._marker = (self._contexts[-1].open_list or _List(0)).next_marker(
                            element
                        )
                    self._add_text(element.text)
                continue
            if element.tag in BLOCK_TAGS or element is root:
                self._end_block()
            if element.tag == "li":
                self._marker = ""
            if self._contexts.pop().kind == CODE and self._contexts[-1].kind != CODE:
                self.blocks.append(FileBlock(CODE, self._runs))
                self._runs = []
            if element is not root:
                self._add_text(element.tail)

    def _context_inside(self, element: Any) -> _Context:
        context, tag = self._contexts[-1], element.tag
        if context.kind == CODE:
            return context
        if tag in ("pre", "xmp", "listing"):
            return replace(context, kind=CODE)
        if tag in _CODE_TAGS:
            return replace(context, style=INLINE_CODE)
        if tag in _HEADING_TAGS:
            return replace(context, kind=HEADING, level=int(tag[1]))
        if tag in BLOCK_TAGS and element.get("role") == "heading":
            return replace(context, kind=HEADING, level=whole_number(element.get("aria-level"), 2))
        if tag == "blockquote":
            return replace(context, kind=QUOTE)
        if tag == "li":
            return replace(context, kind=ITEM, level=(context.open_list or _List(0)).depth)
        if tag in ("ul", "ol", "menu"):
            opened = _List(context.open_list.depth + 1 if context.open_list else 0)
            if tag == "ol":
                opened.style = element.get("type") or "1"
                opened.step = -1 if "reversed" in element.attrib else 1
                first = len(element.findall("li")) if opened.step < 0 else 1
                opened.number = whole_number(element.get("start"), first)
            return replace(context, open_list=opened)
        return context

    def _read_whole(self, element: Any) -> bool:
        """Read an element that is more than the text inside it. Tell whether this was one."""
        if element.tag == "br":
            self._runs.append(LINE_BREAK)
        elif self._contexts[-1].kind == CODE:
            return False
        elif element.tag == "sup":
            self._runs.append(superscript("".join(element.itertext())))
        elif element.tag == "math":
            self._runs.append(Run(formula(element), INLINE_CODE))
        elif element.tag == "table" and is_data_table(element):
            for caption in element.findall("caption"):
                self.blocks += _blocks_in(caption)
            self.blocks.append(
                FileBlock(TABLE, rows=_rows(element), has_header=element.find(".//th") is not None)
            )
        else:
            return False
        return True

    def _add_text(self, text: str | None) -> None:
        if text:
            self._runs.append(Run(text, self._contexts[-1].style))

    def _end_block(self) -> None:
        context = self._contexts[-1]
        if context.kind == CODE:  # highlighters put each line in an element of its own
            if self._runs and not self._runs[-1].text.endswith(("\n", LINE_BREAK.text)):
                self._runs.append(LINE_BREAK)
            return
        if text_of(self._runs).strip():
            marker = "" if context.kind == HEADING and self._marker == "-" else self._marker
            self.blocks.append(FileBlock(context.kind, self._runs, context.level, marker))
            self._marker = ""
        self._runs = []


def _blocks_in(element: Any) -> list[FileBlock]:
    walker = _Walker()
    walker.walk(element)
    return walker.blocks


def _rows(table: Any) -> list[list[list[Run]]]:
    """Give a table's cells. A merged cell's text stands once, and leaves the rest empty."""
    rows: list[list[list[Run]]] = []
    covered_until: dict[int, int] = {}  # for a column, the row at which a tall cell has ended
    order = {"thead": 0, "tfoot": 2}
    for element in sorted(table.iter("tr"), key=lambda row: order.get(row.getparent().tag, 1)):
        if is_left_out(element) or next(element.iterancestors("table")) is not table:
            continue
        row: list[list[Run]] = []
        for cell in element.iterchildren("td", "th"):
            while covered_until.get(len(row), 0) > len(rows) and len(row) < _WIDEST_CELL:
                row.append([])
            for extra in range(max(1, min(whole_number(cell.get("colspan"), 1), _WIDEST_CELL))):
                covered_until[len(row)] = len(rows) + whole_number(cell.get("rowspan"), 1)
                row.append([] if extra else as_cell(_blocks_in(cell)))
        rows.append(row)
    return rows
