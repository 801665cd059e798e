"""Guards for spaCy's tokenizer, on texts that nobody has looked at."""

import re
from itertools import pairwise

from spacy.language import Language

from ..spelling import without_lone_surrogates

# It takes quadratic time to strip the punctuation from around a word.
LONGEST_RUN = 500
_RUN = re.compile(r"\S+")


def token_offsets(nlp: Language, text: str) -> list[tuple[int, int]]:
    """Without whitespace. The tokenizer has no `max_length`: that protects other components."""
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


def trimmed(text: str, start: int) -> tuple[int, int]:
    """The offsets of a text that stands at `start`, less the whitespace around it."""
    return start + len(text) - len(text.lstrip()), start + len(text.rstrip())
