"""The measures of connectives: their spans as DISRPT scores them, their senses and arguments."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field

from ..data.connectives import Argument, second_level
from ..data.document import Document
from .measures import Confusion, visible_before
from .report import require_same_text
from .tables import aligned

# An argument is right if it overlaps the annotator's by this word F1.
_LEAST_OVERLAP = 0.7
_BINS = 10


@dataclass
class ConnectiveTally:
    """Compares documents' connectives with the gold ones. The texts may differ in whitespace.

    senses, arguments: whether each is right, for the connectives that both sides have.
    scored: each predicted connective's score, and whether its span and its label are right.
    """

    spans: Confusion = field(default_factory=Confusion)
    senses: list[bool] = field(default_factory=list)
    arguments: list[bool] = field(default_factory=list)
    scored: list[tuple[float, bool]] = field(default_factory=list)

    def add(self, gold: Document, predicted: Document) -> None:
        require_same_text(gold, predicted)
        of_gold, of_predicted = visible_before(gold.text), visible_before(predicted.text)
        expected = {(of_gold[c.start], of_gold[c.end]): c for c in gold.connectives or ()}
        found = {
            (of_predicted[c.start], of_predicted[c.end]): c for c in predicted.connectives or ()
        }
        self.spans += Confusion.of(expected, found)
        starts = [of_gold[start] for start, _ in gold.tokens_or_words()]

        def words(argument: Argument, visible: list[int]) -> set[int]:
            edges = ([bisect_left(starts, visible[edge]) for edge in part] for part in argument)
            return {word for first, end in edges for word in range(first, end)}

        for span, guess in found.items():
            truth = expected.get(span)
            is_right = truth is not None
            if truth is not None and truth.senses and guess.senses:
                self.senses.append(is_right := guess.label in map(second_level, truth.senses))
            if truth is not None and truth.arguments and guess.arguments:
                pairs = zip(truth.arguments, guess.arguments, strict=True)
                f1s = (Confusion.of(words(a, of_gold), words(b, of_predicted)) for a, b in pairs)
                self.arguments.append(all(f1.prf()[2] >= _LEAST_OVERLAP for f1 in f1s))
            if guess.score is not None and any(c.senses for c in expected.values()):
                self.scored.append((guess.score, is_right))

    def scores(self) -> dict[str, float | None]:
        """Give the scores. One that the annotation is not enough for is None."""
        bins: dict[int, float] = defaultdict(float)
        for score, is_right in self.scored:
            bins[min(int(score * _BINS), _BINS - 1)] += (score - is_right) / len(self.scored)
        return {
            **{f"connectives_{name}": v for name, v in zip("prf", self.spans.prf(), strict=True)},
            "connectives_sense_acc": _share(self.senses),
            "connectives_arguments_acc": _share(self.arguments),
            "connectives_calibration_error": sum(map(abs, bins.values())) if bins else None,
        }

    def __str__(self) -> str:
        titles = "precision", "recall", "F1", "senses right", "arguments right", "calibration error"
        figures = zip(titles, self.scores().values(), strict=True)
        rows = [[title, f"{100 * share:.1f}"] for title, share in figures if share is not None]
        return aligned([[f"{self.spans.found + self.spans.missed} connective(s)", "%"], *rows])


def _share(answers: list[bool]) -> float | None:
    return sum(answers) / len(answers) if answers else None
