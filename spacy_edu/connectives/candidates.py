"""Finds the phrases that may be connectives, and describes each one's surroundings to the network.

All of it counts the words of a section: a run of sentences that the network takes at once.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..data.encoded import EncodedSentence

Indices = NDArray[np.int64]
Phrase = tuple[str, ...]
Stretch = tuple[int, int]  # the index of a first word, and the index after the last

# An argument is a run of slots. The slots are the sentences before the connective's, and then the
# EDUs of its own sentence. The slot OWN starts at the connective. The outermost EDUs share a slot.
EARLIER, EACH_SIDE = 3, 6
OWN, SLOTS = EARLIER + EACH_SIDE, EARLIER + 2 * EACH_SIDE + 1
_REACH = 20  # EDUs on each side, however long the sentence is
# What starts at a word.
WORD, EDU, SENTENCE, BLOCK = GAPS = range(4)
SIZES = np.array([1, 2, 3, 5, 8, 13, 21])
_SENTENCES_IN_A_SECTION = 48


class Lexicon:
    """The phrases that may be connectives, and the words that the network knows by name."""

    def __init__(self, phrases: Sequence[Phrase], words: Sequence[str]) -> None:
        self.phrases, self.words = list(phrases), list(words)
        self.word_ids = {word: number for number, word in enumerate(words, start=1)}
        self.by_first_word = defaultdict(list)
        for number, phrase in sorted(enumerate(phrases), key=lambda pair: -len(pair[1])):
            self.by_first_word[phrase[0]].append((number, list(phrase)))


class Candidate(NamedTuple):
    """A place where the lexicon's phrase of this number stands, perhaps inside a longer one."""

    first: int
    end: int
    phrase: int
    is_inside: bool


class Section:
    """Some consecutive sentences. The first `context` of them only serve as arguments."""

    def __init__(
        self, sentences: Sequence[EncodedSentence], edu_starts: Sequence[int], context: int
    ) -> None:
        self.sentences, self.context = sentences, context
        self.words = [word.lower() for sentence in sentences for word in sentence.words]
        self.offsets = [offsets for sentence in sentences for offsets in sentence.offsets]
        self.edges = list(accumulate((len(s.words) for s in sentences), initial=0))
        starts = [start for start, _ in self.offsets]
        inside = edu_starts[
            bisect_left(edu_starts, starts[0]) : bisect_right(edu_starts, starts[-1])
        ]
        self.cuts = sorted({*self.edges, *(bisect_left(starts, start) for start in inside)})
        self.gaps = np.full(len(starts) + 1, WORD)
        self.gaps[self.cuts] = EDU
        self.gaps[self.edges] = [BLOCK if s.opens_block else SENTENCE for s in sentences] + [
            SENTENCE
        ]

    def vectors(self) -> NDArray[np.float32]:
        return np.concatenate([sentence.vectors for sentence in self.sentences], dtype=np.float32)

    def sentence_at(self, word: int) -> int:
        return bisect_right(self.edges, word) - 1

    def candidates(self, lexicon: Lexicon) -> list[Candidate]:
        """List the places where a phrase stands, in order and the longer first."""
        found, words, phrases, reach = [], self.words, lexicon.by_first_word, 0
        for start, stop in pairwise(self.edges[self.context :]):
            for first in [word for word in range(start, stop) if words[word] in phrases]:
                for number, phrase in phrases[words[first]]:
                    if (end := first + len(phrase)) <= stop and words[first:end] == phrase:
                        found.append(Candidate(first, end, number, end <= reach))
                        reach = max(reach, end)
        return found

    def slots(self, candidate: Candidate) -> list[Stretch]:
        """Give the words in each slot around a connective. A slot that is not used is empty."""
        sentence = self.sentence_at(candidate.first)
        start, stop = self.edges[sentence : sentence + 2]
        own = bisect_left(self.cuts, candidate.first)
        before = self.cuts[max(bisect_left(self.cuts, start), own - _REACH) : own]
        # An EDU that is nothing but the connective joins the next.
        later = bisect_right(self.cuts, candidate.end)
        *after, last = self.cuts[later : min(bisect_right(self.cuts, stop), later + _REACH)] or [
            stop
        ]
        start = before[0] if before else start
        edges = [
            *(self.edges[max(0, sentence - back)] for back in range(EARLIER, 0, -1)),
            *([start] * EACH_SIDE + before[:1] + before[1:][1 - EACH_SIDE :])[-EACH_SIDE:],
            candidate.first,
            *(after[:EACH_SIDE] + [last] * EACH_SIDE)[:EACH_SIDE],
            last,
        ]
        slots = list(pairwise(edges))
        # In a sentence so long that its start is out of reach, so are the earlier sentences.
        return slots if start == self.edges[sentence] else [(0, 0)] * EARLIER + slots[EARLIER:]


def sections(sentences: Sequence[EncodedSentence], edu_starts: Sequence[int]) -> Iterator[Section]:
    """Cut a text into sections. `edu_starts` are character offsets."""
    for first in range(0, len(sentences), _SENTENCES_IN_A_SECTION):
        start = max(0, first - EARLIER)
        yield Section(sentences[start : first + _SENTENCES_IN_A_SECTION], edu_starts, first - start)


class SenseInputs(NamedTuple):
    """For each candidate: some single words, some stretches of words, and its marks.

    A mark is a small fact, such as the word before, that selects a row of learned weights.
    """

    words: Indices
    stretches: Indices
    marks: Indices

    @classmethod
    def of(cls, section: Section, found: Sequence[Candidate], lexicon: Lexicon) -> "SenseInputs":
        first, end, phrase, is_inside = np.array(found, np.int64).T
        cuts, last = np.array(section.cuts), len(section.words) - 1
        clause_end = cuts[np.searchsorted(cuts, end, "right").clip(max=len(cuts) - 1)]
        earlier_start = cuts[(np.searchsorted(cuts, first) - 1).clip(0)]
        before, after = (first - 1).clip(0), end.clip(max=last)
        words = np.stack([before, first, after, (end + 1).clip(max=last)], 1)
        stretches = np.stack([earlier_start, first, end, clause_end], 1).reshape(-1, 2, 2)
        known = [
            [lexicon.word_ids.get(section.words[word], 0) for word in side.tolist()]
            for side in (before, after)
        ]
        marks = [phrase, is_inside, section.gaps[first], section.gaps[end], *known]
        return cls(words, stretches, np.stack(marks, 1))


class ArgumentInputs(NamedTuple):
    """For each connective: the words of each slot, and each slot's marks."""

    slots: Indices
    marks: Indices

    @classmethod
    def of(cls, section: Section, found: Sequence[Candidate]) -> "ArgumentInputs":
        slots = np.array([section.slots(candidate) for candidate in found], np.int64)
        starts, ends = slots[..., 0], slots[..., 1]
        marks = [
            np.broadcast_to(np.arange(SLOTS), starts.shape),
            section.gaps[starts] * len(GAPS) + section.gaps[ends],
            np.searchsorted(SIZES, ends - starts),
        ]
        return cls(slots, np.stack(marks, -1))
