"""Stores a discourse tree in the attrs of its EDUs' span group, and reads it from there.

In that place it survives a DocBin that drops user data.
"""

from collections.abc import Iterable

from spacy.tokens import Span, SpanGroup

from ..data.discourse import DiscourseTree, TreeFault
from ..errors import EduError

TREE_ATTR = "rst_tree"
# The inventory that an rs3 file declares: each relation's name, and "rst" or "multinuc".
RELATIONS_ATTR = "rst_relations"
# The name of the discourse parser that built the tree.
RST_MODEL_ATTR = "rst_model"


def leaves_in(group: SpanGroup) -> list[Span]:
    """List the EDUs that a discourse tree is built over: in order, and none of mere whitespace."""
    # A span's text is slow to make, and its first token nearly always settles the matter.
    visible = (span for span in group if any(token.text.strip() for token in span))
    return sorted(visible, key=lambda span: span.start)


def set_tree(
    group: SpanGroup,
    tree: DiscourseTree | None,
    relations: Iterable[tuple[str, str]] = (),
    model: str | None = None,
) -> None:
    """Store a discourse tree with its relations and its parser's name, in place of any other."""
    ours = TREE_ATTR, RELATIONS_ATTR, RST_MODEL_ATTR
    attrs = {name: value for name, value in group.attrs.items() if name not in ours}
    if tree:
        attrs[TREE_ATTR] = tree.to_json() | {"starts": [edu.start for edu in leaves_in(group)]}
    if tree and model is not None:
        attrs[RST_MODEL_ATTR] = model
    if inventory := [list(relation) for relation in relations]:
        attrs[RELATIONS_ATTR] = inventory
    group.attrs = attrs


def tree_in(group: SpanGroup) -> DiscourseTree | None:
    """Read the group's discourse tree. The result is None if the EDUs were changed since."""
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


def relations_in(group: SpanGroup | None) -> list[tuple[str, str]]:
    """Read the inventory of relations that was stored with the group's discourse tree."""
    stored = () if group is None else group.attrs.get(RELATIONS_ATTR, ())
    return [(name, kind) for name, kind in stored]
