"""The `edu_segmenter` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from .. import store
from ..brackets import write_brackets
from ..explanation import explain_sentence
from ..model import Model, load_encoder
from ..segmenter.crf import probability
from ..segmenter.settings import EXTENDED, FeatureSettings, FitSettings
from ..sentence import ParsedSentence
from .extensions import LABEL, VERSION, VERSION_ATTR
from .runtime import Runtime
from .training import TrainingPlan, is_placeholder, train_model
from .words import Words, without_sentence_starts_at


@dataclass(frozen=True)
class Prediction:
    """A Doc's sentence starts and EDU starts, as indices of words, and each EDU's score."""

    sentence_starts: list[int]
    edu_starts: dict[int, float]


class EduSegmenter(Pipe):
    """Cuts a Doc into elementary discourse units."""

    def __init__(
        self,
        name: str,
        runtime: Runtime,
        *,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        self.name = name
        self.scorer = scorer
        self.cfg = {"spans_key": runtime.settings.spans_key}  # Pipe.score hands this to the scorer
        self._settings = runtime.settings
        self._runtime = runtime

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        """Segment the Docs without changing them."""
        return [self._predict(Words(doc)) for doc in docs]

    def _predict(self, words: Words) -> Prediction:
        threshold = self._settings.threshold
        prediction = Prediction([], {})
        for first, sentence, score in self._sentences(words):
            prediction.sentence_starts.append(first)
            prediction.edu_starts[first] = score
            labelling = self._runtime.model.segmenter(sentence).final
            for position, is_boundary in enumerate(labelling.decisions(threshold), start=1):
                if sentence.constraints.get(position):
                    prediction.edu_starts[first + position] = 1.0
                elif is_boundary and position not in sentence.constraints:
                    prediction.edu_starts[first + position] = labelling.probabilities[position - 1]
        return prediction

    def _sentences(self, words: Words) -> Iterator[tuple[int, ParsedSentence, float]]:
        """Each sentence, with its first word and the probability of the boundary there."""
        passage = self._runtime.passage(words)
        decided = words.constraints(self._settings.keep_together)
        passage = without_sentence_starts_at(passage, (w for w in decided if not decided[w]))
        paragraph_starts = set(passage.paragraph_starts)
        first = 0
        for sentence in self._runtime.analyse(passage):
            is_given = (
                passage.sentence_starts[first] or first in paragraph_starts or first in decided
            )
            score = 1.0 if is_given or not sentence.evidence else probability(sentence.evidence[0])
            positions = range(1, len(sentence.words))
            constraints = {p: decided[first + p] for p in positions if first + p in decided}
            yield first, replace(sentence, constraints=constraints), score
            first += len(sentence.words)

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Prediction]) -> None:
        key = self._settings.spans_key
        for doc, prediction in zip(docs, predictions, strict=True):
            words = Words(doc)
            ends = [*prediction.edu_starts, len(words)][1:]
            edus = [
                Span(doc, words.tokens[start], words.tokens[end - 1] + 1, label=LABEL)
                for start, end in zip(prediction.edu_starts, ends, strict=True)
            ]
            attrs = {"scores": list(prediction.edu_starts.values()), VERSION_ATTR: VERSION}
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=edus)
            if self._settings.sentences == "auto":
                words.write_sentence_starts(prediction.sentence_starts)

    def parse(self, doc: Doc) -> list[str]:
        """The bracketed tree of each sentence, as the segmenter sees it."""
        return [write_brackets(s.words, s.tree) for _, s, _ in self._sentences(Words(doc))]

    def explain(self, doc: Doc) -> list[dict[str, Any]]:
        """Why each boundary inside a sentence, and each near miss, came out as it did."""
        words = Words(doc)
        segmenter, threshold = self._runtime.model.segmenter, self._settings.threshold
        return [
            {"token": words.tokens[first + position], **explanation}
            for first, sentence, _ in self._sentences(words)
            for position, explanation in explain_sentence(segmenter, sentence, threshold)
        ]

    def initialize(  # type: ignore[override]
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        adapt: bool = True,
        encoder: str | None = None,
        feature_set: str = EXTENDED,
        pairing: bool = True,
        global_features: bool = True,
        evidence: bool = True,
        c1: float = FitSettings.c1,
        c2: float = FitSettings.c2,
        max_iterations: int = FitSettings.max_iterations,
        first_pass: str = FitSettings.first_pass,
    ) -> None:
        """Fit the CRFs. They are not trained by `update`."""
        docs = [example.reference for example in get_examples()]
        if is_placeholder(docs):
            return
        plan = TrainingPlan(
            FeatureSettings(feature_set, pairing, global_features, evidence),
            FitSettings(c1, c2, max_iterations, first_pass),
            adapt,
            load_encoder(encoder) if encoder else None,
        )
        self._runtime.use(train_model(docs, plan, self._runtime))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        store.write_folder(Path(path), self._runtime.model_to_save().to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EduSegmenter":
        self._runtime.use(Model.from_files(store.read_folder(Path(path)), str(path)))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return store.to_bytes(self._runtime.model_to_save().to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "EduSegmenter":
        self._runtime.use(Model.from_files(store.from_bytes(data), "The serialised component"))
        return self
