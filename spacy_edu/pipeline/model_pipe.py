"""What our components share: each holds an engine, and saves, loads and pickles its model."""

import copyreg
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config

from ..data.ancestry import Ancestry
from ..data.pickling import is_versioned, versioned, without_version
from ..errors import EduError, warn
from ..models.model import UNNAMED
from ..models.terms import obstacle_to_commercial_use, require_commercial_use
from ..run.engine import Engine
from ..storage.folders import packed, read_folder, unpacked, write_folder
from ..storage.model_files import ModelFiles
from .extensions import set_extensions

Self = TypeVar("Self", bound="ModelPipe")
Scorer = Callable[..., dict[str, Any]]


class ModelPipe(Pipe):
    """A component whose model is a folder of files. The model is read on first use.

    A subclass names its settings' class, its usual scorer and the engine's attribute that holds its
    model. It also has the methods at the end.
    """

    _settings_class: type
    _usual_scorer: Any
    _model_attribute: str
    _engine: Engine

    def __init__(
        self, name: str, settings: Any, language: str, *, scorer: Scorer | None = None
    ) -> None:
        set_extensions(force=True)
        self.name = name
        self.scorer = scorer
        self.cfg = {"spans_key": settings.spans_key}  # Pipe.score hands this to the scorer
        self._settings, self._language = settings, language
        self._use(None)

    @property
    def commercial_use(self) -> bool:
        """Whether the model's recorded ancestry is complete, and has no non-commercial source.

        The terms of a corpus that you trained the model on are for you to judge.
        """
        return obstacle_to_commercial_use(self._ancestry()) is None

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the model in the folder `path`, whole or not at all. `exclude` is ignored."""
        write_folder(Path(path), self._files())

    def from_disk(self: Self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Use the model in the folder `path`. `exclude` is ignored."""
        folder = Path(path)
        self._use_stored(read_folder(folder))
        if (config := folder.parent / "config.cfg").is_file():
            _warn_of_unused_model(config, folder, self._settings.model)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Give the model as bytes. `exclude` is ignored."""
        return packed(self._files())

    def from_bytes(self: Self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Use the model that `to_bytes` gave as `data`. `exclude` is ignored."""
        self._use_stored(unpacked(data))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the settings and the model's files. spaCy's Pipe would ignore `__getstate__`."""
        model_name, has_usual_scorer = self._loaded_name(), self.scorer is type(self)._usual_scorer
        state = {
            "name": self.name,
            "settings": asdict(self._settings),
            "language": self._language,
            "scorer": "usual" if has_usual_scorer else self.scorer,
            "model": None if model_name is None else self.to_bytes(),
            "model_name": model_name,
            "error_handler": getattr(self, "error_handler", None),
        }
        return copyreg.__newobj__, (type(self),), versioned(state)  # type: ignore[attr-defined]

    def __setstate__(self, pickled: Any) -> None:
        state = without_version(pickled) if is_versioned(pickled) else _of_old_pickle(*pickled)
        scorer = type(self)._usual_scorer if state["scorer"] == "usual" else state["scorer"]
        settings = self._settings_class(**state["settings"])
        ModelPipe.__init__(self, state["name"], settings, state["language"], scorer=scorer)
        if state["model"] is not None:
            self._use(unpacked(state["model"]), state["model_name"])
        if state["error_handler"] is not None:
            self.set_error_handler(state["error_handler"])

    def _loaded(self: Self) -> Self:
        """Read the model now, so that a wrong setting fails at once."""
        self._ancestry()
        return self

    def _loaded_name(self) -> str | None:
        """Give the model's name, or None if the model has not been read yet."""
        engine, attribute = self._engine, self._model_attribute
        return getattr(engine, attribute).name if engine.holds(attribute) else None

    def _use_stored(self, files: ModelFiles) -> None:
        """Use a stored model. It keeps the settings' name if that still means the same model."""
        try:
            choice = self._engine.choice
            name = choice.name if choice.has_files(files) else UNNAMED
        except EduError:  # the settings name a folder that is gone
            name = UNNAMED
        self._use(files, name)

    def _use(self, files: ModelFiles | None, name: str = UNNAMED) -> None:
        """Make the engine, with the model in these files or else the one that the settings name."""
        raise NotImplementedError

    def _files(self) -> ModelFiles:
        """Give the model's files."""
        raise NotImplementedError

    def _ancestry(self) -> Ancestry:
        """Give all that the model learnt from."""
        raise NotImplementedError


class PipeOverEdus(ModelPipe):
    """A component that comes after the segmenter, and labels what it finds among the EDUs."""

    @property
    def hide_labels(self) -> bool:
        """Keeps spaCy from asking for `labels` before `from_disk` has brought the model."""
        return self._loaded_name() is None

    def _has_edus(self, doc: Doc, key: str) -> bool:
        """Tell whether a Doc has EDUs under `key`. Only a Doc with no words may lack them."""
        if key not in doc.spans and doc.text.strip():
            raise EduError(
                f"The Doc has no EDUs in doc.spans[{key!r}]. Put your own there, or add the "
                f'segmenter first: nlp.add_pipe("edu_segmenter", before="{self.name}")'
            )
        return key in doc.spans


def require_commercial_components(nlp: Language) -> None:
    """Refuse a pipeline in which one of our components is not for commercial use."""
    for name, component in nlp.pipeline:
        if isinstance(component, ModelPipe):
            require_commercial_use(f"The model of the component {name!r}", component._ancestry())


def is_made_up(get_examples: Callable[[], Iterable[Example]]) -> bool:
    """Tell whether `nlp.initialize` was given no examples. It then passes a function of spaCy's."""
    return getattr(get_examples, "__module__", None) == Language.__module__


def _of_old_pickle(name: str, attributes: dict[str, Any]) -> dict[str, Any]:
    """Give today's state for a component that a release up to 0.3 pickled."""
    runtime = attributes["_runtime"]  # a stand-in from released/
    return {
        "name": name,
        "settings": runtime.plain_settings() | {"spans_key": attributes["cfg"]["spans_key"]},
        "language": runtime.language,
        "scorer": attributes.get("scorer", "usual"),
        "model": runtime.given,
        "model_name": UNNAMED,
        "error_handler": attributes.get("error_handler"),
    }


def _warn_of_unused_model(config: Path, folder: Path, model: str | None) -> None:
    """Warn if `spacy.load` was told to use another model than the saved one, which it cannot do."""
    components = load_config(config, interpolate=False).get("components", {})
    saved = components.get(folder.name, {}).get("model", model)
    if model is not None and saved != model and "${" not in str(saved):
        warn(
            f"The setting model={model!r} has no effect: {folder} holds its own model. To change "
            "the model, replace the component with nlp.replace_pipe."
        )
