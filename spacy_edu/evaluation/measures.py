"""The measures. Offsets here count only characters other than whitespace, so that two
annotations of one text can be compared however each was tokenised and spaced."""

import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from itertools import accumulate, pairwise

from ..data.document import Document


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
        return set(pairwise([*sorted(self.edus), self.length]))


def visible_before(text: str) -> list[int]:
    """For each offset, how many characters other than whitespace precede it."""
    return list(accumulate((not character.isspace() for character in text), initial=0))


def without_whitespace(text: str) -> str:
    return re.sub(r"\s+", "", text)


@dataclass(frozen=True)
class Confusion:
    found: int = 0
    spurious: int = 0
    missed: int = 0
    rejected: int = 0  # candidates that neither side marks

    @classmethod
    def of(
        cls, gold: Iterable[object], predicted: Iterable[object], candidates: Iterable[object] = ()
    ) -> "Confusion":
        gold, predicted = set(gold), set(predicted)
        neither = set(candidates) - gold - predicted
        return cls(
            len(gold & predicted), len(predicted - gold), len(gold - predicted), len(neither)
        )

    def __add__(self, other: "Confusion") -> "Confusion":
        return Confusion(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def other_class(self) -> "Confusion":
        return Confusion(self.rejected, self.missed, self.spurious, self.found)

    def prf(self) -> tuple[float, float, float]:
        """Precision, recall and F1, each 0 where there is nothing to divide by."""
        predicted, gold = self.found + self.spurious, self.found + self.missed
        return (
            self.found / max(predicted, 1),
            self.found / max(gold, 1),
            2 * self.found / max(predicted + gold, 1),
        )

    def kappa(self) -> float:
        """Cohen's kappa, with each candidate as one decision."""
        total = max(sum(astuple(self)), 1)
        gold, predicted = (self.found + self.missed) / total, (self.found + self.spurious) / total
        by_chance = gold * predicted + (1 - gold) * (1 - predicted)
        agreed = (self.found + self.rejected) / total
        return (agreed - by_chance) / (1 - by_chance) if by_chance < 1 else 1.0


@dataclass(frozen=True)
class Tally:
    """Counts that add up over documents."""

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
