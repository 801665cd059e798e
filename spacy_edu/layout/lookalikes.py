"""Keeps the Markdown parser from misreading plain text, and from missing reStructuredText.

Two means serve that. `disguise` changes the lines that the parser gets, and `lenient_parser` has
more doubting rules for code.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, takewhile

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from ..data.languages import COMBINING
from ..data.stops import ASCII_STOPS, CLOSER, CLOSERS, OPENERS, PAUSES, STOP, STOPS, beyond_ascii
from .block_parser import INTERRUPTS, MARKERS, block_parser, parse_blocks
from .breaks import NARROWEST, WIDEST
from .lines import BULLET

# A line of one mark, with which reStructuredText underlines or overlines a title.
ADORNMENT = re.compile(r"""([-=~^"'*+#_.:`])\1+""")
# A Markdown marker at a line's start. Each group is one sort: bullet, quotation, number, heading.
_MARKER = re.compile(r"\s*(?:([-+*])(?:\s|$)|(>)|\d{1,9}([.)])(?:\s|$)|(#)(?:\s+\d|$))")
# A line that would make a heading of the text above it, though it is likelier a dash.
_SHORT_UNDERLINE = re.compile(r"--?|==?")
# A reStructuredText directive whose body is no prose.
_CODE_DIRECTIVE = re.compile(r"\s*\.\. (?:code|code-block|sourcecode|math|doctest|toctree|raw)::")
_MARKS = beyond_ascii(STOPS + PAUSES + CLOSERS + OPENERS)
_LETTERS = rf"[^\W_](?:[^\W_]|(?=\W)[{COMBINING}])*"
# A word or number with the punctuation and emphasis that prose puts around it, or a lone dash.
_PLAIN_WORD = re.compile(
    rf"""["'(\[*_`{_MARKS}]*[$£€]?{_LETTERS}(?:(?:[-–—'.,/:]|[{_MARKS}]+){_LETTERS})*"""
    rf"""[-–—{ASCII_STOPS},;:%…)\]"'*_`{_MARKS}]*|[-–—&]+"""
)
# What code has and prose lacks: operators, calls, prompts, options, paths and keywords.
_CODE_SIGN = re.compile(
    r"[={}<>|\\_]|\w\(|^[$#%] |^```|\s--?[a-z]|[\w.~]/\w|;$|^(?:def|class|import) ", re.M
)
# A word and a stop at the end of a text.
_SENTENCE_END = re.compile(rf"[\w{COMBINING}]{STOP}{CLOSER}*$")
# A fence's marks, and the language or whatever else follows them.
_FENCE = re.compile(r"(`{3,}|~{3,})\s*(.*)")
# So many lines of an indented block decide whether it is code.
_LINES_JUDGED = 30


@cache
def lenient_parser() -> MarkdownIt:
    """Give a Markdown parser that takes a block for code only if it looks like code."""
    parser = block_parser()
    parser.block.ruler.at("code", _indented_code)
    parser.block.ruler.at("fence", _fence, INTERRUPTS)
    parse_blocks(parser, ["a"], {}, {})  # threads must not see half-made caches
    return parser


def disguise(lines: list[str]) -> dict[int, int]:
    """Change the lines so that the parser takes them for what they are.

    Give the far indented fences, each as its first line and the line after its last.
    """
    for first, end in _runs(lines):
        _hide_wrapped_markers(lines, first, end)
    fences = _underline_titles_outside_fences(lines)
    _indent_literal_blocks(lines)
    return fences


def _runs(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the first line and the end of each run of two or more lines that are not blank."""
    first = 0
    for has_text, run in groupby(map(bool, lines)):
        end = first + len(list(run))
        if has_text and end - first > 1:
            yield first, end
        first = end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _hide_wrapped_markers(lines: list[str], first: int, end: int) -> None:
    """Hide each dash or number that only a wrap brought to a line's start, as it is no marker."""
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
            lines[number] = f"{line[: _indent(line)]}x{line[_indent(line) + 1 :]}"


def _underline_titles_outside_fences(lines: list[str]) -> dict[int, int]:
    """Turn reStructuredText's titles into Markdown's, and give the far indented fences.

    One pass does both, because a row of tildes may underline a title, or open or close a fence.
    """
    fences: dict[int, int] = {}
    marks, first, column = "", 0, 0  # of the fence that is open
    for number, line in enumerate(lines):
        if not line:
            continue
        if marks and _indent(line) >= column:
            if line.lstrip().startswith(marks) and not line.lstrip().strip(marks[0]):
                marks = ""
                if lines[first].startswith(("    ", "\t")):
                    fences[first] = number + 1
            continue
        marks = ""
        if not number or not lines[number - 1]:
            _underline_title(lines, number)
        if ("```" in line or "~~~" in line) and (markers := MARKERS.match(line)):
            fence = _FENCE.fullmatch(lines[number], markers.end())
            if fence and not _is_no_fence(fence, is_over_text=any(lines[number + 1 : number + 2])):
                marks, first, column = fence[1], number, markers.end() if markers.end() > 1 else 0
    return fences


def _underline_title(lines: list[str], first: int) -> None:
    """If a reStructuredText title starts at this line, give it the underline that Markdown has."""
    has_overline = bool(ADORNMENT.fullmatch(lines[first]))
    under = first + has_overline + 1
    if under >= len(lines) or not ADORNMENT.fullmatch(underline := lines[under]):
        return
    title = lines[under - 1]
    if has_overline and (lines[first] != underline or underline[0] == "`"):
        return
    if not any(map(str.isalpha, title)) or title.startswith(("#", "```", "~~~")):
        return
    if len(underline) > 3 and underline[0] != "`":
        is_title = len(underline) >= len(title) - 2
    else:
        is_title = _fits_doubtful_underline(lines, under, has_overline)
    if is_title:
        lines[under] = "=" * len(underline)
        if has_overline:
            lines[first] = lines[under]


def _fits_doubtful_underline(lines: Sequence[str], under: int, has_overline: bool) -> bool:
    """Judge an underline that could be a fence or an ornament, being short or of backticks."""
    title, underline = lines[under - 1], lines[under]
    if len(title) > len(underline) or title[-1] in STOPS + PAUSES or underline[0] in "\"'.:":
        return False
    if not _FENCE.match(underline):
        return True
    if has_overline:
        return title.isalpha() and title[0].isupper() and len(title) == len(underline)
    below = lines[under + 1 : under + 1 + _LINES_JUDGED]
    if not below or not below[0]:
        return underline != "```" or underline not in below
    # Over text, it opens a fence if a line closes that. The next title's underline closes none.
    if underline[0] == "`" or underline not in below:
        return underline[0] == "~" and not title.islower() and title[0].isalpha()
    closer = under + 1 + below.index(underline)
    gap, last = lines[closer - 2 : closer]
    return not gap and len(last) <= len(underline) and last[:1].isalpha() and not last.islower()


def _indent_literal_blocks(lines: list[str]) -> None:
    """Indent what stands under reStructuredText's `::` far enough to be Markdown's code."""
    depth = None
    for number, line in enumerate(lines):
        if depth is not None and line and _indent(line) > depth:
            lines[number] = " " * 8 + line
        elif line:
            depth = _indent(line) if "::" in line and _announces_code(line) else None


def _announces_code(line: str) -> bool:
    """Tell whether reStructuredText takes what is indented under this line for code."""
    is_directive = line.lstrip().startswith("..")
    return bool(_CODE_DIRECTIVE.match(line)) if is_directive else line.endswith("::")


def _indented_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Run the parser's rule for indented code, unless the lines look like indented prose."""
    if not state.is_code_block(start):
        return False
    numbers = range(start, min(end, start + _LINES_JUDGED))
    run = list(takewhile(lambda number: not state.isEmpty(number), numbers))
    if not all(map(state.is_code_block, run)):  # only its first line is indented
        return False
    # A fence or formula further down shows nothing about the lines above it.
    run[1:] = takewhile(lambda number: number not in state.env["code"], run[1:])
    lines = [state.src[state.bMarks[n] + state.tShift[n] : state.eMarks[n]] for n in run]
    above = [line for line in state.env["lines"][max(0, start - 6) : start] if line]
    lead = next((line for line in reversed(above) if not line.lstrip().startswith(":")), "")
    is_code = _announces_code(lead) or _looks_like_code(lines, is_announced=lead.endswith(":"))
    return is_code and rules_block.code(state, start, end, silent)


def _looks_like_code(lines: Sequence[str], *, is_announced: bool) -> bool:
    """Judge indented lines by their shares of plain words and of signs of code.

    `is_announced` says that the line above them ends with a colon.
    """
    text = "\n".join(line[:200] for line in lines)
    if BULLET.match(text):
        return False
    words, signs = text.split(), len(_CODE_SIGN.findall(text))
    plain = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) / len(words)
    initial = next(filter(str.isalpha, text), "")
    if plain >= 0.75 and (initial.isupper() or _SENTENCE_END.search(text)):
        return plain < 0.95 and signs > len(words) / 5
    return signs > len(words) / 12 or (is_announced and len(words) < 8 * len(lines))


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Run the parser's rule for fenced code, unless the line only looks like a fence."""
    content = state.bMarks[start] + state.tShift[start]
    fence = _FENCE.fullmatch(state.src, content, state.eMarks[start])
    if not fence or _is_no_fence(
        fence, is_over_text=start + 1 < end and not state.isEmpty(start + 1)
    ):
        return False
    return rules_block.fence(state, start, end, silent)


def _is_no_fence(fence: re.Match[str], *, is_over_text: bool) -> bool:
    """Tell whether these tildes are an ornament, or these backticks open a quotation or a span."""
    marks, rest = fence.groups()
    if marks[0] == "`":
        return "''" in rest or "`" in rest
    return "~" in rest if rest else len(marks) > 5 or not is_over_text
