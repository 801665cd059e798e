"""What a model records of its networks, which are built only on first use."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from . import store
from .contents import Contents, fields_of

ENCODER_FILES = SETTINGS, WEIGHTS, TOKENIZER = (
    "encoder.json",
    "encoder.safetensors",
    "tokenizer.json",
)
# What is kept of a pretrained encoder's config. Other keys could make transformers fetch code.
ARCHITECTURE = {
    "model_type": str,
    "vocab_size": int,
    "hidden_size": int,
    "num_attention_heads": int,
    "intermediate_size": int,
    "hidden_act": str,
    "max_position_embeddings": int,
    "type_vocab_size": int,
    "layer_norm_eps": float,
    "pad_token_id": int,
}
_FROM_THE_RECIPE = {
    "num_hidden_layers": int,
    "hidden_dropout_prob": float | int,
    "attention_probs_dropout_prob": float | int,
}


def fingerprint(words: Sequence[str]) -> str:
    """Identifies a document however it is tokenised."""
    characters = "".join("".join(words).split())
    return hashlib.sha256(characters.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class Encoder:
    sha256: str
    contents: Contents = field(compare=False, repr=False)
    settings: dict[str, Any] = field(compare=False, repr=False)

    @classmethod
    def from_files(cls, files: store.Files, place: str) -> "Encoder":
        contents, own = Contents(files, place), {}
        for name in ENCODER_FILES:
            with contents.reading(name) as data:
                own[name] = data
        settings = contents.json(
            SETTINGS, base=dict | None, config=dict, tags=list, labels=list, learnt_documents=list
        )
        with contents.reading(SETTINGS):
            settings["config"] = fields_of(settings["config"], **ARCHITECTURE, **_FROM_THE_RECIPE)
            if settings["base"] is not None:
                settings["base"] = fields_of(settings["base"], name=str, sha256=str)
            names = (n for key in ("tags", "labels", "learnt_documents") for n in settings[key])
            if not all(isinstance(name, str) for name in names):
                raise TypeError("its tags, labels and documents must be strings")
        digest = store.sha256("".join(map(store.sha256, own.values())).encode())
        return cls(digest, Contents(own, place), settings)

    @property
    def files(self) -> store.Files:
        return self.contents.files

    @cached_property
    def learnt_documents(self) -> frozenset[str]:
        """The fingerprints of its training documents, on which its evidence is too good."""
        return frozenset(self.settings["learnt_documents"])


@dataclass(frozen=True)
class OutsideParser:
    """A benepar model that is recorded by name and hash, rather than stored."""

    name: str
    sha256: str
