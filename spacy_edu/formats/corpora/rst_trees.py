"""What the readers and writers of discourse trees share."""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote, unquote

from ...data.discourse import DiscourseTree, Node, TreeFault
from ...data.document import Document
from ...errors import warn


def with_tree(
    document: Document, place: str, unit_count: int, build: Callable[[], DiscourseTree | None]
) -> Document:
    """Add the discourse tree that `build` makes over the file's `unit_count` units.

    A malformed tree gets a warning, and the document is returned without it.
    """
    try:
        tree = build() if document.edus else None
        if tree and unit_count != len(document.edus or ()):
            raise TreeFault("a unit is empty, or holds a mark that ends one")
    except TreeFault as fault:
        warn(f"{place}: only the EDUs are read, as the tree is malformed: {fault}. Mend it.")
        return document
    return replace(document, rst_tree=tree if unit_count > 1 else None)


def forest_of(document: Document) -> DiscourseTree:
    """Give the document's discourse tree, or else a forest in which each EDU is a root."""
    unattached = (Node(edu, edu + 1) for edu in range(len(document.require_edus())))
    return document.checked_rst_tree() or DiscourseTree(tuple(unattached))


def escaped_relation(relation: str | None, reserved: str) -> str:
    """Percent-encode what the pattern `reserved` matches in a relation's name, as in a URL."""
    pattern = f"{reserved}|%(?=[0-9a-fA-F]{{2}})"
    return re.sub(pattern, lambda found: quote(found[0], safe=""), str(relation))


def unescaped_relation(written: str) -> str:
    """Undo `escaped_relation`."""
    return unquote(written)
