"""Segments a sentence in two passes, as in Section 4 of Feng & Hirst (2014)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..data.passage import ParsedSentence
from .chain import Chain, Labelling
from .crf import Crf, Vector, log_odds
from .settings import ARRAYS, FeatureRules, FeatureSettings
from .tables import WeightTables
from .vectors import SentenceVectors


@dataclass(frozen=True)
class Featuriser:
    """Computes a sentence's features.

    `adapted` is the segmenter that this one builds on, if any. Its scores become one more feature.
    """

    settings: FeatureSettings
    lemmas: Mapping[str, str]
    adapted: "Segmenter | None" = None
    rules: FeatureRules = field(default_factory=FeatureRules)

    @property
    def needs_evidence(self) -> bool:
        """Whether these features, or those of the base segmenter, use the encoder's scores."""
        adapted = self.adapted
        return self.settings.evidence or bool(adapted and adapted.featuriser.needs_evidence)

    def __call__(self, sentence: ParsedSentence) -> SentenceVectors:
        evidence: dict[str, Sequence[float]] = {}
        if self.settings.evidence and sentence.evidence is not None:
            evidence["encoder"] = sentence.evidence[1:]
        if self.adapted is not None:
            evidence["base"] = [log_odds(p) for p in self.adapted(sentence).probabilities]
        return SentenceVectors(sentence, self.settings, self.lemmas, evidence, self.rules)


@dataclass(frozen=True)
class Segmentation:
    """The labels from both passes, and the feature vectors that the last pass saw.

    Index 0 is the position between the first two words.
    """

    initial: Labelling
    final: Labelling
    vectors: list[Vector]


@dataclass(frozen=True)
class Segmenter:
    """Labels a sentence with one or two CRFs. Without global features there is no second CRF."""

    featuriser: Featuriser
    first: Crf
    second: Crf | None
    scoring: str = ARRAYS

    def __call__(self, sentence: ParsedSentence) -> Labelling:
        """Label a sentence by the fast path, or with CRFsuite if the model's `scoring` says so."""
        if self.scoring == ARRAYS:
            return self.last_chain(sentence).labelling()
        return self.in_full(sentence).final

    def in_full(self, sentence: ParsedSentence) -> Segmentation:
        """Run both passes as the paper did, with every feature spelt out and CRFsuite's tagger.

        This is the reference that the fast path is tested against.
        """
        decided, vectors = _decided(sentence), self.featuriser(sentence)
        initial = self.first.label(vectors.first_pass, decided)
        if self.second is None:
            return Segmentation(initial, initial, vectors.first_pass)
        with_global = vectors.second_pass(initial.is_boundary)
        return Segmentation(initial, self.second.label(with_global, decided), with_global)

    def last_chain(self, sentence: ParsedSentence) -> Chain:
        """Score both passes with arrays, and give the last pass's chain. This is the fast path."""
        decided, vectors = _decided(sentence), self.featuriser(sentence)
        scores = self._tables.shared_scores(vectors)
        initial = Chain(scores[0].tolist(), self.first.transitions, decided)
        if self.second is None:
            return initial
        with_global = scores[1] + self._tables.global_scores(vectors, initial.best())
        return Chain(with_global.tolist(), self.second.transitions, decided)

    @cached_property
    def _tables(self) -> WeightTables:
        return WeightTables(self.first.weights, self.second.weights if self.second else {})


def _decided(sentence: ParsedSentence) -> dict[int, bool]:
    """Give the labels that the caller has fixed, by their index in the chain."""
    return {position - 1: label for position, label in sentence.constraints.items()}
