"""Flags the Markdown inside a block: emphasis, links, code, formulas, tags and entities.

markdown-it gives no offsets for these, so its rules are watched as they run.
"""

import html
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from ..data.languages import COMBINING
from ..data.stops import ASCII_STOPS, STOP, STOPS
from .formulas import Formula, formula_at
from .outline import ATTACHED, SYNTAX, UNREAD, VERBATIM, Line, Outline

# Some of the parser's rules take quadratic time, so a longer block is parsed in parts.
LONGEST_PART = 20_000
# Read in place of code that is no words: a noun that could be anything.
PLACEHOLDER = "foo"
# A character with which some markup starts.
_MAY_HOLD_MARKUP = re.compile(r"[\\`*_~\[<&$]")
# A word or number with the punctuation that prose puts around it.
_WORD = rf"""[("'“‘\[]*[$£€]?\w+(?:[-–—'’.,:/&]\w+)*%?[-–—,;:…{STOPS})\]"'”’]*"""
_WORDS = re.compile(rf"{_WORD}(?:\s+{_WORD})*")
# Before code, words that show it to be a name: "the `if` branch", "run `make all`".
_ARTICLE_BEFORE = re.compile(r"\b(?:an?|the|each|this)\s+[*_\[]*\Z", re.IGNORECASE)
_COMMAND_BEFORE = re.compile(
    r"\b(?:(?:run|call|enter|try)(?:s|ing|ning)?|(?:typ|us|execut)(?:e|es|ing)|command):?\s+\Z",
    re.IGNORECASE,
)
_KEYWORDS = {"if", "else", "for", "while", "as", "in", "where", "when", "and", "or", "with", "let"}
# Three words or more with a stop or a comma at their end.
_SENTENCE_LIKE = re.compile(
    rf"[^\W\d_][\w{COMBINING}'’,;]*(?:\s+[\w{COMBINING}'’,;]+){{2,}}(?:,|{STOP})"
)
# reStructuredText's role before code, as in :func:`run`.
_ROLE = re.compile(r"(?<![\w:])(?::[a-z]+){1,2}:\Z")
# A tag that goes with the word before it: a closing tag, a comment or a line break.
_CLOSING_TAG = re.compile(r"</|<[!?]|<br\b", re.IGNORECASE)
# An HTML element of code, up to its closing tag.
_CODE_ELEMENT = re.compile(r"<(code|kbd|tt|samp)\b[^<>]*>([^<]+)(?=</\1>)", re.IGNORECASE)
# Two apostrophes that close a quotation, as in TeX.
_TEX_CLOSER = re.compile(rf"[\w,{ASCII_STOPS}]''(?!\w)")
_RULES: dict[str, Callable[[StateInline, bool], bool]] = {
    "escape": rules_inline.escape,
    "backticks": rules_inline.backtick,
    "strikethrough": rules_inline.strikethrough.tokenize,
    "emphasis": rules_inline.emphasis.tokenize,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "autolink": rules_inline.autolink,
    "html_inline": rules_inline.html_inline,
    "entity": rules_inline.entity,
}
_RULES_BY_START = {
    "\\": ["escape"],
    "`": ["backticks"],
    "~": ["strikethrough"],
    "*": ["emphasis"],
    "_": ["emphasis"],
    "[": ["link"],
    "!": ["image"],
    "<": ["autolink", "html_inline"],
    "&": ["entity"],
}


class _Match(NamedTuple):
    """Where one of the parser's rules matched, and the tokens that it made."""

    rule: str
    start: int
    end: int
    tokens: list[Token]
    # For a link, where its text ends.
    label_end: int


def mark_inline(
    outline: Outline, lines: Sequence[Line], references: dict[str, Any], *, is_strict: bool
) -> None:
    """Flag the markup in one block's lines. Unless strict, backticks may be quotation marks."""
    text, first, last = outline.text, lines[0].content, lines[-1].end
    if not _MAY_HOLD_MARKUP.search(text, first, last):
        return
    parts, position = [], first
    for line in lines:
        gap = line.content - position
        parts += ["\n".ljust(gap) if gap else "", text[line.content : line.end]]
        position = line.end
    source, start = "".join(parts), 0
    while start < len(source):
        end = start + LONGEST_PART
        if end < len(source):
            end = source.rfind(" ", start + LONGEST_PART // 2, end) + 1 or end
        part = source[start:end]
        found: list[_Match] = []
        formulas: list[Formula] = []
        env = {"references": references, "source": part, "is_strict": is_strict}
        env |= {"found": found, "formulas": formulas}
        _parser().inline.parse(part, _parser(), env, [])
        for match in found:
            _mark(outline, match, first + start)
        for formula in formulas:
            opening, content_start, content_end, closing = (first + start + i for i in formula)
            mark_code(outline, opening, content_start, content_end)
            outline.closing_markup(content_end, closing)
        start = end


@cache
def _parser() -> MarkdownIt:
    """Give a Markdown parser whose rules record their matches in the `env` that it is run with."""
    parser = MarkdownIt("commonmark").enable("strikethrough").disable("fragments_join")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    parser.inline.ruler.disable(list(_RULES))
    parser.inline.ruler.push("markup", _markup)
    parser.parseInline("*a*")  # its first use builds caches, which threads must not see half made
    return parser


def _markup(state: StateInline, silent: bool) -> bool:
    """Run just the rules that can match at this character, which is quicker than trying all."""
    character = state.src[state.pos]
    if character in "$\\" and _formula(state, silent):
        return True
    return any(_watched(name, state, silent) for name in _RULES_BY_START.get(character, ()))


def _formula(state: StateInline, silent: bool) -> bool:
    """Step over a formula, so that its `_` and `*` are not taken for emphasis, and record it."""
    formula = formula_at(state.src, state.pos, state.posMax)
    if formula is None:
        return False
    if not silent and state.src is state.env.get("source"):
        state.env["formulas"].append(formula)
    state.pos = formula.end
    return True


def _watched(name: str, state: StateInline, silent: bool) -> bool:
    """Run the parser's rule of this name, and record where it matched."""
    start, count = state.pos, len(state.tokens)
    if not _RULES[name](state, silent):
        return False
    if state.src is not state.env.get("source"):  # an image's description
        return True
    if name == "backticks":
        fence = len(run := state.src[start : state.pos]) - len(run.lstrip("`"))
        if fence == len(run):
            return True
        if not state.env["is_strict"] and _is_no_code(state.src, start, state.pos, fence):
            state.pos = start + fence
            return True
    if not silent:
        label_end = state.md.helpers.parseLinkLabel(state, start, True) if name == "link" else 0
        state.env["found"].append(_Match(name, start, state.pos, state.tokens[count:], label_end))
    return True


def _is_no_code(source: str, start: int, end: int, fence: int) -> bool:
    """Tell whether these backticks are quotation marks or apostrophes."""
    content, before, after = (
        source[start + fence : end - fence],
        source[start - 1 : start],
        source[end : end + 1],
    )
    closer_opens = content[-1] in " \n([—" and not content[0].isspace() and after.strip() != ""
    are_apostrophes = (before + content[0]).isalpha() and before != "" and " " in content
    is_closed_within = _TEX_CLOSER.search(content) and fence == 2
    return bool(
        (closer_opens and (after.isalnum() or "'" in content))
        or are_apostrophes
        or is_closed_within
        or _SENTENCE_LIKE.fullmatch(content)
    )


def _mark(outline: Outline, match: _Match, offset: int) -> None:
    """Flag one match's markup. `offset` is where the parsed string starts in the text."""
    start, end = offset + match.start, offset + match.end
    source = outline.text[start:end]
    if match.rule in ("emphasis", "strikethrough"):
        _mark_delimiters(outline, match, offset)
    elif match.rule == "link":
        outline.opening_markup(start, start + 1)
        outline.closing_markup(offset + match.label_end, end)
    elif match.rule in ("backticks", "autolink"):
        fence = 1 if match.rule == "autolink" else len(source) - len(source.lstrip("`"))
        role = _ROLE.search(outline.text, max(0, start - 30), start)
        mark_code(outline, role.start() if role else start, start + fence, end - fence)
        outline.closing_markup(end - fence, end)
    elif match.rule == "entity":
        if source != (meaning := html.unescape(source)):
            outline.read_as(start, end, meaning, SYNTAX)
    elif match.rule == "escape":
        if source[1:2].isspace():
            outline.closing_markup(start, start + 1)
        elif len(source) > 1 and source[1].isascii() and not source[1].isalnum():
            outline.opening_markup(start, start + 1)
    elif element := _CODE_ELEMENT.match(outline.text, start):
        mark_code(outline, start, *element.span(2))
    elif _CLOSING_TAG.match(source):
        outline.closing_markup(start, end)
    else:
        outline.opening_markup(start, end)


def _mark_delimiters(outline: Outline, match: _Match, offset: int) -> None:
    """Flag the marks of emphasis that found a partner. The parser has emptied their tokens."""
    width = 1 if match.rule == "emphasis" else 2
    tokens = match.tokens[-((match.end - match.start) // width) :]
    position = offset + match.end - width * len(tokens)
    last_closer = max((i for i, token in enumerate(tokens) if token.nesting < 0), default=-2)
    for i, token in enumerate(tokens):
        if not token.content:
            closes = i <= last_closer + 1 and token.nesting <= 0
            (outline.closing_markup if closes else outline.opening_markup)(
                position, position + width
            )
        position += width


def mark_code(outline: Outline, opening: int, start: int, end: int) -> None:
    """Flag code or a formula from `start` to `end`, and its delimiter from `opening` on.

    It is read as it stands if it is plain words, and otherwise as one noun.
    """
    content = outline.text[start:end]
    first, words = end - len(content.lstrip()), content.strip()
    before = outline.text[max(0, opening - 16) : opening]
    is_named = (words.partition(" ")[0] in _KEYWORDS and _ARTICLE_BEFORE.search(before)) or (
        " " in words and _COMMAND_BEFORE.search(before)
    )
    outline.opening_markup(opening, start)
    if not words or (_WORDS.fullmatch(words) and not is_named):
        outline.mark(start, end, VERBATIM | ATTACHED)
    else:
        outline.mark(start, end, VERBATIM | ATTACHED | UNREAD)
        outline.read_as(first, end, PLACEHOLDER, VERBATIM | ATTACHED)
