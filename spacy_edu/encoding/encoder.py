"""An encoder as it is stored: its files and settings. `backends.py` builds its network."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

from ..data.ancestry import Ancestry
from ..storage.model_files import ModelFiles, fields_of, sha256
from .rules import ReadingRules

ENCODER_FILES = SETTINGS, WEIGHTS, TOKENIZER = (
    "encoder.json",
    "encoder.safetensors",
    "tokenizer.json",
)
# The keys that we keep of a pretrained encoder's config. Others could make transformers fetch code.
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
    """Give a hash that identifies a document, however the document is tokenised."""
    characters = "".join("".join(words).split())
    return hashlib.sha256(characters.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class Encoder:
    """An encoder's files and checked settings.

    Two encoders with equal files and rules are equal.
    """

    sha256: str
    rules: ReadingRules
    stored: ModelFiles = field(compare=False, repr=False)
    settings: dict[str, Any] = field(compare=False, repr=False)

    @classmethod
    def from_files(cls, stored: ModelFiles) -> "Encoder":
        """Take an encoder's files from among a model's, and check its settings."""
        files = {}
        for name in ENCODER_FILES:
            with stored.reading(name) as data:
                files[name] = data
        settings = stored.json(
            SETTINGS, base=dict | None, config=dict, tags=list, labels=list, learnt_documents=list
        )
        with stored.reading(SETTINGS) as data:
            optional = json.loads(data)
            settings["heads"] = list(optional.get("heads", [""]))
            if "ancestry" in optional:
                settings["ancestry"] = Ancestry.from_record(optional["ancestry"])
            settings["config"] = fields_of(settings["config"], **ARCHITECTURE, **_FROM_THE_RECIPE)
            if settings["base"] is not None:
                settings["base"] = fields_of(settings["base"], name=str, sha256=str)
            lists = "tags", "labels", "heads", "learnt_documents"
            names = (name for key in lists for name in settings[key])
            if not all(isinstance(name, str) for name in names):
                raise TypeError("its tags, labels, heads and documents must be strings")
        digest = sha256("".join(map(sha256, files.values())).encode())
        return cls(digest, ReadingRules.from_files(stored), replace(stored, files=files), settings)

    def to_files(self) -> ModelFiles:
        return ModelFiles({**self.stored.files, **self.rules.to_files()})

    @property
    def pretrained(self) -> dict[str, str] | None:
        """The name and hash of the hub model that this encoder needs, or None if it needs none.

        An encoder needs one if it stores only adapters, which are small changes to that model's
        weights.
        """
        return cast(dict[str, str] | None, self.settings["base"])

    @property
    def heads(self) -> list[str]:
        """The names of its boundary heads, one for each set of guidelines. A lone head is ""."""
        return cast(list[str], self.settings["heads"])

    @property
    def has_chart(self) -> bool:
        """Whether it can make constituency trees, by scoring each span in benepar's chart."""
        return bool(self.settings["labels"])

    @cached_property
    def learnt_documents(self) -> frozenset[str]:
        """The fingerprints of its training documents. Its scores on these are misleadingly good."""
        return frozenset(self.settings["learnt_documents"])

    @property
    def ancestry(self) -> Ancestry:
        """All that it learnt from, if it was trained by the project's workflow."""
        return self.settings.get("ancestry") or Ancestry.unrecorded(self.learnt_documents)
