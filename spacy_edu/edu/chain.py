"""Exact inference for a linear-chain CRF with two labels: True is B (boundary), False is C."""

import heapq
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# The weights of going from a label to the next: [from][to].
Transitions = tuple[tuple[float, float], tuple[float, float]]
OVERWHELMING_LOG_ODDS = 100.0
_LARGEST_EXPONENT = 100.0


@dataclass(frozen=True)
class Labelling:
    """Each position's label in the best sequence, and its probability of being a boundary."""

    is_boundary: list[bool]
    probabilities: list[float]

    def decisions(self, threshold: float | None) -> list[bool]:
        """Give the best sequence, or with a threshold, whether each probability reaches it."""
        if threshold is None:
            return self.is_boundary
        return [probability >= threshold for probability in self.probabilities]


class Chain:
    """The scores of one sentence's positions, from which labels and probabilities are computed.

    `scores` says how much each position's features favour B over C. `decided` holds the labels that
    the caller has fixed, by index.
    """

    def __init__(
        self, scores: Sequence[float], transitions: Transitions, decided: Mapping[int, bool]
    ) -> None:
        self._scores = list(scores)
        for index, label in decided.items():
            self._scores[index] = OVERWHELMING_LOG_ODDS if label else -OVERWHELMING_LOG_ODDS
        self._transitions = transitions
        self._decided = decided

    def labelling(self) -> Labelling:
        return Labelling(self.best(), self.probabilities())

    def best(self) -> list[bool]:
        """Find the best sequence of labels, by the Viterbi algorithm.

        With two labels, it needs only one number for each position: the lead of the best path that
        ends in B over the best path that ends in C.
        """
        (c_to_c, c_to_b), (b_to_c, b_to_b) = self._transitions
        leads = self._scores[:1]
        for score in self._scores[1:]:
            lead = leads[-1]
            leads.append(score + max(c_to_b, lead + b_to_b) - max(c_to_c, lead + b_to_c))
        labels = [lead > 0 for lead in leads[-1:]]
        for lead in reversed(leads[:-1]):
            labels.append(lead + b_to_b > c_to_b if labels[-1] else lead + b_to_c > c_to_c)
        return labels[::-1]

    def probabilities(self) -> list[float]:
        """Give each position's probability of B, by the forward-backward algorithm.

        It works with the odds of B. These need no rescaling, as the transitions keep them within
        bounds.
        """
        (c_to_c, c_to_b), (b_to_c, b_to_b) = (map(math.exp, row) for row in self._transitions)
        local_odds = [math.exp(min(score, _LARGEST_EXPONENT)) for score in self._scores]
        forward, from_before = [], 1.0
        for odds in local_odds:
            odds *= from_before
            forward.append(odds)
            from_before = (c_to_b + odds * b_to_b) / (c_to_c + odds * b_to_c)
        probabilities, from_after = [], 1.0
        for odds, so_far in zip(reversed(local_odds), reversed(forward), strict=True):
            probabilities.append(so_far * from_after / (1 + so_far * from_after))
            odds *= from_after
            from_after = (b_to_c + odds * b_to_b) / (c_to_c + odds * c_to_b)
        return probabilities[::-1]

    def nbest(self, n: int) -> list[tuple[list[bool], float]]:
        """Give the n likeliest sequences that keep the decided labels, with their probabilities."""
        # For each last label: the best paths, each a score and a linked list of labels, and the
        # log of the summed weight of all paths.
        paths: dict[bool | None, list[tuple[float, Any]]] = {None: [(0.0, None)]}
        totals: dict[bool | None, float] = {None: 0.0}
        for index, score in enumerate(self._scores):
            longer_paths: dict[bool | None, list[tuple[float, Any]]] = {}
            longer_totals: dict[bool | None, float] = {}
            for label in (self._decided[index],) if index in self._decided else (False, True):
                steps = {
                    last: score * label + (0 if last is None else self._transitions[last][label])
                    for last in paths
                }
                extended = [(s + steps[last], (label, p)) for last in paths for s, p in paths[last]]
                longer_paths[label] = heapq.nlargest(n, extended, key=_score)
                longer_totals[label] = _log_sum([totals[last] + steps[last] for last in paths])
            paths, totals = longer_paths, longer_totals
        total = _log_sum(list(totals.values()))
        best = heapq.nlargest(
            n, (path for same_ending in paths.values() for path in same_ending), key=_score
        )
        return [(_unlinked(path), min(1.0, math.exp(score - total))) for score, path in best]


def _score(path: tuple[float, Any]) -> float:
    return path[0]


def _log_sum(logs: Sequence[float]) -> float:
    largest = max(logs)
    return largest + math.log(sum(math.exp(log - largest) for log in logs))


def _unlinked(path: Any) -> list[bool]:
    labels = []
    while path is not None:
        label, path = path
        labels.append(label)
    return labels[::-1]
