"""The two passes: Section 4 of Feng & Hirst (2014)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..data.sentence import ParsedSentence
from .chain import Chain, Labelling
from .crf import Crf, Vector, log_odds
from .settings import ARRAYS, FeatureRules, FeatureSettings
from .tables import WeightTables
from .vectors import SentenceVectors


@dataclass(frozen=True)
class Featuriser:
    """All that decides a sentence's features. `adapted` is the model that this one builds on."""

    settings: FeatureSettings
    lemmas: Mapping[str, str]
    adapted: "Segmenter | None" = None
    rules: FeatureRules = field(default_factory=FeatureRules)

    @property
    def needs_evidence(self) -> bool:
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
    """Both passes' results, and the vectors that the last one saw. Index 0 is position 1."""

    initial: Labelling
    final: Labelling
    vectors: list[Vector]


@dataclass(frozen=True)
class Segmenter:
    """The two CRFs. Without global features there is no second."""

    featuriser: Featuriser
    first: Crf
    second: Crf | None
    scoring: str = ARRAYS

    def __call__(self, sentence: ParsedSentence) -> Labelling:
        """Label a sentence, by the fast path or, as the paper did, by CRFsuite."""
        if self.scoring == ARRAYS:
            return self.last_chain(sentence).labelling()
        return self.in_full(sentence).final

    def in_full(self, sentence: ParsedSentence) -> Segmentation:
        """The reference: every feature spelt out, and CRFsuite's own tagger."""
        decided, vectors = _decided(sentence), self.featuriser(sentence)
        initial = self.first.label(vectors.first_pass, decided)
        if self.second is None:
            return Segmentation(initial, initial, vectors.first_pass)
        with_global = vectors.second_pass(initial.is_boundary)
        return Segmentation(initial, self.second.label(with_global, decided), with_global)

    def last_chain(self, sentence: ParsedSentence) -> Chain:
        """The fast path: the same two passes, scored as arrays."""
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
    return {position - 1: label for position, label in sentence.constraints.items()}
