"""Scoring discourse trees.

The main measure is original Parseval (Morey et al. 2017). It binarises both trees and compares
their splits, the nodes that join two parts. EDUs are not counted. Offsets here count only the
characters that are not whitespace, so the two sides may have different EDUs and spacing.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from ..data.document import Document
from ..data.relations import INVENTORIES, normalised_relation
from ..rst.binary import splits_of
from ..rst.dependencies import links_of
from .measures import Annotation, Confusion, visible_before

CLASSES, FINE = "classes", "fine"
BUILT_IN = [CLASSES, FINE, *INVENTORIES]
MEASURES = "span", "nuclearity", "relation", "full"
ALL, INSIDE, ABOVE = "all", "inside sentences", "above sentences"
Extent = tuple[int, int]


@dataclass(frozen=True)
class Labels:
    """A way to label relations: one that is built in, or the user's own mapping.

    name: one of BUILT_IN, or else where `mapping` came from.
    mapping: the label of each relation. A relation that is not in it keeps its name.
    """

    name: str = CLASSES
    mapping: Mapping[str, str] | None = None

    def resolved(self, gold: Collection[str], predicted: Collection[str]) -> "Labels":
        """Replace CLASSES by the inventory that the gold relations belong to, or else by FINE.

        Two inventories can share a name, so the choice rests on all the names together. The
        predicted names help when the gold ones are too few to tell, or are classes already.
        """
        if self != Labels(CLASSES):
            return self
        shares = {
            name: (inventory.share_known(gold), inventory.share_known(predicted))
            for name, inventory in INVENTORIES.items()
            if inventory.is_used_in(gold)
            or (inventory.share_known(gold) > 0.5 and inventory.is_used_in(predicted))
        }
        return Labels(max(shares, key=shares.__getitem__, default=FINE))

    def by_relation(self, relations: Collection[str]) -> dict[str, str]:
        """Give each relation's label. Labels that differ only in spelling take the first one's."""
        mapping = {comparable(name): label for name, label in (self.mapping or {}).items()}
        inventory = INVENTORIES.get(self.name) if self.mapping is None else None
        class_of = inventory.class_of if inventory else normalised_relation
        labels, spellings = {}, dict[str, str]()
        for relation in relations:
            label = class_of(mapping.get(comparable(relation), relation))
            labels[relation] = spellings.setdefault(comparable(label), label)
        return labels


def comparable(name: str) -> str:
    """Ignore case, and the underscores that many tools write for a name's spaces."""
    return "_".join(normalised_relation(name).split())


class TextSplit(NamedTuple):
    """A split of a binarised tree, placed in the text. Its second part starts at `middle`."""

    start: int
    middle: int
    end: int
    nuclearity: str
    relation: str

    def key(self, measure: str, labels: Mapping[str, str]) -> tuple[object, ...]:
        """Give what must be equal for two splits to match under this measure."""
        nuclearity = self.nuclearity if measure in ("nuclearity", "full") else None
        label = labels[self.relation] if measure in ("relation", "full") else None
        return self.start, self.end, nuclearity, label


class Attachment(NamedTuple):
    """An EDU's dependency, placed in the text. A root has no head and no relation."""

    edu: Extent
    head: Extent | None
    relation: str | None


class PlacedTree(NamedTuple):
    """A discourse tree as its splits, by their extents, and as its dependencies."""

    splits: dict[Extent, TextSplit]
    attachments: list[Attachment]

    @classmethod
    def of(cls, document: Document) -> "PlacedTree":
        if (tree := document.checked_rst_tree()) is None:
            return cls({}, [])
        before = visible_before(document.text)
        edus = [(before[edu.start], before[edu.end]) for edu in document.require_edus()]
        splits = (
            TextSplit(edus[start][0], edus[middle][0], edus[end - 1][1], nuclearity, relation)
            for start, middle, end, nuclearity, relation in splits_of(tree)
        )
        attachments = [
            Attachment(edu, None if link.head is None else edus[link.head], link.relation)
            for edu, link in zip(edus, links_of(tree), strict=True)
        ]
        return cls({(split.start, split.end): split for split in splits}, attachments)

    def relations(self) -> Iterable[str]:
        return (split.relation for split in self.splits.values())


@dataclass
class TreeCounts:
    """The counts behind every score, for one document or several."""

    # By level and measure.
    parseval: dict[tuple[str, str], Confusion] = field(
        default_factory=lambda: defaultdict(Confusion)
    )
    by_label: dict[str, Confusion] = field(default_factory=lambda: defaultdict(Confusion))
    # By "uas" and "las": the unlabelled and the labelled attachment score.
    attachments: dict[str, Confusion] = field(default_factory=lambda: defaultdict(Confusion))
    # Over the spans that both trees have: how often each gold value meets each predicted one.
    label_pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    nuclearity_pairs: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, pair: "TreePair", labels: Mapping[str, str]) -> None:
        """Count one document. `labels` gives the label by which each relation is compared."""
        sides = pair.gold, pair.predicted
        for level in (ALL,) if pair.sentences is None else (ALL, INSIDE, ABOVE):
            splits = [
                [split for split in side.splits.values() if level in (ALL, pair.level_of(split))]
                for side in sides
            ]
            for measure in MEASURES:
                keys = ([split.key(measure, labels) for split in side] for side in splits)
                self.parseval[level, measure] += Confusion.of(*keys)
        extents: dict[str, tuple[list[Extent], list[Extent]]] = defaultdict(lambda: ([], []))
        for number, side in enumerate(sides):
            for extent, split in side.splits.items():
                extents[labels[split.relation]][number].append(extent)
        for label, by_side in extents.items():
            self.by_label[label] += Confusion.of(*by_side)
        for extent, gold in pair.gold.splits.items():
            if predicted := pair.predicted.splits.get(extent):
                self.label_pairs[labels[gold.relation], labels[predicted.relation]] += 1
                self.nuclearity_pairs[gold.nuclearity, predicted.nuclearity] += 1
        labelled = [
            [(edu, head, relation and labels[relation]) for edu, head, relation in side.attachments]
            for side in sides
        ]
        self.attachments["las"] += Confusion.of(*labelled)
        self.attachments["uas"] += Confusion.of(*([link[:2] for link in side] for side in labelled))

    def f1(self) -> dict[str, dict[str, float]]:
        """Give Parseval F1, by level and measure."""
        return {
            level: {measure: self.parseval[level, measure].prf()[2] for measure in MEASURES}
            for level in dict.fromkeys(level for level, _ in self.parseval)
        }

    def attachment_scores(self) -> dict[str, float]:
        """Give UAS and LAS as F1, which is plain accuracy when both sides have the same EDUs."""
        return {name: self.attachments[name].prf()[2] for name in ("uas", "las")}


@dataclass(frozen=True)
class TreePair:
    """Two discourse trees over one text."""

    gold: PlacedTree
    predicted: PlacedTree
    # Where the gold sentences start, in order, if they are known.
    sentences: list[int] | None

    def level_of(self, split: TextSplit) -> str:
        """Say whether the split lies inside one gold sentence."""
        first, last = (bisect_right(self.sentences or (), i) for i in (split.start, split.end - 1))
        return INSIDE if first == last else ABOVE


@dataclass
class TreeTally:
    """Collects pairs of trees, and scores them together.

    Nothing is counted until a score is asked for, as the labels depend on all the relations.
    """

    labels: Labels = field(default_factory=Labels)
    pairs: list[TreePair] = field(default_factory=list)

    def add(self, gold: Document, predicted: Document) -> TreePair:
        """Add two annotations of one text. Their EDUs may differ."""
        has_sentences = gold.sentence_starts is not None
        sentences = sorted(Annotation.of(gold).sentences) if has_sentences else None
        self.pairs.append(TreePair(PlacedTree.of(gold), PlacedTree.of(predicted), sentences))
        return self.pairs[-1]

    def resolved_labels(self) -> Labels:
        """Give the labels in force, with the inventory chosen if it was left open."""
        return self.labels.resolved(
            {name for pair in self.pairs for name in pair.gold.relations()},
            {name for pair in self.pairs for name in pair.predicted.relations()},
        )

    def relation_names(self) -> list[str]:
        """List every relation on either side, the gold ones first."""
        trees = [*(pair.gold for pair in self.pairs), *(pair.predicted for pair in self.pairs)]
        # The last nucleus of a list has a dependency, but no split.
        names = (chain(tree.relations(), (a.relation for a in tree.attachments)) for tree in trees)
        return list(dict.fromkeys(filter(None, chain.from_iterable(names))))

    def label_by_relation(self) -> dict[str, str]:
        return self.resolved_labels().by_relation(self.relation_names())

    def counts(self) -> TreeCounts:
        """Count over all the documents."""
        counts, labels = TreeCounts(), self.label_by_relation()
        for pair in self.pairs:
            counts.add(pair, labels)
        return counts

    def f1(self) -> dict[str, dict[str, float]]:
        """Give Parseval F1 over all the documents, by level and measure."""
        return self.counts().f1()

    @property
    def relations(self) -> dict[str, Confusion]:
        """The counts of each label over all the documents. The span must match too."""
        return self.counts().by_label
