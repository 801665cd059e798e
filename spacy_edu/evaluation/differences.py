"""Finding where two annotations of one text differ, with enough text to recognise each place."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..data.document import Document
from .measures import Annotation
from .parseval import TextSplit, TreePair

CONTEXT_CHARACTERS = 70
MISSED, SPURIOUS = "missed", "spurious"  # only in the gold annotation, and only in the other


class BoundaryDifference(NamedTuple):
    """A boundary that one side lacks. In the text around it, | marks the gold boundaries."""

    kind: str
    before: str
    after: str


class NodeView(NamedTuple):
    """One side's node: its labels as written, and the shortened text of its two parts."""

    nuclearity: str
    relation: str
    left: str
    right: str


class NodeDifference(NamedTuple):
    """A node of the binarised trees that one side lacks, or that the sides label differently."""

    kind: str  # MISSED, SPURIOUS, "nuclearity", "relation" or "nuclearity and relation"
    # The gold EDUs that it covers, counted from 1 as in an editor.
    first_edu: int
    last_edu: int
    # Its offsets in the gold text.
    start_char: int
    end_char: int
    gold: NodeView | None
    predicted: NodeView | None

    def units(self) -> str:
        """Name the gold EDUs that the node covers."""
        if self.first_edu == self.last_edu:
            return f"unit {self.first_edu}"
        return f"units {self.first_edu}-{self.last_edu}"


def boundary_differences(
    gold: Document, expected: Annotation, found: Annotation
) -> Iterator[BoundaryDifference]:
    """List the boundaries that only `expected` or only `found` has, in the order of the text."""
    offsets = _visible_offsets(gold.text)
    gold_starts = {offsets[start] for start in expected.edus}

    def excerpt(start: int, end: int) -> str:
        marked = ("| " * (i in gold_starts and i > start) + gold.text[i] for i in range(start, end))
        return " ".join("".join(marked).split())

    for start in sorted(expected.edus ^ found.edus):
        offset = offsets[start]
        before = excerpt(max(0, offset - CONTEXT_CHARACTERS), offset)
        after = excerpt(offset, min(len(gold.text), offset + CONTEXT_CHARACTERS))
        if offset > CONTEXT_CHARACTERS:
            before = "… " + (before.partition(" ")[2] or before)
        if offset + CONTEXT_CHARACTERS < len(gold.text):
            after = (after.rpartition(" ")[0] or after) + " …"
        yield BoundaryDifference(MISSED if start in expected.edus else SPURIOUS, before, after)


def node_differences(
    gold_text: str, pair: TreePair, labels: Mapping[str, str]
) -> Iterator[NodeDifference]:
    """List the nodes that differ, in the order of the text, and each before those inside it."""
    offsets = _visible_offsets(gold_text)
    edu_starts = [attachment.edu[0] for attachment in pair.gold.attachments]

    def view(split: TextSplit | None) -> NodeView | None:
        if split is None:
            return None
        parts = (split.start, split.middle), (split.middle, split.end)
        texts = (
            _shortened(gold_text, offsets[start], offsets[end - 1] + 1) for start, end in parts
        )
        return NodeView(split.nuclearity, split.relation, *texts)

    extents = pair.gold.splits.keys() | pair.predicted.splits.keys()
    for start, end in sorted(extents, key=lambda extent: (extent[0], -extent[1])):
        gold, predicted = (side.splits.get((start, end)) for side in (pair.gold, pair.predicted))
        if kind := _kind_of_difference(gold, predicted, labels):
            yield NodeDifference(
                kind,
                bisect_right(edu_starts, start),
                bisect_left(edu_starts, end),
                offsets[start],
                offsets[end - 1] + 1,
                view(gold),
                view(predicted),
            )


def _kind_of_difference(
    gold: TextSplit | None, predicted: TextSplit | None, labels: Mapping[str, str]
) -> str:
    """Say how two splits over one span differ. The answer is empty if they agree."""
    if gold is None or predicted is None:
        return MISSED if gold else SPURIOUS
    return " and ".join(
        measure
        for measure in ("nuclearity", "relation")
        if gold.key(measure, labels) != predicted.key(measure, labels)
    )


def _visible_offsets(text: str) -> list[int]:
    """List the offsets of the characters that are not whitespace."""
    return [offset for offset, character in enumerate(text) if not character.isspace()]


def _shortened(text: str, start: int, end: int) -> str:
    """Give a stretch of the text on one line. Of a long one, give the first and the last words."""
    half = CONTEXT_CHARACTERS // 2
    if end - start <= 3 * half:
        return " ".join(text[start:end].split())
    first, last = text[start : start + half].split(), text[end - half : end].split()
    return " ".join([*(first[:-1] or first), "…", *(last[1:] or last)])
