"""The feature vectors of one sentence, as each pass sees them."""

from collections.abc import Mapping, Sequence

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
        self._tokens = Tokens(tags, lemmas, Syntax(sentence.tree))
        self._pairing = settings.pairing
        self._value = VALUE_BESIDE_EVIDENCE if evidence else 1.0
        names = with_contextual_features(basic_features(self._tokens, pairing=self._pairing))
        if settings.feature_set == EXTENDED and settings.pairing:
            names = [a + b for a, b in zip(names, conjunctions(self._tokens), strict=True)]
        self.first_pass: list[Vector] = [dict.fromkeys(own, self._value) for own in names]
        for source, scores in evidence.items():
            for vector, score in zip(self.first_pass, scores, strict=True):
                # CRFsuite drops an attribute whose values sum below zero, so each sign has its own.
                direction = "for" if score > 0 else "against"
                vector[f"{source}.{direction}"] = min(abs(score), _SUREST_LOG_ODDS)
                vector[f"{source}.offset"] = 1.0

    def second_pass(self, initial: Sequence[bool]) -> list[Vector]:
        """The first pass's vectors and the global features of an initial segmentation."""
        boundaries = [position for position, found in enumerate(initial, start=1) if found]
        names = global_features(self._tokens, boundaries, pairing=self._pairing)
        return [
            vector | dict.fromkeys(own, self._value)
            for vector, own in zip(self.first_pass, with_contextual_features(names), strict=True)
        ]
