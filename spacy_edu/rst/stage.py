"""The engine's stage that gives a segmented document its discourse tree."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..data.discourse import DiscourseTree
from ..data.document import Document
from ..data.relations import GUM_RELATIONS
from ..layout.structure import with_earlier_structure
from .binary import BOTH
from .parser import DiscourseParser
from .search import Label
from .units import units_of


class FoundTree(NamedTuple):
    """A document's discourse tree, and all the relations that the parser could have used.

    Each relation is its name and "rst" or "multinuc", as in the header of an rs3 file.
    """

    tree: DiscourseTree | None
    relations: list[tuple[str, str]]


@dataclass(frozen=True)
class RstStage:
    """Runs a discourse parser on documents.

    layout: how a document's blocks are found. "auto" takes those that the segmenter found.
    keeps_tree: finish the tree that a document comes with, rather than replace it.
    """

    parser: DiscourseParser
    layout: str
    keeps_tree: bool = False

    def __call__(self, document: Document) -> FoundTree:
        """Build a tree over the EDUs of a document that has tokens."""
        kept = document.checked_rst_tree() if self.keeps_tree else None
        tree = self.parser(units_of(with_earlier_structure(document, self.layout)), kept)
        if tree and kept:
            tree = replace(tree, signals=kept.signals, secondary_edges=kept.secondary_edges)
        return FoundTree(tree, inventory_of(self.parser.labels))


def inventory_of(labels: Iterable[Label]) -> list[tuple[str, str]]:
    """List the relations to declare for a parser with these labels: all of GUM's, or just those."""
    known = {
        (relation, "multinuc" if nuclearity == BOTH else "rst") for nuclearity, relation in labels
    }
    return list(GUM_RELATIONS) if known <= set(GUM_RELATIONS) else sorted(known)
