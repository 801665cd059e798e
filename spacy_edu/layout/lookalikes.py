"""Plain text that a Markdown parser would misread, and reStructuredText that it would miss."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, takewhile

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from .breaks import NARROWEST, WIDEST
from .lines import BULLET
from .markdown import block_parser

ADORNMENT = re.compile(r"""([-=~^"'*+#_.:])\1{2,}""")
_MARKER = re.compile(r"\s*(?:([-+*])(?:\s|$)|(>)|\d{1,9}([.)])(?:\s|$)|(#)(?:\s+\d|$))")
_SHORT_UNDERLINE = re.compile(r"--?|==?")
_CODE_DIRECTIVE = re.compile(r"\s*\.\. (?:code|code-block|sourcecode|math|doctest|toctree|raw)::")
_PLAIN_WORD = re.compile(
    r"""["'“‘(\[*_`]*[$£€]?[^\W_]+(?:[-–—'’.,/:][^\W_]+)*[-–—.,;:!?%…)\]"'”’*_`]*|[-–—&]+"""
)
_CODE_SIGN = re.compile(
    r"[={}<>|\\_]|\w\(|^[$#%] |^```|\s--?[a-z]|[\w.~]/\w|;$|^(?:def|class|import) ", re.M
)
_FENCE = re.compile(r"(`{3,}|~{3,})\s*(.*)")
_LINES_JUDGED = 30


@cache
def lenient_parser() -> MarkdownIt:
    parser = block_parser()
    parser.block.ruler.at("code", _indented_code)
    parser.block.ruler.at(
        "fence", _fence, {"alt": ["paragraph", "reference", "blockquote", "list"]}
    )
    parser.parse("a", {"lines": ["a"]})  # threads must not see its caches half made
    return parser


def disguise(lines: list[str]) -> None:
    """Change the lines so that the parser takes them for what they are."""
    for first, end in _runs(lines):
        _hide_wrapped_markers(lines, first, end)
        _underline_titles(lines, first, end)
    _indent_literal_blocks(lines)


def _runs(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    for has_text, numbers in groupby(range(len(lines)), key=lambda number: bool(lines[number])):
        if has_text:
            run = list(numbers)
            yield run[0], run[-1] + 1


def _hide_wrapped_markers(lines: list[str], first: int, end: int) -> None:
    """A dash or a number that only a wrap brought to a line's start is no marker."""
    if _MARKER.match(lines[first]):
        return
    margin = max(map(len, lines[first:end]))
    markers = {n: found.lastindex for n in range(first, end) if (found := _MARKER.match(lines[n]))}
    # In a real list, some item follows a line that is not full, another item or a colon.
    listed = {
        marker
        for number, marker in markers.items()
        if len(lines[number - 1]) + 1 + len(lines[number].split()[0]) <= max(margin, NARROWEST)
        or markers.get(number - 1) == marker
        or lines[number - 1].endswith(":")
        or margin > WIDEST
    }
    for number in range(first + 1, end):
        line = lines[number]
        is_wrapped = number in markers and markers[number] not in listed
        if is_wrapped or (_SHORT_UNDERLINE.fullmatch(line) and len(lines[number - 1]) > 4):
            indent = len(line) - len(line.lstrip())
            lines[number] = f"{line[:indent]}x{line[indent + 1 :]}"


def _underline_titles(lines: list[str], first: int, end: int) -> None:
    """reStructuredText underlines with any mark, and may overline too."""
    has_overline = bool(ADORNMENT.fullmatch(lines[first]))
    title = first + has_overline
    if title + 1 >= end or not ADORNMENT.fullmatch(underline := lines[title + 1]):
        return
    if has_overline and lines[first] != underline:
        return
    is_title = any(map(str.isalpha, lines[title])) and not lines[title].startswith(
        ("#", "```", "~~~")
    )
    if is_title and len(underline) >= max(4, len(lines[title]) - 2):
        lines[title + 1] = "=" * len(underline)
        if has_overline:
            lines[first] = lines[title + 1]


def _indent_literal_blocks(lines: list[str]) -> None:
    """What is indented under `::` is code, however slightly."""
    depth = None
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        if depth is not None and line and indent > depth:
            lines[number] = " " * 8 + line
        elif line:
            depth = indent if _announces_code(line) else None


def _announces_code(line: str) -> bool:
    is_directive = line.lstrip().startswith("..")
    return bool(_CODE_DIRECTIVE.match(line)) if is_directive else line.endswith("::")


def _indented_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not state.is_code_block(start):
        return False
    numbers = range(start, min(end, start + _LINES_JUDGED))
    run = list(takewhile(lambda number: not state.isEmpty(number), numbers))
    if not all(map(state.is_code_block, run)):  # only its first line is indented
        return False
    lines = [state.src[state.bMarks[n] + state.tShift[n] : state.eMarks[n]] for n in run]
    above = [line for line in state.env["lines"][max(0, start - 6) : start] if line]
    lead = next((line for line in reversed(above) if not line.lstrip().startswith(":")), "")
    is_code = _announces_code(lead) or _looks_like_code(lines, is_announced=lead.endswith(":"))
    return is_code and rules_block.code(state, start, end, silent)


def _looks_like_code(lines: Sequence[str], *, is_announced: bool) -> bool:
    text = "\n".join(line[:200] for line in lines)
    if BULLET.match(text):
        return False
    words = text.split()
    plain = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) / len(words)
    initial = next(filter(str.isalpha, text), "")
    if plain >= 0.75 and (initial.isupper() or re.search(r"""\w[.!?]["'”’)]*$""", text)):
        return plain < 0.95 and len(_CODE_SIGN.findall(text)) > len(words) / 5
    signs = len(_CODE_SIGN.findall(text))
    return signs > len(words) / 12 or (is_announced and len(words) < 8 * len(lines))


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A row of tildes may be an ornament, and words after backticks a quotation."""
    fence = _FENCE.fullmatch(
        state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start]
    )
    if fence is None:
        return False
    if fence[1][0] == "~":
        is_ornament = "~" in fence[2] if fence[2] else start + 1 >= end or state.isEmpty(start + 1)
        if is_ornament or (len(fence[1]) > 5 and not fence[2]):
            return False
    elif "''" in fence[2]:
        return False
    return rules_block.fence(state, start, end, silent)
