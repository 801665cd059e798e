"""What the readers and writers of discourse trees share."""

from collections.abc import Callable
from dataclasses import replace

from ..data.discourse import DiscourseTree, Node, TreeFault
from ..data.document import Document
from ..errors import warn


def with_tree(
    document: Document, place: str, units: int, build: Callable[[], DiscourseTree | None]
) -> Document:
    """The document with the tree over a file's `units`. A malformed one only gets a warning."""
    try:
        tree = build() if document.edus else None
        if tree and units != len(document.edus or ()):
            raise TreeFault("a unit is empty, or holds a mark that ends one")
    except TreeFault as fault:
        warn(f"{place}: only the EDUs are read, as the tree is malformed: {fault}. Mend it.")
        return document
    return replace(document, rst_tree=tree if units > 1 else None)


def forest_of(document: Document) -> DiscourseTree:
    """Its tree, or else each EDU by itself."""
    unattached = (Node(edu, edu + 1) for edu in range(len(document.require_edus())))
    return document.checked_rst_tree() or DiscourseTree(tuple(unattached))


def one_word(relation: str | None) -> str:
    """For formats in which spaces and brackets mean something."""
    return "_".join(str(relation).replace("(", " ").replace(")", " ").split()) or "_"
