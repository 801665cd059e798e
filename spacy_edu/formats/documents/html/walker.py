"""Walks a page's elements in order, and collects the blocks of the text that a person sees."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ....data.kinds import CODE, HEADING, ITEM, PARAGRAPH, QUOTE
from ....errors import EduError
from ..blocks import ASIDE_END, ASIDE_START, INLINE_CODE, LOWERED, RAISED, FileBlock, Run, text_of
from ..builder import LINE_BREAK
from ..notation import checkbox
from ..numerals import numeral, whole_number
from ..symbols import shown_in
from .appearance import TAG_LOOKS, Look, is_hidden, is_out_of_view, look_inside, page_look
from .furniture import UNSHOWN_TAGS, always_shown, left_out
from .grids import Grid, GridCell
from .mathml import formula
from .parsing import DEEPEST_NESTING, nested_too_deep, parsed
from .style_sheets import UNKNOWN, Style, StyleSheets

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ASIDES = frozenset("aside blockquote details dialog figure footer".split())
_BLOCKS = _ASIDES.union(
    _HEADINGS,
    "address article body caption center dd dir div dl dt fieldset figcaption foreignObject form "
    "header hgroup hr legend li listing main menu nav ol p plaintext pre search section summary "
    "table td text th thead tr ul xmp".split(),
)
_REPLACED = frozenset("br iframe img input math select".split())
_TAGS_OF_ROLES = {
    **dict.fromkeys(("complementary", "note", "doc-sidebar"), "aside"),
    **dict.fromkeys(("table", "grid"), "table"),
    **dict.fromkeys(("cell", "gridcell"), "td"),
    **dict.fromkeys(("columnheader", "rowheader"), "th"),
    "row": "tr",
}
# What browsers put around these tags' text.
_AROUND = {"q": ("“", "”"), "rt": ("(", ")"), "button": (" ", " "), "textarea": (" ", " ")}
_NUMERALS = {
    **dict.fromkeys(("lower-alpha", "lower-latin"), "a"),
    **dict.fromkeys(("upper-alpha", "upper-latin"), "A"),
    **{"lower-roman": "i", "upper-roman": "I", "decimal": "1", "decimal-leading-zero": "1"},
    **dict.fromkeys(("disc", "circle", "square"), ""),
}
_PICTURE_OF_TEXT = re.compile("emoji|smil|math|latex|equation|formula", re.IGNORECASE)
_OTHER_STYLES = "script, link[rel~=stylesheet], meta[name=color-scheme]"


def html_blocks(html: str, place: str, *, is_whole_page: bool = False) -> list[FileBlock]:
    """Give the blocks of a page's text. A whole page, unlike a mail, loses its site's footer."""
    try:
        return _PageWalker(html, place, is_whole_page).walk()
    except RecursionError:
        raise EduError(f"{place}: a formula or a frame is nested too deep to read.") from None


@dataclass
class _OpenList:
    """A list that is being read. `style` is its first numeral, or empty for bullets."""

    depth: int
    style: str = ""
    number: int = 1
    step: int = 1


class _Context(NamedTuple):
    """The block that the elements around a stretch of text make of it."""

    kind: str = PARAGRAPH
    level: int = 0
    open_list: _OpenList | None = None
    grid: Grid | None = None


@dataclass(slots=True)
class _OpenElement:
    """An element whose content is being read.

    closing: the text that ends an inline element, or None for a block.
    start, light_texts: the walker's counts of blocks and of texts that are not bold, at its start.
    """

    element: Any
    tag: str
    display: str
    look: Look
    context: _Context
    closing: str | None
    start: int = 0
    light_texts: int = 0


class _PageWalker:
    """Collects blocks from elements. It does not recurse, since pages can nest very deep."""

    def __init__(self, html: str, place: str, is_whole_page: bool) -> None:
        self._tree = tree = parsed(html, place)
        self._place = place
        self._sheets = StyleSheets(tree)
        self._left_out, self._always_shown = left_out(tree, is_whole_page), always_shown(tree)
        self._has_scripts = tree.css_matches("script")
        self._has_other_styles = tree.css_matches(_OTHER_STYLES) or "@import" in html
        look = page_look(not self._has_other_styles)
        self._open = [_OpenElement(None, "", "", look, _Context(), None)]
        self._blocks: list[FileBlock] = []
        self._runs: list[Run] = []
        self._marker = ""  # waits for its item's first text
        self._light_texts = 0

    def walk(self) -> list[FileBlock]:
        node = self._tree.root
        while node is not None or len(self._open) > 1:
            if node is None:
                node = self._leave().next
            elif node.is_text_node:
                self._add(node.text_content)
                node = node.next
            else:
                node = node.first_child if node.is_element_node and self._enter(node) else node.next
        return self._blocks

    def _enter(self, element: Any) -> bool:
        """Open an element, and tell whether its content is to be read."""
        tag, outer = element.tag, self._open[-1]
        if tag in UNSHOWN_TAGS:
            return False
        attributes, element_id = element.attributes, element.mem_id
        if element_id in self._left_out:
            if tag in _BLOCKS:
                self._end_block()
            return False
        style = self._sheets.style_of(element_id, tag, attributes)
        if element_id in self._always_shown:
            style = Style(style, visibility="inherit")
        elif style and self._is_hidden(element, style):
            return False
        if (role := attributes.get("role")) and tag not in _HEADINGS:
            tag = "h2" if role == "heading" else _TAGS_OF_ROLES.get(role, tag)
        look, display = outer.look, style.get("display", "")
        if self._has_other_styles and (look.has_no_size or look.background != UNKNOWN):
            look = look._replace(has_no_size=False, background=UNKNOWN)
        if style or tag in TAG_LOOKS:
            look = look_inside(look, tag, style)
        if len(self._open) > DEEPEST_NESTING:
            raise nested_too_deep(self._place)
        is_in_line = tag == "div" and (display == "inline" or outer.context.kind == HEADING)
        if tag in _BLOCKS and not is_in_line:
            self._end_block()
            context = self._open_block(element, tag, attributes, style)
            counts = len(self._blocks), self._light_texts
            self._open.append(_OpenElement(element, tag, display, look, context, None, *counts))
            return True
        opening, closing = _AROUND.get(tag, ("", ""))
        if not opening and (display or outer.display or tag == "div"):
            opening = closing = _gap(tag, display, outer.display)
        if tag == "tspan" and not attributes.keys().isdisjoint(("x", "y")):  # a drawing's next line
            opening = " "
        if tag in ("sup", "sub") and outer.look.style in (RAISED, LOWERED):
            opening, look = "^" if tag == "sup" else "_", outer.look
        self._open.append(_OpenElement(element, tag, display, look, outer.context, closing))
        if opening:
            self._add(opening)
        if role in ("checkbox", "radio", "switch") and tag != "input":
            self._add(checkbox(attributes.get("aria-checked") == "true").text)
        if tag in _REPLACED:
            self._add_replaced(element, attributes)
            self._leave()
        return tag not in _REPLACED

    def _leave(self) -> Any:
        """Close the innermost open element, and give it."""
        if (closing := self._open[-1].closing) is not None:
            if closing:
                self._add(closing)
            return self._open.pop().element
        self._end_block()
        closed = self._open.pop()
        element, tag, context = closed.element, closed.tag, closed.context
        outer = self._open[-1].context
        if outer.kind == CODE:
            return element
        if context.kind == CODE:
            self._end_marker()
            self._blocks.append(FileBlock(CODE, self._runs))
            self._runs = []
        elif tag == "li":
            self._marker = ""
        elif tag in _ASIDES:
            self._blocks.append(ASIDE_END)
        elif context.grid and tag == "table":
            context.grid.close(self._blocks)
        elif outer.grid and outer.grid.rows and tag in ("td", "th"):
            is_bold = closed.light_texts == self._light_texts
            _, cells = outer.grid.rows[-1]
            cells.append(GridCell(element, closed.start, len(self._blocks), is_bold))
        return element

    def _is_hidden(self, element: Any, style: Style) -> bool:
        if is_hidden(style, self._has_scripts):
            return True
        # A sign for screen readers, such as a fraction's slash, stands for a line that is drawn.
        return is_out_of_view(style) and element.text().strip() not in ("/", "⁄", "+")

    def _open_block(
        self, element: Any, tag: str, attributes: Mapping[str, Any], style: Style
    ) -> _Context:
        """Give the context inside a block's element."""
        context = self._open[-1].context
        if context.kind == CODE:
            return context
        if tag in _ASIDES:
            self._blocks.append(ASIDE_START)
        if tag in ("pre", "xmp", "listing", "plaintext"):
            return context._replace(kind=CODE)
        if tag in _HEADINGS:
            level = whole_number(attributes.get("aria-level"), int(tag[1]))
            return context._replace(kind=HEADING, level=max(1, level))
        if tag == "blockquote":
            return context._replace(kind=QUOTE)
        is_layout = tag == "table" and attributes.get("role") in ("presentation", "none")
        if is_layout or tag in ("td", "th"):
            return _Context(context.kind, context.level, context.open_list)
        if tag == "table":
            self._end_marker()
            return context._replace(grid=Grid(len(self._blocks)))
        if tag == "tr" and context.grid:
            context.grid.rows.append((element.parent, []))
        elif tag in ("ul", "ol", "menu", "dir"):
            opened = _OpenList(context.open_list.depth + 1 if context.open_list else 0)
            opened.style = self._numeral(attributes, style, "1" if tag == "ol" else "")
            if "reversed" in attributes:
                items = (item for item in element.iter() if "hidden" not in item.attrs)
                opened.number, opened.step = sum(item.tag == "li" for item in items), -1
            opened.number = whole_number(attributes.get("start"), opened.number)
            return context._replace(open_list=opened)
        elif tag == "li":
            self._end_marker()
            open_list = context.open_list or _OpenList(0)
            number = whole_number(attributes.get("value"), open_list.number)
            open_list.number = number + open_list.step
            first = self._numeral(attributes, style, open_list.style)
            self._marker = f"{numeral(number, first)}." if first else "-"
            return context._replace(kind=ITEM, level=open_list.depth)
        return context

    def _numeral(self, attributes: Mapping[str, Any], style: Style, usual: str) -> str:
        """Give the first numeral of a list's or an item's numbering, or "" for bullets."""
        names = style.get("list-style", "").split()
        if names == ["none"] and not (self._sheets.has_counters or self._has_other_styles):
            return ""
        given = attributes.get("type") or ""
        usual = given if given in ("1", "a", "A", "i", "I") else _NUMERALS.get(given, usual)
        return next((_NUMERALS[name] for name in names if name in _NUMERALS), usual)

    def _add_replaced(self, element: Any, attributes: Mapping[str, Any]) -> None:
        """Add the text of an element that shows something other than its content."""
        tag, look = element.tag, self._open[-1].look
        if tag == "br":
            self._runs.append(LINE_BREAK)
        elif tag == "math" and look.is_seen:
            # The formula must not run into a number beside it: 2 1/2 is not 21/2.
            before = " " * text_of(self._runs[-1:])[-1:].isalnum()
            after = " " * bool(element.next and element.next.text()[:1].isalnum())
            text = before + formula(element) + after
            self._runs.append(Run(text, INLINE_CODE, is_struck=look.is_struck))
        elif tag == "img":
            alt = attributes.get("alt") or ""
            if _PICTURE_OF_TEXT.search(attributes.get("class") or "") or not re.search(r"\w", alt):
                self._add(alt)
        elif tag in ("input", "select"):
            self._add(_field_text(element))
        elif html := attributes.get("srcdoc"):
            self._end_block()
            self._blocks += _PageWalker(html, self._place, False).walk()

    def _add(self, text: str) -> None:
        look, context = self._open[-1].look, self._open[-1].context
        if not text or text.isspace():
            if not self._runs and context.kind != CODE:
                return
        elif not look.is_seen:
            text = "" if look.has_no_size else " "
        elif not look.is_bold:
            self._light_texts += 1
        if look.symbol_font:  # Word and Outlook write μ as an m in the font Symbol
            text = shown_in(look.symbol_font, text)
        if look.keeps_lines and "\n" in text:
            for line in text.split("\n"):
                self._runs += [Run(line, look.style, is_struck=look.is_struck), LINE_BREAK]
            self._runs.pop()
        elif text == LINE_BREAK.text:
            self._runs.append(LINE_BREAK)
        else:
            self._runs.append(Run(text, look.style, None, None, look.is_struck))

    def _end_block(self) -> None:
        if not self._runs:
            return
        kind, level, _, _ = self._open[-1].context
        if kind == CODE:  # highlighters put each line in an element of its own
            if not text_of(self._runs[-2:]).endswith(("\n", LINE_BREAK.text)):
                self._runs.append(LINE_BREAK)
            return
        if text_of(self._runs).strip():
            marker = "" if kind == HEADING and self._marker == "-" else self._marker
            self._blocks.append(FileBlock(kind, self._runs, level, marker))
            self._marker = ""
        self._runs = []

    def _end_marker(self) -> None:
        """Put a waiting number on a line of its own, as the next block cannot carry it."""
        if self._marker not in ("", "-"):
            self._blocks.append(FileBlock(ITEM, [Run(self._marker)]))
        self._marker = ""


def _gap(tag: str, display: str, outer_display: str) -> str:
    """Give what parts an inline element from its neighbours, where a style sets it apart."""
    if tag == "div" and display != "inline":
        return " "
    if outer_display.endswith(("flex", "grid")) or display == "table-cell":
        return " "
    if display in ("block", "flex", "grid", "list-item", "table", "table-row"):
        return " " if outer_display == "inline-block" else LINE_BREAK.text
    return ""


def _field_text(field: Any) -> str:
    """Give what a form's <input> or <select> shows."""
    if field.tag == "select":
        options = [(o.text(), "selected" in o.attrs) for o in field.css("option")]
        if "multiple" in field.attrs or whole_number(field.attrs.get("size"), 1) > 1:
            return "".join(f"{checkbox(is_chosen).text}{text} " for text, is_chosen in options)
        chosen = [option for option in options if option[1]][-1:] or options[:1]
        return "".join(f" {text} " for text, _ in chosen)
    kind = (field.attrs.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return checkbox("checked" in field.attrs).text
    is_shown = kind not in ("hidden", "password", "image", "file", "range", "color")
    return f" {field.attrs.get('value') or ''} " if is_shown else ""
