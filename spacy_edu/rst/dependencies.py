"""Converting between discourse trees and dependencies, as in Li et al. (2014) and GUM.

A node's head is its most nuclear EDU. A satellite's head depends on its nucleus's head. In a list,
which is a node with several nuclei, the later nuclei depend on the first.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..data.discourse import NUCLEUS, SATELLITE, SPAN, Child, DiscourseTree, TreeBuilder, TreeFault


class Link(NamedTuple):
    """An EDU's dependency on another. A root has no head and no relation."""

    head: int | None = None
    relation: str | None = None
    is_multinuclear: bool = False
    # How many nodes the head EDU already heads when this one attaches. It restores the nesting.
    order: int = 0


def heads_of(tree: DiscourseTree) -> list[int]:
    """Find each node's most nuclear EDU."""
    heads = [node.start for node in tree.nodes]
    for index in reversed(range(len(heads))):
        if tree.children[index]:
            heads[index] = heads[tree.nuclei(index)[0]]
    return heads


def links_of(tree: DiscourseTree) -> list[Link]:
    """Give each EDU's dependency."""
    heads, links = heads_of(tree), [Link()] * tree.edu_count
    nodes_headed = [0] * tree.edu_count
    for index in reversed(range(len(heads))):
        head = heads[index]
        for child in tree.children[index]:
            if heads[child] != head:
                node = tree.nodes[child]
                is_nucleus = node.nuclearity == NUCLEUS
                links[heads[child]] = Link(head, node.relation, is_nucleus, nodes_headed[head])
        nodes_headed[head] += bool(tree.children[index])
    return links


def first_nucleus_relations(tree: DiscourseTree) -> dict[int, str]:
    """Give what links lose of a list whose nuclei have different relations.

    The result maps the head EDU of each later nucleus to the relation of the first nucleus.
    """
    heads, relations = heads_of(tree), {}
    for index in range(len(heads)):
        nuclei = tree.nuclei(index)
        if len({tree.nodes[nucleus].relation for nucleus in nuclei}) > 1:
            first_relation = str(tree.nodes[nuclei[0]].relation)
            relations.update({heads[nucleus]: first_relation for nucleus in nuclei[1:]})
    return relations


def tree_from_links(
    links: Sequence[Link], first_relations: Mapping[int, str] | None = None
) -> DiscourseTree | None:
    """Rebuild a tree from what `links_of` and `first_nucleus_relations` gave."""
    dependants: list[list[int]] = [[] for _ in links]
    for edu, link in enumerate(links):
        if link.head is not None:
            dependants[link.head].append(edu)
    roots = [edu for edu, link in enumerate(links) if link.head is None]
    from_the_top = list(roots)
    for edu in from_the_top:
        from_the_top += dependants[edu]
    if len(from_the_top) < len(links):
        raise TreeFault("some units' heads lead round in a circle")
    # For each EDU, the relation that its head gets in the node that joins the two.
    head_relations = [
        (first_relations or {}).get(edu, str(link.relation)) if link.is_multinuclear else SPAN
        for edu, link in enumerate(links)
    ]
    turns = [
        (link.order, not link.is_multinuclear, relation)
        for link, relation in zip(links, head_relations, strict=True)
    ]
    builder, built = TreeBuilder(len(links)), list(range(len(links)))
    for head in reversed(from_the_top):
        for siblings in _sibling_groups(head, dependants[head], turns):
            role = NUCLEUS if links[siblings[0]].is_multinuclear else SATELLITE
            children: list[Child] = [(built[edu], role, links[edu].relation) for edu in siblings]
            nucleus = built[head], NUCLEUS, head_relations[siblings[0]]
            built[head] = builder.join([nucleus, *children])
    return builder.tree(built[root] for root in roots)


def _sibling_groups(
    head: int, dependants: Sequence[int], turns: Sequence[tuple[int, bool, str]]
) -> list[list[int]]:
    """Group a head's dependants into those that share a node, from the head outwards.

    `turns` has a sort key for each EDU. A lower one attaches sooner, and equal ones together.
    """
    before = deque(edu for edu in reversed(dependants) if edu < head)
    after = deque(edu for edu in dependants if edu > head)
    groups: list[list[int]] = []
    while before or after:
        edu = min(filter(None, (after, before)), key=lambda side: turns[side[0]]).popleft()
        if groups and turns[groups[-1][0]] == turns[edu]:
            groups[-1].append(edu)
        else:
            groups.append([edu])
    return groups
