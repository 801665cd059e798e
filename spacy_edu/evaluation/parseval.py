"""Original Parseval (Morey et al. 2017) on right-binarised trees. Splits count, EDUs don't."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ..data.document import Document
from ..data.relations import relation_class
from ..rst.binary import splits_of
from .measures import Annotation, Confusion, visible_before

MEASURES = "span", "nuclearity", "relation", "full"
ALL, INSIDE, ABOVE = "all", "inside sentences", "above sentences"


class Item(NamedTuple):
    """A split's extent, in characters other than whitespace, and its labels."""

    start: int
    end: int
    nuclearity: str
    relation: str

    def key(self, measure: str) -> tuple[object, ...]:
        labels = {"span": (), "nuclearity": self[2:3], "relation": self[3:], "full": self[2:]}
        return *self[:2], *labels[measure]


@dataclass
class TreeTally:
    """Counts that add up over documents: by level and measure, and by class of relation."""

    counts: dict[tuple[str, str], Confusion] = field(default_factory=lambda: defaultdict(Confusion))
    relations: dict[str, Confusion] = field(default_factory=lambda: defaultdict(Confusion))

    def add(self, gold: Document, predicted: Document) -> None:
        """The two have one text, and any EDUs. The gold one's sentences decide the levels."""
        sides, sentences = (
            list(map(items_of, (gold, predicted))),
            sorted(Annotation.of(gold).sentences),
        )

        def level_of(item: Item) -> str:
            first, last = (bisect_right(sentences, own) for own in (item.start, item.end - 1))
            return INSIDE if first == last else ABOVE

        for level in (ALL, INSIDE, ABOVE) if gold.sentence_starts is not None else (ALL,):
            own = [[item for item in side if level in (ALL, level_of(item))] for side in sides]
            for measure in MEASURES:
                keys = ([item.key(measure) for item in side] for side in own)
                self.counts[level, measure] += Confusion.of(*keys)
        for name in {item.relation for side in sides for item in side}:
            extents = ([item[:2] for item in side if item.relation == name] for side in sides)
            self.relations[name] += Confusion.of(*extents)

    def f1(self) -> dict[str, dict[str, float]]:
        """By level and measure."""
        levels = dict.fromkeys(level for level, _ in self.counts)
        return {own: {name: self.counts[own, name].prf()[2] for name in MEASURES} for own in levels}


def items_of(document: Document) -> list[Item]:
    if (tree := document.checked_rst_tree()) is None:
        return []
    before, edus = visible_before(document.text), document.require_edus()
    return [
        Item(before[edus[start].start], before[edus[end - 1].end], roles, relation_class(relation))
        for start, _, end, roles, relation in splits_of(tree)
    ]
