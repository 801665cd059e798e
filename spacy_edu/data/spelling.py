"""Gives a word's typographic variants one spelling, so that they cannot move a boundary."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

ESCAPED_BRACKETS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Spelling:
    """The rules that normalise a word, in the order in which they apply. Each model stores them."""

    whole_words: Pairs = tuple(ESCAPED_BRACKETS.items())
    longest_word: int = 60  # far longer than any real word; bounds the cost of an endless one
    # Each character of the first string becomes the second.
    marks: Pairs = (("‘’‚‛‹›`´ʼ", "'"), ("“”„‟«»", '"'), ("‐‑−", "-"), ("―", "—"))
    normal_form: Literal["NFC", "NFKC"] = "NFKC"
    unseen_categories: tuple[str, ...] = ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp")
    # A pattern, and what it becomes.
    runs: Pairs = (("''", '"'), ("--+", "—"))

    def __post_init__(self) -> None:
        self._normalised("'")  # rules that cannot be applied should fail when they are read

    def __call__(self, word: str) -> str:
        """Give the word with straight quotes, one kind of dash and no invisible characters."""
        if word.isascii() and word.isalnum():
            return word[: self.longest_word]
        return _remembered(self, word) if len(word) < self.longest_word else self._normalised(word)

    def _normalised(self, word: str) -> str:
        word = dict(self.whole_words).get(word, word)[: self.longest_word]
        plain = {ord(mark): plain_mark for marks, plain_mark in self.marks for mark in marks}
        word = unicodedata.normalize(self.normal_form, word.translate(plain))
        word = "".join(c for c in word if unicodedata.category(c) not in self.unseen_categories)
        for pattern, replacement in self.runs:
            word = re.sub(pattern, replacement, word)
        return word


_remembered = lru_cache(maxsize=4096)(Spelling._normalised)


def without_lone_surrogates(text: str) -> str:
    """Replace each lone half of a surrogate pair. JSON can hold these, but spaCy cannot."""
    return _LONE_SURROGATE.sub("\ufffd", text)
