"""Loads a component's model, and on first use its networks, and runs them on Docs."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc
from thinc.api import get_torch_default_device

from ..encoder import Encoder, OutsideParser
from ..errors import EduError
from ..model import Model, load_model
from ..parsing.threads import in_threads, limit_torch_in_a_worker
from ..sentence import ParsedSentence, Passage
from .extensions import set_extensions
from .paragraph import Paragraph, Prediction, paragraphs_of
from .settings import Settings
from .words import Words

if TYPE_CHECKING:
    from ..parsing.analyser import Analyser

ANY_LANGUAGE = "xx"


class Runtime:
    """Pickles as its settings and model: the networks are built again where they are needed."""

    def __init__(self, settings: Settings, language: str, model: Model | None = None) -> None:
        set_extensions(force=True)  # not in the factory, which never runs for an unpickled pipeline
        self.settings = settings
        self.language = language
        self._model = model
        self._analyser: Analyser | None = None
        self._lock = threading.RLock()
        # `spacy.require_gpu()` holds for the thread that calls it, and first use may be in another.
        self._device = str(get_torch_default_device())

    def __reduce__(self) -> tuple[Any, ...]:
        return Runtime, (self.settings, self.language, self._model)

    @property
    def model(self) -> Model:
        with self._lock:
            return self._model or self.load()

    def load(self) -> Model:
        return self.use(load_model(self.settings.model))

    def use(self, model: Model) -> Model:
        if self.language not in (model.language, ANY_LANGUAGE):
            raise EduError(
                f"The model {self.settings.model!r} is for the language {model.language!r}, and "
                f'this pipeline is for {self.language!r}. Use spacy.blank("{model.language}"), '
                f"or train a model: spacy-edu train CORPUS --output DIR --base paper "
                f"--lang {self.language} --parser BENEPAR_MODEL"
            )
        with self._lock:
            self._model, self._analyser = model, None
        return model

    def model_to_save(self) -> Model:
        return replace(self.model, parser=self.outside_parser(self.model.parser))

    def outside_parser(self, recorded: OutsideParser | None) -> OutsideParser | None:
        """The parser that the settings name, or else the one that a model has recorded."""
        name = self.settings.outside_parser
        if name is None:
            return recorded
        from ..parsing.outside import benepar_hash

        if Path(name).expanduser().is_dir():
            name = str(Path(name).expanduser().resolve())
        if recorded is not None and recorded.name == name:
            return recorded
        return OutsideParser(name, benepar_hash(name))

    def passage(self, words: Words) -> Passage:
        tree = None
        if self.settings.parser in ("auto", "doc"):
            tree = words.benepar_tree()
        if self.settings.parser == "doc" and tree is None and len(words):
            tree = words.corpus_tree()
            if tree is None:
                raise EduError(
                    'parser is "doc", but the Doc has no parse. Add benepar\'s pipe before '
                    'edu_segmenter, or set parser to "auto".'
                )
        return words.passage(keep_sentences=self.settings.sentences == "auto", tree=tree)

    def paragraphs(self, words: Words) -> list[Paragraph]:
        return paragraphs_of(self.passage(words), words.constraints(self.settings.keep_together))

    def sentences(self, words: Words) -> Iterator[tuple[int, ParsedSentence]]:
        """Each sentence as the segmenter sees it, and its first word."""
        for paragraph in self.paragraphs(words):
            yield from paragraph.sentences(self.analyser())

    def predict(self, docs: Sequence[Doc]) -> list[Prediction]:
        by_doc = [self.paragraphs(Words(doc)) for doc in docs]
        paragraphs = [paragraph for own in by_doc for paragraph in own]
        found = iter(self._predict_each(paragraphs) if paragraphs else ())
        return [Prediction.joined(islice(found, len(own))) for own in by_doc]

    def _predict_each(self, paragraphs: Sequence[Paragraph]) -> list[Prediction]:
        analyser, segmenter = self.analyser(), self.model.segmenter

        def predict(paragraph: Paragraph) -> Prediction:
            return paragraph.predict(analyser, segmenter, self.settings.threshold)

        if analyser.runs_on_torch:
            return list(map(predict, paragraphs))
        return in_threads(predict, paragraphs, lambda paragraph: len(paragraph.words))

    def analyser(self) -> "Analyser":
        with self._lock:
            model = self.model
            self._analyser = self._analyser or self.new_analyser(
                model.encoder,
                self.outside_parser(model.parser),
                model.segmenter.featuriser.needs_evidence,
            )
            if self._analyser.runs_on_torch:  # it may have been built before a fork
                limit_torch_in_a_worker()
            return self._analyser

    def new_analyser(
        self, encoder: Encoder | None, parser: OutsideParser | None, gives_evidence: bool
    ) -> "Analyser":
        from ..parsing.loading import load_analyser

        return load_analyser(
            encoder,
            parser,
            gives_evidence=gives_evidence,
            encoder_path=self.settings.encoder_path,
            device=self._device,
        )
