"""A family is a set of models, its members, that share one encoder.

The "multilingual" segmenter is a family, and so is the discourse parser of that name. Each member
follows the annotation guidelines of one corpus, and lies in a subfolder named after that corpus.
"""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from ..data.languages import ANY_LANGUAGE
from ..encoding.encoder import Encoder
from ..errors import require_choice
from ..storage.folders import read_folder, write_folder
from ..storage.model_files import ModelFiles, as_json

FAMILY = "family.json"


@dataclass(frozen=True)
class Family:
    """The list of a family's members, which is stored as family.json."""

    # Each member's language. The first member listed for a language is that language's default.
    languages: dict[str, str]
    # The member that serves a language with no member of its own.
    fallback: str

    @classmethod
    def at(cls, folder: Path) -> "Family | None":
        """Read the family in a folder. Give None if the folder holds a single model."""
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

    def write(self, folder: Path, encoder: Encoder, members: Mapping[str, ModelFiles]) -> None:
        """Write the encoder into `folder`, and each member into a subfolder."""
        write_folder(
            folder, ModelFiles({FAMILY: as_json(asdict(self)), **encoder.to_files().files})
        )
        for name, files in members.items():
            write_folder(folder / name, files, shared=folder)

    def choose(self, language: str, guidelines: str | None) -> tuple[str, str]:
        """Give the name of the member to load, and the language to use it for."""
        if guidelines is None:
            members = (name for name, known in self.languages.items() if known == language)
            return next(members, self.fallback), language
        require_choice("guidelines", guidelines, self.languages)
        return guidelines, self.languages[guidelines] if language == ANY_LANGUAGE else language
