"""Values a sentence by how many of its words a written summary of the text is likely to have."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple

from .shortening import Wording
from .words import FUNCTION_WORDS, words_of


class Signals(NamedTuple):
    """The signs that a summary has a content word. The same record holds the signs' weights.

    centrality: the logarithm of the number of sentences that have the word.
    position: 1 if the first sentence has the word, and less the later the word first comes.
    nuclearity: 1 if a sentence under no satellite has the word, and less under each satellite.
    is_name: whether the word has a capital letter inside a sentence.
    length: its number of letters, up to six, over six.
    vocabulary: the logarithm of the number of distinct content words in the text.
    bias: always 1.
    """

    centrality: float
    position: float
    nuclearity: float
    is_name: float
    length: float
    vocabulary: float
    bias: float = 1.0


# A logistic regression on GUM's train summaries: `python -m benchmarks.summaries GUM --fit`.
WEIGHTS = Signals(1.29, 2.55, 0.29, 0.72, 1.16, -0.77, -1.12)
# The share of those summaries that have each of these words. It favours written prose over talk.
_FUNCTION_WORD_SHARES = {
    **{"and": 0.93, "the": 0.81, "a": 0.73, "to": 0.66, "of": 0.6, "in": 0.58, "with": 0.4},
    **{"for": 0.37, "on": 0.33, "as": 0.23, "by": 0.22, "from": 0.2},
}
# Chosen on GUM's dev summaries: what is left of a word's value each time that it is used, and the
# extra value of each character in the first sentence.
_REPEATED_CONTENT_WORD, _REPEATED_FUNCTION_WORD, _LEAD_BONUS = 0.25, 0.55, 0.01
_STEM_LENGTH = 6
_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+")


class Candidate(NamedTuple):
    """A sentence that a summary may hold.

    whole, short: its wording with all its satellites, and without those that can go.
    depth: the number of satellites that hold its most nuclear EDU.
    needs: the indices of the sentences that must stand in the summary with it.
    """

    whole: Wording
    short: Wording
    depth: int
    needs: frozenset[int]


class Ranking:
    """Values the candidates. `texts` are all the sentences, with headings and fragments."""

    def __init__(
        self, candidates: Mapping[int, Candidate], texts: Sequence[str], weights: Signals = WEIGHTS
    ) -> None:
        self._values = _FUNCTION_WORD_SHARES | {
            stem: 1 / (1 + math.exp(-sum(map(mul, weights, signals))))
            for stem, signals in word_signals(candidates, texts).items()
        }
        self._stems = {index: stems_of(c.short.text) for index, c in candidates.items()}
        self._bonuses = {
            index: _LEAD_BONUS * len(candidate.short.text) / math.sqrt(place)
            for place, (index, candidate) in enumerate(candidates.items(), start=1)
        }
        self._used = Counter[str]()

    def value(self, group: Sequence[int]) -> float:
        """Give what some sentences would add to those that are chosen so far."""
        total, added = sum(self._bonuses[index] for index in group), Counter[str]()
        for stem in (stem for index in group for stem in self._stems[index]):
            left = _REPEATED_FUNCTION_WORD if stem in FUNCTION_WORDS else _REPEATED_CONTENT_WORD
            total += self._values.get(stem, 0) * left ** (self._used[stem] + added[stem])
            added[stem] += 1
        return total

    def mark_chosen(self, index: int) -> None:
        """Lower the value of a chosen sentence's words, so that the summary does not repeat it."""
        self._used.update(self._stems[index])


def word_signals(candidates: Mapping[int, Candidate], texts: Sequence[str]) -> dict[str, Signals]:
    """Give the signals of each content word of the texts, by its stem."""
    counts, firsts, depths = Counter[str](), dict[str, int](), dict[str, int]()
    for place, text in enumerate(texts, start=1):
        for stem in dict.fromkeys(stems_of(text)):
            if stem not in FUNCTION_WORDS:
                counts[stem] += 1
                firsts.setdefault(stem, place)
    for candidate in sorted(candidates.values(), key=lambda candidate: -candidate.depth):
        depths |= dict.fromkeys(stems_of(candidate.whole.text), candidate.depth)
    names = set(stems_of(" ".join(name for text in texts for name in _NAME.findall(text))))
    return {
        stem: Signals(
            centrality=math.log(count),
            position=1 / math.sqrt(firsts[stem]),
            nuclearity=1 / (1 + depths[stem]) if stem in depths else 0,
            is_name=stem in names,
            length=len(stem) / _STEM_LENGTH,
            vocabulary=math.log(len(counts)),
        )
        for stem, count in counts.items()
    }


def stems_of(text: str) -> list[str]:
    """List a text's words. A content word is cut short, so that "ferry" and "ferries" agree."""
    return [word if word in FUNCTION_WORDS else _stem(word) for word in words_of(text)]


def _stem(word: str) -> str:
    stem = word.rstrip("seiy")
    return (stem if len(stem) > 2 and stem not in FUNCTION_WORDS else word)[:_STEM_LENGTH]
