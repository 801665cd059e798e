"""The guesser of the "auto" layout: it reads Markdown, and the structure that people type.

That is lists, tables, chat, and the titles of a text that marks none.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from markdown_it import MarkdownIt

from ..data.kinds import CODE, HEADING, ITEM, MARKUP, PARAGRAPH, TABLE
from ..data.languages import CHINESE_OR_JAPANESE
from ..data.stops import FULL_STOPS, ends_with_stop
from .breaks import Breaks, PlainLine
from .lines import SECTION_NUMBER, add_row, markers_in_series, typed_region
from .lookalikes import ADORNMENT, disguise, lenient_parser
from .markdown import MarkdownReader
from .outline import Line, Outline, Region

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
# The level of a guessed heading with no number, which lies below Markdown's six.
_PLAIN_LEVEL = 7
_LONGEST_LINE, _MOST_WORDS_IN_A_TITLE, _FEWEST_UNDER_A_TITLE = 80, 10, 4
# Any number such as 2.1, then words that hold no colon or full stop and end with no punctuation.
_TITLE = re.compile(
    rf"(\d{{1,2}}(?:\.\d{{1,2}}){{0,4}}\.? )?[^\W\d_](?:(?!, \d|[:{FULL_STOPS}] ).)*[\w)]"
)
# A greeting, or a remark that breaks off.
_TALK = re.compile(
    r"^(?:And|But|So|If|Well|Yeah|Yes|No|Oh|Okay|OK|Hi|Hello|Hey|Dear|Thanks|Cheers|Best,)(?!\w)"
    r"|\b(?:uh|um|the|a|of|and|but|to|that|is|was|regards|wishes)$|\b(?:uh|um)\b|'(?:ve|m|re|ll)\b"
)
# A word. Where no spaces are written, about two characters make one.
_TITLE_WORD = re.compile(rf"[{CHINESE_OR_JAPANESE}]{{1,2}}|[^ {CHINESE_OR_JAPANESE}]+")
# The digits and numerals in a section's number.
_NUMERALS = re.compile(r"\w+")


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


def find_titles(outline: Outline) -> None:
    """Make a heading of each short line with no stop that has sentences or a list under it.

    A line with a section's number, such as 1.2. or 一、, came here as an item. It stays one if its
    neighbour is an item with a number of the same style.
    """
    style_above = ""
    for region, following in pairwise(outline.regions):
        number = _section_number(outline, region)
        style = _style(number)
        is_listed = style and style in (style_above, _style(_section_number(outline, following)))
        is_candidate = region.kind == PARAGRAPH or (style and not is_listed)
        if is_candidate and (title := _title_of(outline, region)) and _leads_on(outline, following):
            region.kind, region.level = HEADING, _level(number[0] if number else title[1] or "")
            if number:  # the number is a part of the title
                outline.mark(*number.span(), 0)
        style_above = style if region.kind == ITEM else ""


def _section_number(outline: Outline, region: Region) -> re.Match[str] | None:
    if region.kind != ITEM:
        return None
    line = outline.text[region.start : region.start + _LONGEST_LINE]
    start = region.start + len(line) - len(line.lstrip())
    return SECTION_NUMBER.match(outline.text, start, region.end)


def _style(number: re.Match[str] | None) -> str:
    """Give what all the numbers of one series have in common."""
    return _NUMERALS.sub(lambda found: str(found[0].isdigit()), number[0]) if number else ""


def _level(number: str) -> int:
    """Rank a heading by its number. Chinese sections go from 一、 to (一) to 1、."""
    if number.startswith(("(", "（")):
        return _PLAIN_LEVEL + 1
    if number[:1].isdigit() and number.endswith("、"):
        return _PLAIN_LEVEL + 2
    return _PLAIN_LEVEL + number.strip(". ").count(".")


def _title_of(outline: Outline, region: Region) -> re.Match[str] | None:
    """Match the region's words, if they are one short line in the shape of a title."""
    start, end = region.start, region.end
    if end - start > _LONGEST_LINE or "\n" in outline.text[start:end]:
        return None
    title = _TITLE.fullmatch(outline.shown(start, end))
    if title is None or title[0][0].islower() or _TALK.search(title[0]):
        return None
    return title if len(_TITLE_WORD.findall(title[0])) <= _MOST_WORDS_IN_A_TITLE else None


def _leads_on(outline: Outline, following: Region) -> bool:
    """Tell whether a title could stand over this region: it is a list, a table or sentences."""
    if following.kind in (ITEM, TABLE):
        return True
    under = outline.shown(following.start, following.end)
    is_long = len(_TITLE_WORD.findall(under[:400])) >= _FEWEST_UNDER_A_TITLE
    return is_long and ends_with_stop(under, also=":：")
