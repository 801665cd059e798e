"""Between discourse trees and rs3's segments and groups, each of which names its parent."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..data.discourse import NUCLEUS, SATELLITE, SPAN, Child, DiscourseTree, TreeBuilder, TreeFault

SEGMENT, MULTINUC, RST = "segment", "multinuc", "rst"


class Element(NamedTuple):
    id: str
    kind: str  # "segment", or a group's type
    parent: str | None = None
    relation: str | None = None


def tree_from_elements(
    elements: Sequence[Element], edus: Sequence[str], relations: Collection[tuple[str, str]]
) -> DiscourseTree | None:
    """`edus` holds the ids of the segments that have text, in order."""
    if all(element.parent is None for element in elements):
        return None
    builder, leaves = TreeBuilder(len(edus)), {id_: edu for edu, id_ in enumerate(edus)}
    from_the_top, below = _ordered(elements)
    built: dict[str, int] = {}
    for element in reversed(from_the_top):
        nuclei: list[Child] = [(leaves[element.id], NUCLEUS, SPAN)] if element.id in leaves else []
        satellites: list[Child] = []
        for child in (own for own in below[element.id] if own.id in built):
            if _is_nucleus(child, element, relations):
                nuclei.append((built[child.id], NUCLEUS, child.relation))
            else:
                satellites.append((built[child.id], SATELLITE, child.relation))
        if len(nuclei) > 1 and element.kind != MULTINUC:
            raise TreeFault(f"the node {element.id} has two nuclei, and is no multinuc")
        if nuclei or satellites:
            built[element.id] = builder.join([*nuclei, *satellites])
    return builder.tree(built[own.id] for own in elements if not own.parent and own.id in built)


def _ordered(elements: Sequence[Element]) -> tuple[list[Element], dict[str, list[Element]]]:
    """The elements with each parent before its children, and each one's children."""
    ids, below = {element.id for element in elements}, defaultdict(list)
    if len(ids) < len(elements):
        raise TreeFault("two nodes have one id")
    for element in elements:
        if element.parent and element.parent not in ids:
            raise TreeFault(f"the node {element.id} names a parent, {element.parent}, that is gone")
        below[element.parent or ""].append(element)
    ordered = below.pop("", [])
    for element in ordered:
        ordered += below[element.id]
    if len(ordered) < len(elements):
        raise TreeFault("some nodes' parents lead round in a circle")
    return ordered, below


def _is_nucleus(child: Element, parent: Element, relations: Collection[tuple[str, str]]) -> bool:
    if parent.kind == MULTINUC:
        return (child.relation, MULTINUC) in relations or (child.relation, RST) not in relations
    return child.relation == SPAN


def elements_of(tree: DiscourseTree, multinuclear: Collection[str]) -> list[Element]:
    """The segments, then the groups. A satellite names its nucleus as its parent."""
    ids, groups = [], tree.edu_count
    for node in tree.nodes:
        is_group = node.end - node.start > 1
        groups += is_group
        ids.append(str(groups if is_group else node.end))
    nuclei, elements = list(map(tree.nuclei, range(len(ids)))), []
    for index in reversed(range(len(ids))):
        children = {own: tree.nodes[own] for own in tree.children[index]}
        satellites = [node.relation for node in children.values() if node.nuclearity == SATELLITE]
        nucleus = nuclei[index][0] if satellites else index
        links = {own: Element(ids[own], _kind(nuclei[own]), ids[index]) for own in children}
        target = ids[nucleus]
        if len(nuclei[nucleus]) > 1 and any(name in multinuclear for name in satellites):
            # Right under a multinuc, a relation that has both types would read as a nucleus's.
            target = str(groups := groups + 1)
            elements.append(Element(target, SPAN, ids[index], SPAN))
            links[nucleus] = links[nucleus]._replace(parent=target)
        for own, node in children.items():
            parent = target if node.nuclearity == SATELLITE else links[own].parent
            elements.append(links[own]._replace(parent=parent, relation=node.relation))
    elements += (Element(ids[root], _kind(nuclei[root])) for root in tree.roots)
    return sorted(elements, key=lambda element: int(element.id))


def _kind(nuclei: Sequence[int]) -> str:
    return (SEGMENT, SPAN, MULTINUC)[min(len(nuclei), 2)]


def relations_of(tree: DiscourseTree) -> list[tuple[str, str]]:
    used = {
        (str(node.relation), RST if node.nuclearity == SATELLITE else MULTINUC)
        for node in tree.nodes
        if node.relation not in (None, SPAN)
    }
    return sorted(used)
