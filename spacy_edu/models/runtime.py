"""Holds a segmenter's settings and model, and builds the engine's stage from them."""

import threading
from dataclasses import replace
from pathlib import Path

from ..data.languages import are_different
from ..edu.stage import EduFinder
from ..edu.syntax.sources import BeneparModel, no_syntax
from ..encoding.backends import CPU
from ..errors import EduError
from .model import Model
from .networks import Hardware, load_syntax_analyser
from .settings import Settings


class SegmenterRuntime:
    """A segmenter's settings, with its model and networks once they are loaded.

    Unless a model is given, the one that the settings name is read on first use. Threads may share
    a runtime.
    """

    def __init__(
        self, settings: Settings, language: str, model: Model | None = None, device: str = CPU
    ) -> None:
        self.settings = settings
        self.language = language
        self.hardware = Hardware(device, settings.encoder_path)
        self._model = model
        self._finder: EduFinder | None = None
        self._lock = threading.RLock()

    @property
    def model(self) -> Model:
        with self._lock:
            return self._model or self.load()

    def load(self) -> Model:
        """Read and use the model that the settings name."""
        return self.use(self.settings.choice(self.language).load())

    def use(self, model: Model) -> Model:
        """Use this model from now on. A model for another language is refused."""
        if are_different(self.language, model.language):
            raise EduError(
                f"The model {self.settings.model!r} is for the language {model.language!r}, and "
                f'this pipeline is for {self.language!r}. Use spacy.blank("{model.language}") or '
                f'lang="{model.language}", or else the model "multilingual".'
            )
        with self._lock:
            self._model, self._finder = model, None
        return model

    def model_to_save(self) -> Model:
        """Give the model, with a record of any benepar model that the settings name."""
        return replace(self.model, benepar_model=self.benepar_model(self.model.benepar_model))

    def benepar_model(self, recorded: BeneparModel | None) -> BeneparModel | None:
        """Give the benepar model that the settings name, or else the `recorded` one."""
        name = self.settings.benepar_name
        if name is None:
            return recorded
        if Path(name).expanduser().is_dir():
            name = str(Path(name).expanduser().resolve())
        if recorded is not None and recorded.name == name:
            return recorded
        return BeneparModel.named(name)

    def finder(self) -> EduFinder:
        """Give the stage that finds EDUs. Its networks are built on the first call."""
        with self._lock:
            if self._finder is None:
                model, settings = self.model_to_save(), self.settings
                analyser = load_syntax_analyser(
                    model.encoder,
                    model.benepar_model,
                    model.rules,
                    model.method,
                    self.hardware,
                    gives_evidence=model.segmenter.featuriser.needs_evidence,
                    benepar_language=model.benepar_language,
                )
                self._finder = EduFinder(
                    settings.layout or model.method.layout,
                    analyser,
                    model.segmenter,
                    settings.threshold,
                    uses_stored_syntax=settings.parser == "doc",
                )
            return self._finder

    def require_syntax(self, purpose: str) -> None:
        """Raise an error if the model makes no constituency trees, which `purpose` needs."""
        if self.finder().analyser.syntax is no_syntax and self.settings.parser != "doc":
            raise EduError(
                f"{purpose} needs trees, and the model {self.settings.model!r} makes none. Use "
                'the "default" model, or name a benepar model in the parser setting.'
            )
