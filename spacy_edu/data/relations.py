"""GUM's discourse relations, and their 15 classes."""

_BY_CLASS = {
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
_CLASSES = {f"{name}-{kind}": name for name, kinds in _BY_CLASS.items() for kind in kinds.split()}
SAME_UNIT = "same-unit"
_MULTINUCLEAR = ("adversative-contrast", "joint-", "restatement-repetition", SAME_UNIT)
# As an rs3 file's header lists them.
GUM_RELATIONS = [
    (name, "multinuc" if name.startswith(_MULTINUCLEAR) else "rst")
    for name in sorted([*_CLASSES, SAME_UNIT])
]


def relation_class(relation: str) -> str:
    """A relation of another inventory is a class by itself."""
    name = relation.lower()
    return SAME_UNIT if name in ("sameunit", "same_unit") else _CLASSES.get(name, name)
