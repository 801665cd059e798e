"""Guards for spaCy's tokenizer, on texts that nobody has looked at."""

import re
from dataclasses import replace
from itertools import pairwise

from spacy.language import Language

from ..data.document import Document, trimmed
from ..data.spelling import without_lone_surrogates

# It takes quadratic time to strip the punctuation from around a word.
LONGEST_RUN = 500
_RUN = re.compile(r"\S+")


def token_offsets(nlp: Language, text: str) -> list[tuple[int, int]]:
    """The offsets of a text's words. `max_length` does not apply: it protects other components."""
    text = without_lone_surrogates(text)
    cuts = (
        cut
        for run in _RUN.finditer(text)
        for cut in range(run.start() + LONGEST_RUN, run.end(), LONGEST_RUN)
    )
    return [
        trimmed(token.text, start + token.idx)
        for start, end in pairwise([0, *cuts, len(text)])
        for token in nlp.tokenizer(text[start:end])
        if not token.text.isspace()
    ]


def with_tokens(nlp: Language, document: Document) -> Document:
    """The document with its own tokens, or else with the pipeline's."""
    if document.tokens is not None:
        return document
    return replace(document, tokens=token_offsets(nlp, document.text))
