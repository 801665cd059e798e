"""The fast path of the CRFs: both CRFs' weights as arrays.

Table 1 uses a token's feature many times: on either side of a position, again for the previous and
the next position, and again in pass 2. Here the feature has one integer id, and one row holds its
weights for all those uses. So it is looked up only once.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, repeat

import numpy as np
from numpy.typing import NDArray

from .features import global_values, stretch_features
from .vectors import SentenceVectors, boundaries_in

Scores = NDArray[np.float64]
_PREVIOUS, _CURRENT, _NEXT = range(3)
_CONTEXTS = {"previous": _PREVIOUS, "next": _NEXT}
_SIDES = {"left": 0, "right": 1}
_NO_NAMES = ("",)  # `reduceat` cannot add up an empty group


class _Table:
    """A row of weights for each feature, by its id. Id 0 stands for every unknown one."""

    def __init__(self, *shape: int) -> None:
        self._ids: dict[str, int] = {}
        self._rows = np.zeros((1, *shape))

    def id_for(self, name: str) -> int:
        return self._ids.setdefault(name, len(self._ids) + 1)

    def fill(self, entries: Sequence[tuple[float, ...]]) -> None:
        """Set the weights.

        An entry is an id, a place in its row, and the weights of both passes.
        """
        self._rows = np.zeros((len(self._ids) + 1, *self._rows.shape[1:]))
        columns = np.array(entries).reshape(-1, self._rows.ndim + 1)
        self._rows[tuple(columns[:, :-2].astype(int).T)] = columns[:, -2:]

    def sums(self, groups: Sequence[Sequence[str]]) -> Scores:
        """Add up the rows of each group of feature names."""
        filled = [names or _NO_NAMES for names in groups]
        *starts, count = accumulate(map(len, filled), initial=0)
        ids = np.fromiter(map(self._ids.get, chain.from_iterable(filled), repeat(0)), int, count)
        # Flat rows are added nearly twice as fast.
        rows = self._rows.reshape(len(self._rows), -1).take(ids, axis=0)
        return np.add.reduceat(rows, starts).reshape(-1, *self._rows.shape[1:])


class WeightTables:
    """Scores positions with the weights of the first and the second CRF."""

    def __init__(self, first: Mapping[str, float], second: Mapping[str, float]) -> None:
        self._weights = (first, second) if second else (first,)
        self._of_tokens, self._of_positions = _Table(2, 3, 2), _Table(3, 2)
        # A global feature's weights in pass 2: for the previous, the current and the next position.
        self._of_globals: dict[str, list[float]] = {}
        self._of_stretch = lru_cache(1 << 14)(lambda *key: self._summed(stretch_features(*key)))
        of_tokens, of_positions = [], []
        for name in {**first, **second}:
            weights = first.get(name, 0), second.get(name, 0)
            head, _, rest = name.partition(".")
            context, name = (_CONTEXTS[head], rest) if head in _CONTEXTS else (_CURRENT, name)
            side, _, rest = name.partition(".")
            kind = rest.partition("=")[0]
            if "boundary" in name.partition("=")[0]:
                self._of_globals.setdefault(name, [0.0] * 3)[context] = weights[1]
            elif side in _SIDES and "&" not in kind:
                of_tokens.append((self._of_tokens.id_for(rest), _SIDES[side], context, *weights))
            else:
                of_positions.append((self._of_positions.id_for(name), context, *weights))
        self._of_tokens.fill(of_tokens)
        self._of_positions.fill(of_positions)

    def shared_scores(self, vectors: SentenceVectors) -> Scores:
        """Give each pass's log-odds at each position, from all but the global features."""
        if not len(vectors):
            return np.zeros((len(self._weights), 0))
        by_token = self._of_tokens.sums(vectors.by_token())
        by_pair = by_token[:-1, _SIDES["left"]] + by_token[1:, _SIDES["right"]]
        scores = _in_context(by_pair + self._of_positions.sums(vectors.conjunctions()))
        evidence = vectors.weighed_evidence(self._weights)
        return vectors.value * scores.T[: len(evidence)] + evidence

    def global_scores(self, vectors: SentenceVectors, initial: Sequence[bool]) -> Scores:
        """Give what the global features add to each position's log-odds in pass 2."""
        if not initial:
            return np.zeros(0)
        tokens, found, pairing = vectors.tokens, boundaries_in(initial), vectors.pairing
        rows = global_values(tokens, found, self._summed, self._of_stretch, pairing=pairing)
        return vectors.value * _in_context(np.array(rows).reshape(len(rows), -1, 3).sum(1))

    def _summed(self, names: Sequence[str]) -> list[float]:
        """Add up the weights of some global features, for each of the three contexts."""
        rows = filter(None, map(self._of_globals.get, names))
        return list(map(sum, zip((0.0, 0.0, 0.0), *rows, strict=True)))


def _in_context(by_pair: Scores) -> Scores:
    """Add to each position's score what the previous and the next position's features give it."""
    scores = by_pair[:, _CURRENT].copy()
    scores[1:] += by_pair[:-1, _PREVIOUS]
    scores[:-1] += by_pair[1:, _NEXT]
    return scores
