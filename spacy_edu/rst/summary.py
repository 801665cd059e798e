"""A node's summary, which is its opening: whole sentences, in order, up to a safe place to stop."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from numbers import Real
from typing import NamedTuple

from ..data.discourse import SATELLITE, DiscourseTree
from ..data.document import Document, indices_from
from ..data.kinds import CODE, FRONT_MATTER, HEADING, MARKUP, QUOTE, block_index
from ..data.stops import PAUSES, ends_with_stop, final_mark
from ..errors import EduError
from ..layout.quotations import quotations
from ..layout.structure import AUTO, with_earlier_structure
from .dependencies import heads_of

_SKIPPED_KINDS = HEADING, CODE, FRONT_MATTER, MARKUP
# The names that corpora give to concessions, contrasts and conditions.
_QUALIFYING = re.compile(
    "advers|conces|contrast|antith|condi|contingen|hypothet|otherwise|unless", re.IGNORECASE
)


class OpeningSentence(NamedTuple):
    """A sentence's text on one line, its EDUs as the tree counts them, and its block's kind."""

    text: str
    edus: range
    kind: str


def opening_of(
    document: Document,
    tree: DiscourseTree,
    first_edu: int,
    max_length: float,
    length: Callable[[str], float],
) -> list[OpeningSentence]:
    """Give the longest opening that fits, of the part of a document that `tree` covers.

    That part starts at the document's EDU `first_edu`.
    """
    if not isinstance(max_length, Real) or not max_length >= 0:
        raise EduError(f"max_length must be a number, 0 or more, got {max_length!r}.")
    if not document.blocks:
        document = with_earlier_structure(document, AUTO)
    sentences = [s for s in _sentences(document, tree, first_edu) if s.kind not in _SKIPPED_KINDS]
    if not sentences or sentences[0].edus.start < 0:  # the node starts inside a sentence
        return []
    counts = list(_safe_counts(document, tree, first_edu, sentences))

    def is_too_long(count: int) -> bool:
        return length(" ".join(sentence.text for sentence in sentences[:count])) > max_length

    fitting = bisect_left(counts, True, key=is_too_long)
    return sentences[: counts[fitting - 1]] if fitting else []


def _sentences(document: Document, tree: DiscourseTree, first: int) -> Iterator[OpeningSentence]:
    """Yield the sentences that have an EDU in the tree. The first and last may reach out of it."""
    text, edus, blocks = document.text, document.require_edus(), document.blocks or ()
    if document.sentence_starts is None:
        starts = {i + 1 for i, edu in enumerate(edus) if ends_with_stop(text[edu.start : edu.end])}
    else:
        starts = indices_from([edu.start for edu in edus], document.sentence_starts)
    # A corpus's text may have no line breaks, and then only the annotator sets a heading off.
    titles = {
        first + edu
        for index, (start, end, nuclearity, relation) in enumerate(tree.nodes)
        if nuclearity == SATELLITE and "heading" in str(relation) and tree.score(index) is None
        for edu in range(start, end)
    }
    for (block, is_title), group in groupby(
        range(len(edus)), lambda edu: (block_index(blocks, edus[edu].start), edu in titles)
    ):
        opening, *others = group
        edges = [opening, *(edu for edu in others if edu in starts), opening + len(others) + 1]
        for start, end in pairwise(edges):
            if first < end and start < first + tree.edu_count:
                words = text[edus[start].start : edus[end - 1].end].split()
                kind = HEADING if is_title else blocks[block].kind
                yield OpeningSentence(" ".join(words), range(start - first, end - first), kind)


def _safe_counts(
    document: Document, tree: DiscourseTree, first: int, sentences: Sequence[OpeningSentence]
) -> Iterator[int]:
    """Yield each number of sentences after which the opening may stop."""
    edus = document.require_edus()[first : first + tree.edu_count]
    starts = [edus[sentence.edus.start].start - edus[0].start for sentence in sentences]
    unsafe = set(_qualified_gaps(tree, sentences))
    for start, end in quotations(document.text[edus[0].start : edus[-1].end]):
        unsafe.update(range(bisect_right(starts, start), bisect_left(starts, end)))
    for count, (last, following) in enumerate(pairwise(sentences), start=1):
        if count not in unsafe and not _runs_on(last, following):
            yield count
    if sentences[-1].edus.stop <= tree.edu_count:
        yield len(sentences)


def _qualified_gaps(tree: DiscourseTree, sentences: Sequence[OpeningSentence]) -> Iterator[int]:
    """Yield the index of each sentence that a qualifying relation ties to the text before it.

    That is a sentence which opens or heads such a node, or which the node leads up to.
    """
    ends = [sentence.edus.stop for sentence in sentences]
    for node, parent, head in zip(tree.nodes, tree.parents, heads_of(tree), strict=True):
        if parent is not None and _QUALIFYING.search(str(node.relation)):
            start, end = tree.nodes[parent][:2]
            if bisect_right(ends, start) < bisect_right(ends, end - 1):
                edus = node.start, head, *([node.end] if node.end < end else [])
                yield from (bisect_right(ends, edu) for edu in edus)


def _runs_on(last: OpeningSentence, following: OpeningSentence) -> bool:
    """Tell whether two sentences go together: by a colon, a small letter or a block quotation."""
    goes_on = following.text[0].islower() and following.text.split()[0].islower()
    return (
        final_mark(last.text) in set(PAUSES)
        or (goes_on and not last.text.islower())
        or last.kind == following.kind == QUOTE
    )
