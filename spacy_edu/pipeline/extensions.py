"""The attributes that we add to Docs, Spans and Tokens."""

from bisect import bisect_right
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup, Token

from ..data.connectives import CONNECTIVES_VERSION_KEY
from ..data.kinds import headings_above
from ..spacy_doc.details import EduBlocks, detail, edu_group, leaves_in, tree_in
from ..spacy_doc.keys import DEFAULT_KEY
from ..spacy_doc.stored_connectives import connective_at
from .rst_nodes import RstNode


def _last_from(edus: SpanGroup, token: int) -> int:
    """Give the index of the last EDU that starts at this token or before it, or -1."""
    return bisect_right(range(len(edus)), token, key=lambda i: edus[i].start) - 1


def edu_of(token: Token) -> Span | None:
    """Give the EDU that a token lies in."""
    edus = edu_group(token.doc)
    if edus is None or (index := _last_from(edus, token.i)) < 0:
        return None
    return edus[index] if token.i < edus[index].end else None


def edus_in(doc: Doc) -> list[Span]:
    """Give the EDUs as a list. Unlike a span group, a list keeps the Doc alive."""
    return list(edu_group(doc) or ())


def edus_over(span: Span) -> list[Span]:
    """Give the EDUs that share a token with a span, whole and in order."""
    if (edus := edu_group(span.doc)) is None or not len(span):
        return []
    indices = range(max(0, _last_from(edus, span.start)), _last_from(edus, span.end - 1) + 1)
    return [edus[index] for index in indices if edus[index].end > span.start]


def sense_of(span: Span) -> str | None:
    """Give a connective's full sense, with its direction. Any other span has None."""
    connective = connective_at(span)
    return (connective.sense or None) if connective else None


def arguments_of(span: Span) -> tuple[Span, ...] | None:
    """Give a connective's Arg1 and Arg2. An argument that the text does not hold is empty.

    An annotator's argument that has gaps is given from its start to its end.
    """
    if not (connective := connective_at(span)) or not connective.arguments:
        return None
    doc = span.doc
    found = (
        doc.char_span(parts[0][0], parts[-1][1], alignment_mode="expand") if parts else None
        for parts in connective.arguments
    )
    return tuple(doc[span.start : span.start] if part is None else part for part in found)


def score_of(span: Span) -> float | None:
    """Give the probability of the boundary that opens an EDU. Any other span has None."""
    groups = (
        group for group in span.doc.spans.values() if CONNECTIVES_VERSION_KEY not in group.attrs
    )
    scored = [group for group in groups if detail(group, "scores")]
    default = edu_group(span.doc)
    for edus in sorted(scored, key=lambda group: group is not default):
        index = _last_from(edus, span.start)
        if index >= 0 and (edus[index].start, edus[index].end) == (span.start, span.end):
            return float(edus.attrs["scores"][index])
    return None


def headings_of(span: Span) -> list[str]:
    """Give the titles above a span, outermost first."""
    edus = edu_group(span.doc)
    start = next((token.idx for token in span if not token.is_space), span.start_char)
    return [] if edus is None else headings_above(EduBlocks(edus), start, span.end_char)


def rst_tree_of(doc: Doc) -> RstNode | None:
    """Give the discourse tree's root: that of the default span group, or else of any other."""
    for key in sorted(doc.spans, key=lambda name: name != DEFAULT_KEY):
        if tree := tree_in(doc.spans[key]):
            return RstNode(tree, leaves_in(doc.spans[key]), 0 if len(tree.roots) == 1 else None)
    return None


def set_extensions(*, force: bool) -> None:
    """Register our attributes, except those for which the user has an extension of the same name.

    With `force`, the two on Token replace a user's, as the segmenter depends on them.
    """
    extensions: list[tuple[Any, str, dict[str, Any]]] = [
        (Token, "edu", {"getter": edu_of}),
        (Token, "is_edu_start", {"default": None}),
        (Doc, "edus", {"getter": edus_in}),
        (Doc, "rst_tree", {"getter": rst_tree_of}),
        (Span, "edu_score", {"getter": score_of}),
        (Span, "edus", {"getter": edus_over}),
        (Span, "sense", {"getter": sense_of}),
        (Span, "arguments", {"getter": arguments_of}),
        (Span, "headings", {"getter": headings_of}),
    ]
    for owner, name, how in extensions:
        if (force and owner is Token) or not owner.has_extension(name):
            owner.set_extension(name, force=True, **how)


# A Doc that is read from a file should have the attributes even if no segmenter is ever made.
set_extensions(force=False)
