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


def with_trees(documents: Sequence[Document]) -> System:
    """Give the default segmenter followed by the discourse parser."""
    nlp = pipeline()
    nlp.add_pipe("rst_parser")(nlp("The first call loads the parser."))
    return on_texts(nlp)
