"""Converts Documents to spaCy's Docs, and back.

A Doc may bring its blocks, from the Document that it was made of or from spacy-layout.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..data.connectives import CONNECTIVES_KEY
from ..data.document import Document, Edu, Origin, indices_from, trimmed
from ..data.fields import strict_json
from ..data.kinds import CODE, HEADING, ITEM, KINDS, PARAGRAPH, TABLE, BlockStart, stored_blocks
from ..data.languages import ENGLISH
from ..data.markup import Markup, checksum_of
from ..data.originals import Originals
from ..data.spelling import without_lone_surrogates
from ..errors import EduError
from ..layout.given import checked_blocks
from .blank import blank_pipeline
from .details import (
    MODEL,
    RST_MODEL_ATTR,
    SCORES,
    blocks_in,
    detail,
    details_of,
    markup_in,
    relations_in,
    sentence_starts_in,
    set_tree,
    tree_in,
)
from .keys import (
    DEFAULT_KEY,
    FIELDS_KEY,
    LABEL,
    LAYOUT_SPANS,
    NAME_KEY,
    SOURCE_KEY,
    STRUCTURE_KEY,
    TREES_KEY,
    VERSION,
    VERSION_ATTR,
)
from .stored_connectives import connectives_in, set_connectives
from .tokenising import with_tokens
from .words import Words

_DEEPEST_FIELD = 100
# The labels that spacy-layout writes, which are docling's, and our own names for the kinds.
_KIND_BY_LABEL = {
    **dict.fromkeys(("text", "caption", "footnote", "page_header", "page_footer"), PARAGRAPH),
    **dict.fromkeys(("title", "section_header"), HEADING),
    **dict.fromkeys(("list_item", "checkbox_selected", "checkbox_unselected"), ITEM),
    "document_index": TABLE,
    "formula": CODE,
    **{kind: kind for kind in KINDS},
}


def to_doc(document: Document) -> Doc:
    """Make a Doc of any document, with its EDUs and its discourse tree if it has them.

    A document without tokens is tokenised for its language, or else as English.
    """
    if not isinstance(document, Document):
        raise EduError(
            f"to_doc takes one Document, got {type(document).__name__}. For a file, write: "
            "[spacy_edu.to_doc(document) for document in spacy_edu.read(path)]"
        )
    original = original_doc(document) if document.edus is None else original_with_edus(document)
    nlp = _blank(document.language or ENGLISH)
    if original is not None:
        doc = Doc(nlp.vocab).from_bytes(original.to_bytes())
        set_name_and_fields(doc, document)
        return with_connectives(doc, document)
    make_doc = unannotated_doc if document.edus is None else annotated_doc
    return with_connectives(make_doc(nlp.vocab, with_tokens(nlp, document)), document)


@cache
def _blank(language: str) -> Language:
    return blank_pipeline(language, splits=True)


def unannotated_doc(vocab: Vocab, document: Document) -> Doc:
    """Make a Doc of a document that has tokens, with its sentences and blocks but no EDUs."""
    return _doc(vocab, document, ())


def annotated_doc(vocab: Vocab, document: Document) -> Doc:
    """Make a Doc of a document that has tokens, with its EDUs, discourse tree and lemmas.

    A token is split where an EDU boundary falls inside it.
    """
    doc = _doc(vocab, document, (edge for edu in document.require_edus() for edge in edu[:2]))
    words = [doc[i] for i in Words(doc).tokens]
    if document.lemmas is not None and len(document.lemmas) == len(words):
        for word, lemma in zip(words, document.lemmas, strict=True):
            word.lemma_ = lemma
    set_edus(doc, DEFAULT_KEY, document)
    return doc


def original_with_edus(document: Document) -> Doc | None:
    """Give the Doc that the document came from, with the document's present EDUs and tree.

    None if there is no such Doc, or if an EDU would cut one of its tokens.
    """
    original, edus = original_doc(document), document.require_edus()
    if original is None:
        return None
    group = original.spans.get(DEFAULT_KEY)
    if group is not None and edus_of(original) == edus:
        # Trees are equal whatever their scores, so their stored forms are compared.
        before, now = (tree and tree.to_json() for tree in (tree_in(group), document.rst_tree))
        if before == now:
            return original
    offsets = Words(original).offsets()
    starts, ends = {start for start, _ in offsets}, {end for _, end in offsets}
    if not all(edu.start in starts and edu.end in ends for edu in edus):
        return None
    doc = original.copy()
    set_edus(doc, DEFAULT_KEY, document)
    if document.sentence_starts is not None:
        set_sentence_starts(doc, document.sentence_starts)
    return doc


def set_edus(doc: Doc, key: str, document: Document) -> None:
    """Put a document's EDUs and tree into `doc.spans[key]`. The EDUs must not cut a token."""
    spans = spans_at(doc, (edu[:2] for edu in document.require_edus()), LABEL)
    attrs = {**details_of(document), VERSION_ATTR: VERSION}
    doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)
    set_tree(
        doc.spans[key],
        document.checked_rst_tree(),
        document.originals.relations,
        document.rst_model,
    )


def with_connectives(doc: Doc, document: Document) -> Doc:
    """Put a document's connectives on its Doc, unless that has them already, and give the Doc."""
    if document.connectives not in (None, connectives_in(doc)):
        found = sorted(document.connectives or (), key=lambda connective: connective[:2])
        set_connectives(doc, CONNECTIVES_KEY, found, spans_at(doc, (c[:2] for c in found), ""))
    return doc


def set_sentence_starts(doc: Doc, offsets: Iterable[int]) -> None:
    """Start a sentence at these offsets, where the Doc's `is_sent_start` is still None."""
    words, token_starts = Words(doc), doc.to_array("IDX").tolist()
    tokens = (bisect_right(token_starts, offset) - 1 for offset in offsets)
    words.write_sentence_starts(set(map(words.at_or_after, tokens)) - {len(words)})


def spans_at(doc: Doc, offsets: Iterable[tuple[int, int]], label: str) -> list[Span]:
    """Make a Span of the tokens that each pair of character offsets covers."""
    token_starts = doc.to_array("IDX").tolist()
    return [
        Span(
            doc, bisect_right(token_starts, start) - 1, bisect_left(token_starts, end), label=label
        )
        for start, end in offsets
    ]


def original_doc(document: Document) -> Doc | None:
    """Give the Doc that the document came from, unless its text has been changed since."""
    doc = document.originals.doc
    return doc if doc is not None and doc.text == document.text else None


def set_name_and_fields(doc: Doc, document: Document) -> None:
    """Store the document's name, source and other fields in the Doc's user data."""
    doc.user_data[NAME_KEY] = without_lone_surrogates(document.name)
    if document.source is not None:
        doc.user_data[SOURCE_KEY] = without_lone_surrogates(document.source)
    doc.user_data.pop(FIELDS_KEY, None)
    if document.fields:
        doc.user_data[FIELDS_KEY] = _storable(document.fields)


def document_of(doc: Doc, key: str = DEFAULT_KEY) -> Document:
    """Give a Doc as a Document, with the EDUs, blocks and tree that `doc.spans[key]` holds."""
    words, group = Words(doc), doc.spans.get(key)
    has_sentences = bool(doc.to_array("SENT_START")[1:].any())
    document = Document(
        name=doc.user_data.get(NAME_KEY, ""),
        text=doc.text,
        edus=None if group is None else edus_of(doc, key),
        tokens=words.offsets(),
        sentence_starts=_sentence_starts(words) if has_sentences else None,
        lemmas=[doc[i].lemma_ for i in words.tokens] if doc.has_annotation("LEMMA") else None,
        trees=list(doc.user_data[TREES_KEY]) if TREES_KEY in doc.user_data else None,
        rst_tree=None if group is None else tree_in(group),
        connectives=connectives_in(doc),
        language=doc.lang_ or None,
        model=None if group is None else group.attrs.get(MODEL),
        rst_model=None if group is None else group.attrs.get(RST_MODEL_ATTR),
        source=doc.user_data.get(SOURCE_KEY),
        fields=dict(doc.user_data.get(FIELDS_KEY, {})),
        originals=Originals(relations=relations_in(group)),
    )
    document = with_given_structure(document, doc)
    if group is not None and (blocks := blocks_in(group)) is not None:
        return replace(document, blocks=blocks, markup=markup_in(group))
    return document


def segmented_document(doc: Doc, key: str) -> Document:
    """Give the Document that the stages after the segmenter work on.

    It has the sentences that the segmenter went by, also where the Doc has others or none.
    """
    document = document_of(doc, key)
    starts = sentence_starts_in(doc.spans[key])
    return document if starts is None else replace(document, sentence_starts=starts)


def edus_of(doc: Doc, key: str = DEFAULT_KEY) -> list[Edu]:
    """Give the spans under `key` as EDUs, in order. A span of mere whitespace is left out."""
    spans = doc.spans[key]
    scores = detail(spans, SCORES) or [None] * len(spans)
    pairs = sorted(zip(spans, scores, strict=True), key=lambda pair: pair[0].start)
    return [Edu(*trimmed(s.text, s.start_char), score) for s, score in pairs if s.text.strip()]


def _sentence_starts(words: Words) -> list[int]:
    starts = zip(words.tokens, words.given_sentence_starts(), strict=True)
    return [words.doc[i].idx for i, is_start in starts if is_start]


def _doc(vocab: Vocab, document: Document, cuts: Iterable[int]) -> Doc:
    """Make a Doc of the document's tokens, which are also split at the offsets in `cuts`."""
    tokens = document.tokens or ()
    edges = sorted({0, *(edge for token in tokens for edge in token), *cuts, len(document.text)})
    parts = list(_words_and_spaces(without_lone_surrogates(document.text), edges))
    sent_starts = None
    if document.sentence_starts is not None:
        visible = [start for start, word, _ in parts if not word.isspace()]
        given = [*document.sentence_starts, *document.paragraph_starts()]
        starts = {visible[i] for i in indices_from(visible, given) if i}
        sent_starts = [start == 0 or start in starts for start, _, _ in parts]
    doc = Doc(
        vocab,
        words=[word for _, word, _ in parts],
        spaces=[space for _, _, space in parts],
        sent_starts=sent_starts,  # type: ignore[arg-type]
    )
    set_name_and_fields(doc, document)
    set_given_structure(doc, document)
    if document.trees is not None:
        doc.user_data[TREES_KEY] = document.trees
    return doc


def _storable(value: Any, depth: int = 0) -> Any:
    """Give the value, with a string in place of what msgpack cannot hold, such as a huge number."""
    if isinstance(value, dict | list) and depth == _DEEPEST_FIELD:
        value = strict_json(value)
    if isinstance(value, dict):
        return {_storable(key): _storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value)
    return without_lone_surrogates(value) if isinstance(value, str) else value


def _words_and_spaces(text: str, edges: list[int]) -> Iterator[tuple[int, str, bool]]:
    """Yield each token's offset, text and trailing space, with whitespace tokens as in spaCy."""
    taken = 0
    for start, end in pairwise(edges):
        word = text[max(start, taken) : end]
        if word:
            has_space = not word.isspace() and text[end : end + 1] == " "
            yield max(start, taken), word, has_space
            taken = end + has_space


def set_given_structure(doc: Doc, document: Document) -> None:
    """Put on a Doc the blocks and the pages that a reader or the caller gave its document."""
    if not (document.has_given_blocks or document.origins):
        return
    blocks = markup = None
    if document.has_given_blocks:
        blocks = [
            [start, kind, list(map(without_lone_surrogates, headings)), level]
            for start, kind, headings, level in checked_blocks(document.text, document.blocks or ())
        ]
        markup = document.markup and document.markup.to_json()
    doc.user_data[STRUCTURE_KEY] = {
        "checksum": checksum_of(document.text),
        "blocks": blocks,
        "markup": markup,
        "origins": list(map(list, document.origins)),
    }


def with_given_structure(document: Document, doc: Doc) -> Document:
    """Give the Doc's document with the blocks and the pages that the Doc brings, if any."""
    stored = doc.user_data.get(STRUCTURE_KEY)
    # `span.as_doc` can copy user data to a Doc of another text, where its offsets mean nothing.
    if stored and stored["checksum"] == checksum_of(document.text):
        document = replace(document, origins=[Origin(*origin) for origin in stored["origins"]])
        if stored["blocks"] is not None:
            blocks = stored_blocks(stored["blocks"])
            markup = stored["markup"] and Markup.from_json(stored["markup"])
            return replace(document, blocks=blocks, markup=markup)
    spans = sorted(doc.spans.get(LAYOUT_SPANS, ()), key=lambda span: (span.start, -span.end))
    if not any(span.label_ in _KIND_BY_LABEL for span in spans):
        return document
    pages = [Origin(span.start_char, page) for span in spans if (page := _page_of(span))]
    return replace(document, blocks=_blocks_of(spans), origins=document.origins or pages)


def _blocks_of(spans: list[Span]) -> list[BlockStart]:
    """Make a block of each span that lies in no earlier one. Text between spans is a paragraph."""
    blocks: list[BlockStart] = []
    for span in spans:
        if not blocks or span.start_char >= blocks[-1].start:
            # spacy-layout gives no levels, so all sections rank alike, under the title.
            level = 1 if span.label_ == "title" else 2
            kind = _KIND_BY_LABEL.get(span.label_, PARAGRAPH)
            blocks += (
                BlockStart(span.start_char, kind, (), level),
                BlockStart(span.end_char, PARAGRAPH),
            )
    return blocks


def _page_of(span: Span) -> int | None:
    return getattr(span._.layout, "page_no", None) if Span.has_extension("layout") else None
