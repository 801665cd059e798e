"""What the attrs of an EDU span group say about each EDU. Stored Docs depend on these names."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, SpanGroup

from ..data.document import Document
from ..data.kinds import BlockStart, block_index
from ..data.markup import UNKNOWN_MARKUP, Markup
from ..data.passage import OPENS_BLOCK, OPENS_EDU, OPENS_SENTENCE
from ..data.spelling import without_lone_surrogates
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
