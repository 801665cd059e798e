"""The feature vectors of one sentence, as each pass sees them."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..data.passage import ParsedSentence
from .constituents import Constituents
from .crf import Vector, probability
from .extra_features import conjunctions, word_features, word_pairs
from .features import Tokens, basic_features_of, global_features, paired, with_contextual_features
from .lemmas import lemma_of
from .settings import TABLE_1, WORDS, FeatureRules, FeatureSettings


def boundaries_in(labels: Sequence[bool]) -> list[int]:
    """Give the positions that are labelled as boundaries."""
    return [position for position, found in enumerate(labels, start=1) if found]


class SentenceVectors:
    """Computes one sentence's features, for the first and for the second pass.

    `evidence` holds other models' log-odds of a boundary at each position. Its keys are "encoder"
    and, for an adapted model, "base".
    """

    def __init__(
        self,
        sentence: ParsedSentence,
        settings: FeatureSettings,
        lemma_table: Mapping[str, str],
        evidence: Mapping[str, Sequence[float]],
        rules: FeatureRules,
    ) -> None:
        self._tree = sentence.tree
        pairs = zip(map(rules.spelling, sentence.words), sentence.tree.tags, strict=True)
        self._lemmas = [lemma_of(form, tag, lemma_table) for form, tag in pairs]
        self.value = rules.value_beside_evidence if evidence else 1.0
        self._surest = rules.surest_log_odds
        self._settings, self.pairing = settings, settings.pairing
        self._evidence = evidence

    def __len__(self) -> int:
        """The number of positions."""
        return len(self._lemmas) - 1

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self._tree.tags, self._lemmas, Constituents(self._tree))

    def by_token(self) -> list[list[str]]:
        """List the basic features of each token."""
        if self._settings.feature_set == WORDS:
            return word_features(self._lemmas)
        return [basic_features_of(self.tokens, token) for token in range(len(self._lemmas))]

    @cached_property
    def first_pass(self) -> list[Vector]:
        """The feature vector of each position in pass 1."""
        basic = paired(self.by_token(), pairing=self.pairing)
        parts = zip(
            with_contextual_features(basic), self.conjunctions(), self.evidence(), strict=True
        )
        return [dict.fromkeys(a + b, self.value) | evidence for a, b, evidence in parts]

    def second_pass(self, initial: Sequence[bool]) -> list[Vector]:
        """Give the vectors of pass 2: those of pass 1, plus the global features of its labels."""
        by_position = global_features(self.tokens, boundaries_in(initial), pairing=self.pairing)
        names = with_contextual_features(by_position)
        return [
            vector | dict.fromkeys(global_names, self.value)
            for vector, global_names in zip(self.first_pass, names, strict=True)
        ]

    def conjunctions(self) -> list[list[str]]:
        """List each position's features that combine both its sides, if the model has any."""
        if self._settings.feature_set == TABLE_1 or not self.pairing:
            return [[] for _ in range(len(self))]
        if self._settings.feature_set == WORDS:
            return word_pairs(self._lemmas)
        return conjunctions(self.tokens)

    @cached_property
    def _evidence_columns(self) -> dict[str, list[float]]:
        """The value at each position of each feature that is made from the evidence."""
        columns, last = dict[str, list[float]](), len(self) - 1
        for source, scores in self._evidence.items():
            odds = list(map(probability, scores))
            columns |= {
                # CRFsuite drops an attribute whose values sum below zero, so each sign has its own.
                f"{source}.for": [min(s, self._surest) if s > 0 else 0.0 for s in scores],
                f"{source}.against": [min(-s, self._surest) if s < 0 else 0.0 for s in scores],
                f"{source}.offset": [1.0] * len(scores),
                # The evidence has allowed for neighbouring boundaries already. These three
                # features let the CRF cancel its transitions, which would count them again.
                f"{source}.previous": [0.0, *odds][:-1],
                f"{source}.next": [*odds, 0.0][1:],
                f"{source}.edge": [float(i in (0, last)) for i in range(len(scores))],
            }
        return columns

    def evidence(self) -> list[Vector]:
        """Give each position's features that are made from the evidence."""
        columns = self._evidence_columns.items()
        return [
            {name: values[i] for name, values in columns if values[i]} for i in range(len(self))
        ]

    def weighed_evidence(self, passes: Sequence[Mapping[str, float]]) -> NDArray[np.float64]:
        """Give what the evidence adds to each position's log-odds, under each pass's weights."""
        columns = self._evidence_columns
        weights = np.array([[by_name.get(name, 0.0) for name in columns] for by_name in passes])
        values = np.array(list(columns.values())).reshape(len(columns), len(self))
        return (weights[:, :, None] * values).sum(1)
