"""Trains the shipped connective finder on GUM's commercially usable genres."""

import random
from pathlib import Path

from ..data.languages import ENGLISH
from ..errors import EduError
from ..formats.files.finding import InputFile
from ..formats.files.inputs import ReadOptions, read_files
from ..models.resolve import load_encoder
from ..storage.folders import write_folder
from ..training.connective_fitting import ConnectiveRecipe, new_finder
from ..training.reserve import genre
from .connective_swaps import swapped
from .gum import NON_COMMERCIAL_GENRES, split_names

_COPIES = 2


def train(gum: Path, encoder: str, output: Path) -> None:
    """Train on the `PDTB=` annotation of the train set, and on copies with rarer connectives."""
    names = [n for n in split_names(gum)["train"] if genre(n) not in NON_COMMERCIAL_GENRES]
    files = [InputFile(gum / "dep" / f"{name}.conllu") for name in names]
    documents = [document for _, document in read_files(files, ReadOptions())]
    if not (count := sum(len(document.connectives or ()) for document in documents)):
        raise EduError(f"{gum / 'dep'} has no explicit relations under PDTB=. Use GUM 11 or later.")
    chance = random.Random(0)
    copies = [swapped(document, chance) for document in documents * _COPIES]
    model = new_finder(load_encoder(encoder), ENGLISH, documents, ConnectiveRecipe(), copies)
    write_folder(output, model.stored)
    print(f"Trained {output} on {count:,} connectives in {len(documents)} documents")
