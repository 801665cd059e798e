"""Models that share an encoder: one for each set of guidelines, in a folder of that name."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from ..data.languages import ANY_LANGUAGE
from ..encoding.encoder import Encoder
from ..errors import require_choice
from ..storage.folders import read_folder, write_folder
from ..storage.model_files import ModelFiles, as_json
from .model import Model

FAMILY = "family.json"


@dataclass(frozen=True)
class Family:
    # Each member's language. A language's first member is its usual one.
    languages: dict[str, str]
    # For a language with no member.
    fallback: str

    @classmethod
    def at(cls, folder: Path) -> "Family | None":
        """None for the folder of a single model."""
        stored = read_folder(folder, wanted=lambda name: name == FAMILY)
        if not stored.files:
            return None
        family = cls(**stored.json(FAMILY, languages=dict, fallback=str))
        with stored.reading(FAMILY):
            # The names become paths, and spaCy imports a module for the language.
            words = (family.fallback, *family.languages, *family.languages.values())
            if not all(re.fullmatch(r"\w[\w.-]*", word) for word in words):
                raise ValueError("a name holds more than letters, digits, dots and hyphens")
        return family

    def write(self, folder: Path, encoder: Encoder, members: Mapping[str, Model]) -> None:
        write_folder(
            folder, ModelFiles({FAMILY: as_json(asdict(self)), **encoder.to_files().files})
        )
        for name, model in members.items():
            write_folder(folder / name, model.to_files(), shared=folder)

    def choose(self, language: str, guidelines: str | None) -> tuple[str, str]:
        """The member to load, and the language to give it."""
        if guidelines is None:
            own = (name for name, known in self.languages.items() if known == language)
            return next(own, self.fallback), language
        require_choice("guidelines", guidelines, self.languages)
        return guidelines, self.languages[guidelines] if language == ANY_LANGUAGE else language
