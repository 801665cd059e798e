"""Turns what `write` and `render` take into Documents: Docs, Spans and subtrees."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, TypeVar

from spacy.tokens import Doc, Span

from ..data.connectives import Argument, Connective
from ..data.discourse import DiscourseTree, Node
from ..data.document import Document, Edu, Origin
from ..data.kinds import BlockStart
from ..data.languages import ANY_LANGUAGE
from ..data.markup import UNKNOWN_MARKUP
from ..edu.syntax.sources import NO_SYNTAX
from ..errors import EduError, warn
from ..models.settings import Settings
from ..run.engine import Engine
from ..run.job import Job
from ..spacy_doc.conversion import document_of
from ..spacy_doc.keys import TREES_KEY
from .rst_nodes import RstNode

Item = Document | Doc | Span | RstNode
Segmented = Item | Iterable[Item]
Start = TypeVar("Start", BlockStart, Origin)


def as_documents(items: Segmented, key: str) -> Iterator[Document]:
    """Yield each item as a Document. It carries the Doc, whose tags and heads some formats hold.

    key: where in `doc.spans` a Doc has its EDUs.
    """

    @lru_cache(maxsize=1)  # for many Spans of one Doc
    def whole(doc: Doc, key: str) -> Document:
        return _document(doc, key)

    is_one = isinstance(items, Item | str | bytes) or not isinstance(items, Iterable)
    for item in [items] if is_one else items:  # type: ignore[union-attr]
        if isinstance(item, Document):
            yield item
        elif isinstance(item, Doc):
            yield _document(item, key)
        elif isinstance(item, Span):
            yield _part(whole(item.doc, key), item)
        elif isinstance(item, RstNode):
            tree, edus = item._subtree()
            offsets = [Edu(edu.start_char, edu.end_char) for edu in edus]
            document = whole(item.span.doc, key)
            part = _part(document, item.span)
            if len(part.edus or ()) != len(edus):  # the tree is under another key
                part = _part(replace(document, edus=offsets, rst_tree=None), item.span)
            yield replace(part, rst_tree=tree if len(edus) > 1 else None)
        else:
            raise EduError(
                "Only a Document, a Doc, a Span or a node of a discourse tree can be written or "
                f"drawn, got {item!r:.60}. For a text, pass nlp(text)."
            )


def with_constituents(documents: Iterable[Document]) -> Iterator[Document]:
    """Give each document the constituency trees of the model that segmented it, if that has any.

    A Doc does not keep these trees, so the model parses its sentences again.
    """

    @cache
    def engine_for(model: str, language: str) -> Engine | None:
        engine = Engine(Job(Settings(model), language, with_syntax=True))
        try:
            return None if engine.method.syntax == NO_SYNTAX else engine.checked()
        except EduError:
            warn(
                f"The model {model!r} is not at hand, so no constituency trees are written. Set "
                f"doc.user_data[{TREES_KEY!r}] to what the segmenter's parse(doc) gives."
            )
            return None

    for document in documents:
        model = document.model if document.trees is None else None
        if model and (engine := engine_for(model, document.language or ANY_LANGUAGE)):
            parsed = engine.run(document)
            document = replace(document, tokens=parsed.tokens, trees=parsed.trees)
        yield document


def _document(doc: Doc, key: str) -> Document:
    document = document_of(doc, key)
    return replace(document, originals=replace(document.originals, doc=doc))


def _part(whole: Document, span: Span) -> Document:
    """Cut a Span out of its Doc's Document. An EDU that reaches beyond the Span is cut short."""
    if len(span) == len(span.doc):
        return whole
    if not span.text.strip():
        return Document("", span.text, [])
    doc = span.as_doc()
    spaces: Any = doc.to_array("SPACY")
    spaces[-1] = 0
    part = document_of(doc.from_array(["SPACY"], spaces))
    tokens, offset = part.tokens_or_words(), span.start_char
    start, end = offset + tokens[0][0], offset + tokens[-1][1]
    sentence_starts = part.sentence_starts or ()
    first = bisect_right(whole.edus or (), start, key=lambda edu: edu.end)
    last = bisect_left(whole.edus or (), end, key=lambda edu: edu.start)
    edus = [
        Edu(max(a, start) - offset, min(b, end) - offset, score if a >= start else None)
        for a, b, score in (whole.edus or ())[first:last]
    ]
    return replace(
        part,
        name=whole.name and f"{whole.name}_{span.start_char}-{span.end_char}",
        edus=None if whole.edus is None else edus,
        sentence_starts=whole.sentence_starts and sorted({tokens[0][0], *sentence_starts}),
        blocks=whole.blocks and _starts_within(whole.blocks, offset, end),
        markup=UNKNOWN_MARKUP,
        origins=_starts_within(whole.origins, offset, end),
        rst_tree=whole.rst_tree and _subtrees_within(whole.rst_tree, first, last),
        connectives=whole.connectives and _connectives_within(whole.connectives, offset, end),
        model=whole.model,
        rst_model=whole.rst_model,
        source=whole.source,
        fields=whole.fields,
        originals=replace(whole.originals, doc=doc),
    )


def _starts_within(stretches: Sequence[Start], start: int, end: int) -> list[Start]:
    """Give the blocks or pages that overlap these offsets, with `start` as their new zero."""
    first = max(0, bisect_right(stretches, start, key=lambda stretch: stretch.start) - 1)
    last = bisect_left(stretches, end, key=lambda stretch: stretch.start)
    return [s._replace(start=max(0, s.start - start)) for s in stretches[first:last]]


def _connectives_within(found: Sequence[Connective], start: int, end: int) -> list[Connective]:
    """Give the connectives between these offsets, counted from `start`, and cut their arguments."""

    def inside(parts: Argument) -> Argument:
        cut = ((max(a, start) - start, min(b, end) - start) for a, b in parts)
        return tuple((a, b) for a, b in cut if a < b)

    first, last = (bisect_left(found, edge, key=lambda c: c.start) for edge in (start, end))
    return [
        Connective(a - start, b - start, senses, tuple(map(inside, arguments)), score)
        for a, b, senses, arguments, score in found[first:last]
        if b <= end
    ]


def _subtrees_within(tree: DiscourseTree, first: int, last: int) -> DiscourseTree | None:
    """Give the subtrees that lie wholly in the EDUs from `first` up to `last`, side by side."""
    nodes: list[Node] = []
    scores = {}
    bounds = (bisect_left(tree.nodes, edu, key=lambda node: node.start) for edu in (first, last))
    for index in range(*bounds):
        node, parent = tree.nodes[index], tree.parents[index]
        if node.end <= last:
            above = None if parent is None else tree.nodes[parent]
            is_root = above is None or above.start < first or above.end > last
            nodes.append(Node(node.start - first, node.end - first, *(() if is_root else node[2:])))
            scores[nodes[-1][:2]] = tree.score(index)
    return DiscourseTree(tuple(nodes)).with_scores(scores) if len(nodes) > last - first else None
