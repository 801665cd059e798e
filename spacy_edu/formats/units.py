"""Documents that come as nothing but their units' texts, and the marks that corpora put there."""

import html
import re
from collections.abc import Iterable
from dataclasses import replace

from ..data.document import Document, edus_from_starts

EDU_BREAK, SENTENCE_END, PARAGRAPH_END = "EDU_BREAK", "<S>", "<P>"
HAS_EDU_BREAK = re.compile(rf"(?<!\S){EDU_BREAK}(?!\S)")
_GLUED_MARK = re.compile(r"(?=<[SP]>\s*$)")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")


def document_from_units(name: str, units: Iterable[str]) -> Document:
    """A mark that stands as a word, or at a unit's end, is taken for its meaning and dropped."""
    parts: list[str] = []
    starts, sentences = [], []
    length, has_sentences = 0, False
    passed = {EDU_BREAK, SENTENCE_END}  # the marks since the last word
    for unit in units:
        passed.add(EDU_BREAK)
        for word in _GLUED_MARK.sub(" ", unit).split():
            if word in (EDU_BREAK, SENTENCE_END, PARAGRAPH_END):
                has_sentences |= word == SENTENCE_END
                passed.add(word)
                continue
            gap = "" if not parts else "\n\n" if passed >= {PARAGRAPH_END, EDU_BREAK} else " "
            if EDU_BREAK in passed:
                starts.append(length + len(gap))
            if SENTENCE_END in passed or gap == "\n\n":
                sentences.append(length + len(gap))
            parts += [gap, word]
            length, passed = length + len(gap) + len(word), set()
    text = "".join(parts)
    edus = edus_from_starts(text, starts)
    return Document(name, text, edus, sentence_starts=sentences if has_sentences else None)


def with_edu_breaks(document: Document) -> Document:
    """A record's document, with the EDUs that EDU_BREAK marks in its text, if it marks any."""
    if document.edus is not None or not HAS_EDU_BREAK.search(document.text):
        return document
    marked = document_from_units("", document.text.splitlines())
    return replace(
        document, text=marked.text, edus=marked.edus, sentence_starts=marked.sentence_starts
    )


def without_entities(text: str) -> str:
    """For formats that are made from XML, and keep its escapes."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
