"""Where among punctuation marks a cut may fall. The encoder sees no spaces, and cannot tell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ..data.block import Block
from .notes import EMOJI, EMOTICON

_CLOSER = re.compile(
    rf"[.,;:!?)\]}}%…。，、；：！？）」』》】،؛؟{EMOJI}\ufe0f\u200b-\u200d]|{EMOTICON}"
)
_OPENER = re.compile(r"[(\[{¿¡$£€（「『《【„]|#+")
_DASH = re.compile(r"[—–―]+|--+")
_MOST_RIVALS = 4


def with_marks_attached(block: Block, is_mark: Sequence[bool], is_spaced: Sequence[bool]) -> Block:
    """Allow one cut in each run of marks, so that no unit is only punctuation.

    `is_spaced` tells whether whitespace lies before the cut at each word.
    """
    edu_starts, moves = dict(block.edu_starts), {}
    rivals: dict[int, Sequence[int]] = {}
    for run in _runs(is_mark):
        is_decided = any(
            edu_starts.get(p) or (p and block.sentence_starts[p]) for p in run if p < len(is_mark)
        )
        is_at_edge = run[0] == 0 or run[-1] == len(is_mark)
        allowed = [] if is_decided or is_at_edge else _allowed(block, run, is_spaced)
        for position in run:
            if position not in allowed and 0 < position < len(is_mark):
                edu_starts.setdefault(position, False)
                if allowed:
                    moves[position] = min(allowed, key=lambda own: abs(own - position))
        if len(allowed) > 1:
            rivals |= dict.fromkeys(allowed, allowed)
    return replace(block, edu_starts=edu_starts, moves=moves, rivals=rivals)


def _runs(is_mark: Sequence[bool]) -> Iterator[range]:
    """The positions before, among and after each run of marks."""
    start = 0
    for are_marks, run in groupby(is_mark):
        end = start + len(list(run))
        if are_marks:
            yield range(start, end + 1)
        start = end


def _allowed(block: Block, run: range, is_spaced: Sequence[bool]) -> list[int]:
    words = block.words
    free = [
        position
        for position in run
        if position not in block.edu_starts
        and not _opens(words[position - 1], is_spaced[position - 1])
        and (position == run[-1] or not _closes(words, position, is_spaced, run))
    ]
    if spaced := [position for position in free if is_spaced[position]]:
        free = spaced
    elif _DASH.fullmatch("".join(words[run[0] : run[-1]])):
        free = [position for position in free if position in (run[0], run[-1])]
    else:
        # With no space to go by, only a bracket or an opening quotation mark may open a unit.
        openers = [own for own in free if _OPENER.fullmatch(words[own]) or words[own] in "“‘"]
        free = openers[:1] or free[-1:]
    return free if len(free) <= _MOST_RIVALS else free[:2] + free[-2:]


def _opens(mark: str, is_set_off: bool) -> bool:
    """French sets « off on both sides, and German closes with it."""
    return bool(_OPENER.fullmatch(mark)) or (mark == "«" and is_set_off)


def _closes(words: Sequence[str], position: int, is_spaced: Sequence[bool], run: range) -> bool:
    """A mark that is set off before and joined on after, as in `...and`, opens instead."""
    mark, leads = words[position], list(is_spaced[position : position + 2]) == [True, False]
    if mark == "»":
        return not (leads and position + 1 == run[-1])
    return bool(_CLOSER.match(mark)) and (not leads or mark[0] in ",;!?)]")
