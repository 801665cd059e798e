"""Choosing the label by which each discourse relation is compared: its name, or its class."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ..data.relations import INVENTORIES, normalised_relation

CLASSES, FINE = "classes", "fine"
BUILT_IN = [CLASSES, FINE, *INVENTORIES]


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
