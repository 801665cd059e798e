"""markdown-it's block parser, with rules for formulas and admonitions, and with two guards.

A rule gets the parser's state, the first line, the line to stop before, and `silent`. If that is
true, the rule only says whether its block starts there.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from .formulas import display_formulas

Rule = Callable[[StateBlock, int, int, bool], bool]
# For a rule whose block may start right under another block's last line.
INTERRUPTS: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote", "list"]}
# The parser skips the rest of the text if it is nested too deep, so we stop nesting before that.
# A quotation takes one level, and a list takes two.
_DEEPEST = 48
# A quotation's paragraph may go on in lines without ">". The parser reads through all such lines
# before it knows whether they belong, which takes quadratic time. So a quotation is closed, and
# the next one opened, when its ">" has come back this often.
_MOST_RETURNS = 20
# The indentation, and the markers of quotations and list items, at a line's start.
MARKERS = re.compile(r"(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])[ \t])*")
# What may follow a display formula on its line: punctuation, and a number or label.
_AFTER_FORMULA = re.compile(r"[ \t.,;]*(?:\([\w.:-]{1,30}\)|\{#[^{}\n]{1,60}\})?\n")
# In a formula's line, a sign or number that Markdown would take for a marker or an underline.
_FALSE_MARKER = re.compile(r"(\n[ \t>]*)(?:[-+*=#]|\d(?=\d*[.)]))")
# The first line of one of MkDocs' boxes or tabs: `!!! note "Title"` or `=== "Title"`.
ADMONITION = re.compile(
    r"""(?:(?:!!!|\?\?\?\+?) ?\w[\w-]*(?: [\w-]+){0,3}|===[!+]?(?= ["']))"""
    r"""(?: +["'](?P<title>.*)["'])?"""
)


def block_parser() -> MarkdownIt:
    """Make a parser that finds blocks and leaves their content alone. Run it by `parse_blocks`."""
    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": _DEEPEST + 4})
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    rules = parser.block.ruler
    rules.before("table", "known_code", _known_code, INTERRUPTS)
    rules.after("fence", "admonition", partial(_container, "!?=", _admonition), INTERRUPTS)
    rules.at("blockquote", partial(_container, ">", _quotation), INTERRUPTS)
    rules.at(
        "list",
        partial(_container, "-+*0123456789", rules_block.list_block),
        {"alt": ["paragraph", "reference", "blockquote"]},
    )
    rules.at("lheading", _underlined_heading)
    rules.at("paragraph", partial(_up_to_known_code, rules_block.paragraph))
    return parser.enable("table").disable(["inline", "text_join"])


def parse_blocks(
    parser: MarkdownIt, lines: list[str], fences: dict[int, int], references: dict[str, Any]
) -> list[Token]:
    """Parse the lines, and put the links' definitions in `references`.

    `fences` maps the first line of each fence that is indented too far for CommonMark to the line
    after its last.
    """
    source, formulas = _with_formulas("\n".join(lines) + "\n")
    code = fences | formulas
    depths = [_quotation_depth(line) if ">" in line else 0 for line in lines]
    returns = [n for n, depth in enumerate(depths) if depth and n and depth > depths[n - 1]]
    env = {
        "lines": lines,
        "references": references,
        "code": code,
        "underlined": _underlined(lines),
        "code_starts": sorted(code),
        "returns": [number for number in returns if lines[number - 1]],
    }
    return parser.parse(source, env)


def _underlined(lines: list[str]) -> set[int]:
    """Give the lines that have a possible underline below them, before any blank line."""
    numbers, is_over_underline = set(), False
    for number in reversed(range(len(lines))):
        if is_over_underline:
            numbers.add(number)
        line = lines[number]
        is_over_underline = bool(line) and (is_over_underline or line[-1] in "=-")
    return numbers


def _quotation_depth(line: str) -> int:
    markers = MARKERS.match(line)
    return markers[0].count(">") if markers else 0


def _with_formulas(source: str) -> tuple[str, dict[int, int]]:
    """Hide the false markers in display formulas, and find the formulas that fill their lines.

    The second result maps such a formula's first line to the line after its last. Any other
    formula stays in its paragraph, like inline code.
    """
    parts: list[str] = []
    extents, position, number = {}, 0, 0
    for start, _, _, end in display_formulas(source):
        number += source.count("\n", position, start)
        line_start = source.rfind("\n", position, start) + 1
        opens_line = (line_start or not position) and MARKERS.fullmatch(source, line_start, start)
        last = number + source.count("\n", start, end)
        if opens_line and _AFTER_FORMULA.match(source, end):
            extents[number] = last + 1
        parts += source[position:start], _FALSE_MARKER.sub(r"\1x", source[start:end])
        position, number = end, last
    return "".join([*parts, source[position:]]), extents


def _known_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Take the lines of a display formula, or of a far indented fence, as code."""
    stop = state.env["code"].get(start)
    if stop is None or state.src[state.bMarks[start] + state.tShift[start]] not in "$\\`~":
        return False  # the markers of a list or quotation are to be parsed first
    if not silent:
        state.line = min(stop, end)
        state.push("fence", "code", 0).map = [start, state.line]
    return True


def _underlined_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Run the parser's rule for such headings only over an underline, as the rule is slow."""
    is_possible = start in state.env["underlined"]
    return is_possible and _up_to_known_code(rules_block.lheading, state, start, end, silent)


def _up_to_known_code(rule: Rule, state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Run a rule for running text, which would take far indented code for more of that text."""
    starts = state.env["code_starts"]
    return _run_before(starts, bisect_right(starts, start), rule, state, start, end, silent)


def _quotation(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Run the parser's rule for quotations, without letting it look far ahead in vain."""
    returns = state.env["returns"]
    index = bisect_right(returns, start) + _MOST_RETURNS
    return _run_before(returns, index, rules_block.blockquote, state, start, end, silent)


def _run_before(
    stops: list[int], index: int, rule: Rule, state: StateBlock, start: int, end: int, silent: bool
) -> bool:
    """Run a rule as if the text ended before the line `stops[index]`, if there is such a line."""
    if index >= len(stops):
        return rule(state, start, end, silent)
    line_count = state.lineMax
    state.lineMax = min(line_count, stops[index])
    has_matched = rule(state, start, min(end, stops[index]), silent)
    state.lineMax = line_count
    return has_matched


def _container(
    firsts: str, rule: Rule, state: StateBlock, start: int, end: int, silent: bool
) -> bool:
    """Run a rule for a block that holds others, if the line starts with one of `firsts`.

    Past the deepest level, the block's marker is just text.
    """
    if state.src[state.bMarks[start] + state.tShift[start]] not in firsts:
        return False
    return (silent or state.level < _DEEPEST) and rule(state, start, end, silent)


def _admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse what is indented under `!!! note` as Markdown, and not as code."""
    content = state.bMarks[start] + state.tShift[start]
    if not ADMONITION.fullmatch(state.src, content, state.eMarks[start]):
        return False
    body, indent = state.skipEmptyLines(start + 1), state.sCount[start] + 4
    if body >= end or state.sCount[body] < indent or state.is_code_block(start):
        return False
    if not silent:
        title = state.push("admonition_title", "", 0)
        title.map, title.content = [start, start + 1], state.src[content : state.eMarks[start]]
        state.push("admonition_open", "", 1)
        outer_indent, state.blkIndent = state.blkIndent, indent
        state.md.block.tokenize(state, body, end)
        state.blkIndent = outer_indent
        state.push("admonition_close", "", -1)
    return True
