"""A language's own tokenizer, with guards for texts that nobody has looked at."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import registry

from ..data.document import Document, trimmed
from ..data.spelling import without_lone_surrogates
from .glue import NAME, glue_cuts

# It takes quadratic time to strip the punctuation from around a word.
LONGEST_RUN = 500
_RUN = re.compile(r"\S+")
_MARK_WITHIN = re.compile(r"\W\w|\W\W|[—|]")


class GuardedTokenizer:
    """Cuts a text into parts for another tokenizer, whose attributes and files are its own."""

    inner: Any
    splits_glued_words: bool

    def __init__(self, inner: Any, splits_glued_words: bool) -> None:
        vars(self).update(inner=inner, splits_glued_words=splits_glued_words)

    @classmethod
    def of(cls, nlp: Language, splits_glued_words: bool) -> "GuardedTokenizer":
        config = {"own": nlp.default_config["nlp"]["tokenizer"]}
        inner = registry.resolve(config)["own"](nlp)
        if splits_glued_words and isinstance(inner, Tokenizer):
            own: Any = inner
            own.url_match = re.compile(f"{own.url_match.__self__.pattern}|^{NAME}$").match
        return cls(inner, splits_glued_words)

    def __call__(self, text: str) -> Doc:
        parts = [part for _, part in self.parts(text)]
        if len(parts) == 1:
            return parts[0]
        words = [token.text for part in parts for token in part]
        spaces = [bool(token.whitespace_) for part in parts for token in part]
        norms: Any = np.concatenate([part.to_array("NORM") for part in parts])
        return Doc(parts[0].vocab, words, spaces).from_array(["NORM"], norms)

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        return map(self, texts)

    def parts(self, text: str) -> Iterator[tuple[int, Doc]]:
        """Each part's offset and tokens. No cut falls beside whitespace."""
        text, cuts = without_lone_surrogates(text), set[int]()
        for run in _RUN.finditer(text):
            start, end = run.span()
            if end - start > LONGEST_RUN:
                cuts.update(range(start + LONGEST_RUN, end, LONGEST_RUN))
            elif self.splits_glued_words and _MARK_WITHIN.search(text, start, end):
                cuts.update(start + cut for cut in glue_cuts(run[0]) if 0 < cut < end - start)
        for start, end in pairwise([0, *sorted(cuts), len(text)]):
            yield start, self.inner(text[start:end])

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.inner, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return GuardedTokenizer, (self.inner, self.splits_glued_words)


def token_offsets(nlp: Language, text: str) -> list[tuple[int, int]]:
    """The offsets of a text's words. `max_length` does not apply: it protects other components."""
    tokenizer: Any = nlp.tokenizer
    if not isinstance(tokenizer, GuardedTokenizer):
        tokenizer = GuardedTokenizer(tokenizer, splits_glued_words=False)
    return [
        trimmed(token.text, start + token.idx)
        for start, part in tokenizer.parts(text)
        for token in part
        if not token.text.isspace()
    ]


def word_splitter(nlp: Language) -> Callable[[str], list[str]]:
    return lambda text: [token.text for token in nlp.tokenizer(text) if not token.is_space]


def with_tokens(nlp: Language, document: Document) -> Document:
    """The document with its own tokens, or else with the pipeline's."""
    if document.tokens is not None:
        return document
    return replace(document, tokens=token_offsets(nlp, document.text))
