"""The structure that a Doc brings with it, so that its blocks need not be guessed.

It comes from a Document that we made the Doc of, or from spacy-layout.
"""

from dataclasses import replace

from spacy.tokens import Doc, Span

from ..data.document import Document, Origin
from ..data.kinds import CODE, HEADING, ITEM, KINDS, PARAGRAPH, TABLE, BlockStart, stored_blocks
from ..data.markup import Markup, checksum_of
from ..data.spelling import without_lone_surrogates
from ..layout.given import checked_blocks
from .keys import LAYOUT_SPANS, STRUCTURE_KEY

# The labels that spacy-layout writes, which are docling's, and our own names for the kinds.
_KIND_BY_LABEL = {
    **dict.fromkeys(("text", "caption", "footnote", "page_header", "page_footer"), PARAGRAPH),
    **dict.fromkeys(("title", "section_header"), HEADING),
    **dict.fromkeys(("list_item", "checkbox_selected", "checkbox_unselected"), ITEM),
    "document_index": TABLE,
    "formula": CODE,
    **{kind: kind for kind in KINDS},
}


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
