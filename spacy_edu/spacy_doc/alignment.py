"""Finds a tokenizer's tokens in the text, for tokenizers that do not keep the text as it was.

spaCy's Korean tokenizer collapses whitespace, and a user's may drop or change characters.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..data.blank_lines import LINE_BREAK

# A token is looked for this many characters past the end of the one before it.
_REACH = 40
_WHITESPACE, _WORD = re.compile(r"\s*"), re.compile(r"\S+")


class Placed(NamedTuple):
    """A word's offsets in the text, and the index of the token that it comes from, if any."""

    start: int
    end: int
    token: int | None


def placed_words(text: str, tokens: Sequence[str]) -> Iterator[Placed]:
    """Yield words that cover all of the text but its whitespace, in order.

    Text that no token matches is split at whitespace. A token that is not in the text is left out.
    A token that reaches over a line break is split there, as a block may start on the next line.
    """
    visible = [(index, token.strip()) for index, token in enumerate(tokens) if token.strip()]
    position = 0
    for number, (index, token) in enumerate(visible):
        following = visible[number + 1][1] if number + 1 < len(visible) else ""
        if extent := _next_extent(text, position, token, following):
            start, end = extent
            if start > position:
                yield from _split_at_whitespace(text, position, start, None)
            if LINE_BREAK.search(text, start, end) or "\u2029" in token:
                yield from _split_at_whitespace(text, start, end, index)
            else:
                yield Placed(start, end, index)
            position = end
    yield from _split_at_whitespace(text, position, len(text), None)


def _next_extent(text: str, position: int, token: str, following: str) -> tuple[int, int] | None:
    """Give the token's start and end, at `position` or a little after it."""
    gap = _WHITESPACE.match(text, position)
    start = gap.end() if gap else position
    if text.startswith(token, start):
        return start, start + len(token)
    if end := _end_if_normalised(text, start, token):
        return start, end
    found = text.find(token, start, start + _REACH + len(token))
    # If the following token comes sooner, this match is some later word that is spelt the same.
    if found < 0 or (following and text.find(following, start, found) >= 0):
        return None
    return found, found + len(token)


def _end_if_normalised(text: str, start: int, token: str) -> int | None:
    """Give the token's end, if it is the text at `start` in another case, width or spacing."""
    wanted = _normalised(token)
    for end in range(start + 1, min(len(text), start + 2 * len(token) + _REACH) + 1):
        found = _normalised(text[start:end])
        if found == wanted and not text[end - 1].isspace():
            return end
        if not wanted.startswith(found):
            break
    return None


def _normalised(text: str) -> str:
    return "".join(unicodedata.normalize("NFKD", text).casefold().split())


def _split_at_whitespace(text: str, start: int, end: int, token: int | None) -> Iterator[Placed]:
    return (Placed(*word.span(), token) for word in _WORD.finditer(text, start, end))
