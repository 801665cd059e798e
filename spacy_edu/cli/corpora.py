"""Reads the corpus of a training command, and makes its output folder."""

import random
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..data.document import Document
from ..errors import EduError
from ..storage.folders import require_model_folder
from . import options

HELD_OUT_SHARE = 0.2


class TrainingCorpus(NamedTuple):
    """A corpus, split so that a model can be scored.

    training: what the scored model trains on.
    held_out: what it is scored on.
    everything: what the saved model trains on. That includes `held_out`, unless --dev gave it.
    """

    training: list[Document]
    held_out: list[Document]
    everything: list[Document]


def add_corpus_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="annotated files or folders")
    add("--output", "-o", required=True, metavar="DIR", help="the new model's folder")
    add("--base", metavar="M", help="the model to adapt (by the language)")
    add("--dev", metavar="PATH", help="held-out documents (a fifth of CORPUS)")


def training_corpus(
    args: Namespace, usable: Callable[[list[Document]], list[Document]] = list
) -> TrainingCorpus:
    """Read and split the corpus. `usable` picks the documents that the command can train on.

    The output folder is made here, so that a fault with it shows before the training.
    """
    if Path(args.output).is_file():
        raise EduError(f"{args.output} is a file. Name a folder for the model with --output.")
    require_model_folder(Path(args.output))
    paths = [part_of(path, "TRAINING") or path for path in args.corpus]
    documents = usable(list(options.annotated_documents(paths, args)))
    if dev_path := args.dev or part_of(args.corpus[0], "TEST"):
        training, held_out = documents, usable(list(options.annotated_documents([dev_path], args)))
    else:
        training, held_out = _split(documents)
    for document in (*documents, *held_out):
        document.require_edus()
    Path(args.output).mkdir(parents=True, exist_ok=True)
    if not held_out:
        print("One document is too few to hold any out. For scores, pass --dev.", file=sys.stderr)
    return TrainingCorpus(training, held_out, documents)


def _split(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Hold out a fifth of the documents, the same ones in every run."""
    count = max(1, round(len(documents) * HELD_OUT_SHARE)) if len(documents) > 1 else 0
    shuffled = random.Random(0).sample(documents, len(documents))
    return shuffled[count:], shuffled[:count]


def part_of(corpus: str, part: str) -> Path | None:
    """Give RST-DT's TRAINING or TEST folder, or None unless the corpus has both."""
    for root in (Path(corpus), *sorted(Path(corpus).glob("**/RSTtrees-WSJ-main*"))):
        if root.is_dir():
            parts = {folder.name.upper(): folder for folder in root.iterdir() if folder.is_dir()}
            if {"TRAINING", "TEST"} <= parts.keys():
                print(f"Reading {parts[part]}", file=sys.stderr)
                return parts[part]
    return None
