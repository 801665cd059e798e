"""Finding a model or an encoder by its name or its folder."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ..data.languages import ANY_LANGUAGE, ENGLISH
from ..encoding.encoder import ENCODER_FILES, Encoder
from ..errors import EduError
from ..storage.folders import read_folder
from ..storage.model_files import MANIFEST, ModelFiles
from .family import Family
from .model import MODEL_SETTINGS, Method, Model, read_method, read_settings

SHIPPED = Path(__file__).parents[1] / "weights"
# The encoder of each shipped English model.
SHIPPED_ENCODERS = {"default": "compact", "paper": "compact", "accurate": "base", "fast": "shallow"}
MULTILINGUAL = "multilingual"


@dataclass(frozen=True)
class Choice:
    """A request for a model: a shipped model's name, or a folder.

    If that names a family of models, the language and the annotation guidelines choose the member.
    """

    name: str
    language: str = ANY_LANGUAGE
    guidelines: str | None = None

    @property
    def is_shipped_family(self) -> bool:
        """Whether it is "multilingual", which "default" means in any language but English."""
        is_foreign = self.language not in (ENGLISH, ANY_LANGUAGE)
        return self.name == MULTILINGUAL or (self.name == "default" and is_foreign)

    def has(self, guidelines: str | None) -> bool:
        """Tell whether it is the shipped family, and that has a member with these guidelines."""
        family = Family.at(SHIPPED / MULTILINGUAL) if self.is_shipped_family else None
        return family is not None and guidelines in family.languages

    def load(self, encoder: Encoder | None = None) -> Model:
        """Load the model. If `encoder` is given, use it, and don't read the stored one."""
        encoder_files = encoder.to_files().files if encoder else {}
        stored, language = self._files(lambda file_name: file_name not in encoder_files)
        model = Model.from_files(replace(stored, files={**stored.files, **encoder_files}))
        return replace(model, language=language or model.language)

    def language_and_method(self) -> tuple[str, Method]:
        """Give the model's language and how it runs: its layout and its tokenizer, for example.

        Only the model's settings are read, so this is much quicker than `load`.
        """
        stored, language = self._files(lambda file_name: file_name == MODEL_SETTINGS)
        return language or read_settings(stored)["language"], read_method(stored, has_evidence=True)

    def _files(self, wanted: Callable[[str], bool]) -> tuple[ModelFiles, str | None]:
        """Read the wanted files. For a family's member, also give the language it is used for."""
        folder = _locate(MULTILINGUAL if self.is_shipped_family else self.name)
        if family := Family.at(folder):
            member, language = family.choose(self.language, self.guidelines)
            return read_folder(folder / member, folder, wanted=wanted), language
        stored = read_folder(folder, wanted=wanted)
        if self.guidelines not in (None, read_method(stored, has_evidence=True).guidelines):
            raise EduError(
                f"The model {self.name!r} has no guidelines {self.guidelines!r} to choose. Leave "
                f'that setting out, or use the model "{MULTILINGUAL}".'
            )
        return stored, None


def load_model(name: str) -> Model:
    """Load a shipped model by its name, or the model in a folder."""
    return Choice(name).load()


def _locate(name: str) -> Path:
    """Find the folder of a model, given a shipped model's name or a path."""
    if name in (*SHIPPED_ENCODERS, MULTILINGUAL):
        return SHIPPED / name
    folder = Path(name).expanduser()
    if not name or not folder.is_dir():
        choices = ", ".join(f'"{shipped}"' for shipped in (*SHIPPED_ENCODERS, MULTILINGUAL))
        raise EduError(f"model must be {choices} or a model folder, got {name!r}.")
    # What `spacy train` writes is a whole pipeline, with the model one level down.
    inner = list(folder.glob(f"*/{MANIFEST}")) if (folder / "config.cfg").is_file() else []
    return inner[0].parent if len(inner) == 1 else folder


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
