"""Converting between discourse trees and the elements of an rs3 file.

An element is a segment (an EDU) or a group of elements, and names its parent. A nucleus names the
group that it belongs to, but a satellite names its nucleus. The file does not say which child is
which: that follows from the relation's name and the types that the header declares for it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from ...data.discourse import (
    NUCLEUS,
    SATELLITE,
    SPAN,
    Child,
    DiscourseTree,
    Extent,
    Node,
    TreeBuilder,
    TreeFault,
)

SEGMENT = "segment"
# The types of relation: a satellite's, that of equal nuclei, and a part of one of RSTTool's
# schemas, such as the title of a paper. The last two are also types of group, as is "span".
RST, MULTINUC, SCHEMA = "rst", "multinuc", "schema"


class Element(NamedTuple):
    """A segment or a group, with the id of its parent and its relation to that parent."""

    id: str
    kind: str  # "segment", or a group's type
    parent: str | None = None
    relation: str | None = None


class ElementNodes(NamedTuple):
    """The nodes that an element stands for. They differ only if satellites name the element.

    own: the element without its satellites.
    related: the node that has the element's relation.
    """

    own: Extent
    related: Extent


def tree_from_elements(
    elements: Sequence[Element],
    edu_ids: Sequence[str],
    relations: Iterable[tuple[str, str]],
    nodes: dict[str, ElementNodes] | None = None,
) -> DiscourseTree | None:
    """Build the discourse tree, or give None if nothing is attached.

    `edu_ids` holds the ids of the segments that have text, in order. `relations` holds each
    declared relation's name and type. `nodes` is filled with the nodes of each element's id.
    """
    if all(element.parent is None for element in elements):
        return None
    types = defaultdict(set)
    for name, kind in relations:
        types[name.lower()].add(kind)
    builder, edu_of = TreeBuilder(len(edu_ids)), {id_: edu for edu, id_ in enumerate(edu_ids)}
    roots, children_of = _roots_and_children(elements)
    from_the_top = list(roots)
    for element in from_the_top:
        from_the_top += children_of[element.id]
    if len(from_the_top) < len(elements):
        raise TreeFault("some nodes' parents lead round in a circle")
    built: dict[str, int] = {}
    for element in reversed(from_the_top):
        children = [child for child in children_of[element.id] if child.id in built]
        nuclear = _nuclear_relations(element, Counter(map(_relation, children)), types)
        parts: list[Child] = [(edu_of[element.id], NUCLEUS, SPAN)] if element.id in edu_of else []
        for child in children:
            role = NUCLEUS if _relation(child) in nuclear else SATELLITE
            parts.append((built[child.id], role, child.relation))
        spans = sum(str(relation).lower() == SPAN for _, _, relation in parts)
        if spans > 1 and element.kind not in (MULTINUC, SCHEMA):
            raise TreeFault(f"the node {element.id} has two nuclei, and is no multinuc")
        if parts:
            built[element.id] = builder.join(parts)
        if parts and nodes is not None:
            whole = builder.extent(built[element.id])
            nuclei = [builder.extent(part) for part, role, _ in parts if role == NUCLEUS] or [whole]
            own = min(nuclei)[0], max(nuclei)[1]
            nodes[element.id] = ElementNodes(own, own if _relation(element) == SPAN else whole)
    return builder.tree(built[root.id] for root in roots if root.id in built)


def _roots_and_children(
    elements: Sequence[Element],
) -> tuple[list[Element], dict[str, list[Element]]]:
    """List the elements that have no parent, and the children of each id."""
    ids = {element.id for element in elements}
    if len(ids) < len(elements):
        raise TreeFault("two nodes have one id")
    roots, children_of = [], defaultdict(list)
    for element in elements:
        if element.parent is not None and element.parent in ids:
            children_of[element.parent].append(element)
        elif element.parent in (None, "0"):  # rstWeb takes 0 for no parent
            roots.append(element)
        else:
            raise TreeFault(f"the node {element.id} names a parent, {element.parent}, that is gone")
    return roots, children_of


def _relation(element: Element) -> str:
    """Give the relation's name in lower case, as RSTTool ignores case."""
    return (element.relation or "").lower()


def _nuclear_relations(
    parent: Element, counts: Mapping[str, int], types: Mapping[str, set[str]]
) -> set[str]:
    """Decide which of the relations under this parent mark its nuclei. The rest mark satellites.

    `counts` says how many children have each relation, and `types` how each is declared.
    """
    # isanlp_rst types a multinuc "span" too. Only a child in the relation "span" shows a real one.
    if parent.kind == SEGMENT or (parent.kind not in (MULTINUC, SCHEMA) and SPAN in counts):
        return {SPAN}
    possible = {name for name in counts if name == SPAN or types.get(name) != {RST}}
    certain = {name for name in possible if name == SPAN or RST not in types.get(name, {RST})}
    repeated = {name for name in possible if counts[name] > 1}
    # A name that is declared with both types, or not at all, could be either. As in rstWeb, it
    # marks a satellite if it occurs once while another name repeats: "contrast, joint, joint".
    if parent.kind != SCHEMA and (repeated or SPAN in counts):
        return certain | repeated
    return possible


def node_ids(tree: DiscourseTree) -> list[str]:
    """Give each node its id in a file. The EDUs have the first ids, from 1."""
    groups = count(sum(node.end - node.start == 1 for node in tree.nodes) + 1)
    return [str(next(groups) if node.end - node.start > 1 else node.end) for node in tree.nodes]


def elements_of(tree: DiscourseTree, multinuclear: Collection[str]) -> list[Element]:
    """List the tree's segments, then its groups.

    `multinuclear` has the relations that are declared "multinuc", in lower case.
    """
    ids, last_id = node_ids(tree), len(tree.nodes)
    nuclei = [tree.nuclei(index) for index in range(len(ids))]
    kinds = [(SEGMENT, SPAN, MULTINUC)[min(len(found), 2)] for found in nuclei]
    elements = [Element(ids[root], kinds[root]) for root in tree.roots]
    for index in reversed(range(len(ids))):
        children = tree.children[index]
        parent_ids = dict.fromkeys(children, ids[index])
        if satellites := [child for child in children if tree.nodes[child].nuclearity == SATELLITE]:
            (nucleus,) = nuclei[index]
            target = ids[nucleus]
            relations = (str(tree.nodes[child].relation).lower() for child in satellites)
            if kinds[nucleus] == MULTINUC and any(name in multinuclear for name in relations):
                # Right under a multinuc, a relation that has both types could read as a nucleus's.
                parent_ids[nucleus] = target = str(last_id := last_id + 1)
                elements.append(Element(target, SPAN, ids[index], SPAN))
            parent_ids |= dict.fromkeys(satellites, target)
        elements += (
            Element(ids[child], kinds[child], parent_ids[child], tree.nodes[child].relation)
            for child in children
        )
    return sorted(elements, key=lambda element: int(element.id))


def first_misread_node(
    tree: DiscourseTree, elements: Sequence[Element], relations: Iterable[tuple[str, str]]
) -> Node | None:
    """Find a node of the tree that would get another role if its elements were read back."""
    edu_ids = [element.id for element in elements if element.kind == SEGMENT]
    try:
        copy = tree_from_elements(elements, edu_ids, relations)
    except TreeFault:
        copy = None
    roles = {(node.start, node.end): node.nuclearity for node in copy.nodes} if copy else {}
    misread = [node for node in tree.nodes if roles.get((node.start, node.end)) != node.nuclearity]
    # A satellite that is named "span" is the one thing that makes the whole tree unreadable.
    to_blame = [n for n in misread if n.nuclearity == SATELLITE and str(n.relation).lower() == SPAN]
    return next(iter(to_blame + misread), None)


def relations_of(tree: DiscourseTree) -> list[tuple[str, str]]:
    """List the name and the type of each relation that the tree uses."""
    used = {
        (str(node.relation), RST if node.nuclearity == SATELLITE else MULTINUC)
        for node in tree.nodes
        if node.relation not in (None, SPAN)
    }
    return sorted(used)
