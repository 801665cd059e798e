"""Systems that are ready to be timed. They use only the public API, so any version runs them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import spacy
from spacy.language import Language

from spacy_edu import Document

Figures = dict[str, Any]


@dataclass(frozen=True)
class System:
    """`run` processes some documents. `figures` is called once all the documents have been run."""

    run: Callable[[Sequence[Document]], object]
    figures: Callable[[], Figures] = dict


def pipeline(model: str = "default") -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("edu_segmenter", config={"model": model})
    nlp("The first call loads the encoder.")
    return nlp


def on_texts(nlp: Language) -> System:
    return System(lambda turn: list(nlp.pipe(document.text for document in turn)))


def segmenter(documents: Sequence[Document], model: str) -> System:
    return on_texts(pipeline(model))


def with_trees(documents: Sequence[Document], model: str = "default") -> System:
    """Give a segmenter followed by the discourse parser of the same name."""
    nlp = pipeline(model)
    nlp.add_pipe("rst_parser", config={"model": model})(nlp("The first call loads the parser."))
    return on_texts(nlp)
