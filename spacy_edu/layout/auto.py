"""The guesser of the "auto" layout: it reads Markdown, and the structure that people type."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt

from ..data.kinds import CODE, HEADING, ITEM, MARKUP, PARAGRAPH, TABLE
from .breaks import Breaks, PlainLine
from .lines import markers_in_series, typed_region
from .lookalikes import ADORNMENT, disguise, lenient_parser
from .markdown import MarkdownReader
from .outline import Line, Outline, Region
from .rows import add_row
from .titles import find_titles

# A reStructuredText directive whose text is prose, such as `.. note::`.
_PROSE_DIRECTIVE = re.compile(
    r"\.\. (?:note|warning|tip|hint|important|caution|attention|danger|error|seealso|todo"
    r"|admonition|deprecated|version\w+)::"
)
# reStructuredText's other directives and its link targets, and MDX's imports and exports.
_COMMAND = re.compile(
    r"\.\. (?:(?:\|[^|]+\| )?[\w:-]+::|_[^:]+:)"
    r"""|(?P<mdx>import (?:.{1,200} from )?["']|export (?:const \w+ =|(?:default )?function))"""
)
# A line drawn with marks, as between the rows of a typed table.
_RULING = re.compile(r"[-=~^*+_|: ]{3,}")
# A table's row: a line between bars, or cells with tabs between them.
_ROW = re.compile(r"\|.*\||[^\t]+(?:\t+[^\t]+)+")
# The two styles of underline that Markdown has: each a mark, and whether there is an overline.
_MARKDOWN_STYLES = [("=", False), ("-", False)]


def auto_outline(text: str) -> Outline:
    """Outline a text whose format is not known."""
    return _AutoReader(text).read()


class _AutoReader(MarkdownReader):
    """Reads a text as Markdown, and then looks for more structure in each paragraph."""

    is_strict = False

    def __init__(self, text: str) -> None:
        super().__init__(text)
        # The level of each style of underline that has appeared.
        self._levels: dict[tuple[str, bool], int] = {}

    def parser(self) -> MarkdownIt:
        return lenient_parser()

    def prepare(self, source: list[str]) -> dict[int, int]:
        super().prepare(source)
        return disguise(source)

    def add_heading(self, first: int, end: int, title: str, level: int) -> None:
        """Add a heading, which may be reStructuredText's. Several lines over a rule are prose."""
        top, last = self.lines[first], self.lines[end - 1]
        has_overline = end - first > 2 and bool(
            ADORNMENT.fullmatch(self.outline.text, top.content, top.end)
        )
        if end - first > 2 + has_overline:
            lines = self.content_lines(first, title)
            self.mark_inline(lines)
            self.add_paragraph(lines, PARAGRAPH)
            self.outline.closing_markup(last.start, last.end)
            return
        if end - first > 1:
            level = self._level((self.outline.text[last.end - 1], has_overline))
        super().add_heading(first, end, title, level)
        if has_overline:
            self.outline.opening_markup(top.start, top.end)

    def _level(self, style: tuple[str, bool]) -> int:
        """Give an underlined heading's level.

        Levels are Markdown's until a style appears that only reStructuredText has. From then on,
        each new style ranks below all the earlier ones.
        """
        if all(known in _MARKDOWN_STYLES for known in (*self._levels, style)):
            return self._levels.setdefault(style, 1 + _MARKDOWN_STYLES.index(style))
        return self._levels.setdefault(style, 1 + max(self._levels.values(), default=0))

    def add_paragraph(self, lines: Sequence[Line], kind: str) -> None:
        """Add what Markdown takes for one paragraph, which may hold a list, a table or chat."""
        outline, text = self.outline, self.outline.text
        first, last = lines[0], lines[-1]
        if directive := _PROSE_DIRECTIVE.match(text, first.content, first.end):
            outline.opening_markup(*directive.span())
        elif command := _COMMAND.match(text, first.content, first.end):
            outline.closing_markup(first.start, last.end)
            outline.regions.append(
                Region(first.start, last.end, CODE if command["mdx"] else MARKUP)
            )
            return
        if len(lines) == 1:
            outline.regions.append(typed_region(outline, first, kind))
        else:
            self._add_lines(lines, kind)

    def _add_lines(self, lines: Sequence[Line], kind: str) -> None:
        """Decide for each line of a paragraph whether it opens a region or joins the one above."""
        outline, text = self.outline, self.outline.text
        rows = [bool(_ROW.fullmatch(text, line.content, line.end)) for line in lines]
        is_table = sum(rows) > 1
        breaks = Breaks([self._plain(line) for line in lines])
        marker_ends = markers_in_series(text, lines)
        for index, line in enumerate(lines):
            if index and self.is_inside_markup(line):
                outline.regions[-1].end = line.end
            elif index and _RULING.fullmatch(text, line.content, line.end):
                outline.closing_markup(line.content, line.end)
            elif is_table and rows[index]:
                add_row(outline, line)
            elif index in marker_ends:
                outline.opening_markup(line.start, marker_ends[index])
                outline.regions.append(Region(line.start, line.end, ITEM))
            elif not index or outline.regions[-1].kind == TABLE or self._opens(breaks, index, line):
                has_left_item = index and kind == ITEM and line.content == line.start
                outline.regions.append(
                    typed_region(outline, line, PARAGRAPH if has_left_item else kind)
                )
            else:
                outline.regions[-1].end = line.end

    def _opens(self, breaks: Breaks, index: int, line: Line) -> bool:
        """Tell whether a line opens a region: it starts a footnote, or its break was meant."""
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
        """Guess the headings, if the text has marked none."""
        if not any(region.kind == HEADING for region in self.outline.regions):
            find_titles(self.outline)
        super().finish()
