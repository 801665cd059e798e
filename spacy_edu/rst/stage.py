"""The engine's stage that gives a segmented document its discourse tree."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..data.document import Document
from ..data.relations import GUM_RELATIONS
from ..layout.structure import with_earlier_structure
from .binary import BOTH
from .parser import DiscourseParser
from .search import Label
from .units import units_of


@dataclass(frozen=True)
class RstStage:
    """Runs a discourse parser on documents.

    layout: how a document's blocks are found. "auto" takes those that the segmenter found.
    keeps_tree: finish the tree that a document comes with, rather than replace it.
    """

    parser: DiscourseParser
    layout: str
    keeps_tree: bool = False

    def __call__(self, document: Document) -> Document:
        """Give the document, which needs tokens and EDUs, with a tree over those EDUs."""
        kept = document.checked_rst_tree() if self.keeps_tree else None
        tree = self.parser(units_of(with_earlier_structure(document, self.layout)), kept)
        if tree and kept:
            tree = replace(tree, signals=kept.signals, secondary_edges=kept.secondary_edges)
        relations = inventory_after(document.originals.relations, self.parser.labels)
        originals = replace(document.originals, relations=relations)
        return replace(document, rst_tree=tree, originals=originals)


def inventory_after(
    declared: Iterable[tuple[str, str]], labels: Iterable[Label]
) -> list[tuple[str, str]]:
    """List the relations that a parsed document declares, as an rs3 file's header does.

    They are those that it `declared` before, and then all that a parser with these `labels` knows.
    """
    known = {
        (relation, "multinuc" if nuclearity == BOTH else "rst") for nuclearity, relation in labels
    }
    inventory = GUM_RELATIONS if known <= set(GUM_RELATIONS) else sorted(known)
    return list(dict.fromkeys([*declared, *inventory]))
