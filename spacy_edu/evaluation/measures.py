"""The measures of a segmentation: precision, recall, F1 and kappa.

Offsets here count only the characters that are not whitespace. Two annotations of one text can then
be compared however each was tokenised and spaced.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import astuple, dataclass
from itertools import accumulate, pairwise
from typing import TypeVar

from ..data.document import Document

Label = TypeVar("Label", bound=Hashable)


@dataclass(frozen=True)
class Annotation:
    """Where a text's EDUs, sentences and words start."""

    length: int
    edus: frozenset[int]
    sentences: frozenset[int]
    words: frozenset[int]

    @classmethod
    def of(cls, document: Document) -> "Annotation":
        before = visible_before(document.text)

        def visible(offsets: Iterable[int]) -> frozenset[int]:
            return frozenset(before[offset] for offset in offsets) - {before[-1]}

        return cls(
            before[-1],
            visible(edu.start for edu in document.require_edus()),
            visible([*(document.sentence_starts or ()), *document.paragraph_starts()]),
            visible(start for start, _ in document.tokens_or_words()),
        )

    def spans(self) -> set[tuple[int, int]]:
        """Give each EDU's start and end."""
        return set(pairwise([*sorted(self.edus), self.length]))


def visible_before(text: str) -> list[int]:
    """Count, for each offset, the characters before it that are not whitespace."""
    return list(accumulate((not character.isspace() for character in text), initial=0))


def without_whitespace(text: str) -> str:
    return re.sub(r"\s+", "", text)


def cohen_kappa(pairs: Mapping[tuple[Label, Label], int]) -> float | None:
    """Compute Cohen's kappa from how often each pair of labels was given to one item.

    It is None if there are no items, and 1 if both sides give them all one and the same label.
    """
    first, second, agreed = Counter[Label](), Counter[Label](), 0
    for (gold, predicted), count in pairs.items():
        first[gold] += count
        second[predicted] += count
        agreed += count * (gold == predicted)
    if not (total := first.total()):
        return None
    by_chance = sum(count * second[label] for label, count in first.items())
    return (total * agreed - by_chance) / (total**2 - by_chance) if by_chance < total**2 else 1.0


@dataclass(frozen=True)
class Confusion:
    """The counts of a yes-or-no decision: true and false positives, false and true negatives."""

    found: int = 0
    spurious: int = 0
    missed: int = 0
    rejected: int = 0  # candidates that neither side marks

    @classmethod
    def of(
        cls, gold: Iterable[object], predicted: Iterable[object], candidates: Iterable[object] = ()
    ) -> "Confusion":
        """Compare two sets of marked items. `candidates` holds all that could have been marked."""
        gold, predicted = set(gold), set(predicted)
        neither = set(candidates) - gold - predicted
        return cls(
            len(gold & predicted), len(predicted - gold), len(gold - predicted), len(neither)
        )

    def __add__(self, other: "Confusion") -> "Confusion":
        return Confusion(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def other_class(self) -> "Confusion":
        """Count the same decisions with "no" as the positive answer."""
        return Confusion(self.rejected, self.missed, self.spurious, self.found)

    def prf(self) -> tuple[float, float, float]:
        """Give precision, recall and F1, each 0 where there is nothing to divide by."""
        predicted, gold = self.found + self.spurious, self.found + self.missed
        return (
            self.found / max(predicted, 1),
            self.found / max(gold, 1),
            2 * self.found / max(predicted + gold, 1),
        )

    def kappa(self) -> float:
        """Give Cohen's kappa, with each candidate as one decision. It is 1 if there are none."""
        outcomes = (True, True), (False, True), (True, False), (False, False)
        kappa = cohen_kappa(dict(zip(outcomes, astuple(self), strict=True)))
        return 1.0 if kappa is None else kappa


@dataclass(frozen=True)
class Tally:
    """The counts of boundaries and of whole EDUs. Tallies of several documents can be added."""

    in_sentence: Confusion = Confusion()
    all_boundaries: Confusion = Confusion()
    spans: Confusion = Confusion()

    @classmethod
    def of(cls, gold: Annotation, predicted: Annotation) -> "Tally":
        starts = gold.sentences
        return cls(
            Confusion.of(gold.edus - starts, predicted.edus - starts, gold.words - starts),
            Confusion.of(gold.edus, predicted.edus, gold.words | predicted.words),
            Confusion.of(gold.spans(), predicted.spans()),
        )

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.in_sentence + other.in_sentence,
            self.all_boundaries + other.all_boundaries,
            self.spans + other.spans,
        )

    def scores(self, key: str = "edu") -> dict[str, float]:
        """Name each score as spaCy does, after the span group `key`.

        As in the paper, the B class is the in-sentence boundaries, and the C class the other words.
        """
        b_class, c_class = self.in_sentence.prf(), self.in_sentence.other_class().prf()
        measures = {
            key: b_class,
            f"{key}_c": c_class,
            f"{key}_macro": tuple((b + c) / 2 for b, c in zip(b_class, c_class, strict=True)),
            f"{key}_all": self.all_boundaries.prf(),
            f"spans_{key}": self.spans.prf(),
        }
        return {
            f"{name}_{letter}": value
            for name, values in measures.items()
            for letter, value in zip("prf", values, strict=True)
        }
