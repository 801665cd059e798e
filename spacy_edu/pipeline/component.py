"""The `edu_segmenter` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..data.ancestry import Ancestry
from ..data.batching import lazy_batches
from ..data.document import Document
from ..data.pickling import public
from ..edu.analysis import Analysis
from ..edu.settings import EXTENDED, FeatureRules, FeatureSettings, FitSettings
from ..errors import EduError, outcome, result_of, some_of, warn
from ..evaluation.explanation import explain_sentence
from ..models.model import UNNAMED, Model
from ..models.resolve import load_encoder
from ..models.settings import Settings
from ..models.stages import ancestry_in_use, benepar_model_in_use
from ..run.engine import Engine
from ..run.job import Job
from ..spacy_doc.blank import blank_pipeline
from ..spacy_doc.conversion import set_edus, set_sentence_starts
from ..spacy_doc.details import TREE_ATTR
from ..spacy_doc.inputs import document_to_segment, gold_passages
from ..spacy_doc.nbest import Candidate, sentence_nbest
from ..spacy_doc.stored_connectives import HANDED_ON
from ..spacy_doc.tokenising import word_splitter
from ..spacy_doc.words import Words
from ..storage.model_files import ModelFiles
from ..training.segmenter_model import TrainingPlan, starting_point, train_model
from .model_pipe import ModelPipe, is_made_up
from .scorer import score_examples

_WORDS_IN_A_BATCH = 20_000


@public
class EduSegmenter(ModelPipe):
    """Cuts a Doc into elementary discourse units, which it puts in `doc.spans["edu"]`.

    Add one with `nlp.add_pipe("edu_segmenter", config={...})`. The settings are:

    model: "default", "accurate", "fast", "paper", "multilingual", or a trained model's folder.
        None lets the pipeline's language pick: "default" for English, and else "multilingual".
    parser: where constituency trees come from. "builtin" is the model's parser. "doc" is the parse
        on the Doc. "auto" is benepar's parse on the Doc if there is one, and else "builtin". Any
        other value names a benepar model.
    sentences: "auto" keeps the Doc's sentence starts and fills in the rest; "model" ignores them.
    spans_key: the key in `doc.spans` to write to.
    threshold: cut where a boundary's probability is at least this. None takes the best sequence.
    keep_together: keys of `doc.spans`, or "ents", whose spans are not to be cut.
    encoder_path: a folder with the model's pretrained encoder, in place of the hub.
    layout: "auto", "markdown", "lines" or "prose": how blocks are found. None takes the layout that
        the model was saved with. "auto" uses `doc.spans["layout"]` if the Doc has it.
    guidelines: for "multilingual", the corpus whose annotation guidelines to follow. None
        chooses by the pipeline's language.
    commercial_only: refuse a model whose `commercial_use` is false.
    scorer: the function that `nlp.evaluate` scores with.
    """

    _settings_class, _usual_scorer = Settings, staticmethod(score_examples)
    _model_attribute = "model"
    _hands_on_vectors = False

    def _hand_on_vectors(self) -> None:
        """Keep each Doc's vectors from now on, so that a connective finder need not make them."""
        engine, self._hands_on_vectors = self._engine, True
        job = replace(engine.job, hands_on_vectors=True)
        self._engine = Engine(job, engine.model if engine.holds("model") else None)

    def __reduce__(self) -> tuple[Any, ...]:
        *maker, state = super().__reduce__()
        return *maker, state | {"hands_on_vectors": self._hands_on_vectors}

    def __setstate__(self, pickled: Any) -> None:
        self._hands_on_vectors = isinstance(pickled, dict) and pickled.get(
            "hands_on_vectors", False
        )
        super().__setstate__(pickled)

    def __call__(self, doc: Doc) -> Doc:
        """Segment a Doc in place, and return it."""
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Segment a stream of Docs, at most `batch_size` at a time.

        The error handler gets just the Doc that fails, and the others keep their results.
        """
        checked = map(_require_doc, stream)
        for batch in lazy_batches(checked, len, full_size=_WORDS_IN_A_BATCH, most_items=batch_size):
            for doc, fault in list(self._annotated(batch)):  # no thread runs while the caller does
                if fault is None:
                    yield doc
                else:
                    self.get_error_handler()(self.name, self, [doc], fault)

    def _annotated(self, batch: Iterable[Doc]) -> Iterator[tuple[Doc, Exception | None]]:
        """Segment each Doc in place, and yield it with its error, if it has one."""
        docs, again = tee(batch)
        for result, doc in zip(self._results(docs), again, strict=True):
            if not isinstance(result, Exception):
                self.set_annotations([doc], [result])
            yield doc, result if isinstance(result, Exception) else None

    def _results(self, docs: Iterable[Doc]) -> Iterator[Document | Exception]:
        return self._engine(outcome(self._document, doc) for doc in docs)

    def _document(self, doc: Doc) -> Document:
        document = document_to_segment(doc, self._settings)
        self._engine.watch(document.text)
        return document

    def predict(self, docs: Iterable[Doc]) -> list[Document]:
        """Segment the Docs without changing them. `set_annotations` takes the result."""
        return list(map(result_of, list(self._results(map(_require_doc, docs)))))

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Document]) -> None:
        """Write the `predictions` that `predict` gave for these Docs onto them."""
        key = self._settings.spans_key
        for doc, document in zip(docs, predictions, strict=True):
            if TREE_ATTR in getattr(doc.spans.get(key), "attrs", ()):
                warn(
                    "The Doc's discourse tree is dropped, as it is segmented anew. To keep its "
                    f'EDUs and its tree, leave the segmenter out: nlp(doc, disable=["{self.name}"])'
                )
            set_edus(doc, key, document)
            if document.encoded is not None:
                HANDED_ON[doc] = document.encoded
            if self._settings.keep_together:
                self._warn_of_split_spans(doc)
            if self._settings.sentences == "auto":
                set_sentence_starts(doc, document.sentence_starts or ())

    def _warn_of_split_spans(self, doc: Doc) -> None:
        words = Words(doc)
        inside = {words.tokens[word] for word in words.kept_together(self._settings.keep_together)}
        tokens = (edu[0] for edu in doc.spans[self._settings.spans_key] if edu.start in inside)
        if split := [repr(token.text[:30]) for token in tokens if not token._.is_edu_start]:
            warn(
                f"A keep_together span is split before {some_of(split)}: a blank line, the layout "
                "or a given sentence start opens an EDU there, and is stronger."
            )

    def _analysis(self, doc: Doc) -> Analysis:
        (analysis,) = self._engine.finder([self._document(_require_doc(doc))])
        return result_of(analysis)

    def parse(self, doc: Doc) -> list[str]:
        """Give each sentence's constituency tree in brackets, as the segmenter sees it."""
        self._engine.finder.require_syntax("parse", self._engine.model.name)
        return self._analysis(doc).syntax_trees()

    def nbest(self, sentence: Doc | Span, n: int) -> list[Candidate]:
        """Give the n likeliest ways to cut a sentence, best first, as (EDUs, probability) pairs."""
        return sentence_nbest(self._engine.finder, self._settings, sentence, n)

    def explain(self, doc: Doc) -> list[dict[str, Any]]:
        """Explain each boundary inside a Doc's sentences, and each place that nearly became one."""
        self._engine.finder.require_syntax("explain", self._engine.model.name)
        analysis, tokens = self._analysis(doc), Words(doc).tokens
        segmenter, threshold = self._engine.model.segmenter, self._settings.threshold
        return [
            {"token": tokens[sentence.opening(position)], **explanation}
            for sentence in analysis.sentences
            for position, explanation in explain_sentence(segmenter, sentence.parsed, threshold)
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
        backend: str | None = None,
        syntax: str | None = None,
        value_beside_evidence: float = FeatureRules.value_beside_evidence,
        tune_encoder: bool = True,
    ) -> None:
        """Fit the CRFs, which `update` does not train. Without examples, the model stays as it is.

        get_examples: gives Examples whose references hold EDUs under the component's spans_key.
        nlp: the pipeline, which spaCy passes. It is not used.
        adapt: build on the component's model. Otherwise only its encoder is borrowed.
        encoder: "compact", "base", "shallow" or a trained encoder's folder, if `adapt` is false.
        feature_set: "table1.v1"; "extended.v1", which adds conjunctions; "words.v1", with no tree.
        pairing: describe a position by the words on both sides of it.
        global_features: fit a second pass.
        evidence: use the encoder's score for each boundary as a feature.
        c1, c2: the L1 and L2 penalties.
        max_iterations: of L-BFGS, for each CRF.
        first_pass: what the second pass trains on, "out-of-fold" or "in-sample".
        backend: "onnx" or "torch". None keeps that of the component's model.
        syntax: "windows", "sentences" or "none". None keeps that of the component's model.
        value_beside_evidence: the value of the other features, in place of 1, at positions that
            have the encoder's score.
        tune_encoder: when adapting a multilingual model, first train its encoder further.
        """
        if is_made_up(get_examples):
            return
        docs = [example.reference for example in get_examples()]
        method = {"backend": backend, "syntax": syntax}
        plan = TrainingPlan(
            FeatureSettings(feature_set, pairing, global_features, evidence),
            FitSettings(c1, c2, max_iterations, first_pass),
            adapt,
            load_encoder(encoder) if encoder else None,
            {name: choice for name, choice in method.items() if choice is not None},
            FeatureRules(value_beside_evidence=float(value_beside_evidence)),
            tune_encoder,
        )
        corpus = gold_passages(docs, self._settings)
        start = (
            self._engine.model if adapt else starting_point(plan, self._settings, self._language)
        )
        trained = train_model(
            corpus, plan, start, self._settings, self._engine.device, _word_splitter
        )
        self._engine = Engine(self._engine.job, trained)

    def _use(self, files: ModelFiles | None, name: str = UNNAMED) -> None:
        model = replace(Model.from_files(files), name=name) if files else None
        job = Job(self._settings, self._language, hands_on_vectors=self._hands_on_vectors)
        self._engine = Engine(job, model)

    def _files(self) -> ModelFiles:
        model = self._engine.model
        benepar_model = benepar_model_in_use(model.benepar_model, self._settings)
        return replace(model, benepar_model=benepar_model).to_files()

    def _ancestry(self) -> Ancestry:
        return ancestry_in_use(self._engine.model, self._settings)


def _word_splitter(language: str, splits: bool) -> Callable[[str], list[str]]:
    return word_splitter(blank_pipeline(language, splits))


def _require_doc(doc: Doc) -> Doc:
    if not isinstance(doc, Doc):
        raise EduError(
            f"The segmenter takes a Doc, got {type(doc).__name__}. Pass a Doc, such as "
            "nlp.make_doc(text), or run the whole pipeline with nlp(text)."
        )
    return doc
