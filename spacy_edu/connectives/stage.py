"""The engine's stage that finds a segmented document's connectives."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..data.connectives import Argument, Connective, second_level
from ..data.document import Document
from ..data.encoded import EncodedSentence
from ..encoding.encoder import Encoder
from ..encoding.reader import Reader
from .candidates import (
    OWN,
    ArgumentInputs,
    Candidate,
    Lexicon,
    Section,
    SenseInputs,
    Stretch,
    sections,
)
from .encoding import encoded_sentences
from .network import ConnectiveNetwork, argument_choices, open_choices

# The second halves that each first half of a pair can have.
PAIRS = {
    "either": ["or"],
    "neither": ["nor"],
    "both": ["and"],
    "whether": ["or"],
    "not only": ["but also", "but", "also"],
    "not just": ["but also", "but", "also"],
    "on the one hand": ["on the other hand"],
    "on one hand": ["on the other hand"],
    "if": ["then"],
}
_PAIR_REACH = 4  # the second half is among so many connectives after the first
# A candidate is kept if it is this likely to be a connective of any sense.
_LEAST_ODDS = 0.6
# What is left at an argument's start when its connective is taken off.
_PAUSES = frozenset({",", ":", ";", "-", "--", "–", "—"})


@dataclass(frozen=True)
class ConnectiveTagger:
    """Finds the connectives among a text's vectors. It has no state, so threads may share it."""

    lexicon: Lexicon
    senses: Sequence[str]
    network: ConnectiveNetwork
    pairs: Mapping[str, Sequence[str]]

    def __call__(
        self, sentences: Sequence[EncodedSentence], edu_starts: Sequence[int]
    ) -> list[Connective]:
        return [found for part in sections(sentences, edu_starts) for found in self._found(part)]

    def _found(self, section: Section) -> list[Connective]:
        if not (candidates := section.candidates(self.lexicon)):
            return []
        totals = self.network.totals(section.vectors())
        inputs = SenseInputs.of(section, candidates, self.lexicon)
        vectors = self.network.candidates(totals, inputs)
        odds = _softmax(self.network.sense_scores(vectors, inputs))[:, 1:]
        if not (kept := _likeliest(candidates, odds.sum(1).tolist())):
            return []
        found, odds = [candidates[index] for index in kept], odds[kept]
        # The label is chosen first, as the sum of its directions, and then the direction.
        of_labels = (odds @ self._same_label).clip(max=1)
        senses = np.where(of_labels > of_labels.max(1)[:, None] - 1e-6, odds, -1).argmax(1).tolist()

        around = ArgumentInputs.of(section, found)
        scores = self.network.argument_scores(totals, vectors[kept], around)
        choices = np.where(open_choices(around.slots), scores, -np.inf).argmax(1)
        stretches = list(
            map(_arguments, around.slots.tolist(), argument_choices()[choices].tolist())
        )

        connectives, paired = [], self._paired(section, found, senses, stretches)
        pairs = {half: pair for pair in paired for half in pair}
        for index, candidate in enumerate(found):
            leader, other = pairs.get(index, (index, index))
            halves, sense = sorted([found[leader], found[other]]), senses[leader]
            start, end = section.offsets[candidate.first][0], section.offsets[candidate.end - 1][1]
            arguments = tuple(_without(halves, section, words) for words in stretches[leader])
            score = float(of_labels[leader, sense])
            connectives.append(Connective(start, end, (self.senses[sense],), arguments, score))
        return connectives

    @cached_property
    def _same_label(self) -> NDArray[np.float32]:
        labels = np.array(list(map(second_level, self.senses)))
        return np.equal.outer(labels, labels).astype(np.float32)

    def _paired(
        self,
        section: Section,
        found: Sequence[Candidate],
        senses: Sequence[int],
        arguments: Sequence[Sequence[Stretch]],
    ) -> Iterator[tuple[int, int]]:
        """Yield the indices of each pair's halves. First comes the half that is in Arg2.

        That is the "or" of "either … or", and the "if" of "if … then".
        """
        names = [" ".join(self.lexicon.phrases[candidate.phrase]) for candidate in found]
        for first, name in enumerate(names):
            following = range(first + 1, min(first + 1 + _PAIR_REACH, len(found)))
            rivals = [name, *self.pairs[name]] if name in self.pairs else []
            second = next((index for index in following if names[index] in rivals), first)
            if names[second] == name:
                continue
            start, later = found[first].first, found[second].first
            are_close = section.sentence_at(start) == section.sentence_at(later)
            if name != "if":
                if are_close or arguments[second][0][0] <= start:
                    yield second, first
            elif are_close and (arguments[first][1][1] == later or senses[first] == senses[second]):
                yield first, second


@dataclass(frozen=True)
class ConnectiveStage:
    """Runs a tagger on documents. `load_reader` gives its `encoder` ready to run."""

    tagger: ConnectiveTagger
    encoder: Encoder
    load_reader: Callable[[], Reader]

    def __call__(self, document: Document) -> list[Connective]:
        """Find the connectives of a document that has tokens and EDUs."""
        if document.encoded is not None and document.encoded.encoder == self.encoder:
            sentences = document.encoded.sentences
        else:
            sentences = encoded_sentences(self.load_reader(), document)
        return self.tagger(sentences, [edu.start for edu in document.require_edus()])


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    odds = np.exp(scores - scores.max(1)[:, None])
    return odds / odds.sum(1)[:, None]


def _likeliest(candidates: Sequence[Candidate], odds: Sequence[float]) -> list[int]:
    """Give the indices of the likely connectives, in order. Of two that overlap, one is kept."""
    kept, taken = [], set[int]()
    for index in sorted((i for i, p in enumerate(odds) if p > _LEAST_ODDS), key=lambda i: -odds[i]):
        if taken.isdisjoint(words := range(*candidates[index][:2])):
            kept.append(index)
            taken.update(words)
    return sorted(kept)


def _arguments(slots: Sequence[Stretch], choice: Sequence[int]) -> list[Stretch]:
    """Give the words of both arguments. In a text of one clause, Arg1 has none."""
    first1, last1, first2, last2 = choice
    if slots[first1][0] == slots[first1][1] or slots[first2][0] == slots[first2][1]:
        return [(0, 0), slots[OWN]]
    return [(slots[first1][0], slots[last1][1]), (slots[first2][0], slots[last2][1])]


def _without(halves: Sequence[Candidate], section: Section, words: Stretch) -> Argument:
    """Give an argument's offsets, less the connective where that stands at its edge."""
    first, end = words
    for half in halves:
        if half.first == first < end:
            first = half.end
            first += first < end and section.words[first] in _PAUSES
        elif half.end == end > first:
            end = half.first
    return ((section.offsets[first][0], section.offsets[end - 1][1]),) if first < end else ()
