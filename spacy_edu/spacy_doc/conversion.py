"""Between plain documents and spaCy's Docs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..data.block import OPENS_BLOCK, OPENS_EDU, OPENS_SENTENCE
from ..data.document import Document, Edu, indices_from, trimmed
from ..data.fields import strict_json
from ..data.spelling import without_lone_surrogates
from .details import block_details, blocks_in, detail
from .keys import DEFAULT_KEY, FIELDS_KEY, LABEL, NAME_KEY, TREES_KEY, VERSION, VERSION_ATTR
from .stored_tree import set_tree, tree_in
from .words import Words

_DEEPEST_FIELD = 100


def unannotated_doc(vocab: Vocab, document: Document) -> Doc:
    """A document that has tokens, with its sentences and trees, and no trace of its EDUs."""
    return _doc(vocab, document, ())


def annotated_doc(vocab: Vocab, document: Document) -> Doc:
    """The same with its EDUs and lemmas. A token is split where a boundary falls inside it."""
    doc = _doc(vocab, document, (edge for edu in document.require_edus() for edge in edu[:2]))
    words = [doc[i] for i in Words(doc).tokens]
    if document.lemmas is not None and len(document.lemmas) == len(words):
        for word, lemma in zip(words, document.lemmas, strict=True):
            word.lemma_ = lemma
    _copy_edus(document, doc)
    return doc


def original_with_edus(document: Document) -> Doc | None:
    """The Doc that the document came from, with its EDUs of now, unless they cut a token."""
    original, edus = original_doc(document), document.require_edus()
    if original is None:
        return None
    group = original.spans.get(DEFAULT_KEY)
    if group is not None and (edus_of(original), tree_in(group)) == (edus, document.rst_tree):
        return original
    starts, ends = _token_edges(original)
    if not all(edu.start in starts and edu.end in ends for edu in edus):
        return None
    doc = original.copy()
    _copy_edus(document, doc)
    if document.sentence_starts is not None:
        Words(doc).write_sentence_starts(indices_from(list(starts), document.sentence_starts))
    return doc


def set_edus(doc: Doc, key: str, edus: list[Span], **details: Sequence[Any]) -> None:
    """Put the EDUs on a Doc, with the details as the group's attrs."""
    doc.spans[key] = SpanGroup(doc, name=key, attrs={**details, VERSION_ATTR: VERSION}, spans=edus)


def _copy_edus(document: Document, doc: Doc) -> None:
    edus, (starts, ends) = document.require_edus(), _token_edges(doc)
    spans = [Span(doc, starts[edu.start], ends[edu.end], label=LABEL) for edu in edus]
    scores = [edu.score for edu in edus]
    details = {} if None in scores else {"scores": scores}
    if document.blocks:
        opens = dict.fromkeys((edu.start for edu in edus), OPENS_EDU)
        firsts = dict.fromkeys(document.sentence_starts or (), OPENS_SENTENCE)
        firsts |= dict.fromkeys((block.start for block in document.blocks), OPENS_BLOCK)
        opens |= {start: own for start, own in firsts.items() if start in opens}
        details |= block_details(opens, document.blocks)
    set_edus(doc, DEFAULT_KEY, spans, **details)
    set_tree(doc.spans[DEFAULT_KEY], document.checked_rst_tree())


def _token_edges(doc: Doc) -> tuple[dict[int, int], dict[int, int]]:
    """By character offset, the token that starts there, and the one after that which ends there."""
    offsets = {i: trimmed(doc[i].text, doc[i].idx) for i in Words(doc).tokens}
    return {a: i for i, (a, _) in offsets.items()}, {b: i + 1 for i, (_, b) in offsets.items()}


def original_doc(document: Document) -> Doc | None:
    """The Doc that the document came from, unless its text has been changed since."""
    doc = document.originals.doc
    return doc if doc is not None and doc.text == document.text else None


def set_name_and_fields(doc: Doc, document: Document) -> None:
    doc.user_data[NAME_KEY] = without_lone_surrogates(document.name)
    doc.user_data.pop(FIELDS_KEY, None)
    if document.fields:
        doc.user_data[FIELDS_KEY] = _storable(document.fields)


def document_of(doc: Doc, key: str = DEFAULT_KEY) -> Document:
    words = [doc[i] for i in Words(doc).tokens]
    has_sentences = any(token.is_sent_start is not None for token in doc[1:])
    return Document(
        name=doc.user_data.get(NAME_KEY, ""),
        text=doc.text,
        edus=edus_of(doc, key) if key in doc.spans else None,
        tokens=[trimmed(word.text, word.idx) for word in words],
        sentence_starts=sentence_starts_of(doc) if has_sentences else None,
        lemmas=[word.lemma_ for word in words] if doc.has_annotation("LEMMA") else None,
        trees=list(doc.user_data[TREES_KEY]) if TREES_KEY in doc.user_data else None,
        rst_tree=tree_in(doc.spans[key]) if key in doc.spans else None,
        blocks=blocks_in(doc.spans[key]) if key in doc.spans else None,
        language=doc.lang_ or None,
        fields=dict(doc.user_data.get(FIELDS_KEY, {})),
    )


def edus_of(doc: Doc, key: str = DEFAULT_KEY) -> list[Edu]:
    spans = doc.spans[key]
    scores = detail(spans, "scores") or [None] * len(spans)
    pairs = sorted(zip(spans, scores, strict=True), key=lambda pair: pair[0].start)
    return [Edu(*trimmed(s.text, s.start_char), score) for s, score in pairs if s.text.strip()]


def sentence_starts_of(doc: Doc) -> list[int]:
    words = Words(doc)
    starts = words.given_sentence_starts()
    return [doc[i].idx for i, is_start in zip(words.tokens, starts, strict=True) if is_start]


def _doc(vocab: Vocab, document: Document, cuts: Iterable[int]) -> Doc:
    tokens = document.tokens or ()
    edges = sorted({0, *(edge for token in tokens for edge in token), *cuts, len(document.text)})
    pieces = list(_words_and_spaces(without_lone_surrogates(document.text), edges))
    sent_starts = None
    if document.sentence_starts is not None:
        visible = [start for start, word, _ in pieces if not word.isspace()]
        given = [*document.sentence_starts, *document.paragraph_starts()]
        starts = {visible[i] for i in indices_from(visible, given) if i}
        sent_starts = [start == 0 or start in starts for start, _, _ in pieces]
    doc = Doc(
        vocab,
        words=[word for _, word, _ in pieces],
        spaces=[space for _, _, space in pieces],
        sent_starts=sent_starts,  # type: ignore[arg-type]
    )
    set_name_and_fields(doc, document)
    if document.trees is not None:
        doc.user_data[TREES_KEY] = document.trees
    return doc


def _storable(value: Any, depth: int = 0) -> Any:
    """The value, with a string for what a Doc's msgpack cannot hold, such as a huge number."""
    if isinstance(value, dict | list) and depth == _DEEPEST_FIELD:
        value = strict_json(value)
    if isinstance(value, dict):
        return {_storable(key): _storable(own, depth + 1) for key, own in value.items()}
    if isinstance(value, list):
        return [_storable(own, depth + 1) for own in value]
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value)
    return without_lone_surrogates(value) if isinstance(value, str) else value


def _words_and_spaces(text: str, edges: list[int]) -> Iterator[tuple[int, str, bool]]:
    """Each token's offset, text and trailing space, with whitespace tokens as spaCy makes them."""
    taken = 0
    for start, end in pairwise(edges):
        word = text[max(start, taken) : end]
        if word:
            has_space = not word.isspace() and text[end : end + 1] == " "
            yield max(start, taken), word, has_space
            taken = end + has_space
