"""Building a document from nothing but the texts of its EDUs.

Corpora put marks into such texts: EDU_BREAK ends a unit, <S> a sentence and <P> a paragraph.
"""

import html
import re
from collections.abc import Iterable
from dataclasses import replace

from ...data.document import Document, edus_from_starts

EDU_BREAK, SENTENCE_END, PARAGRAPH_END = "EDU_BREAK", "<S>", "<P>"
HAS_EDU_BREAK = re.compile(rf"(?<!\S){EDU_BREAK}(?!\S)")
_GLUED_MARK = re.compile(r"(?=<[SP]>\s*$)")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")


def document_from_units(name: str, units: Iterable[str]) -> Document:
    """Join the units into one text, with a space between them and a blank line between paragraphs.

    A mark that stands as a word, or at a unit's end, is taken for its meaning and dropped.
    """
    parts: list[str] = []
    starts, sentences = [], []
    length, has_sentences = 0, False
    marks = {EDU_BREAK, SENTENCE_END}  # the marks since the last word
    for unit in units:
        marks.add(EDU_BREAK)
        for word in _GLUED_MARK.sub(" ", unit).split():
            if word in (EDU_BREAK, SENTENCE_END, PARAGRAPH_END):
                has_sentences |= word == SENTENCE_END
                marks.add(word)
                continue
            is_new_paragraph = marks >= {PARAGRAPH_END, EDU_BREAK}
            gap = "" if not parts else "\n\n" if is_new_paragraph else " "
            if EDU_BREAK in marks:
                starts.append(length + len(gap))
            if SENTENCE_END in marks or gap == "\n\n":
                sentences.append(length + len(gap))
            parts += [gap, word]
            length, marks = length + len(gap) + len(word), set()
    text = "".join(parts)
    edus = edus_from_starts(text, starts)
    return Document(name, text, edus, sentence_starts=sentences if has_sentences else None)


def with_edu_breaks(document: Document) -> Document:
    """Turn the EDU_BREAK marks in a record's text into EDUs, unless the record has EDUs already."""
    if document.edus is not None or not HAS_EDU_BREAK.search(document.text):
        return document
    marked = document_from_units("", document.text.splitlines())
    return replace(
        document, text=marked.text, edus=marked.edus, sentence_starts=marked.sentence_starts
    )


def without_entities(text: str) -> str:
    """Decode XML's escapes, which remain in files that were converted from XML."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
