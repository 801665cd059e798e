"""The discourse relations of GUM and of RST-DT, and the classes by which each corpus is scored.

An inventory is the set of relations that a corpus uses. A class is a group of similar relations.
"""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

SAME_UNIT = "same-unit"
_SAME_UNIT_SPELLINGS = "sameunit", "same_unit", "same unit", "same"
_GUM_KINDS_BY_CLASS = {
    "adversative": "antithesis concession contrast",
    "attribution": "negative positive",
    "causal": "cause result",
    "context": "background circumstance",
    "contingency": "condition",
    "elaboration": "additional attribute",
    "evaluation": "comment",
    "explanation": "evidence justify motivation",
    "joint": "disjunction list other sequence",
    "mode": "manner means",
    "organization": "heading phatic preparation",
    "purpose": "attribute goal",
    "restatement": "partial repetition",
    "topic": "question solutionhood",
}
_GUM_CLASSES = {
    f"{name}-{kind}": name for name, kinds in _GUM_KINDS_BY_CLASS.items() for kind in kinds.split()
}
_MULTINUCLEAR = ("adversative-contrast", "joint-", "restatement-repetition", SAME_UNIT)
# As an rs3 file's header lists them.
GUM_RELATIONS = [
    (name, "multinuc" if name.startswith(_MULTINUCLEAR) else "rst")
    for name in sorted([*_GUM_CLASSES, SAME_UNIT])
]

# The 18 classes of Carlson & Marcu (2001).
_RST_DT_RELATIONS_BY_CLASS = {
    "attribution": "attribution attribution-negative",
    "background": "background circumstance",
    "cause": "cause cause-result result consequence",
    "comparison": "comparison preference analogy proportion",
    "condition": "condition hypothetical contingency otherwise",
    "contrast": "contrast concession antithesis",
    "elaboration": "elaboration-additional elaboration-general-specific elaboration-part-whole "
    "elaboration-process-step elaboration-object-attribute elaboration-set-member example "
    "definition",
    "enablement": "purpose enablement",
    "evaluation": "evaluation interpretation conclusion comment",
    "explanation": "evidence explanation-argumentative reason",
    "joint": "list disjunction",
    "manner-means": "manner means",
    SAME_UNIT: SAME_UNIT,
    "summary": "summary restatement",
    "temporal": "temporal-before temporal-after temporal-same-time sequence inverted-sequence",
    "textual-organization": "textualorganization",
    "topic-change": "topic-shift topic-drift",
    "topic-comment": "problem-solution question-answer statement-response topic-comment "
    "comment-topic rhetorical-question",
}
_RST_DT_CLASSES = {
    relation: name
    for name, relations in _RST_DT_RELATIONS_BY_CLASS.items()
    for relation in relations.split()
}
# -n and -s say which side plays the named part, and -e marks an embedded unit.
_RST_DT_SUFFIXES = re.compile(r"(-[ns])?(-e)?$")


def normalised_relation(relation: str) -> str:
    """Put a name in lower case, and give same-unit its usual spelling."""
    name = relation.lower()
    return SAME_UNIT if name in _SAME_UNIT_SPELLINGS else name


def relation_class(relation: str) -> str:
    """Give the class of one of GUM's relations. Any other relation is a class by itself."""
    name = normalised_relation(relation)
    return _GUM_CLASSES.get(name, name)


def rst_dt_class(relation: str) -> str:
    """Give the class of one of RST-DT's relations. Any other relation is a class by itself."""
    name = normalised_relation(relation)
    return _RST_DT_CLASSES.get(_RST_DT_SUFFIXES.sub("", name), name)


def _is_typical_of_rst_dt(relation: str) -> bool:
    """Tell the names that RST-DT coined from those, such as "concession", that most corpora use."""
    name = normalised_relation(relation)
    stem = _RST_DT_SUFFIXES.sub("", name)
    is_coined = "-" in stem and stem not in (SAME_UNIT, "cause-result")
    return stem in _RST_DT_CLASSES and (is_coined or name.endswith("-e"))


class Inventory(NamedTuple):
    """A corpus's classes of relation, and how to recognise its relations."""

    classes: Collection[str]
    class_of: Callable[[str], str]
    # Whether a relation is a sign of this inventory, and not common to many.
    is_typical: Callable[[str], bool]

    def share_known(self, relations: Collection[str]) -> float:
        """Give the share of these names that are relations or classes of this inventory."""
        known = sum(self.class_of(relation) in self.classes for relation in relations)
        return known / max(len(relations), 1)

    def is_used_in(self, relations: Collection[str]) -> bool:
        """Tell whether most of these names are this inventory's, and one is typical of it."""
        return self.share_known(relations) > 0.5 and any(map(self.is_typical, relations))


INVENTORIES = {
    "gum": Inventory(
        {*_GUM_KINDS_BY_CLASS, SAME_UNIT}, relation_class, lambda name: name.lower() in _GUM_CLASSES
    ),
    "rst-dt": Inventory(_RST_DT_RELATIONS_BY_CLASS.keys(), rst_dt_class, _is_typical_of_rst_dt),
}
