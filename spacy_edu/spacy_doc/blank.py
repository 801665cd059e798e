"""Makes blank spaCy pipelines with our tokenizer, also for callers that only want tokens."""

import re
from functools import lru_cache
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import get_torch_default_device
from thinc.compat import has_torch

from ..encoding.backends import CPU
from ..errors import EduError, outcome, result_of
from .tokenising import token_offsets

_OLDER_CODES = {"no": "nb", "iw": "he", "in": "id"}


def tokenizer_config(splits: bool) -> dict[str, Any]:
    """Give the config of our tokenizer. `splits` parts words that punctuation glues together."""
    return {"@tokenizers": "spacy_edu.Tokenizer.v1", "splits_glued_words": splits}


@lru_cache(maxsize=256)
def language_code(given: str) -> str:
    """Give spaCy's code for a language: "pt" for "pt-BR", "pt_br" or "PT", and "nb" for "no"."""
    if given in spacy.util.registry.languages:  # a user's own language may have any name
        return given
    code = re.split("[-_.]", given.strip().lower())[0]
    code = _OLDER_CODES.get(code, code)
    try:
        return spacy.util.get_lang_class(code).lang or code
    except ImportError:
        return code


def blank_pipeline(language: str, splits: bool) -> Language:
    """Make a pipeline that has our tokenizer and no components."""
    try:
        config = {"nlp": {"tokenizer": tokenizer_config(splits)}}
        return spacy.blank(language_code(language), config=config)
    except ImportError as error:
        raise EduError(f"The language {language!r} cannot be used: {error}") from error


def spacy_device() -> str:
    """Name the device that `spacy.require_gpu()` has chosen in this thread, or else the CPU."""
    return str(get_torch_default_device()) if has_torch else CPU


class OffsetTokenizer:
    """Gives the offsets of a text's words. Threads may share it, and its memory stays flat."""

    def __init__(self, language: str, splits: bool) -> None:
        self._language, self._splits = language, splits
        # A memory zone is not safe in a pipeline that two threads use at once, so each call borrows
        # one. The first is made now, so that a language that spaCy lacks fails now.
        self._idle = [blank_pipeline(language, splits)]

    def __call__(self, text: str) -> list[tuple[int, int]]:
        try:
            nlp = self._idle.pop()
        except IndexError:
            nlp = blank_pipeline(self._language, self._splits)
        # The zone frees the text's words from the vocabulary. No error may pass through a zone,
        # as that leaves it broken in spaCy 3.8.2.
        with nlp.memory_zone():
            offsets = outcome(lambda whole: token_offsets(nlp, whole), text)
        self._idle.append(nlp)
        return result_of(offsets)
