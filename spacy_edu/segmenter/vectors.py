"""The feature vectors of one sentence, as each pass sees them."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from ..sentence import ParsedSentence
from .conjunctions import conjunctions
from .crf import Vector
from .features import Tokens, basic_features, global_features, with_contextual_features
from .lemmas import lemma_of
from .settings import EXTENDED, FeatureSettings
from .syntax import Syntax

# Evidence and the tree come from one encoder, so they largely say the same. Where there is
# evidence the other features count for less, which lets one CRF learn their weights from every
# sentence and the evidence's weight only from sentences that the encoder never saw.
VALUE_BESIDE_EVIDENCE = 0.4
_SUREST_LOG_ODDS = 12.0


class SentenceVectors:
    """`evidence` holds other models' log-odds, by the name of their source, one a position."""

    def __init__(
        self,
        sentence: ParsedSentence,
        settings: FeatureSettings,
        lemma_table: Mapping[str, str],
        evidence: Mapping[str, Sequence[float]],
    ) -> None:
        tags = sentence.tree.tags
        lemmas = [
            lemma_of(w, tag, lemma_table) for w, tag in zip(sentence.words, tags, strict=True)
        ]
        self.tokens = Tokens(tags, lemmas, Syntax(sentence.tree))
        self.value = VALUE_BESIDE_EVIDENCE if evidence else 1.0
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
                vector[f"{source}.{direction}"] = min(abs(score), _SUREST_LOG_ODDS)
                vector[f"{source}.offset"] = 1.0
        return vectors
