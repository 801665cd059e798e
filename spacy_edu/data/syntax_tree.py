"""Constituency trees as plain data. Trees from every source are normalised in the same way."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

# Phrases with these labels are removed, and their children kept. Constituency parsers disagree on
# whether to make them, and one CRF has to work with every parser.
SPLICED_LABELS = frozenset({"", "ROOT", "TOP", "VROOT", "S1", "NML"})
UNKNOWN_ROOT, UNKNOWN_TAG = "X", "UNK"


class Constituent(NamedTuple):
    """A phrase over the words from `start` up to, but not including, `end`."""

    start: int
    end: int
    label: str


@dataclass(frozen=True)
class SyntaxTree:
    """A tag for each word, and the phrases in pre-order. The first phrase spans every word."""

    tags: tuple[str, ...]
    phrases: tuple[Constituent, ...]

    @classmethod
    def normalised(
        cls, tags: Iterable[str], phrases: Iterable[tuple[int, int, str]]
    ) -> "SyntaxTree":
        """Build a tree from nested phrases. Of phrases with equal spans, give the outermost first.

        Labels lose their function tags, and a root is added if no phrase spans every word.
        """
        tags = tuple(tags)
        bare = (Constituent(start, end, _bare_label(label)) for start, end, label in phrases)
        kept = [p for p in bare if p.start < p.end and p.label not in SPLICED_LABELS]
        kept.sort(key=lambda phrase: (phrase.start, -phrase.end))
        if not kept or kept[0][:2] != (0, len(tags)):
            kept.insert(0, Constituent(0, len(tags), UNKNOWN_ROOT))
        return cls(tags, tuple(kept))

    @classmethod
    def joined(cls, parts: Sequence["SyntaxTree"]) -> "SyntaxTree":
        """Put the trees of a sentence's consecutive parts under one root."""
        if len(parts) == 1:
            return parts[0]
        tags: list[str] = []
        phrases: list[tuple[int, int, str]] = []
        for part in parts:
            offset = len(tags)
            phrases += [(start + offset, end + offset, label) for start, end, label in part.phrases]
            tags += part.tags
        return cls.normalised(tags, phrases)

    def select(self, words: Sequence[int]) -> "SyntaxTree":
        """Give the tree over just these words, whose indices must be in order.

        An index that is repeated stands for a word that was split in several.
        """
        phrases = [
            (bisect_left(words, start), bisect_left(words, end), label)
            for start, end, label in self.phrases
        ]
        return SyntaxTree.normalised((self.tags[i] for i in words), phrases)

    def part(self, start: int, end: int) -> "SyntaxTree":
        """Give the tree of the phrases that lie wholly between the words `start` and `end`."""
        first, last = (bisect_left(self.phrases, (edge,)) for edge in (start, end))
        phrases = [(p.start - start, p.end - start, p.label) for p in self.phrases[first:last]]
        inside = [phrase for phrase in phrases if phrase[1] <= end - start]
        return SyntaxTree.normalised(self.tags[start:end], inside)


@lru_cache(maxsize=1024)
def _bare_label(label: str) -> str:
    """Drop function tags and indices: NP-SBJ-1 is NP."""
    return re.split(r"(?<=.)[-=]", label, maxsplit=1)[0]
