"""The discourse parser: from EDUs to a discourse tree.

A long text is parsed in parts. Each part becomes a subtree, and further rounds join those
subtrees. In those rounds, each part is read as just its head: its most nuclear EDU.

An annotator's unfinished tree is a forest. The parser joins its subtrees, and divides none.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..data.discourse import DiscourseTree, Extent, Node
from ..encoding.pieces import PieceTokenizer
from ..encoding.threads import in_threads
from ..encoding.weights import Floats
from .binary import tree_from_splits
from .confidence import Calibration, with_node_scores
from .dependencies import heads_of
from .network import Network, Scorer
from .search import Decision, Label, best_shape, labelled
from .units import AFTER_HEADING, Unit, Window, windows_of

# About GUM's longest document. Time is quadratic up to here, and linear beyond.
MOST_EDUS_AT_ONCE = 300


@dataclass(frozen=True)
class _Part:
    """The EDUs from `start` up to `end`, which are one subtree now.

    `unit` and `vector` are those of its most nuclear EDU, which stands for it in the next round.
    """

    start: int
    end: int
    unit: Unit
    vector: Floats


@dataclass(frozen=True)
class DiscourseParser:
    """Builds discourse trees with a trained network. It holds no state, so threads may share it.

    word_vectors: the encoder, which gives a vector for each word of a window.
    labels: the nuclearity and the relation that each of the network's outputs stands for.
    """

    tokenizer: PieceTokenizer
    word_vectors: Callable[[Sequence[list[int]]], Floats]
    network: Network
    labels: Sequence[Label]
    calibration: Calibration | None = None

    def __call__(
        self, units: Sequence[Unit], kept: DiscourseTree | None = None
    ) -> DiscourseTree | None:
        """Build a tree over the units. It has every node and label of `kept`.

        Each node that the parser attaches gets a score.
        """
        if not units:
            return None
        if kept and len(kept.roots) == 1:
            return DiscourseTree(kept.nodes)
        decisions, cuts = self.decisions(units, kept)
        tree = tree_from_splits([decision.split for decision in decisions], len(units))
        tree = with_node_scores(tree, decisions, cuts, self.calibration)
        return with_kept_nodes(tree, kept) if kept else tree

    def decisions(
        self, units: Sequence[Unit], kept: DiscourseTree | None = None
    ) -> tuple[list[Decision], set[int]]:
        """Choose the splits above `kept`'s subtrees.

        If the text is parsed in parts, also give the first EDU of each part but the first.
        """
        heads = subtree_heads(kept, len(units))
        edges = [0, *(end for _, end in heads)]
        decisions: list[Decision] = []
        parts = []
        for start, end in _part_extents(units, edges):
            inside = pairwise(edges[bisect_left(edges, start) : bisect_right(edges, end)])
            subtrees = {(a - start, b - start): heads[a, b] - start for a, b in inside}
            vectors, offsets = self.edu_vectors(units[start:end]), range(start, end + 1)
            parts.append(self._joined(units[start:end], vectors, offsets, subtrees, decisions))
        cuts = {part.start for part in parts[1:]}
        while len(parts) > 1:
            extents = _part_extents([part.unit for part in parts], range(len(parts) + 1))
            parts = [self._joined_parts(parts[a:b], decisions) for a, b in extents]
        return decisions, cuts

    def edu_vectors(self, units: Sequence[Unit]) -> Floats:
        """Encode each EDU as the vectors of its first word, its last word and its mean word."""
        windows = windows_of(units, self.tokenizer)
        (by_window,) = in_threads(self._vectors_in, [windows], lambda window: len(window.pieces))
        return np.concatenate(by_window)

    def _vectors_in(self, window: Window) -> Floats:
        words, counts = self.word_vectors(window.pieces), np.array(window.counts)
        starts = counts.cumsum() - counts
        means = np.add.reduceat(words, starts) / counts[:, None].astype(np.float32)
        return np.hstack([words[starts], words[starts + counts - 1], means])

    def _joined_parts(self, parts: Sequence[_Part], decisions: list[Decision]) -> _Part:
        """Join these parts into one, and add the splits that it takes to `decisions`."""
        units, vectors = [part.unit for part in parts], np.stack([part.vector for part in parts])
        offsets = [*(part.start for part in parts), parts[-1].end]
        return self._joined(units, vectors, offsets, subtree_heads(None, len(parts)), decisions)

    def _joined(
        self,
        units: Sequence[Unit],
        vectors: Floats,
        offsets: Sequence[int],
        subtrees: Mapping[Extent, int],
        decisions: list[Decision],
    ) -> _Part:
        """Join the subtrees of these units into one part, and add its splits to `decisions`.

        `subtrees` maps each extent to its head, and counts these units from 0. `offsets` turns such
        a position into the index of an EDU in the whole text.
        """
        if len(subtrees) == 1:
            (head,) = subtrees.values()
        else:
            scorer = Scorer(self.network, vectors, units)
            shape = best_shape(scorer, [0, *(end for _, end in subtrees)])
            found, head = labelled(scorer, shape, self.labels, subtrees)
            decisions += (decision.moved(offsets) for decision in found)
        unit = replace(units[head], gap=units[0].gap)
        return _Part(offsets[0], offsets[-1], unit, vectors[head].copy())


def _part_extents(units: Sequence[Unit], edges: Sequence[int]) -> list[Extent]:
    """Cut the units into parts that are short enough to parse at once.

    Each part ends at the largest break within its allowed length: best before a heading, then
    between blocks, then between sentences.

    A cut falls only at one of `edges`. A subtree that is too long is a part by itself.
    """

    def strength(edu: int) -> tuple[int, int]:
        return 0 if units[edu].gap == AFTER_HEADING else units[edu].gap, edu

    cuts = [0]
    while len(units) - (start := cuts[-1]) > MOST_EDUS_AT_ONCE:
        near = bisect_left(edges, start + MOST_EDUS_AT_ONCE // 4)
        far = bisect_right(edges, start + MOST_EDUS_AT_ONCE)
        if near < far:
            cuts.append(max(edges[near:far], key=strength))
        else:  # a subtree reaches right across: cut before it, or else after it
            cuts.append(edges[far - 1] if edges[far - 1] > start else edges[far])
    return list(pairwise(dict.fromkeys([*cuts, len(units)])))


def subtree_heads(kept: DiscourseTree | None, edu_count: int) -> dict[Extent, int]:
    """Map the extent of each subtree to its most nuclear EDU. With no tree, each EDU is one."""
    if kept is None:
        return {(edu, edu + 1): edu for edu in range(edu_count)}
    heads = heads_of(kept)
    return {kept.nodes[root][:2]: heads[root] for root in kept.roots}


def with_kept_nodes(top: DiscourseTree, kept: DiscourseTree) -> DiscourseTree:
    """Put the nodes of each kept subtree under the leaf of `top` that stands for that subtree.

    The subtree's root has the role and the score of that leaf. The nodes under it have no score.
    """
    roots = {kept.nodes[root][:2]: root for root in kept.roots}
    nodes: list[Node] = []
    for node in top.nodes:
        nodes.append(node)
        if (root := roots.get(node[:2])) is not None:
            nodes += (kept.nodes[index] for index in kept.subtree_indices(root)[1:])
    scores = {node[:2]: top.score(index) for index, node in enumerate(top.nodes)}
    return DiscourseTree(tuple(nodes)).with_scores(scores)
