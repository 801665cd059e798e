"""Counts words and seconds, from which the benchmarks compute speeds."""

import time
from collections.abc import Callable, Iterable

from spacy_edu import Document


def word_count(documents: Iterable[Document]) -> int:
    """Count the corpus's gold words, so that every system's speed has the same unit."""
    return sum(len(document.tokens_or_words()) for document in documents)


def seconds(action: Callable[[], object]) -> float:
    """Run an action, and give the wall-clock time that it took."""
    started = time.perf_counter()
    action()
    return time.perf_counter() - started
