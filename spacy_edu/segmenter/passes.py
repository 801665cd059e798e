"""The two passes: Section 4 of Feng & Hirst (2014)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..sentence import ParsedSentence
from .crf import Crf, Labelling, Vector, log_odds
from .settings import FeatureSettings
from .vectors import SentenceVectors


@dataclass(frozen=True)
class Featuriser:
    """All that decides a sentence's features. `base` is the model that this one adapts."""

    settings: FeatureSettings
    lemmas: Mapping[str, str]
    base: "Segmenter | None" = None

    @property
    def needs_evidence(self) -> bool:
        return self.settings.evidence or bool(self.base and self.base.featuriser.needs_evidence)

    def __call__(self, sentence: ParsedSentence) -> SentenceVectors:
        evidence: dict[str, Sequence[float]] = {}
        if self.settings.evidence and sentence.evidence is not None:
            evidence["encoder"] = sentence.evidence[1:]
        if self.base is not None:
            evidence["base"] = [log_odds(p) for p in self.base(sentence).final.probabilities]
        return SentenceVectors(sentence, self.settings, self.lemmas, evidence)


@dataclass(frozen=True)
class Segmentation:
    """Both passes' results, and the vectors that the last one saw. Index 0 is position 1."""

    initial: Labelling
    final: Labelling
    vectors: list[Vector]


@dataclass(frozen=True)
class Segmenter:
    """Without global features there is no second pass."""

    featuriser: Featuriser
    first: Crf
    second: Crf | None

    def __call__(self, sentence: ParsedSentence) -> Segmentation:
        decided = {position - 1: label for position, label in sentence.constraints.items()}
        vectors = self.featuriser(sentence)
        initial = self.first.label(vectors.first_pass, decided)
        if self.second is None:
            return Segmentation(initial, initial, vectors.first_pass)
        with_global = vectors.second_pass(initial.is_boundary)
        return Segmentation(initial, self.second.label(with_global, decided), with_global)
