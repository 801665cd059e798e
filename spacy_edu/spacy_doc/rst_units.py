"""The units that a discourse tree gives users as text: joined EDUs, and summaries."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from spacy.tokens import Span

from ..data.discourse import DiscourseTree
from ..data.document import Document, Edu, edus_from_starts, trimmed
from ..rst.joining import joined_edus, joined_text
from ..rst.summary import opening_of
from .conversion import document_of, segmented_document
from .details import edu_key


class JoinedUnit(NamedTuple):
    """A stretch of text that stands by itself, and the one or more EDUs that it is made of."""

    text: str
    edus: tuple[Span, ...]

    def __str__(self) -> str:
        return self.text


def joined_units(tree: DiscourseTree, edus: Sequence[Span]) -> list[JoinedUnit]:
    """Give all the units in order, with those that an inner clause splits put together again."""
    texts = [" ".join(edu.text.split()) for edu in edus]
    return [
        JoinedUnit(joined_text(group, texts.__getitem__), tuple(edus[edu] for edu in group))
        for group in joined_edus(tree)
    ]


def summary_units(
    tree: DiscourseTree, edus: Sequence[Span], max_length: float, length: Callable[[str], float]
) -> list[JoinedUnit]:
    """Give the sentences of a tree's opening. `edus` are the tree's leaves."""
    document, first = _document_around(edus)
    return [
        JoinedUnit(sentence.text, tuple(edus[edu] for edu in sentence.edus))
        for sentence in opening_of(document, tree, first, max_length, length)
    ]


def _document_around(edus: Sequence[Span]) -> tuple[Document, int]:
    """Give the whole document that some consecutive EDUs are in, and the first one's index there.

    The document's EDUs cover all its text, also where a user's spans leave words out.
    """
    doc = edus[0].doc
    key = edu_key(doc)
    document = document_of(doc) if key is None else segmented_document(doc, key)
    given = [Edu(*trimmed(edu.text, edu.start_char)) for edu in edus]
    start, end = given[0].start, given[-1].end
    others = [edu.start for edu in document.edus or ()] or document.sentence_starts or ()
    starts = [other for other in others if not start <= other < end]
    covering = edus_from_starts(document.text, [*starts, *(edu.start for edu in given), end])
    first = bisect_left(covering, start, key=lambda edu: edu.start)
    return replace(document, edus=covering), first
