"""The `edu_segmenter` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from .. import store
from ..batching import batches
from ..brackets import write_brackets
from ..explanation import explain_sentence
from ..model import Model, load_encoder
from ..segmenter.settings import EXTENDED, FeatureSettings, FitSettings
from .extensions import VERSION, VERSION_ATTR
from .nbest import Candidate, sentence_nbest
from .paragraph import Prediction
from .runtime import Runtime
from .training import TrainingPlan, is_placeholder, train_model
from .words import Words

_WORDS_IN_A_BATCH = 20_000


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

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """The error handler gets just the Doc that fails, and the others keep their results."""
        for docs in batches(stream, len, full_size=_WORDS_IN_A_BATCH, most_items=batch_size):
            predictions = None
            with suppress(Exception):  # each Doc is then tried by itself, to find the odd one
                predictions = self.predict(docs) if len(docs) > 1 else None
            for i, doc in enumerate(docs):
                try:
                    own = predictions[i : i + 1] if predictions else self.predict([doc])
                    self.set_annotations([doc], own)
                except Exception as error:
                    self.get_error_handler()(self.name, self, [doc], error)
                else:
                    yield doc

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        """Segment the Docs without changing them."""
        return self._runtime.predict(list(docs))

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Prediction]) -> None:
        key = self._settings.spans_key
        for doc, prediction in zip(docs, predictions, strict=True):
            words = Words(doc)
            edus = words.spans([*prediction.edu_starts, len(words)])
            attrs = {"scores": list(prediction.edu_starts.values()), VERSION_ATTR: VERSION}
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=edus)
            if self._settings.sentences == "auto":
                words.write_sentence_starts(prediction.sentence_starts)

    def parse(self, doc: Doc) -> list[str]:
        """The bracketed tree of each sentence, as the segmenter sees it."""
        return [write_brackets(s.words, s.tree) for _, s in self._runtime.sentences(Words(doc))]

    def nbest(self, sentence: Doc | Span, n: int) -> list[Candidate]:
        """The n likeliest ways to cut a sentence, best first: each its EDUs and its probability."""
        return sentence_nbest(self._runtime, sentence, n)

    def explain(self, doc: Doc) -> list[dict[str, Any]]:
        """Why each boundary inside a sentence, and each near miss, came out as it did."""
        words = Words(doc)
        segmenter, threshold = self._runtime.model.segmenter, self._settings.threshold
        return [
            {"token": words.tokens[first + position], **explanation}
            for first, sentence in self._runtime.sentences(words)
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
