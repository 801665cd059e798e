"""Between discourse trees and dependencies, as in Li et al. (2014) and GUM's rsd files."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from ..data.discourse import NUCLEUS, SATELLITE, SPAN, Child, DiscourseTree, TreeBuilder, TreeFault


class Link(NamedTuple):
    """An EDU's link to its head. A root has none, and a list's later nuclei have its first."""

    head: int | None = None
    relation: str | None = None
    is_multinuclear: bool = False
    # How many nodes the head already heads when this one attaches.
    order: int = 0


def heads_of(tree: DiscourseTree) -> list[int]:
    """For each node, its most nuclear EDU."""
    heads = [node.start for node in tree.nodes]
    for index in reversed(range(len(heads))):
        if tree.children[index]:
            heads[index] = heads[tree.nuclei(index)[0]]
    return heads


def links_of(tree: DiscourseTree) -> list[Link]:
    heads, links, headed = heads_of(tree), [Link()] * tree.edu_count, [0] * tree.edu_count
    for index in reversed(range(len(heads))):
        head = heads[index]
        for child in tree.children[index]:
            _, _, nuclearity, relation = tree.nodes[child]
            if heads[child] != head:
                links[heads[child]] = Link(head, relation, nuclearity == NUCLEUS, headed[head])
        headed[head] += bool(tree.children[index])
    return links


def tree_from_links(links: Sequence[Link]) -> DiscourseTree | None:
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
    builder, built = TreeBuilder(len(links)), list(range(len(links)))
    for head in reversed(from_the_top):
        for step in _steps(head, dependants[head], links):
            _, relation, is_multinuclear, _ = links[step[0]]
            role = NUCLEUS if is_multinuclear else SATELLITE
            children: list[Child] = [(built[edu], role, links[edu].relation) for edu in step]
            own = built[head], NUCLEUS, relation if is_multinuclear else SPAN
            built[head] = builder.join([own, *children])
    return builder.tree(built[root] for root in roots)


def _steps(head: int, dependants: Sequence[int], links: Sequence[Link]) -> list[list[int]]:
    """The dependants that attach together, from the head outwards."""

    def turn(edu: int) -> tuple[int, bool, str | None]:
        link = links[edu]
        return link.order, not link.is_multinuclear, link.relation if link.is_multinuclear else ""

    before = deque(edu for edu in reversed(dependants) if edu < head)
    after = deque(edu for edu in dependants if edu > head)
    steps: list[list[int]] = []
    while before or after:
        edu = min(filter(None, (after, before)), key=lambda side: turn(side[0])).popleft()
        if steps and turn(steps[-1][0]) == turn(edu):
            steps[-1].append(edu)
        else:
            steps.append([edu])
    return steps
