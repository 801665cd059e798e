"""A model: all that a segmentation depends on, and its files."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import srsly

from . import store
from .contents import Contents, fields_of
from .encoder import ENCODER_FILES, Encoder, OutsideParser
from .errors import EduError
from .segmenter.crf import Crf
from .segmenter.passes import Featuriser, Segmenter
from .segmenter.settings import FeatureSettings

SHIPPED = Path(__file__).parent / "models"
# Each shipped model, and the encoder that it shares with others.
SHIPPED_ENCODERS = {"default": "compact", "paper": "compact", "accurate": "base"}


@dataclass(frozen=True)
class Model:
    language: str
    segmenter: Segmenter
    encoder: Encoder | None
    parser: OutsideParser | None = None

    def to_files(self) -> dict[str, bytes]:
        settings = {
            "language": self.language,
            "has_encoder": self.encoder is not None,
            "parser": asdict(self.parser) if self.parser else None,
        }
        encoder_files = self.encoder.files if self.encoder else {}
        return {"model.json": _json(settings), **_segmenter_files(self.segmenter), **encoder_files}

    @classmethod
    def from_files(cls, files: store.Files, place: str) -> "Model":
        contents = Contents(files, place)
        settings = _read_settings(contents)
        encoder = Encoder.from_files(files, place) if settings["has_encoder"] else None
        return cls(settings["language"], _read_segmenter(contents), encoder, settings["parser"])


def load_model(name: str) -> Model:
    """A shipped model, or the one in a folder."""
    folder, shared = _locate(name)
    return Model.from_files(store.read_folder(folder, shared), str(folder))


def model_language(name: str) -> str:
    """Without loading the rest."""
    folder, _ = _locate(name)
    contents = Contents(store.read_folder(folder, only="model.json"), str(folder))
    return str(_read_settings(contents)["language"])


def _locate(name: str) -> tuple[Path, Path | None]:
    """A model's folder, and the one whose files it shares."""
    if name in SHIPPED_ENCODERS:
        return SHIPPED / name, SHIPPED / "encoders" / SHIPPED_ENCODERS[name]
    folder = Path(name).expanduser()
    if not name or not folder.is_dir():
        choices = ", ".join(f'"{shipped}"' for shipped in SHIPPED_ENCODERS)
        raise EduError(f"model must be {choices} or a model folder, got {name!r}.")
    # What `spacy train` writes is a whole pipeline, with the model one level down.
    inner = list(folder.glob(f"*/{store.MANIFEST}")) if (folder / "config.cfg").is_file() else []
    return inner[0].parent if len(inner) == 1 else folder, None


def load_encoder(name: str) -> Encoder:
    """A shipped encoder, or the one in an encoder's or a model's folder."""
    folder = SHIPPED / "encoders" / name if name in SHIPPED_ENCODERS.values() else Path(name)
    files = store.read_folder(folder)
    if not files.keys() >= set(ENCODER_FILES):
        raise EduError(
            f'{name} holds no encoder. Use "compact", "base" or a trained one\'s folder.'
        )
    return Encoder.from_files(files, str(folder))


def _segmenter_files(segmenter: Segmenter, prefix: str = "") -> dict[str, bytes]:
    featuriser = segmenter.featuriser
    settings = {"features": asdict(featuriser.settings), "has_base": featuriser.base is not None}
    files = {
        f"{prefix}segmenter.json": _json(settings),
        f"{prefix}lemmas.json": _json(dict(featuriser.lemmas)),
        f"{prefix}pass1.crfsuite": segmenter.first.data,
    }
    if segmenter.second is not None:
        files[f"{prefix}pass2.crfsuite"] = segmenter.second.data
    if featuriser.base is not None:
        files |= _segmenter_files(featuriser.base, f"{prefix}base.")
    return files


def _read_settings(contents: Contents) -> dict[str, Any]:
    settings = contents.json("model.json", language=str, has_encoder=bool, parser=dict | None)
    with contents.reading("model.json"):
        # spaCy imports a module of this name.
        if not re.fullmatch(r"\w+", settings["language"]):
            raise ValueError(f"{settings['language']!r} is no language code")
        if settings["parser"] is not None:
            settings["parser"] = OutsideParser(
                **fields_of(settings["parser"], name=str, sha256=str)
            )
    return settings


def _read_segmenter(contents: Contents, prefix: str = "") -> Segmenter:
    def crf(name: str) -> Crf:
        with contents.reading(prefix + name) as data:
            return Crf(data)

    settings = contents.json(f"{prefix}segmenter.json", features=dict, has_base=bool)
    with contents.reading(f"{prefix}segmenter.json"):
        features = FeatureSettings(**settings["features"])
    with contents.reading(f"{prefix}lemmas.json") as data:
        lemmas = dict(json.loads(data))
    base = _read_segmenter(contents, f"{prefix}base.") if settings["has_base"] else None
    return Segmenter(
        Featuriser(features, lemmas, base),
        crf("pass1.crfsuite"),
        crf("pass2.crfsuite") if features.global_features else None,
    )


def _json(content: Any) -> bytes:
    return f"{srsly.json_dumps(content, indent=2)}\n".encode()
