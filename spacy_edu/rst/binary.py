"""Converting between discourse trees and the binary splits that are predicted and scored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..data.discourse import NUCLEUS, SATELLITE, SPAN, DiscourseTree, Node

BOTH, LEFT, RIGHT = "NN", "NS", "SN"  # where the nucleus is


class Split(NamedTuple):
    """A binary node: it joins the EDUs from `start` up to `middle` with those up to `end`."""

    start: int
    middle: int
    end: int
    nuclearity: str
    relation: str


def splits_of(tree: DiscourseTree) -> list[Split]:
    """Binarise the tree, and list its splits in pre-order.

    Several nuclei branch to the right: (N (N N)). A nucleus takes the satellites on its left before
    those on its right: ((S N) S). Both rules are those of educe, which Morey et al. (2017) used.
    """
    splits = (split for index in range(len(tree.nodes)) for split in _node_splits(tree, index))
    return sorted(splits, key=lambda split: (split.start, -split.end))


def _node_splits(tree: DiscourseTree, index: int) -> Iterator[Split]:
    """Binarise one node."""
    parent, nuclei = tree.nodes[index], [tree.nodes[nucleus] for nucleus in tree.nuclei(index)]
    for nucleus in nuclei[:-1]:
        yield Split(nucleus.start, nucleus.end, parent.end, BOTH, str(nucleus.relation))
    for child in map(tree.nodes.__getitem__, tree.children[index]):
        if child.nuclearity == SATELLITE and child.start < nuclei[0].start:
            yield Split(child.start, child.end, nuclei[0].end, RIGHT, str(child.relation))
        elif child.nuclearity == SATELLITE:
            yield Split(parent.start, child.start, child.end, LEFT, str(child.relation))


def tree_from_splits(splits: Sequence[Split], edu_count: int) -> DiscourseTree:
    """Build a tree from its splits. A run of nuclei in one relation becomes one node."""
    by_extent = {(split.start, split.end): split for split in splits}
    nodes, pending = [], [Node(0, edu_count)]
    while pending:
        nodes.append(node := pending.pop())
        if (split := by_extent.get((node.start, node.end))) is None:
            continue
        start, middle, end, nuclearity, relation = split
        if nuclearity != BOTH:
            roles = [(NUCLEUS, SPAN), (SATELLITE, relation)][:: 1 if nuclearity == LEFT else -1]
            pending += Node(middle, end, *roles[1]), Node(start, middle, *roles[0])
            continue
        starts = [start, middle]
        while (rest := by_extent.get((starts[-1], end))) and rest[3:] == split[3:]:
            starts.append(rest.middle)
        extents = zip(starts, [*starts[1:], end], strict=True)
        pending += reversed([Node(*extent, NUCLEUS, relation) for extent in extents])
    return DiscourseTree(tuple(nodes))
