"""Markdown where a block is Markdown, and elsewhere the structure that people type."""

import re
from collections.abc import Sequence
from itertools import pairwise

from markdown_it import MarkdownIt

from ..data.kinds import CODE, HEADING, ITEM, MARKUP, PARAGRAPH, TABLE
from ..data.languages import UNSPACED
from .breaks import Breaks, PlainLine
from .lines import typed_region
from .lookalikes import ADORNMENT, disguise, lenient_parser
from .markdown import MarkdownReader
from .outline import Line, Outline, Region
from .rows import add_row

# Below Markdown's six levels.
_PLAIN_LEVEL = 7
_MOST_WORDS_IN_A_TITLE, _FEWEST_UNDER_A_TITLE = 10, 4
_TITLE = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4}\.? )?[^\W\d_](?:(?!: |, \d|\. ).)*[\w)]")
# A greeting, or a remark that breaks off.
_TALK = re.compile(
    r"^(?:And|But|So|If|Well|Yeah|Yes|No|Oh|Okay|OK|Hi|Hello|Hey|Dear|Thanks|Cheers|Best,)(?!\w)"
    r"|\b(?:uh|um|the|a|of|and|but|to|that|is|was|regards|wishes)$|\b(?:uh|um)\b|'(?:ve|m|re|ll)\b"
)
_SENTENCE_END = re.compile(r"""[.!?:。！？：؟]["'”’“»«)\]」）]*$""")
# Where no spaces are written, a word has about two ideographs.
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^ {UNSPACED}]+")
_ADMONITION = re.compile(
    r"\.\. (?:note|warning|tip|hint|important|caution|attention|danger|error|seealso|todo"
    r"|admonition|deprecated|version\w+)::"
)
# reStructuredText's other directives and its link targets, and MDX's imports and exports.
_COMMAND = re.compile(
    r"\.\. (?:(?:\|[^|]+\| )?[\w:-]+::|_[^:]+:)"
    r"""|(?P<mdx>import (?:.{1,200} from )?["']|export (?:const \w+ =|(?:default )?function))"""
)
_RULING = re.compile(r"[-=~^*+_|: ]{3,}")
_ROW = re.compile(r"\|.*\||[^\t]+(?:\t+[^\t]+)+")


def auto_outline(text: str) -> Outline:
    return _AutoReader(text).read()


class _AutoReader(MarkdownReader):
    is_strict = False

    def __init__(self, text: str) -> None:
        super().__init__(text)
        # In reStructuredText, the order in which underlines first appear gives their rank.
        self._underlines: dict[tuple[str, bool], int] = {}

    def parser(self) -> MarkdownIt:
        return lenient_parser()

    def prepare(self, source: list[str]) -> dict[int, int]:
        super().prepare(source)
        return disguise(source)

    def add_heading(self, first: int, end: int, title: str, level: int) -> None:
        top, last = self.lines[first], self.lines[end - 1]
        has_overline = bool(ADORNMENT.fullmatch(self.outline.text, top.content, top.end))
        if end - first > 2 + has_overline:  # prose, with a rule right under it
            lines = self.content_lines(first, title)
            self.mark_inline(lines)
            self.add_paragraph(lines, PARAGRAPH)
            self.outline.closing_markup(last.start, last.end)
            return
        if end - first > 1:
            level = self._level(self.outline.text[last.end - 1], has_overline)
        super().add_heading(first, end, title, level)
        if has_overline and end - first > 2:
            self.outline.opening_markup(top.start, top.end)

    def _level(self, mark: str, has_overline: bool) -> int:
        """As in Markdown, until an underline appears that only reStructuredText has."""
        known = self._underlines
        is_markdown = all(
            own in (("=", False), ("-", False)) for own in (*known, (mark, has_overline))
        )
        level = 1 + "=-".find(mark) if is_markdown else 1 + max(known.values(), default=0)
        return known.setdefault((mark, has_overline), level)

    def add_paragraph(self, lines: Sequence[Line], kind: str) -> None:
        outline, text = self.outline, self.outline.text
        first, last = lines[0], lines[-1]
        if admonition := _ADMONITION.match(text, first.content, first.end):
            outline.opening_markup(*admonition.span())
        elif command := _COMMAND.match(text, first.content, first.end):
            outline.closing_markup(first.start, last.end)
            outline.regions.append(
                Region(first.start, last.end, CODE if command["mdx"] else MARKUP)
            )
            return
        rows = [bool(_ROW.fullmatch(text, line.content, line.end)) for line in lines]
        is_table = sum(rows) > 1
        breaks = Breaks([self._plain(line) for line in lines]) if len(lines) > 1 else None
        for index, line in enumerate(lines):
            if index and self.is_inside_markup(line):
                outline.regions[-1].end = line.end
            elif is_table and rows[index] and not self._is_ruling(line, index):
                add_row(outline, line)
            elif index and self._is_ruling(line, index):
                outline.closing_markup(line.content, line.end)
            elif (
                not index
                or not breaks
                or outline.regions[-1].kind == TABLE
                or self._opens(breaks, index, line)
            ):
                is_outside = index and kind == ITEM and line.content == line.start
                outline.regions.append(
                    typed_region(outline, line, PARAGRAPH if is_outside else kind)
                )
            else:
                outline.regions[-1].end = line.end

    def _is_ruling(self, line: Line, index: int) -> bool:
        return index > 0 and bool(_RULING.fullmatch(self.outline.text, line.content, line.end))

    def _opens(self, breaks: Breaks, index: int, line: Line) -> bool:
        if self.outline.text.startswith("[^", line.start) and line.content > line.start:
            return True
        is_indented = self.outline.text[line.start].isspace() and line.content > line.start
        in_item = self.outline.regions[-1].kind == ITEM
        return breaks.is_meant(index, in_item=in_item, is_indented=is_indented)

    def _plain(self, line: Line) -> PlainLine:
        first_word = self.outline.text[line.content : line.end].partition(" ")[0]
        return PlainLine(
            self.outline.shown(line.content, line.end), line.end - line.start, len(first_word)
        )

    def finish(self) -> None:
        regions = self.outline.regions
        has_marked_headings = any(region.kind == HEADING for region in regions)
        for region, following in pairwise(regions):
            if not has_marked_headings and region.kind == PARAGRAPH:
                self._find_title(region, following)
        super().finish()

    def _find_title(self, region: Region, following: Region) -> None:
        """A short line with no stop is a heading, if sentences or a list come under it."""
        if region.end - region.start > 80 or "\n" in self.outline.text[region.start : region.end]:
            return
        title = _TITLE.fullmatch(self.outline.shown(region.start, region.end))
        if title is None or title[0][0].islower() or _TALK.search(title[0]):
            return
        if len(_WORD.findall(title[0])) > _MOST_WORDS_IN_A_TITLE:
            return
        under = self.outline.shown(following.start, following.end)
        is_long = len(_WORD.findall(under[:400])) >= _FEWEST_UNDER_A_TITLE
        is_prose = is_long and _SENTENCE_END.search(under[-8:])
        if is_prose or following.kind in (ITEM, TABLE):
            region.kind = HEADING
            region.level = _PLAIN_LEVEL + (title[1] or "").strip(". ").count(".")
