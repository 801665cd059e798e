"""The registered scorer."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..evaluation.measures import Annotation, Tally
from ..spacy_doc.conversion import document_of
from ..spacy_doc.keys import DEFAULT_KEY


def score_examples(
    examples: Iterable[Example], *, spans_key: str = DEFAULT_KEY, **_: Any
) -> dict[str, Any]:
    """Examples whose reference has no EDUs are left out; with none left, every score is None."""
    tallies = []
    for example in examples:
        if spans_key in example.reference.spans:
            predicted = document_of(example.predicted, spans_key)
            predicted.edus = predicted.edus or []
            gold = document_of(example.reference, spans_key)
            tallies.append(Tally.of(Annotation.of(gold), Annotation.of(predicted)))
    scores = sum(tallies, Tally()).scores(spans_key)
    return dict(scores) if tallies else dict.fromkeys(scores)
