"""Finding a model or an encoder by its name or its folder."""

from dataclasses import replace
from pathlib import Path

from ..encoding.encoder import ENCODER_FILES, Encoder
from ..errors import EduError
from ..storage.folders import read_folder
from ..storage.model_files import MANIFEST, ModelFiles
from .model import MODEL_SETTINGS, Model, read_method, read_settings

SHIPPED = Path(__file__).parent
# Each shipped model, and the encoder that it shares with others.
SHIPPED_ENCODERS = {"default": "compact", "paper": "compact", "accurate": "base", "fast": "shallow"}


def load_model(name: str, encoder: Encoder | None = None) -> Model:
    """A shipped model, or the one in a folder. Given an encoder, its own may be gone."""
    others = encoder.to_files().files if encoder else {}
    stored = read_folder(*_locate(name), wanted=lambda own: own not in others)
    return Model.from_files(replace(stored, files={**stored.files, **others}))


def model_language(name: str) -> str:
    """A model's language, without loading the rest."""
    return str(read_settings(_settings_file(name))["language"])


def splits_glued_words(name: str) -> bool:
    """Whether a model wants them split, without loading the rest."""
    return read_method(_settings_file(name), has_evidence=True).splits_glued_words


def _settings_file(name: str) -> ModelFiles:
    return read_folder(*_locate(name), wanted=lambda own: own == MODEL_SETTINGS)


def _locate(name: str) -> tuple[Path, Path | None]:
    """A model's folder, and the one whose files it shares."""
    if name in SHIPPED_ENCODERS:
        return SHIPPED / name, SHIPPED / "encoders" / SHIPPED_ENCODERS[name]
    folder = Path(name).expanduser()
    if not name or not folder.is_dir():
        choices = ", ".join(f'"{shipped}"' for shipped in SHIPPED_ENCODERS)
        raise EduError(f"model must be {choices} or a model folder, got {name!r}.")
    # What `spacy train` writes is a whole pipeline, with the model one level down.
    inner = list(folder.glob(f"*/{MANIFEST}")) if (folder / "config.cfg").is_file() else []
    return inner[0].parent if len(inner) == 1 else folder, None


def load_encoder(name: str) -> Encoder:
    """A shipped encoder, or the one in an encoder's or a model's folder."""
    folder = SHIPPED / "encoders" / name if name in SHIPPED_ENCODERS.values() else Path(name)
    stored = read_folder(folder)
    if not stored.files.keys() >= set(ENCODER_FILES):
        raise EduError(
            f'{name} holds no encoder. Use "compact", "base", "shallow" or a trained one\'s folder.'
        )
    return Encoder.from_files(stored)
