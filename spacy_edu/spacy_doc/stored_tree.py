"""A discourse tree in its EDUs' span group. There it survives a DocBin that drops user data."""

from spacy.tokens import Span, SpanGroup

from ..data.discourse import DiscourseTree, TreeFault
from ..errors import EduError

TREE_ATTR = "rst_tree"


def leaves_in(group: SpanGroup) -> list[Span]:
    return sorted((span for span in group if span.text.strip()), key=lambda span: span.start)


def set_tree(group: SpanGroup, tree: DiscourseTree | None) -> None:
    attrs = {name: own for name, own in group.attrs.items() if name != TREE_ATTR}
    if tree:
        attrs[TREE_ATTR] = tree.to_json() | {"starts": [edu.start for edu in leaves_in(group)]}
    group.attrs = attrs


def tree_in(group: SpanGroup) -> DiscourseTree | None:
    """None too if the EDUs were changed since."""
    stored = group.attrs.get(TREE_ATTR)
    if not isinstance(stored, dict):
        return None
    starts = [edu.start for edu in leaves_in(group)]
    if list(stored.get("starts", starts)) != starts:
        return None
    try:
        return DiscourseTree.from_json(stored, len(starts))
    except TreeFault as fault:
        raise EduError(f"The Doc's discourse tree cannot be read, as {fault}.") from fault
