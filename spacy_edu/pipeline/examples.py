"""Tells a caller's training examples from the one that spaCy makes up."""

from collections.abc import Callable, Iterable

from spacy.language import Language
from spacy.training import Example


def is_made_up(get_examples: Callable[[], Iterable[Example]]) -> bool:
    """Tell whether `nlp.initialize` was given no examples. It then passes a function of spaCy's."""
    return getattr(get_examples, "__module__", None) == Language.__module__
