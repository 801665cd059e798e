"""Marcu's RST-Parseval, which Table 5 uses. Its figures are far above original Parseval's."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from spacy_edu.evaluation.measures import Confusion
from spacy_edu.rst.binary import BOTH, Split

LEVELS = ("intra", "multi", "text")
MEASURES = ("span", "nuclearity", "relation")


def rst_parseval(
    gold: Sequence[Split], predicted: Sequence[Split], sentence_starts: Sequence[int]
) -> dict[str, Confusion]:
    """Compare two discourse trees of one text, given as splits over the same offsets.

    The result's keys are "level measure". Every node but the root counts. A node's labels say how
    it joins its parent, so the parent's extent decides whether it counts within or across
    sentences.
    """

    def items(splits: Sequence[Split], level: str, measure: str) -> Iterator[tuple[object, ...]]:
        for start, middle, end, roles, relation in splits:
            first, last = (bisect_right(sentence_starts, offset) for offset in (start, end - 1))
            for extent, role in zip(((start, middle), (middle, end)), roles, strict=True):
                is_related = role == "S" or roles == BOTH
                labels = {"nuclearity": role, "relation": relation if is_related else "span"}
                if level in ("text", "intra" if first == last else "multi"):
                    yield *extent, labels.get(measure)

    return {
        f"{level} {measure}": Confusion.of(*(items(t, level, measure) for t in (gold, predicted)))
        for level in LEVELS
        for measure in MEASURES
    }
