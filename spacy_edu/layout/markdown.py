"""Markdown's blocks: CommonMark with tables, task lists and front matter."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..data.kinds import CODE, FRONT_MATTER, HEADING, ITEM, MARKUP, PARAGRAPH, QUOTE
from .html_blocks import add_html
from .inline import mark_inline
from .notes import mark_notes
from .outline import ATTACHED, Line, Outline, Region
from .rows import add_row

_CONTAINERS = {"list_item": ITEM, "blockquote": QUOTE}
_WHOLE = {"fence": CODE, "code_block": CODE, "hr": MARKUP, "definition": MARKUP}
_ODD_SPACE = re.compile(r"[^\S \t]|\ufeff")
_FOOTNOTE = re.compile(r"\[\^[^\]\s]{1,60}\]:")
# A task's box, a footnote's label, or the name of one of GitHub's alerts.
_OWN_MARKER = re.compile(rf"\[[ xX]\](?!\S)|{_FOOTNOTE.pattern}|\[![A-Z]+\](?!\S)")
_SETTING = re.compile(r"""["']?[\w.-]+["']?\s*[:=]|# |\[\w""")
_HEADING_ID = re.compile(r"\{#[\w-]+\}$")


def markdown_outline(text: str) -> Outline:
    return MarkdownReader(text).read()


def block_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": 40})
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    return parser.enable("table").disable(["inline", "text_join"])


@cache
def _strict_parser() -> MarkdownIt:
    (parser := block_parser()).parse("a")  # threads must not see its caches half made
    return parser


class MarkdownReader:
    """Fills an outline from the parser's tokens, which know their lines."""

    is_strict = True

    def __init__(self, text: str) -> None:
        self.outline = Outline(text)
        self.lines = self.outline.lines()
        self._env: dict[str, Any] = {"references": {}}

    def parser(self) -> MarkdownIt:
        return _strict_parser()

    def prepare(self, source: list[str]) -> None:
        """Change the lines that the parser gets. Each line's content must keep its length."""
        for number, line in enumerate(source):
            if _FOOTNOTE.match(line):  # else it may be taken for a link's definition
                source[number] = "x" + line[1:]

    def read(self) -> Outline:
        text = self.outline.text
        source = [_ODD_SPACE.sub(" ", text[line.start : line.end]) for line in self.lines]
        if end := _front_matter_end(source):
            self._add_whole(0, end, FRONT_MATTER)
            source[:end] = [""] * end
        self.prepare(source)
        self._env["lines"] = source
        self._add_blocks(self.parser().parse("\n".join(source) + "\n", self._env))
        self.finish()
        return self.outline

    def finish(self) -> None:
        self.outline.add_headings()
        mark_notes(self.outline)

    def _add_blocks(self, tokens: Sequence[Token]) -> None:
        kinds, claimed = [PARAGRAPH], 0
        opened: Token | None = None  # an item or a quotation whose content is still to come
        for token, following in pairwise([*tokens, Token("", "", 0)]):
            name = token.type.removesuffix("_open").removesuffix("_close")
            if name in _CONTAINERS:
                if token.nesting > 0:
                    kinds.append(_CONTAINERS[name])
                    opened = opened or token
                    continue
                if opened and opened.map:  # it is empty
                    self.outline.regions.append(
                        self._region(opened.map[0], opened.map[1], kinds[-1])
                    )
                opened = None
                kinds.pop()
            elif token.map and name in (*_WHOLE, "paragraph", "heading", "tr", "html_block"):
                count = len(self.outline.regions)
                self._add_leaf(token, following, kinds[-1])
                first = opened.map[0] if opened and opened.map else token.map[0]
                self.outline.regions[count].start = self.lines[first].start
                self._mark_bare_markers(claimed, token.map[0])
                opened, claimed = None, token.map[1]
        self._mark_bare_markers(claimed, len(self.lines))

    def _mark_bare_markers(self, first: int, end: int) -> None:
        """Between blocks lie empty quoted lines, empty items and the line under a table's head."""
        for line in self.lines[first:end]:
            if not any(map(str.isalpha, self.outline.text[line.content : line.end])):
                self.outline.closing_markup(line.content, line.end)

    def _add_leaf(self, token: Token, following: Token, kind: str) -> None:
        first, end = token.map or (0, 0)
        if token.type in _WHOLE:
            self._add_whole(first, end, _WHOLE[token.type])
        elif token.type == "tr_open":
            self._add_row(self.lines[first], kind)
        elif token.type == "html_block":
            lines = self.content_lines(first, token.content.removesuffix("\n"))
            self.mark_inline(lines)
            add_html(self.outline, lines[0].start, lines[-1].end, kind)
        elif token.type == "heading_open":
            self.add_heading(first, end, following.content, int(token.tag[1]))
        else:
            lines = self.content_lines(first, following.content)
            lines = [self._without_own_marker(line, i == 0) for i, line in enumerate(lines)]
            self.mark_inline(lines)
            self.add_paragraph(lines, kind)

    def _region(self, first: int, end: int, kind: str) -> Region:
        return Region(self.lines[first].start, self.lines[min(end, len(self.lines)) - 1].end, kind)

    def _add_whole(self, first: int, end: int, kind: str) -> None:
        self.outline.regions.append(region := self._region(first, end, kind))
        self.outline.closing_markup(region.start, region.end)

    def _add_row(self, line: Line, kind: str) -> None:
        if kind != PARAGRAPH and (bar := self.outline.text.find("|", line.content, line.end)) >= 0:
            self.outline.opening_markup(line.start, line.content if bar > line.content + 8 else bar)
        self.mark_inline([line])
        add_row(self.outline, line)

    def content_lines(self, first: int, content: str) -> list[Line]:
        """The lines of a token's content, which is what the markers leave of each line's end."""
        lines = []
        for line, own in zip(
            self.lines[first : first + content.count("\n") + 1], content.split("\n"), strict=False
        ):
            lines.append(line._replace(content=max(line.content, line.end - len(own.strip()))))
            self.outline.opening_markup(line.start, lines[-1].content)
        return lines

    def _without_own_marker(self, line: Line, is_first: bool) -> Line:
        marker = (_OWN_MARKER if is_first else _FOOTNOTE).match(
            self.outline.text, line.content, line.end
        )
        if marker is None:
            return line
        self.outline.opening_markup(line.start, marker.end())
        return line._replace(
            content=line.end - len(self.outline.text[marker.end() : line.end].lstrip())
        )

    def mark_inline(self, lines: Sequence[Line]) -> None:
        mark_inline(self.outline, lines, self._env["references"], is_strict=self.is_strict)

    def add_heading(self, first: int, end: int, title: str, level: int) -> None:
        outline, last = self.outline, self.lines[end - 1]
        if end - first > 1:
            lines = self.content_lines(first, title)
            outline.closing_markup(last.start, last.end)
        else:
            source = self._env["lines"][first]
            start = last.start + source.find(title, source.index("#") + level)
            lines = [Line(last.start, start, start + len(_HEADING_ID.sub("", title)))]
            outline.opening_markup(last.start, start)
            outline.closing_markup(lines[0].end, last.end)
        self.mark_inline(lines)
        outline.regions.append(Region(lines[0].start, last.end, HEADING, level))

    def add_paragraph(self, lines: Sequence[Line], kind: str) -> None:
        """One region, but for a hard line break within it that no lower-case word follows."""
        text, firsts = self.outline.text, [lines[0].start]
        for before, line in pairwise(lines):
            is_hard = text.startswith(("  ", "\\"), before.end - (text[before.end - 1] == "\\"))
            opens = is_hard and not text[line.content : line.content + 1].islower()
            if (opens or _FOOTNOTE.match(text, line.start)) and not self.is_inside_markup(line):
                firsts.append(line.start)
        edges = pairwise([*firsts, lines[-1].end])
        self.outline.regions += [Region(start, end, kind) for start, end in edges]

    def is_inside_markup(self, line: Line) -> bool:
        """Whether code, an address or a tag runs on into this line."""
        return line.content < line.end and bool(self.outline.flags[line.content] & ATTACHED)


def _front_matter_end(lines: Sequence[str]) -> int:
    """How many lines YAML or TOML settings take at the top. A rule can look like their start."""
    if len(lines) < 3 or lines[0].strip() not in ("---", "+++") or not _SETTING.match(lines[1]):
        return 0
    ends = (lines[0].strip(), "...")
    return next((number for number, line in enumerate(lines[1:], 2) if line in ends), 0)
