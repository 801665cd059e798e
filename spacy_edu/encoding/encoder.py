"""An encoder's files. Its network is built from them only on first use."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

from ..storage.model_files import ModelFiles, fields_of, sha256
from .rules import ReadingRules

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
    """A hash that identifies a document however it is tokenised."""
    characters = "".join("".join(words).split())
    return hashlib.sha256(characters.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class Encoder:
    sha256: str
    rules: ReadingRules
    stored: ModelFiles = field(compare=False, repr=False)
    settings: dict[str, Any] = field(compare=False, repr=False)

    @classmethod
    def from_files(cls, stored: ModelFiles) -> "Encoder":
        own = {}
        for name in ENCODER_FILES:
            with stored.reading(name) as data:
                own[name] = data
        settings = stored.json(
            SETTINGS, base=dict | None, config=dict, tags=list, labels=list, learnt_documents=list
        )
        with stored.reading(SETTINGS) as data:
            settings["heads"] = list(json.loads(data).get("heads", [""]))
            settings["config"] = fields_of(settings["config"], **ARCHITECTURE, **_FROM_THE_RECIPE)
            if settings["base"] is not None:
                settings["base"] = fields_of(settings["base"], name=str, sha256=str)
            lists = "tags", "labels", "heads", "learnt_documents"
            names = (name for key in lists for name in settings[key])
            if not all(isinstance(name, str) for name in names):
                raise TypeError("its tags, labels, heads and documents must be strings")
        digest = sha256("".join(map(sha256, own.values())).encode())
        return cls(digest, ReadingRules.from_files(stored), replace(stored, files=own), settings)

    def to_files(self) -> ModelFiles:
        return ModelFiles({**self.stored.files, **self.rules.to_files()})

    @property
    def pretrained(self) -> dict[str, str] | None:
        """The name and hash of the hub's model, if this encoder is only an adapter on it."""
        return cast(dict[str, str] | None, self.settings["base"])

    @property
    def heads(self) -> list[str]:
        """The guidelines that it has boundary heads for. An only one is called ""."""
        return cast(list[str], self.settings["heads"])

    @property
    def has_chart(self) -> bool:
        return bool(self.settings["labels"])

    @cached_property
    def learnt_documents(self) -> frozenset[str]:
        """The fingerprints of its training documents, on which its evidence is too good."""
        return frozenset(self.settings["learnt_documents"])
