"""Chunks a text with a user's spaCy pipeline, whose tokenizer may not keep the text."""

import re
from itertools import accumulate, pairwise

from spacy.language import Language
from spacy.tokens import Doc

from ..chunking.chunker import Chunker
from ..data.chunk import Chunk
from ..data.document import Document
from ..data.spelling import without_lone_surrogates
from ..errors import EduError
from ..spacy_doc.chunks import doc_chunks
from ..spacy_doc.conversion import unannotated_doc

_WORD_OR_MARK = re.compile(r"\w+|\S")


def pipeline_chunks(nlp: Language, text: str, chunker: Chunker) -> list[Chunk]:
    """Run the whole pipeline on a text, and cut it. Offsets count the text as it was given."""
    storable = without_lone_surrogates(text)
    doc = nlp.make_doc(storable)
    if doc.text != storable:
        doc = unannotated_doc(nlp.vocab, Document("", text, tokens=_tokens_in(storable, doc)))
    doc = nlp(doc)
    if doc.text != storable:
        raise EduError(
            "A component of the pipeline changed the text, so chunks would not be parts of it. "
            "Change the text before you split it, and remove that component."
        )
    return doc_chunks(doc, chunker, text)


def _tokens_in(text: str, doc: Doc) -> list[tuple[int, int]]:
    """Give the offsets of a Doc's words in the text that it was made of.

    If the tokenizer changed more than whitespace, its words are of no use. The text is then
    divided at whitespace and punctuation.
    """
    words = [word for token in doc for word in token.text.split()]
    if "".join(words) != "".join(text.split()):
        return [found.span() for found in _WORD_OR_MARK.finditer(text)]
    visible = [offset for offset, character in enumerate(text) if not character.isspace()]
    edges = pairwise(accumulate(map(len, words), initial=0))
    return [(visible[first], visible[end - 1] + 1) for first, end in edges]
