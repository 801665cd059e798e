"""From EDUs to a discourse tree. A long text is parsed in parts, and then the parts' heads."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..data.discourse import DiscourseTree
from ..encoding.pieces import PieceTokenizer
from ..encoding.threads import in_threads
from ..encoding.weights import Floats
from .binary import Split, tree_from_splits
from .network import Network, Scorer
from .search import Label, best_shape, labelled
from .units import AFTER_HEADING, Unit, Window, windows_of

# About GUM's longest document. Time is quadratic up to here, and linear beyond.
MOST_EDUS_AT_ONCE = 300


@dataclass(frozen=True)
class _Part:
    """EDUs that are one subtree already, for which their head stands."""

    start: int
    unit: Unit
    vector: Floats


@dataclass(frozen=True)
class DiscourseParser:
    """Holds no state, so threads may share it."""

    tokenizer: PieceTokenizer
    word_vectors: Callable[[Sequence[list[int]]], Floats]
    network: Network
    labels: Sequence[Label]

    def __call__(self, units: Sequence[Unit]) -> DiscourseTree | None:
        if not units:
            return None
        splits: dict[Split, float] = {}
        parts = [
            self._joined(self._leaves(units, start, end), end, splits)
            for start, end in _stretches(units)
        ]
        while len(parts) > 1:
            edges = [*(part.start for part in parts), len(units)]
            stretches = _stretches([part.unit for part in parts])
            parts = [self._joined(parts[a:b], edges[b], splits) for a, b in stretches]
        tree = tree_from_splits(list(splits), len(units))
        by_parent = {(split.start, split.end): score for split, score in splits.items()}
        return tree.with_scores(
            {
                node[:2]: by_parent[tree.nodes[parent][:2]]
                for node, parent in zip(tree.nodes, tree.parents, strict=True)
                if parent is not None
            }
        )

    def _leaves(self, units: Sequence[Unit], start: int, end: int) -> list[_Part]:
        windows = windows_of(units[start:end], self.tokenizer)
        (by_window,) = in_threads(self._edu_vectors, [windows], lambda own: len(own.pieces))
        vectors = np.concatenate(by_window)
        return [_Part(edu, units[edu], own) for edu, own in enumerate(vectors, start)]

    def _edu_vectors(self, window: Window) -> Floats:
        words, counts = self.word_vectors(window.pieces), np.array(window.counts)
        starts = counts.cumsum() - counts
        means = np.add.reduceat(words, starts) / counts[:, None].astype(np.float32)
        return np.hstack([words[starts], words[starts + counts - 1], means])

    def _joined(self, parts: Sequence[_Part], end: int, splits: dict[Split, float]) -> _Part:
        """Adds the splits of a tree over these parts."""
        vectors, units = np.stack([part.vector for part in parts]), [part.unit for part in parts]
        scorer, edges = Scorer(self.network, vectors, units), [*(p.start for p in parts), end]
        own, head = labelled(scorer, best_shape(scorer, len(parts)), self.labels)
        for (a, b, c, *label), score in own.items():
            splits[Split(edges[a], edges[b], edges[c], *label)] = score
        return _Part(edges[0], replace(units[head], gap=units[0].gap), vectors[head].copy())


def _stretches(units: Sequence[Unit]) -> Iterator[tuple[int, int]]:
    """Each ends at the strongest gap in reach."""

    def strength(edu: int) -> tuple[int, int]:
        return 0 if units[edu].gap == AFTER_HEADING else units[edu].gap, edu

    edges = [0]
    while len(units) - edges[-1] > MOST_EDUS_AT_ONCE:
        reach = range(edges[-1] + MOST_EDUS_AT_ONCE // 4, edges[-1] + MOST_EDUS_AT_ONCE + 1)
        edges.append(max(reach, key=strength))
    return pairwise([*edges, len(units)])
