"""Chooses a model from its name, the language and the task. Every entry point calls `resolve`.

A model that the user names is the one that runs, or else the call is refused. Only where none is
named does the language pick.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from ..data.languages import ANY_LANGUAGE, ENGLISH, are_different
from ..encoding.encoder import ENCODER_FILES, Encoder
from ..errors import EduError
from ..storage.folders import read_folder
from ..storage.model_files import MANIFEST, ModelFiles, file_hash
from .connective_model import FINDER_SETTINGS, ConnectiveModel, finder_language
from .family import Family
from .model import MODEL_SETTINGS, Method, Model, read_method, read_settings
from .rst_model import PARSER_SETTINGS, RstModel, parser_language_and_guidelines
from .settings import RstSettings, Settings

SHIPPED = Path(__file__).parents[1] / "weights"
MULTILINGUAL = "multilingual"
# The encoder of each shipped English segmenter.
SHIPPED_ENCODERS = {
    "default": "compact",
    "paper": "compact_all",
    "accurate": "base",
    "fast": "shallow",
}
SHIPPED_SEGMENTERS = (*SHIPPED_ENCODERS, MULTILINGUAL)
SHIPPED_PARSERS = ("default", "accurate", MULTILINGUAL)


class Task(Enum):
    """What a model is wanted for."""

    SEGMENT, CHUNK, PARSE, CONNECT = "segment", "chunk", "parse", "connect"

    @property
    def kind(self) -> str:
        """What messages call a model for this task."""
        return {Task.PARSE: "discourse parser", Task.CONNECT: "connective finder"}.get(
            self, "model"
        )


# For each task: its shipped models' names, their folder, and the stem of a model's settings file.
_SEGMENTERS = SHIPPED_SEGMENTERS, SHIPPED, "model"
_SHIPPED_FOR = {
    Task.SEGMENT: _SEGMENTERS,
    Task.CHUNK: _SEGMENTERS,
    Task.PARSE: (SHIPPED_PARSERS, SHIPPED / "parsers", "parser"),
    Task.CONNECT: (("default",), SHIPPED / "connectives", "connectives"),
}

# The model that a language picks for each task. Any other language gets "multilingual".
PICKED_BY_LANGUAGE = {
    ENGLISH: {Task.SEGMENT: "default", Task.CHUNK: "fast", Task.PARSE: "default"},
}


@dataclass(frozen=True)
class Choice:
    """The model that `resolve` chose. Its weights are not read yet.

    name: a shipped model's name, or a folder as the user gave it.
    language: the language that the model is for, or "xx" if it is for any.
    guidelines: the corpus whose annotation guidelines it follows, if it is a family's member.
    family: the family in `folder`, if that holds several models.
    """

    name: str
    folder: Path
    language: str
    guidelines: str | None
    family: Family | None = None

    def segmenter(self, encoder: Encoder | None = None) -> Model:
        """Load the segmenter. If `encoder` is given, use it, and don't read the stored one."""
        encoder_files = encoder.to_files().files if encoder else {}
        stored = self._files(lambda file_name: file_name not in encoder_files)
        model = Model.from_files(replace(stored, files={**stored.files, **encoder_files}))
        return replace(model, language=self.language, name=self.name)

    def method(self) -> Method:
        """Give how the segmenter runs, such as its layout. This is much quicker than loading it."""
        return read_method(self._files(MODEL_SETTINGS.__eq__), has_evidence=True)

    def parser(self) -> RstModel:
        """Load the discourse parser."""
        model = RstModel.from_files(self._files())
        return replace(model.for_language(self.language) if self.family else model, name=self.name)

    def connective_model(self) -> ConnectiveModel:
        """Load the connective finder."""
        return replace(ConnectiveModel.from_files(self._files()), name=self.name)

    def digest(self) -> str:
        """Give a hash of the model's content, with that of the rest of its family."""
        members = self.family.languages if self.family else ()
        return file_hash(self.folder / MANIFEST, *(self.folder / m / MANIFEST for m in members))

    def has_files(self, stored: ModelFiles) -> bool:
        """Tell whether a stored model is this one. Only its language may differ."""
        own = self._files().files
        differing = {
            name for name in {*own, *stored.files} if own.get(name) != stored.files.get(name)
        }
        return differing <= ({MODEL_SETTINGS, PARSER_SETTINGS} if self.family else set())

    def offers(self, guidelines: str | None) -> bool:
        """Tell whether the model's family has a member that follows these guidelines."""
        return self.family is not None and guidelines in self.family.languages

    def _files(self, wanted: Callable[[str], bool] = bool) -> ModelFiles:
        if self.family and self.guidelines:
            return read_folder(self.folder / self.guidelines, self.folder, wanted=wanted)
        return read_folder(self.folder, wanted=wanted)


def resolve(
    name: str | None,
    language: str = ANY_LANGUAGE,
    task: Task = Task.SEGMENT,
    guidelines: str | None = None,
) -> Choice:
    """Choose a model, or raise an error if the named one cannot serve.

    name: a shipped model's name or a folder. None lets the language pick.
    language: the texts' language. "xx" is the model's own, or English if no model is named.
    guidelines: the member of a family to take. None takes the language's first.
    """
    if name is None and task is Task.CONNECT:
        name = "default"  # there is none for other languages
    elif name is None:
        picked = PICKED_BY_LANGUAGE.get(ENGLISH if language == ANY_LANGUAGE else language, {})
        name = picked.get(task, MULTILINGUAL) if guidelines is None else MULTILINGUAL
    folder = _folder_of(name, task)
    if family := Family.at(folder):
        member, language = family.choose(language, guidelines)
        return Choice(name, folder, language, member, family)
    choice = Choice(name, folder, *_language_and_guidelines(folder, task))
    if guidelines not in (None, choice.guidelines):
        raise EduError(
            f"The {task.kind} {name!r} has no guidelines {guidelines!r} to choose. Leave "
            f'that setting out, or name "{MULTILINGUAL}".'
        )
    require_language(name, choice.language, language, task)
    return choice


def resolve_both(settings: Settings, rst: RstSettings, language: str) -> tuple[Choice, Choice]:
    """Choose a segmenter and a discourse parser that go together, for a run that needs both."""
    if language == ANY_LANGUAGE and settings.model is None and rst.model is not None:
        language = resolve(rst.model, language, Task.PARSE).language
    segmenter = resolve(settings.model, language, Task.SEGMENT, settings.guidelines)
    language = segmenter.language if language == ANY_LANGUAGE else language

    # "accurate" brings the parser of its name. So does "multilingual", but not for English.
    is_english = (settings.model, language) == (MULTILINGUAL, ENGLISH)
    namesake = settings.model if settings.model in SHIPPED_PARSERS and not is_english else None
    parser = resolve(namesake if rst.model is None else rst.model, language, Task.PARSE)
    # Some guidelines are of a corpus that has no trees, and so choose only the segmenter.
    if parser.offers(settings.guidelines):
        parser = resolve(parser.name, language, Task.PARSE, settings.guidelines)
    # A parser expects the units of the treebank that it learnt from.
    if settings.guidelines is None and segmenter.offers(parser.guidelines):
        segmenter = replace(segmenter, guidelines=parser.guidelines)
    return segmenter, parser


def require_language(name: str, model_language: str, language: str, task: Task) -> None:
    """Raise an error if a model is for another language than the texts are in."""
    if are_different(language, model_language):
        other = f'Name "{MULTILINGUAL}", or name none and let the language pick.'
        other = "Leave connectives out." if task is Task.CONNECT else other
        raise EduError(
            f"The {task.kind} {name!r} is for the language {model_language!r}, and the "
            f"language here is {language!r}. {other} If the texts are in {model_language!r}, "
            "say so: "
            f'lang="{model_language}", spacy.blank("{model_language}") or --lang {model_language}.'
        )


def _folder_of(name: str, task: Task) -> Path:
    names, shipped_folder, stem = _SHIPPED_FOR[task]
    if name in names:
        return shipped_folder / name
    folder = Path(name).expanduser()
    if not name or not folder.is_dir():
        choices = ", ".join(f'"{shipped}"' for shipped in names)
        raise EduError(f"The {task.kind} must be {choices} or a model folder, got {name!r}.")
    if not (folder / "config.cfg").is_file():
        return folder
    # What `spacy train` writes is a whole pipeline, with each component's model one level down.
    inner = [path.parent for path in folder.glob(f"*/{stem}-*.json")]
    inner = list(dict.fromkeys(inner))
    return inner[0] if len(inner) == 1 else folder


def _language_and_guidelines(folder: Path, task: Task) -> tuple[str, str | None]:
    """Read what a single model is for, and none of its weights."""
    if task is Task.PARSE:
        return parser_language_and_guidelines(read_folder(folder, wanted=PARSER_SETTINGS.__eq__))
    if task is Task.CONNECT:
        return finder_language(read_folder(folder, wanted=FINDER_SETTINGS.__eq__)), None
    stored = read_folder(folder, wanted=MODEL_SETTINGS.__eq__)
    guidelines = read_method(stored, has_evidence=True).guidelines
    return read_settings(stored)["language"], guidelines or None


def load_model(name: str) -> Model:
    """Load a shipped segmenter by its name, or the segmenter in a folder."""
    return resolve(name).segmenter()


def load_parser(name: str, language: str = ANY_LANGUAGE, guidelines: str | None = None) -> RstModel:
    """Load a shipped discourse parser by its name, or the parser in a folder."""
    return resolve(name, language, Task.PARSE, guidelines).parser()


def load_encoder(name: str) -> Encoder:
    """Load a shipped encoder by its name, or the encoder in an encoder's or a model's folder."""
    shipped = {encoder: SHIPPED / "encoders" / encoder for encoder in SHIPPED_ENCODERS.values()}
    shipped[MULTILINGUAL] = SHIPPED / MULTILINGUAL
    stored = read_folder(shipped.get(name, Path(name)))
    if not stored.files.keys() >= set(ENCODER_FILES):
        raise EduError(
            f'{name} holds no encoder. Use "compact", "base", "shallow" or a trained one\'s folder.'
        )
    return Encoder.from_files(stored)
