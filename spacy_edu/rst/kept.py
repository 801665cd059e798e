"""What the discourse parser needs in order to finish an annotator's tree and change none of it.

An unfinished tree is a forest. The parser takes each root's subtree as a span that it
may not divide, and builds a tree over those subtrees.
"""

from ..data.discourse import DiscourseTree, Extent, Node
from .dependencies import heads_of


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
