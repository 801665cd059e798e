"""What a span group's attrs say of its EDUs' blocks. Stored Docs depend on these names."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

from spacy.tokens import Doc, SpanGroup

from ..data.block import OPENS_BLOCK
from ..data.kinds import BlockStart
from .keys import DEFAULT_KEY, VERSION_ATTR

# For each EDU: the kind of its block, and the largest thing that it opens.
BLOCKS, OPENS = "blocks", "opens"
# An EDU's index and the titles above it, wherever those change.
HEADINGS = "headings"


def edu_group(doc: Doc) -> SpanGroup | None:
    """The EDUs under the default key, or else the first segmenter's."""
    ours = (group for group in doc.spans.values() if VERSION_ATTR in group.attrs)
    return doc.spans[DEFAULT_KEY] if DEFAULT_KEY in doc.spans else next(ours, None)


def detail(group: SpanGroup, name: str) -> Sequence[Any] | None:
    """A value for each EDU, unless there are none or spans were added or removed since."""
    values = group.attrs.get(name)
    return values if values is not None and len(values) == len(group) else None


def block_details(opens: Mapping[int, str], blocks: Sequence[BlockStart]) -> dict[str, list[Any]]:
    """The attrs, from what each EDU opens. Its key is its start, in the unit of the blocks'."""
    kinds, headings = [], []
    titles: tuple[str, ...] = ()
    for index, start in enumerate(opens):
        block = blocks[max(0, bisect_right(blocks, start, key=lambda own: own.start) - 1)]
        kinds.append(block.kind)
        if block.headings != titles:
            headings.append([index, list(titles := block.headings)])
    return {BLOCKS: kinds, OPENS: list(opens.values()), HEADINGS: headings}


def headings_at(group: SpanGroup, index: int) -> list[str]:
    changes = group.attrs.get(HEADINGS, ()) if detail(group, BLOCKS) else ()
    following = bisect_right(changes, index, key=lambda change: change[0])
    return list(changes[following - 1][1]) if following else []


def blocks_in(group: SpanGroup) -> list[BlockStart] | None:
    kinds, opens = detail(group, BLOCKS), detail(group, OPENS)
    if kinds is None or opens is None:
        return None
    return sorted(
        BlockStart(group[index].start_char, kind, tuple(headings_at(group, index)))
        for index, (kind, own) in enumerate(zip(kinds, opens, strict=True))
        if own == OPENS_BLOCK
    )
