"""What the attrs of an EDU span group hold: details of each EDU, and the discourse tree.

There they survive a DocBin that drops user data. Stored Docs depend on these names.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from ..data.discourse import DiscourseTree, TreeFault
from ..data.document import Document
from ..data.kinds import BlockStart, block_index
from ..data.markup import UNKNOWN_MARKUP, Markup
from ..data.passage import OPENS_BLOCK, OPENS_EDU, OPENS_SENTENCE
from ..data.spelling import without_lone_surrogates
from ..errors import EduError
from .keys import DEFAULT_KEY, VERSION_ATTR

# For each EDU: the probability of the boundary that opens it; the kind of its block; and whether it
# opens a block, a sentence or only an EDU.
SCORES, BLOCKS, OPENS = "scores", "blocks", "opens"
# Wherever the titles above the EDUs change: the EDU's index, and the new titles.
HEADINGS = "headings"
# The text's `Markup`, for the discourse parser. Docs from before it was stored lack it.
MARKUP = "markup"
# The name of the segmenter that found the EDUs.
MODEL = "model"
TREE_ATTR = "rst_tree"
# The inventory that an rs3 file declares: each relation's name, and "rst" or "multinuc".
RELATIONS_ATTR = "rst_relations"
# The name of the discourse parser that built the tree.
RST_MODEL_ATTR = "rst_model"


def edu_key(doc: Doc) -> str | None:
    """Give the key of the Doc's EDUs: the default one, or else the first that a segmenter wrote."""
    ours = (key for key, group in doc.spans.items() if VERSION_ATTR in group.attrs)
    return DEFAULT_KEY if DEFAULT_KEY in doc.spans else next(ours, None)


def edu_group(doc: Doc) -> SpanGroup | None:
    """Give the span group under `edu_key`, if the Doc has one."""
    key = edu_key(doc)
    return None if key is None else doc.spans[key]


def detail(group: SpanGroup, name: str) -> Sequence[Any] | None:
    """Give an attr that has a value for each EDU. None if spans were added or removed since."""
    values = group.attrs.get(name)
    return values if values is not None and len(values) == len(group) else None


def details_of(document: Document) -> dict[str, Any]:
    """Give the attrs that describe a document's EDUs, as far as the document knows them."""
    edus, blocks = document.require_edus(), document.blocks
    scores = [edu.score for edu in edus]
    details: dict[str, Any] = {} if None in scores else {SCORES: scores}
    if document.model is not None:
        details[MODEL] = without_lone_surrogates(document.model)
    if blocks is None or (edus and not blocks):
        return details
    opens = dict.fromkeys(document.sentence_starts or (), OPENS_SENTENCE)
    opens |= dict.fromkeys((block.start for block in blocks), OPENS_BLOCK)
    kinds, headings = [], []
    titles: tuple[str, ...] = ()
    for index, edu in enumerate(edus):
        block = blocks[block_index(blocks, edu.start)]
        kinds.append(block.kind)
        if block.headings != titles:
            headings.append([index, list(titles := block.headings)])
    details |= {BLOCKS: kinds, OPENS: [opens.get(edu.start, OPENS_EDU) for edu in edus]}
    details[HEADINGS] = headings
    if document.markup not in (None, UNKNOWN_MARKUP):
        details[MARKUP] = document.markup.to_json()
    return details


class EduBlocks(Sequence[BlockStart]):
    """For each EDU of a group: its start, its block's kind and the titles above it.

    Items are made as they are asked for, so that a search among them takes no pass over all.
    """

    def __init__(self, group: SpanGroup) -> None:
        self._group, self._kinds = group, detail(group, BLOCKS) or ()

    def __len__(self) -> int:
        return len(self._kinds)

    def __getitem__(self, index: Any) -> Any:
        kind, changes = self._kinds[index], self._group.attrs.get(HEADINGS, ())
        following = bisect_right(changes, index, key=lambda change: change[0])
        titles = tuple(changes[following - 1][1]) if following else ()
        return BlockStart(self._group[index].start_char, kind, titles)


def blocks_in(group: SpanGroup) -> list[BlockStart] | None:
    """Give the blocks that the segmenter found, or None if the group does not say."""
    opens, by_edu = detail(group, OPENS), EduBlocks(group)
    if opens is None or detail(group, BLOCKS) is None:
        return None
    return sorted(by_edu[index] for index, opened in enumerate(opens) if opened == OPENS_BLOCK)


def markup_in(group: SpanGroup) -> Markup:
    """Give the markup that was found with the group's blocks."""
    return Markup.from_json(group.attrs[MARKUP]) if MARKUP in group.attrs else UNKNOWN_MARKUP


def sentence_starts_in(group: SpanGroup) -> list[int] | None:
    """Give the offsets of the sentences that the segmenter went by. The Doc's may be others."""
    if not (opens := detail(group, OPENS)):
        return None
    pairs = zip(group, opens, strict=True)
    return sorted(edu.start_char for edu, opened in pairs if opened != OPENS_EDU)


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
