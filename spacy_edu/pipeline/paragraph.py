"""A paragraph of a Doc: the unit of work. It holds no Doc, so any thread may segment it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..segmenter.crf import probability
from ..segmenter.passes import Segmenter
from ..sentence import ParsedSentence, Passage

if TYPE_CHECKING:
    from ..parsing.analyser import Analyser


@dataclass(frozen=True)
class Prediction:
    """Sentence starts and EDU starts, as indices of a Doc's words, and each EDU's score."""

    sentence_starts: list[int] = field(default_factory=list)
    edu_starts: dict[int, float] = field(default_factory=dict)

    @classmethod
    def joined(cls, parts: Iterable["Prediction"]) -> "Prediction":
        whole = cls()
        for part in parts:
            whole.sentence_starts.extend(part.sentence_starts)
            whole.edu_starts.update(part.edu_starts)
        return whole


@dataclass(frozen=True)
class Paragraph:
    passage: Passage
    words: range
    # The words that the caller forces (True) or forbids (False) to start an EDU.
    decided: Mapping[int, bool]

    def sentences(self, analyser: "Analyser") -> Iterator[tuple[int, ParsedSentence]]:
        """Each sentence, with its constraints, and its first word."""
        first, decided = self.words.start, self.decided
        for sentence in analyser(self.passage, self.words):
            positions = range(1, len(sentence.words))
            constraints = {p: decided[first + p] for p in positions if first + p in decided}
            yield first, replace(sentence, constraints=constraints) if constraints else sentence
            first += len(sentence.words)

    def predict(
        self, analyser: "Analyser", segmenter: Segmenter, threshold: float | None
    ) -> Prediction:
        prediction = Prediction()
        for first, sentence in self.sentences(analyser):
            prediction.sentence_starts.append(first)
            prediction.edu_starts[first] = self._opening_score(first, sentence)
            labelling = segmenter(sentence)
            for position, is_boundary in enumerate(labelling.decisions(threshold), start=1):
                if sentence.constraints.get(position):
                    prediction.edu_starts[first + position] = 1.0
                elif is_boundary and position not in sentence.constraints:
                    prediction.edu_starts[first + position] = labelling.probabilities[position - 1]
        return prediction

    def _opening_score(self, first: int, sentence: ParsedSentence) -> float:
        is_given = (
            first == self.words.start
            or self.passage.sentence_starts[first]
            or first in self.decided
        )
        return 1.0 if is_given or not sentence.evidence else probability(sentence.evidence[0])


def paragraphs_of(passage: Passage, decided: Mapping[int, bool]) -> list[Paragraph]:
    """The model may not start a sentence where a boundary is forbidden."""
    starts = list(passage.sentence_starts)
    for word, is_forced in decided.items():
        if not is_forced:
            starts[word] = bool(starts[word])
    passage = replace(passage, sentence_starts=starts)
    return [Paragraph(passage, words, decided) for words in passage.paragraphs()]
