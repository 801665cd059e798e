"""Tells the line breaks that a writer meant from wraps, which fall where a line was full."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ..data.languages import CHINESE_OR_JAPANESE, COMBINING, UNSPACED
from ..data.stops import CLOSER, CLOSING_BRACKETS, FULL_STOPS, PAUSES, STOP, STOPS, any_of
from .lines import BARE_TIME, BULLET, GLYPHS, TIME_STAMP
from .notes import ends_in_abbreviation

# The margins at which people wrap. Narrower text must show an exact wrap on every line.
NARROWEST, WIDEST = 50, 130
# Edited text and proportional fonts leave lines this far short of the margin.
RAGGED = 0.8
# What opens a line of chat or of a form: `<nick> ` or `Name: `.
_LABEL = re.compile(
    r"<[\w@+|-]{1,30}>\s|[^\W\d_][\w.'’()/#&-]{0,30}(?: [\w.'’()/#&-]{1,20}){0,3} ?:\s"
)
# A stop or a colon at a line's end, with any closing marks or emoji after it.
_STOP = re.compile(rf"(?:{STOP}|[…:：])(?:\s|{CLOSER})*[^\w{PAUSES}]{{0,8}}$")
# The same for a full stop or a colon alone.
_FULL_STOP = re.compile(rf"{any_of(FULL_STOPS + ':：')}{CLOSER}*$")
# A word's end and a stop, and the first letter after them.
_STOP_AND_LETTER = re.compile(rf"{STOP}(?<=(?:[^\W\d_]|[{COMBINING}]){{2}}.) ([^\W\d_])")
# No line that was broken on purpose starts with one of these.
_TRAILING_MARKS = STOPS + PAUSES + CLOSING_BRACKETS
# A line's end at which nobody would break on purpose: an article, a conjunction or a hyphen.
_DANGLING = re.compile(
    r"(?:\b(?:the|a|an|of|and|or|but|than|because|whose|its|their|our|my|your)|\w[-–/])$"
)
# A line's end that mostly needs more words: a comma, a preposition or an auxiliary.
_LEADS_ON = re.compile(
    r"(?:[,;(–—-]|\b(?:to|in|on|at|by|for|from|with|into|as|that|which|who|if|when|is|are|was"
    r"|were|be|has|have|had|will|can|not))$"
)
_LETTER = re.compile(r"[^\W_]")
_WORDS_IN_A_GREETING = 4
# A character of Chinese or Japanese. A line with fewer than this many was not wrapped.
_UNSPACED = re.compile(f"[{UNSPACED}{CHINESE_OR_JAPANESE}]")
_NARROWEST_IN_IDEOGRAPHS = 20


@dataclass(frozen=True)
class PlainLine:
    """One line of a paragraph, with what is needed to judge the breaks around it."""

    # As a reader sees it, without markers or markup.
    text: str
    # As it was typed: its length, and that of its first word.
    width: int
    first_word: int

    @cached_property
    def initial(self) -> str:
        """The line's first letter or digit."""
        found = _LETTER.search(self.text)
        return found[0] if found else ""

    @cached_property
    def has_stop(self) -> bool:
        return bool(_STOP.search(self.text[-16:])) and not ends_in_abbreviation(self.text[-16:])

    @cached_property
    def has_stop_within(self) -> bool:
        """Whether one sentence ends, and the next starts, inside the line."""
        return any(not letter.islower() for letter in _STOP_AND_LETTER.findall(self.text))

    @property
    def is_capitalised(self) -> bool:
        """Whether it starts with a capital or a digit. A script with no capitals never does."""
        return self.initial.isupper() or not self.initial.isalpha()

    def ends_with(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.text, max(0, len(self.text) - 16)))


class Breaks:
    """Judges the breaks between one paragraph's lines, each by the shape of them all."""

    def __init__(self, lines: Sequence[PlainLine]) -> None:
        self._lines = lines
        # An address cannot be broken, and so may stick out.
        self._margin = max((line.width for line in lines if " " in line.text), default=0)
        self._widest = max(line.width for line in lines)
        # For each line, how wide the line above would be if it held this line's first word too.
        self._needed = [
            0,
            *(a.width + 1 + b.first_word for a, b in pairwise(lines)),
        ]
        self._labels = sum(bool(_LABEL.match(line.text)) for line in lines)
        self._bullets = sum(bool(BULLET.match(line.text)) for line in lines)
        self._times = sum(bool(BARE_TIME.match(line.text)) for line in lines)
        self._capitals = sum(line.is_capitalised for line in lines) / len(lines)
        # Whether no line's first word would have fitted on the line above.
        self._is_exact = all(needed > self._margin for needed in self._needed[1:])

    def is_meant(self, index: int, *, in_item: bool, is_indented: bool) -> bool:
        """Tell whether the line of this index opens a block.

        `in_item` says that the line above belongs to a list's item.
        """
        before, line = self._lines[index - 1], self._lines[index]
        if not line.initial or not before.initial or line.text[0] in _TRAILING_MARKS:
            return False
        if self._has_marker(index):
            return True
        if (
            (in_item and is_indented)
            or before.ends_with(_DANGLING)
            or ends_in_abbreviation(before.text[-16:])
        ):
            return False
        if in_item and line.initial.isupper() and self._needed[index] <= NARROWEST:
            return True
        if self._is_wrap(index):
            return False
        if self._is_chat or self._is_list:
            return True
        if line.initial.islower():
            return False
        if before.has_stop:
            return True
        if before.ends_with(_LEADS_ON):
            is_short = len(before.text.split()) <= _WORDS_IN_A_GREETING
            return is_short and before.text.endswith(",") and before.initial.isupper()
        return before.width < 0.6 * min(self._margin, WIDEST) or self._capitals > 0.7

    def _has_marker(self, index: int) -> bool:
        """Tell whether the line starts with a bullet, label or time that no wrap put there."""
        before, line = self._lines[index - 1], self._lines[index]
        if line.text[0] in GLYPHS or TIME_STAMP.match(line.text):
            return True
        follows_on = self._is_wrap(index) and not before.has_stop and before.text[-1] not in "；؛"
        if BULLET.match(line.text):
            return not follows_on or (
                self._bullets > 1 and 2 * self._bullets >= len(self._lines) - 1
            )
        for pattern, count in ((_LABEL, self._labels), (BARE_TIME, self._times)):
            if count > 1 and pattern.match(line.text):
                leads = pattern.match(self._lines[0].text) and (
                    before.has_stop or 2 * count > len(self._lines)
                )
                return bool(leads) or not (self._is_wrap(index) or before.ends_with(_DANGLING))
        return False

    def _is_wrap(self, index: int) -> bool:
        """Tell whether the break before this line fell because the line above was full."""
        before = self._lines[index - 1]
        if (
            not before.text.isascii()
            and len(_UNSPACED.findall(before.text)) >= _NARROWEST_IN_IDEOGRAPHS
        ):
            # Such a script is wrapped anywhere, so a line that stops with its sentence was ended.
            return not before.has_stop and before.width >= RAGGED * self._widest
        if not self._is_wrapped:
            return False
        return self._is_exact or self._needed[index] > max(RAGGED * self._margin, NARROWEST)

    @cached_property
    def _is_wrapped(self) -> bool:
        """Whether the paragraph as a whole was wrapped at some margin."""
        lines, margin = self._lines, self._margin
        if self._is_exact and self._is_prose and margin <= WIDEST:
            return self._needed[1] > NARROWEST or self._capitals < 1 or lines[0].text.isupper()
        if margin > WIDEST or max(self._needed) <= NARROWEST:
            return False
        if self._is_exact:
            return not self._is_list
        full = sum(needed > RAGGED * margin for needed in self._needed)
        return not (self._is_chat or self._is_list) or 3 * full > 2 * len(lines)

    @cached_property
    def _is_prose(self) -> bool:
        """Whether the paragraph has sentences that do not just end with their lines."""
        lines = self._lines
        if any(line.has_stop_within for line in lines):
            return True
        return lines[-1].has_stop and 2 * sum(line.has_stop for line in lines[:-1]) < len(lines)

    @cached_property
    def _is_chat(self) -> bool:
        """Whether the lines look like messages, which have few stops and often no capitals."""
        lines = self._lines
        if any(line.ends_with(_DANGLING) or line.has_stop_within for line in lines):
            return False
        if lines[0].initial.islower():
            return not lines[-1].ends_with(_FULL_STOP) or (
                len(lines) > 2 and self._margin < NARROWEST
            )
        return len(lines) > 2 and not any(line.ends_with(_FULL_STOP) for line in lines[1:])

    @cached_property
    def _is_list(self) -> bool:
        """Whether each line starts anew, though none has a marker."""
        lines = self._lines
        if len(lines) < 3 or self._capitals < 1 or all(line.text.isupper() for line in lines):
            return False
        return not any(line.ends_with(_LEADS_ON) or line.ends_with(_DANGLING) for line in lines[1:])
