"""Between plain documents and spaCy's Docs."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..document import Document, Edu, indices_from
from ..spelling import without_lone_surrogates
from .extensions import DEFAULT_KEY, LABEL, VERSION, VERSION_ATTR
from .tokenising import token_offsets, trimmed
from .words import TREES_KEY, Words

NAME_KEY, FIELDS_KEY = "spacy_edu.name.v1", "spacy_edu.fields.v1"


def unannotated_doc(nlp: Language, document: Document) -> Doc:
    """The text with its given tokens, sentences and trees, and no trace of its EDUs."""
    tokens = document.tokens if document.tokens is not None else token_offsets(nlp, document.text)
    return _doc(nlp.vocab, document, tokens, ())


def annotated_doc(nlp: Language, document: Document) -> Doc:
    """The document with its EDUs and lemmas. A token is split where a boundary falls inside it."""
    edus = document.require_edus()
    tokens = document.tokens if document.tokens is not None else token_offsets(nlp, document.text)
    doc = _doc(nlp.vocab, document, tokens, (edge for edu in edus for edge in edu[:2]))
    words = [doc[i] for i in Words(doc).tokens]
    if document.lemmas is not None and len(document.lemmas) == len(words):
        for word, lemma in zip(words, document.lemmas, strict=True):
            word.lemma_ = lemma
    starts = {word.idx: word.i for word in words}
    ends = {word.idx + len(word): word.i + 1 for word in words}
    spans = [Span(doc, starts[edu.start], ends[edu.end], label=LABEL) for edu in edus]
    attrs: dict[str, object] = {VERSION_ATTR: VERSION}
    if all(edu.score is not None for edu in edus):
        attrs["scores"] = [edu.score for edu in edus]
    doc.spans[DEFAULT_KEY] = SpanGroup(doc, name=DEFAULT_KEY, attrs=attrs, spans=spans)
    return doc


def original_doc(document: Document) -> Doc | None:
    """The Doc that the document came from, unless its text has been changed since."""
    doc = document.originals.get("spacy")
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
        fields=dict(doc.user_data.get(FIELDS_KEY, {})),
    )


def edus_of(doc: Doc, key: str = DEFAULT_KEY) -> list[Edu]:
    spans = doc.spans[key]
    scores = spans.attrs.get("scores", ())
    if len(scores) != len(spans):
        scores = [None] * len(spans)
    pairs = sorted(zip(spans, scores, strict=True), key=lambda pair: pair[0].start)
    return [Edu(*trimmed(s.text, s.start_char), score) for s, score in pairs if s.text.strip()]


def sentence_starts_of(doc: Doc) -> list[int]:
    words = Words(doc)
    starts = words.passage(keep_sentences=True).sentence_starts
    return [doc[i].idx for i, is_start in zip(words.tokens, starts, strict=True) if is_start]


def _doc(
    vocab: Vocab, document: Document, tokens: list[tuple[int, int]], cuts: Iterable[int]
) -> Doc:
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


def _storable(value: Any) -> Any:
    """JSON can hold what a Doc's msgpack cannot: lone surrogates, and whole numbers of any size."""
    if isinstance(value, dict):
        return {_storable(key): _storable(own) for key, own in value.items()}
    if isinstance(value, list):
        return list(map(_storable, value))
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
