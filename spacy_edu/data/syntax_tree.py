"""Constituency trees as plain data, and in the Penn Treebank's bracket notation.

Trees from every source are normalised in the same way.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..errors import EduError
from .spelling import ESCAPED_BRACKETS

# Phrases with these labels are removed, and their children kept. Constituency parsers disagree on
# whether to make them, and one CRF has to work with every parser.
SPLICED_LABELS = frozenset({"", "ROOT", "TOP", "VROOT", "S1", "NML"})
UNKNOWN_ROOT, UNKNOWN_TAG = "X", "UNK"
_PARTS = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|[^\s()]+")
_ESCAPES = re.compile("|".join(ESCAPED_BRACKETS))
_TRACE = "-NONE-"
# The time for each word's features grows with the tree's depth. Real trees stay under 100 levels.
DEEPEST_TREE = 1000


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


def write_brackets(words: Sequence[str], tree: SyntaxTree) -> str:
    """Write a sentence's tree on one line, as in (S (NP (PRP We)) (VP (VBD left)))."""
    opening: dict[int, list[str]] = defaultdict(list)
    for phrase in tree.phrases:
        opening[phrase.start].append(f"({phrase.label} ")
    closing = Counter(phrase.end - 1 for phrase in tree.phrases)
    return " ".join(
        f"{''.join(opening[i])}({_escaped(tag)} {_escaped(word)}){')' * closing[i]}"
        for i, (word, tag) in enumerate(zip(words, tree.tags, strict=True))
    )


def _escaped(word: str) -> str:
    return "_".join(word.split()).replace("(", "-LRB-").replace(")", "-RRB-")


def read_brackets(text: str, source: str) -> Iterator[tuple[list[str], SyntaxTree]]:
    """Yield the words and the normalised tree of each sentence.

    `source` names the text in error messages. Traces are dropped.
    """
    words: list[str] = []
    tags: list[str] = []
    phrases: list[tuple[int, int, str]] = []
    unclosed: list[int] = []
    tree_start = 0

    def fault(offset: int, cause: str) -> EduError:
        line = text.count("\n", 0, offset) + 1
        return EduError(f"{source}, line {line}: {cause}. Trees look like (S (NP (PRP We)) ...).")

    for part in _PARTS.finditer(text):
        tag, word, label = part.groups()
        if not unclosed:
            tree_start = part.start()
        if word is not None:
            if tag != _TRACE:
                words.append(_ESCAPES.sub(lambda escape: ESCAPED_BRACKETS[escape[0]], word))
                tags.append(tag)
        elif label is not None:
            if len(unclosed) >= DEEPEST_TREE:
                raise fault(part.start(), f"the tree is over {DEEPEST_TREE} levels deep")
            unclosed.append(len(phrases))
            phrases.append((len(words), len(words), label))
        elif part[0] == ")" and unclosed:
            index = unclosed.pop()
            phrases[index] = (phrases[index][0], len(words), phrases[index][2])
        else:
            raise fault(part.start(), f"{part[0][:30]!r} is out of place")
        if not unclosed:
            if words:
                yield words, SyntaxTree.normalised(tags, phrases)
            words, tags, phrases = [], [], []
    if unclosed:
        raise fault(tree_start, "the tree that starts here is never closed")
