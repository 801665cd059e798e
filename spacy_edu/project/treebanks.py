"""Converts the treebanks of the multilingual discourse parser, and trains that parser."""

import tempfile
from pathlib import Path
from typing import Any

from ..encoding.encoder import Encoder
from ..errors import EduError, require_torch
from ..formats.files.outputs import Output
from ..models.family import Family
from ..models.resolve import load_encoder, load_parser
from ..models.rst_model import RstModel
from ..spacy_doc.blank import OffsetTokenizer
from ..training.rst_examples import rst_examples
from ..training.rst_scores import print_rst_scores
from .disrpt import GUM, RRG, corpora_in, local_copy, read_documents, translated_gum
from .gum import SPLITS
from .rst import read_parser_recipe


def convert(config: Path, treebanks: Path, rrg: str, gum: Path, output: Path) -> None:
    """Convert each treebank that the config lists into train.spacy, dev.spacy and test.spacy.

    `treebanks` has a folder for each treebank, with rs3 files in train/, dev/ and test/. `rrg` is
    a folder or a git URL with the Russian GUM. `gum` holds GUM's DocBins, with their trees.
    """
    with tempfile.TemporaryDirectory() as scratch:
        russian = local_copy(rrg, "rrg", Path(scratch), [])
        for corpus in corpora_in(config):
            for split in SPLITS:
                folder = treebanks / corpus.name / split
                if corpus.name == GUM:
                    documents = read_documents(gum / f"{split}.spacy")
                elif corpus.name == RRG:
                    documents = translated_gum(russian, gum, split)
                elif not (documents := read_documents(*sorted(folder.glob("*.rs3")))):
                    raise EduError(f"{folder} has no rs3 files. Check --vars.treebanks.")
                target = output / corpus.name / f"{split}.spacy"
                Output.at(target, "spacy").write((None, document) for document in documents)
                print(f"Converted {len(documents)} documents into {target}")


def train(config: Path, folder: Path, output: Path) -> None:
    """Train the parser on the treebanks in `folder`, write its family, and print its dev scores."""
    require_torch("Training a parser")
    from ..training.rst_family import Treebank, fit_parser_family

    corpora, treebanks = corpora_in(config), {}

    def start_of(settings: dict[str, Any]) -> Encoder | dict[str, RstModel]:
        if "start" not in settings:
            return load_encoder(settings.pop("encoder"))
        earlier = settings.pop("start")
        return {c.name: load_parser(earlier, c.language, c.name) for c in corpora}

    start, recipe = read_parser_recipe(config, start_of)
    for corpus in corpora:
        documents = read_documents(folder / corpus.name / "train.spacy")
        examples = rst_examples(documents, OffsetTokenizer(corpus.language, splits=True))
        treebanks[corpus.name] = Treebank(corpus.language, examples, corpus.epochs)
    parsers = fit_parser_family(treebanks, start, recipe, output, print)
    family = Family({corpus.name: corpus.language for corpus in corpora}, fallback=GUM)
    family.write(output, parsers[GUM].encoder, {name: p.stored for name, p in parsers.items()})
    for corpus in corpora:
        print_rst_scores(
            f"Dev scores of {corpus.name}",
            parsers[corpus.name],
            read_documents(folder / corpus.name / "dev.spacy"),
            OffsetTokenizer(corpus.language, splits=True),
        )
