"""A model: all that a segmentation depends on, and its files."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import srsly

from . import store
from .errors import EduError
from .segmenter.crf import Crf
from .segmenter.passes import Featuriser, Segmenter
from .segmenter.settings import FeatureSettings

SHIPPED = Path(__file__).parent / "models"
# Each shipped model, and the encoder that it shares with others.
SHIPPED_ENCODERS = {"default": "compact", "paper": "compact", "accurate": "base"}
ENCODER_FILES = ("encoder.json", "encoder.safetensors", "tokenizer.json")


def fingerprint(words: Sequence[str]) -> str:
    """Identifies a document however it is tokenised."""
    characters = "".join("".join(words).split())
    return hashlib.sha256(characters.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class Encoder:
    """A trained encoder's files. They become a network on first use."""

    sha256: str
    files: store.Files = field(compare=False, repr=False)

    @classmethod
    def from_files(cls, files: store.Files) -> "Encoder":
        own = {name: files[name] for name in ENCODER_FILES}
        return cls(store.sha256("".join(map(store.sha256, own.values())).encode()), own)

    @cached_property
    def settings(self) -> dict[str, Any]:
        return dict(srsly.json_loads(self.files["encoder.json"]))

    @cached_property
    def learnt_documents(self) -> frozenset[str]:
        """The fingerprints of its training documents, on which its evidence is too good."""
        return frozenset(self.settings["learnt_documents"])


@dataclass(frozen=True)
class OutsideParser:
    """A benepar model that is recorded by name and hash, rather than stored."""

    name: str
    sha256: str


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
        try:
            settings = srsly.json_loads(files["model.json"])
            return cls(
                settings["language"],
                _read_segmenter(files),
                Encoder.from_files(files) if settings["has_encoder"] else None,
                OutsideParser(**settings["parser"]) if settings["parser"] else None,
            )
        except KeyError as error:
            raise EduError(
                f"{place} is no whole model: its {store.MANIFEST} does not list {error}. "
                "Restore the model from a copy, or train it again."
            ) from error


def load_model(name: str) -> Model:
    """A shipped model, or the one in a folder."""
    if name in SHIPPED_ENCODERS:
        shared = SHIPPED / "encoders" / SHIPPED_ENCODERS[name]
        return Model.from_files(store.read_folder(SHIPPED / name, shared), name)
    folder = Path(name).expanduser()
    if not name or not folder.is_dir():
        choices = ", ".join(f'"{shipped}"' for shipped in SHIPPED_ENCODERS)
        raise EduError(f"model must be {choices} or a model folder, got {name!r}.")
    # What `spacy train` writes is a whole pipeline, with the model one level down.
    inner = list(folder.glob(f"*/{store.MANIFEST}")) if (folder / "config.cfg").is_file() else []
    if len(inner) == 1:
        folder = inner[0].parent
    return Model.from_files(store.read_folder(folder), str(folder))


def load_encoder(name: str) -> Encoder:
    """A shipped encoder, or the one in an encoder's or a model's folder."""
    is_shipped = name in SHIPPED_ENCODERS.values()
    files = store.read_folder(SHIPPED / "encoders" / name if is_shipped else Path(name))
    if not files.keys() >= set(ENCODER_FILES):
        raise EduError(
            f'{name} holds no encoder. Use "compact", "base" or a trained one\'s folder.'
        )
    return Encoder.from_files(files)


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


def _read_segmenter(files: store.Files, prefix: str = "") -> Segmenter:
    settings = srsly.json_loads(files[f"{prefix}segmenter.json"])
    features = FeatureSettings(**settings["features"])
    base = _read_segmenter(files, f"{prefix}base.") if settings["has_base"] else None
    return Segmenter(
        Featuriser(features, srsly.json_loads(files[f"{prefix}lemmas.json"]), base),
        Crf(files[f"{prefix}pass1.crfsuite"]),
        Crf(files[f"{prefix}pass2.crfsuite"]) if features.global_features else None,
    )


def _json(content: Any) -> bytes:
    return f"{srsly.json_dumps(content, indent=2)}\n".encode()
