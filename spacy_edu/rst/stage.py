"""The engine's parsing stage: gives a segmented document its discourse tree."""

from dataclasses import dataclass, replace

from ..data.document import Document
from ..data.relations import GUM_RELATIONS
from ..layout.structure import with_earlier_structure
from .binary import BOTH
from .parser import DiscourseParser
from .units import units_of


@dataclass(frozen=True)
class RstStage:
    """A discourse parser, and the layout to find blocks with. "auto" takes the segmenter's."""

    parser: DiscourseParser
    layout: str

    def __call__(self, document: Document) -> Document:
        """Give the document, which needs tokens and EDUs, with a new tree over those EDUs."""
        tree = self.parser(units_of(with_earlier_structure(document, self.layout)))
        relations = list(dict.fromkeys([*document.originals.relations, *self.inventory()]))
        originals = replace(document.originals, relations=relations)
        return replace(document, rst_tree=tree, originals=originals)

    def inventory(self) -> list[tuple[str, str]]:
        """List the relations that the parser can give, as an rs3 file's header does."""
        known = {
            (relation, "multinuc" if nuclearity == BOTH else "rst")
            for nuclearity, relation in self.parser.labels
        }
        return GUM_RELATIONS if known <= set(GUM_RELATIONS) else sorted(known)
