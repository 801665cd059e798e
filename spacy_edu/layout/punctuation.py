"""Decides where a cut may fall among punctuation marks, which the encoder sees with no spaces.

A position is the place before the block's word of that index. A run is the positions before, among
and after some marks in a row.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from ..data.languages import CHINESE_OR_JAPANESE
from ..data.passage import Block
from ..data.stops import (
    CLOSING_BRACKETS,
    FINAL_QUOTES,
    FULL_STOPS,
    OPENER,
    OPENING_BRACKETS,
    PAUSES,
    STOPS,
    WIDE_MARKS,
    any_of,
    beyond_ascii,
)
from .notes import EMOJI, EMOTICON

# A mark that belongs to the word before it.
_CLOSER = re.compile(
    rf"{any_of(STOPS + PAUSES + CLOSING_BRACKETS)}|[%…{EMOJI}\ufe0f\u200b-\u200d]|{EMOTICON}"
)
# A mark that belongs to the word after it.
_OPENER = re.compile(rf"{any_of(OPENING_BRACKETS + '¿¡$£€')}|#+")
# A dash, or hyphens that stand for one.
_DASH = re.compile(r"[—–―]+|--+")
_CLOSING = any_of(CLOSING_BRACKETS + FINAL_QUOTES + "\"＂'")
# Marks that end a sentence in another script: a stop, any closing marks, and any opening ones.
_SCRIPT_STOP = re.compile(rf"{any_of(beyond_ascii(STOPS))}+(?P<closers>{_CLOSING}*){OPENER}*")
_CHINESE_OR_JAPANESE, _HIRAGANA = re.compile(f"[{CHINESE_OR_JAPANESE}]"), re.compile("[ぁ-ゖ]")
# Any character of Chinese or Japanese, punctuation too.
_WIDE = re.compile(f"[{CHINESE_OR_JAPANESE}\u3001-\u303f\uff01-\uff5e]")
_BRACKET_DEPTHS = {
    mark: 1 if mark in OPENING_BRACKETS else -1
    for mark in OPENING_BRACKETS + CLOSING_BRACKETS
    if mark in WIDE_MARKS
}
# The most positions in a run that the model chooses between.
_MOST_RIVALS = 4


def with_marks_attached(block: Block, is_mark: Sequence[bool], is_spaced: Sequence[bool]) -> Block:
    """Give the block with at most one cut allowed in each run, so that no EDU is only marks.

    `is_mark` tells for each word whether it is a mark, and `is_spaced` whether whitespace lies
    before a cut there.
    """
    edu_starts, sentence_starts, moves = dict(block.edu_starts), list(block.sentence_starts), {}
    rivals: dict[int, Sequence[int]] = {}
    opening_quotes = _opening_quotes(block.words, is_spaced)
    depths = list(accumulate((_BRACKET_DEPTHS.get(word, 0) for word in block.words), initial=0))
    for run in _runs(is_mark):
        is_decided = any(
            edu_starts.get(p) or (p and block.sentence_starts[p]) for p in run if p < len(is_mark)
        )
        is_at_edge = run[0] == 0 or run[-1] == len(is_mark)
        allowed = (
            [] if is_decided or is_at_edge else _allowed(block, run, is_spaced, opening_quotes)
        )
        for position in run:
            if position not in allowed and 0 < position < len(is_mark):
                edu_starts.setdefault(position, False)
                if allowed:
                    moves[position] = min(allowed, key=lambda target: abs(target - position))
        if len(allowed) > 1:
            rivals |= dict.fromkeys(allowed, allowed)
        elif allowed and depths[allowed[0]] <= 0 and _ends_at_script_stop(block.words, run):
            sentence_starts[allowed[0]] = sentence_starts[allowed[0]] is not False
    return replace(
        block, sentence_starts=sentence_starts, edu_starts=edu_starts, moves=moves, rivals=rivals
    )


def _runs(is_mark: Sequence[bool]) -> Iterator[range]:
    start = 0
    for are_marks, run in groupby(is_mark):
        end = start + len(list(run))
        if are_marks:
            yield range(start, end + 1)
        start = end


def _opening_quotes(words: Sequence[str], is_spaced: Sequence[bool]) -> set[int]:
    """Give the positions of the opening quotation marks, among those whose shape does not show it.

    Whitespace on just one side shows what a straight mark does. Otherwise such marks open and close
    in turn. « opens unless » came first, as it does in German.
    """
    openers, is_open = set(), dict.fromkeys("\"＂'", False)
    first_angle = ""
    for position, word in enumerate(words):
        if word in ("«", "»"):
            first_angle = first_angle or word
            if word == first_angle == "«":
                openers.add(position)
        if word not in is_open:
            continue
        neighbours = "".join(words[max(0, position - 1) : position + 2])
        if word == "'" and not _WIDE.search(neighbours):  # it may be an apostrophe
            continue
        before = position == 0 or is_spaced[position]
        after = position + 1 == len(words) or is_spaced[position + 1]
        is_open[word] = not is_open[word] if before == after else before
        if is_open[word]:
            openers.add(position)
    return openers


def _ends_at_script_stop(words: Sequence[str], run: range) -> bool:
    """Tell whether a sentence ends in this run, at a stop such as 。 or । or ؟.

    An English model does not know these stops. After a quotation, a question or an exclamation, a
    Japanese particle may carry the sentence on.
    """
    stop = _SCRIPT_STOP.fullmatch("".join(words[run[0] : run[-1]]))
    if stop is None:
        return False
    mark = stop[0][0]
    if unicodedata.normalize("NFKC", mark).isascii():  # the model reads it as ! or ?
        if not _CHINESE_OR_JAPANESE.match(words[run[0] - 1][-1]):
            return False
    elif mark in FULL_STOPS and not stop["closers"]:
        return True
    return not _HIRAGANA.match(words[run[-1]])


def _allowed(
    block: Block, run: range, is_spaced: Sequence[bool], opening_quotes: set[int]
) -> list[int]:
    """Give the positions in a run at which a cut would leave each mark with its words."""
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
        # Turns are not trusted in English, whose quotations may run over several paragraphs.
        is_ascii = (words[run[0] - 1] + words[run[-1]]).isascii()
        openers = [
            position
            for position in free
            if _OPENER.fullmatch(words[position])
            or words[position] in "“‘"
            or (position in opening_quotes and not is_ascii)
        ]
        free = openers[:1] or free[-1:]
    return free if len(free) <= _MOST_RIVALS else free[:2] + free[-2:]


def _opens(mark: str, is_spaced: bool) -> bool:
    """Tell whether a mark belongs to the word after it.

    French opens a quotation with « after a space. German closes one with it, after no space.
    """
    return bool(_OPENER.fullmatch(mark)) or (mark == "«" and is_spaced)


def _closes(words: Sequence[str], position: int, is_spaced: Sequence[bool], run: range) -> bool:
    """Tell whether a mark belongs to the word before it.

    A mark with a space before it and none after it, as in `...and`, mostly does not.
    """
    mark, leads = words[position], list(is_spaced[position : position + 2]) == [True, False]
    if mark == "»":
        return not (leads and position + 1 == run[-1])
    return bool(_CLOSER.match(mark)) and (not leads or mark[0] in ",;!?)]")
