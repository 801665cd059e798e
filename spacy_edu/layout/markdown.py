"""Outlines Markdown: CommonMark with its HTML, and the usual extensions.

Those are tables, task lists, front matter, formulas and admonitions.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..data.document import trimmed
from ..data.kinds import CODE, FRONT_MATTER, HEADING, ITEM, MARKUP, PARAGRAPH, QUOTE, TABLE
from .block_parser import ADMONITION, block_parser, parse_blocks
from .inline import mark_inline
from .lines import add_row
from .notes import mark_notes
from .outline import ATTACHED, SYNTAX, UNREAD, Line, Outline, Region

# The parser's blocks that hold others, and the kind that they give to the paragraphs inside them.
# An admonition gives none.
_CONTAINERS = {"list_item": ITEM, "blockquote": QUOTE, "admonition": None}
# The parser's blocks of which nothing is read, and their kinds.
_UNREAD = {"fence": CODE, "code_block": CODE, "hr": MARKUP, "definition": MARKUP}
_LEAVES = {*_UNREAD, "paragraph", "heading", "tr", "html_block", "admonition_title"}
# Whitespace that the parser does not take for whitespace, and a byte order mark.
_ODD_SPACE = re.compile(r"[^\S \t]|\ufeff")
# The label that opens a footnote's text: `[^1]:`.
_FOOTNOTE = re.compile(r"\[\^[^\]\s]{1,60}\]:")
# A marker that the parser does not know: a task's box, a footnote's label or GitHub's `[!NOTE]`.
_EXTRA_MARKER = re.compile(rf"\[[ xX]\](?!\S)|{_FOOTNOTE.pattern}|\[![A-Z]+\](?!\S)")
# An id after a title: `{#id .class}`, `{: #id}`, MDX's `{/*id*/}`, `[#id]`, `[[id]]`.
_HEADING_ID = re.compile(
    r"(?:\\?\{(?::? *[#.][^\s{}.][^{}]{0,200}|/\*[^{}]{0,200}\*/|-)\}|\[#[\w-]+\]"
    r"|(?<=\S)\[\[[\w-]+\]\])$"
)
# The start of a setting, as in `title:` or `draft =`, or TOML's `[table]`.
_SETTING = re.compile(
    r"""(?:["'][^"']+["']|[^\s:=#>*|\[-][^\s:=]*(?: [^\s:=]+){0,2}) *(?::(?!//)|=)"""
    r"|\[\[?[\w.-]+\]\]?$"
)
# A line that goes on with the setting above it: it is indented, a list's item or a closing bracket.
_CONTINUATION = re.compile(r"\s|- |[\]}]")
# A whole comment or element of code, or else the start of a tag that opens a block.
_CODE_OR_BLOCK_TAG = re.compile(
    r"(?P<code><!--.*?(?:-->|\Z)|<(pre|script|style)\b.*?(?:</\2>|\Z))"
    r"|<(?P<name>p|div|h[1-6]|li|tr|dt|dd|blockquote|summary|figcaption|caption)\b",
    re.DOTALL | re.IGNORECASE,
)
# Any closing tags in a row, with the whitespace around them.
_CLOSING_TAGS = re.compile(r"(?:\s*</\w+>)*\s*")
# The start of a tag that opens or closes a quotation.
_QUOTATION_TAG = re.compile(r"<(/?)blockquote\b", re.IGNORECASE)
_KINDS = {"li": ITEM, "tr": TABLE, "blockquote": QUOTE}


def markdown_outline(text: str) -> Outline:
    """Outline a text that is known to be Markdown."""
    return MarkdownReader(text).read()


@cache
def _strict_parser() -> MarkdownIt:
    parse_blocks(parser := block_parser(), ["a"], {}, {})  # threads must not see half-made caches
    return parser


class MarkdownReader:
    """Fills an outline from the Markdown parser's tokens, each of which knows its lines."""

    # Whether the text is known to be Markdown. If not, backticks may be quotation marks.
    is_strict = True

    def __init__(self, text: str) -> None:
        self.outline = Outline(text)
        self.lines = self.outline.lines()
        # The lines as the parser gets them.
        self._source = [_ODD_SPACE.sub(" ", text[line.start : line.end]) for line in self.lines]
        self._references: dict[str, Any] = {}

    def parser(self) -> MarkdownIt:
        return _strict_parser()

    def prepare(self, source: list[str]) -> dict[int, int]:
        """Change the lines that the parser gets. Each line's content must keep its length.

        Give the fences that the parser would miss, in the form that `parse_blocks` takes.
        """
        for number, line in enumerate(source):
            if _FOOTNOTE.match(line):  # else it may be taken for a link's definition
                source[number] = "x" + line[1:]
        return {}

    def read(self) -> Outline:
        """Parse the text, and give its outline."""
        if end := front_matter_end(self._source):
            self._add_unread(0, end, FRONT_MATTER)
            self._source[:end] = [""] * end
        fences = self.prepare(self._source)
        self._add_blocks(parse_blocks(self.parser(), self._source, fences, self._references))
        self.finish()
        return self.outline

    def finish(self) -> None:
        """Do what needs all the regions: give them their headings, and mark the notes."""
        demote_quoted_headings(self.outline)
        self.outline.add_headings()
        mark_notes(self.outline)

    def _add_blocks(self, tokens: Sequence[Token]) -> None:
        """Add regions for each leaf, which is a block that holds no others."""
        regions, kinds, next_line = self.outline.regions, [PARAGRAPH], 0
        # The lines of an item or a quotation whose content is still to come.
        opened: list[int] | None = None
        for token, following in pairwise([*tokens, Token("", "", 0)]):
            name = token.type.removesuffix("_open").removesuffix("_close")
            if name in _CONTAINERS and token.nesting > 0:
                kinds.append(_CONTAINERS[name] or kinds[-1])
                opened = opened or token.map
            elif name in _CONTAINERS:
                if opened:  # it is empty
                    regions.append(self._region(opened[0], opened[1], kinds[-1]))
                opened = None
                kinds.pop()
            elif token.map and name in _LEAVES:
                count = len(regions)
                self._add_leaf(token, following, kinds[-1])
                regions[count].start = self.lines[(opened or token.map)[0]].start
                # A heading in a quotation, item or admonition opens no section of the text.
                for region in regions[count:] if len(kinds) > 1 else ():
                    region.kind = kinds[-1] if region.kind == HEADING else region.kind
                self._mark_bare_markers(next_line, token.map[0])
                opened, next_line = None, token.map[1]
        self._mark_bare_markers(next_line, len(self.lines))

    def _mark_bare_markers(self, first: int, end: int) -> None:
        """Flag the lines between two leaves: empty quoted lines, empty items, a table's rule."""
        for line in self.lines[first:end]:
            content = self.outline.text[line.content : line.end]
            if content and not any(map(str.isalpha, content)):
                self.outline.closing_markup(line.content, line.end)

    def _add_leaf(self, token: Token, following: Token, kind: str) -> None:
        first, end = token.map or (0, 0)
        if token.type in _UNREAD:
            self._add_unread(first, end, _UNREAD[token.type])
        elif token.type == "tr_open":
            self._add_row(self.lines[first], kind)
        elif token.type == "admonition_title":
            self._add_admonition_title(first, token.content, kind)
        elif token.type == "html_block":
            lines = self.content_lines(first, token.content.removesuffix("\n"))
            self.mark_inline(lines)
            add_html(self.outline, lines[0].start, lines[-1].end, kind)
        elif token.type == "heading_open":
            self.add_heading(first, end, following.content, int(token.tag[1]))
        else:
            lines = self.content_lines(first, following.content)
            lines = [self._without_extra_marker(line, i == 0) for i, line in enumerate(lines)]
            self.mark_inline(lines)
            self.add_paragraph(lines, kind)

    def _region(self, first: int, end: int, kind: str) -> Region:
        return Region(self.lines[first].start, self.lines[min(end, len(self.lines)) - 1].end, kind)

    def _add_unread(self, first: int, end: int, kind: str) -> None:
        self.outline.regions.append(region := self._region(first, end, kind))
        self.outline.closing_markup(region.start, region.end)

    def _add_row(self, line: Line, kind: str) -> None:
        """Add a table's row. In an item or a quotation, the markers before it are flagged first."""
        if kind != PARAGRAPH and (bar := self.outline.text.find("|", line.content, line.end)) >= 0:
            self.outline.opening_markup(line.start, line.content if bar > line.content + 8 else bar)
        self.mark_inline([line])
        add_row(self.outline, line)

    def _add_admonition_title(self, number: int, content: str, kind: str) -> None:
        """Add a line such as `!!! note "Title"`, of which only the title is read."""
        found, line = ADMONITION.fullmatch(content), self.lines[number]
        if found is None or not found["title"]:
            self._add_unread(number, number + 1, MARKUP)
            return
        start, end = (line.end - len(content) + edge for edge in found.span("title"))
        self.outline.opening_markup(line.start, start)
        self.outline.closing_markup(end, line.end)
        self.mark_inline([Line(line.start, start, end)])
        self.outline.regions.append(Region(line.start, line.end, kind))

    def content_lines(self, first: int, content: str) -> list[Line]:
        """Find a token's content in the text, line by line, and flag the markers before it.

        The parser takes markers only from a line's start, so the content ends where the line does.
        """
        lines, parts = [], content.split("\n")
        for line, part in zip(self.lines[first : first + len(parts)], parts, strict=False):
            start = max(line.content, line.end - len(part.strip()))
            lines.append(Line(line.start, start, line.end))
            if start > line.start:
                self.outline.opening_markup(line.start, start)
        return lines

    def _without_extra_marker(self, line: Line, is_first: bool) -> Line:
        """Flag a marker that the parser left in a paragraph's line, and give the rest."""
        text = self.outline.text
        marker = (_EXTRA_MARKER if is_first else _FOOTNOTE).match(text, line.content, line.end)
        if marker is None:
            return line
        self.outline.opening_markup(line.start, marker.end())
        return line._replace(content=line.end - len(text[marker.end() : line.end].lstrip()))

    def mark_inline(self, lines: Sequence[Line]) -> None:
        mark_inline(self.outline, lines, self._references, is_strict=self.is_strict)

    def add_heading(self, first: int, end: int, title: str, level: int) -> None:
        """Add a heading: one line that starts with `#`, or some lines and their underline."""
        outline, last = self.outline, self.lines[end - 1]
        if end - first > 1:
            lines = self.content_lines(first, title)
            outline.closing_markup(last.start, last.end)
        else:
            source = self._source[first]
            # The source's indentation may have been changed, so offsets count from the line's end.
            start = last.end - len(source) + source.find(title, source.index("#") + level)
            lines = [Line(last.start, start, start + len(title))]
            outline.opening_markup(last.start, start)
            outline.closing_markup(lines[0].end, last.end)
        if heading_id := _HEADING_ID.search(outline.text, lines[-1].content, lines[-1].end):
            outline.closing_markup(*heading_id.span())
            lines[-1] = lines[-1]._replace(end=heading_id.start())
        self.mark_inline(lines)
        outline.regions.append(Region(lines[0].start, last.end, HEADING, level))

    def add_paragraph(self, lines: Sequence[Line], kind: str) -> None:
        """Add a paragraph's regions.

        A footnote opens a new region. So does a hard line break, unless a small letter follows.
        """
        text, firsts = self.outline.text, [lines[0].start]
        for before, line in pairwise(lines):
            is_hard = text.startswith(("  ", "\\"), before.end - (text[before.end - 1] == "\\"))
            opens = is_hard and not text[line.content : line.content + 1].islower()
            if (opens or _FOOTNOTE.match(text, line.start)) and not self.is_inside_markup(line):
                firsts.append(line.start)
        edges = pairwise([*firsts, lines[-1].end])
        self.outline.regions += [Region(start, end, kind) for start, end in edges]

    def is_inside_markup(self, line: Line) -> bool:
        """Tell whether code, a formula, an address or a tag runs on into this line."""
        return line.content < line.end and bool(self.outline.flags[line.content] & ATTACHED)


def front_matter_end(lines: Sequence[str]) -> int:
    """Give the number of lines that the front matter takes, or 0 if there is none."""
    fence = lines[0].strip()
    if fence not in ("---", "+++"):
        return 0
    last = next((n for n, line in enumerate(lines) if n and line in (fence, "...")), 0)
    return last + 1 if last and _are_settings(lines[1:last], is_toml=fence == "+++") else 0


def _are_settings(lines: Sequence[str], *, is_toml: bool) -> bool:
    """Tell settings from a part of the text that happens to stand between two rules."""
    # A comment looks like a heading, and so shows nothing.
    without_comments = ["" if line.startswith("#") else line for line in lines]
    openers = [line for above, line in pairwise(["", *without_comments]) if line and not above]
    if not openers or not _SETTING.match(openers[0].lstrip()):
        return False
    if is_toml:
        return True
    is_set_off = not without_comments[0] and not lines[-1]
    if is_set_off and openers[0][0].isupper():  # as in "Note: we left."
        return False
    return all(_SETTING.match(line) or _CONTINUATION.match(line) for line in openers)


def add_html(outline: Outline, start: int, end: int, kind: str) -> None:
    """Add the regions of a stretch of HTML, whose tags are flagged already.

    A tag opens a new region only after text. Otherwise it sets the current region's kind.
    """
    regions, seen, has_text = [Region(start, end, kind)], start, False

    def open_at(position: int, new_kind: str, level: int = 0) -> None:
        if has_text:
            regions[-1].end = position
            regions.append(Region(position, end, new_kind, level))
        elif new_kind != kind:
            regions[-1].kind, regions[-1].level = new_kind, level

    for found in _CODE_OR_BLOCK_TAG.finditer(outline.text, start, end):
        if found.start() < seen or (outline.flags[found.start()] & ATTACHED and found["name"]):
            continue
        has_text |= bool(outline.reading(seen, found.start()).strip())
        name, seen = (found["name"] or "").lower(), found.start()
        if found["code"]:
            open_at(seen, CODE)
            rest = _CLOSING_TAGS.match(outline.text, found.end(), end)
            seen, has_text = rest.end() if rest else end, True
            outline.closing_markup(found.start(), seen)
            if seen < end:
                open_at(seen, kind)
        elif outline.flags[seen] & UNREAD:
            level = int(name[1]) if name[1:].isdigit() else 0
            open_at(seen, HEADING if level else _KINDS.get(name, kind), level)
        has_text = False
    outline.regions += regions


def demote_quoted_headings(outline: Outline) -> None:
    """Make a quotation of each heading in a `<blockquote>`, as it opens no section of the text."""
    opened: list[int] = []
    # The start and end of each outermost quotation, in turn.
    edges: list[int] = []
    for tag in _QUOTATION_TAG.finditer(outline.text):
        if not tag[1] and outline.flags[tag.start()] == UNREAD | SYNTAX:  # so not in code
            opened.append(tag.start())
        elif tag[1] and opened:
            start = opened.pop()
            edges[bisect_right(edges, start) :] = start, tag.start()
    for region in outline.regions if edges else ():
        start, _ = trimmed(outline.text[region.start : region.end], region.start)
        if region.kind == HEADING and bisect_right(edges, start) % 2:
            region.kind = QUOTE
