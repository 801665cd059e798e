"""The functions with which `nlp.evaluate` scores EDUs, discourse trees and connectives."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from spacy.training import Example

from ..data.connectives import CONNECTIVES_KEY
from ..evaluation.connective_scores import ConnectiveTally
from ..evaluation.measures import Annotation, Tally
from ..evaluation.parseval import ALL, MEASURES, TreeTally
from ..spacy_doc.conversion import document_of
from ..spacy_doc.keys import DEFAULT_KEY
from ..spacy_doc.stored_connectives import connectives_in


def score_examples(
    examples: Iterable[Example], *, spans_key: str = DEFAULT_KEY, **_: Any
) -> dict[str, Any]:
    """Score the EDUs' boundaries.

    An example whose reference has no EDUs is left out. With no example left, every score is None.
    """
    tallies = []
    for example in examples:
        if spans_key in example.reference.spans:
            predicted = document_of(example.predicted, spans_key)
            predicted.edus = predicted.edus or []
            gold = document_of(example.reference, spans_key)
            tallies.append(Tally.of(Annotation.of(gold), Annotation.of(predicted)))
    scores = sum(tallies, Tally()).scores(spans_key)
    return dict(scores) if tallies else dict.fromkeys(scores)


def score_rst_trees(
    examples: Iterable[Example], *, spans_key: str = DEFAULT_KEY, **_: Any
) -> dict[str, Any]:
    """Score the discourse trees by Parseval F1, as `spacy-edu evaluate` does.

    An example whose reference has no tree is left out. With no example left, every score is None.
    """
    tally = TreeTally()
    for example in examples:
        gold = document_of(example.reference, spans_key)
        if gold.rst_tree and gold.rst_tree.edu_count > 1:
            tally.add(gold, document_of(example.predicted, spans_key))
    counts = tally.counts()
    overall = counts.f1().get(ALL, {})
    by_class = {
        name: dict(zip("prf", confusion.prf(), strict=True))
        for name, confusion in sorted(counts.by_label.items())
    }
    scores = {f"rst_{measure}": overall.get(measure) for measure in MEASURES}
    return scores | {"rst_per_type": by_class or None}


def score_connectives(
    examples: Iterable[Example], *, spans_key: str = CONNECTIVES_KEY, **_: Any
) -> dict[str, Any]:
    """Score the connectives' spans, senses and arguments.

    An example whose reference lacks the key is left out. With no example left, every score is None.
    """
    tally, is_scored = ConnectiveTally(), False
    for example in examples:
        if spans_key in example.reference.spans:
            docs, is_scored = (example.reference, example.predicted), True
            tally.add(
                *(replace(document_of(d), connectives=connectives_in(d, spans_key)) for d in docs)
            )
    return tally.scores() if is_scored else dict.fromkeys(tally.scores())
