"""The two halves of a speed: words and seconds."""

import time
from collections.abc import Callable, Iterable

from spacy_edu import Document


def word_count(documents: Iterable[Document]) -> int:
    """The corpus's words, so that every system's speed has the same unit."""
    return sum(len(document.tokens_or_words()) for document in documents)


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started
