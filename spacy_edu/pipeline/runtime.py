"""The segmenter component's model. Users' pickles name this module and its class."""

from typing import Any

from ..models.model import Model
from ..models.runtime import SegmenterRuntime
from ..models.settings import Settings
from ..run.watches import LanguageWatch
from ..spacy_doc.blank import spacy_device
from .extensions import set_extensions


class Runtime(SegmenterRuntime):
    """A SegmenterRuntime that sets spaCy up for the component, also when it is unpickled.

    A pickle holds only the settings and the model. The networks are built again on first use.
    """

    def __init__(self, settings: Settings, language: str, model: Model | None = None) -> None:
        set_extensions(force=True)  # not in the factory, which never runs for an unpickled pipeline
        # `spacy.require_gpu()` holds for the thread that calls it, and first use may be in another.
        super().__init__(settings, language, model, spacy_device())
        self.language_watch = LanguageWatch(lambda: self.model.language)

    def __reduce__(self) -> tuple[Any, ...]:
        return Runtime, (self.settings, self.language, self._model)
