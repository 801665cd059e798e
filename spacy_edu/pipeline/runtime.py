"""A component's model and, from its first use on, the engine that runs it."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from thinc.api import get_torch_default_device
from thinc.compat import has_torch

from ..data.languages import ANY_LANGUAGE
from ..data.passage import Passage
from ..encoding.backends import CPU
from ..engine import Analysis, Engine
from ..errors import EduError, outcome
from ..layout.choice import LAYOUTS
from ..models.model import Model
from ..models.networks import Hardware, load_analyser
from ..spacy_doc.keys import TREES_KEY
from ..spacy_doc.words import Words
from ..syntax.sources import OutsideParser, no_syntax
from .extensions import set_extensions
from .foreign import LanguageWatch
from .settings import Settings


class Runtime:
    """Pickles as its settings and model: the networks are built again where they are needed."""

    def __init__(self, settings: Settings, language: str, model: Model | None = None) -> None:
        set_extensions(force=True)  # not in the factory, which never runs for an unpickled pipeline
        self.settings = settings
        self.language = language
        self._model = model
        self._engine: Engine | None = None
        self._watch: LanguageWatch | None = None
        self._lock = threading.RLock()
        # `spacy.require_gpu()` holds for the thread that calls it, and first use may be in another.
        device = str(get_torch_default_device()) if has_torch else CPU
        self.hardware = Hardware(device, settings.encoder_path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Runtime, (self.settings, self.language, self._model)

    @property
    def model(self) -> Model:
        with self._lock:
            return self._model or self.load()

    def load(self) -> Model:
        return self.use(self.settings.choice(self.language).load())

    def use(self, model: Model) -> Model:
        if self.language != model.language and ANY_LANGUAGE not in (self.language, model.language):
            raise EduError(
                f"The model {self.settings.model!r} is for the language {model.language!r}, and "
                f'this pipeline is for {self.language!r}. Use spacy.blank("{model.language}") or '
                f'lang="{model.language}", or else the model "multilingual".'
            )
        with self._lock:
            self._model, self._engine, self._watch = model, None, None
        return model

    def model_to_save(self) -> Model:
        return replace(self.model, outside_parser=self.outside_parser(self.model.outside_parser))

    def outside_parser(self, recorded: OutsideParser | None) -> OutsideParser | None:
        """The parser that the settings name, or else the one that a model has recorded."""
        name = self.settings.outside_parser
        if name is None:
            return recorded
        if Path(name).expanduser().is_dir():
            name = str(Path(name).expanduser().resolve())
        if recorded is not None and recorded.name == name:
            return recorded
        return OutsideParser.named(name)

    def engine(self) -> Engine:
        with self._lock:
            if self._engine is None:
                model = self.model_to_save()
                analyser = load_analyser(
                    model.encoder,
                    model.outside_parser,
                    model.rules,
                    model.method,
                    self.hardware,
                    gives_evidence=model.segmenter.featuriser.needs_evidence,
                    parser_language=model.parser_language,
                )
                layout = LAYOUTS[self.settings.layout or model.method.layout]
                self._engine = Engine(layout, analyser, model.segmenter, self.settings.threshold)
            return self._engine

    def passage(self, words: Words) -> Passage:
        """What the settings take from a Doc."""
        settings = self.settings
        passage = words.passage(settings.keep_together)
        if settings.sentences == "model":
            passage = replace(passage, sentence_starts=[None] * len(words))
        if settings.parser in ("auto", "doc") and (tree := words.benepar_tree()):
            return replace(passage, tree=tree)
        if settings.parser == "doc":
            return passage.with_trees(words.doc.user_data.get(TREES_KEY))
        return passage

    def analyse(self, docs: Iterable[Doc]) -> Iterator[Analysis | Exception]:
        """Each Doc's analysis, or its error. A fault of the model is raised."""
        return self.engine()(self._watched(outcome(self.passage, Words(doc))) for doc in docs)

    def _watched(self, passage: Passage | Exception) -> Passage | Exception:
        self._watch = self._watch or LanguageWatch(self.model)
        if isinstance(passage, Passage):
            self._watch(passage.text)
        return passage

    def require_syntax(self, purpose: str) -> None:
        """Refuse what shows trees, if the model makes none."""
        if self.engine().analyser.syntax is no_syntax and self.settings.parser != "doc":
            raise EduError(
                f"{purpose} needs trees, and the model {self.settings.model!r} makes none. Use "
                'the "default" model, or name a benepar model in the parser setting.'
            )
