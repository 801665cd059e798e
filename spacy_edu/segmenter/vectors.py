"""The feature vectors of one sentence, as each pass sees them."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from ..data.sentence import ParsedSentence
from .conjunctions import conjunctions
from .constituents import Constituents
from .crf import Vector
from .features import Tokens, basic_features, global_features, with_contextual_features
from .lemmas import lemma_of
from .settings import EXTENDED, FeatureRules, FeatureSettings


class SentenceVectors:
    """`evidence` holds other models' log-odds, by the name of their source, one a position."""

    def __init__(
        self,
        sentence: ParsedSentence,
        settings: FeatureSettings,
        lemma_table: Mapping[str, str],
        evidence: Mapping[str, Sequence[float]],
        rules: FeatureRules,
    ) -> None:
        tags = sentence.tree.tags
        forms = map(rules.spelling, sentence.words)
        lemmas = [lemma_of(form, tag, lemma_table) for form, tag in zip(forms, tags, strict=True)]
        self.tokens = Tokens(tags, lemmas, Constituents(sentence.tree))
        self.value = rules.value_beside_evidence if evidence else 1.0
        self._surest = rules.surest_log_odds
        self._settings = settings
        self._evidence = evidence

    @cached_property
    def first_pass(self) -> list[Vector]:
        basic = basic_features(self.tokens, pairing=self._settings.pairing)
        parts = zip(
            with_contextual_features(basic), self.conjunctions(), self.evidence(), strict=True
        )
        return [dict.fromkeys(a + b, self.value) | evidence for a, b, evidence in parts]

    def second_pass(self, initial: Sequence[bool]) -> list[Vector]:
        """The first pass's vectors and the global features of an initial segmentation."""
        names = with_contextual_features(self.global_features(initial))
        return [
            vector | dict.fromkeys(own, self.value)
            for vector, own in zip(self.first_pass, names, strict=True)
        ]

    def global_features(self, initial: Sequence[bool]) -> list[list[str]]:
        boundaries = [position for position, found in enumerate(initial, start=1) if found]
        return global_features(self.tokens, boundaries, pairing=self._settings.pairing)

    def conjunctions(self) -> list[list[str]]:
        if self._settings.feature_set == EXTENDED and self._settings.pairing:
            return conjunctions(self.tokens)
        return [[] for _ in range(1, len(self.tokens))]

    def evidence(self) -> list[Vector]:
        vectors: list[Vector] = [{} for _ in range(1, len(self.tokens))]
        for source, scores in self._evidence.items():
            for vector, score in zip(vectors, scores, strict=True):
                # CRFsuite drops an attribute whose values sum below zero, so each sign has its own.
                direction = "for" if score > 0 else "against"
                vector[f"{source}.{direction}"] = min(abs(score), self._surest)
                vector[f"{source}.offset"] = 1.0
        return vectors
