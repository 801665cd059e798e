"""Converts corpora with discourse trees, and trains the shipped discourse parsers on them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from thinc.api import Config

from ..data.discourse import DiscourseTree
from ..data.document import Document
from ..data.languages import ENGLISH
from ..data.relations import rst_dt_class
from ..encoding.encoder import Encoder
from ..errors import EduError, require_torch
from ..formats.files.finding import InputFile, find_files
from ..formats.files.inputs import ReadOptions, read_files
from ..formats.files.outputs import Output
from ..models.resolve import Task, load_encoder, load_parser, resolve
from ..models.rst_model import RstModel
from ..spacy_doc.blank import OffsetTokenizer
from ..storage.folders import write_folder
from ..training.rst_examples import rst_examples
from ..training.rst_scores import calibrated, print_rst_scores
from ..training.teaching import TeacherLabels
from .gum import RST, SPLITS

if TYPE_CHECKING:
    from ..training.rst_fitting import RstRecipe

Start = TypeVar("Start")


def convert_gum(gum: Path, corpus: Path, output: Path) -> None:
    """Add GUM's discourse trees to the segmenter's DocBins, which have sentences and paragraphs."""
    for split in SPLITS:
        documents = [_with_gum_tree(gum, document) for document in _read(corpus / f"{split}.spacy")]
        _write(documents, output / f"{split}.spacy")


def _with_gum_tree(gum: Path, document: Document) -> Document:
    path = gum / RST / f"{document.name}.dis"
    if not path.is_file():
        raise EduError(f"{path} is missing. Run: spacy project run fetch --force")
    ((_, with_tree),) = read_files([InputFile(path)], ReadOptions())
    return replace(document, rst_tree=with_tree.rst_tree)


def convert_rst_dt(folder: Path, output: Path) -> None:
    """Convert RST-DT to DocBins, with its relations mapped to the usual 18 classes."""
    for part, split in (("TRAINING", "train"), ("TEST", "test")):
        documents = [_renamed(document, rst_dt_class) for document in _read(folder / part)]
        _write(documents, output / f"{split}.spacy")


def _renamed(document: Document, rename: Callable[[str], str]) -> Document:
    if document.rst_tree is None:
        return document
    nodes = (
        n._replace(relation=n.relation and rename(n.relation)) for n in document.rst_tree.nodes
    )
    return replace(document, rst_tree=DiscourseTree(tuple(nodes)))


def _read(path: Path) -> list[Document]:
    return [
        document for _, document in read_files(find_files([path], annotated=True), ReadOptions())
    ]


def _write(documents: Sequence[Document], path: Path) -> None:
    Output.at(path, "spacy").write((None, document) for document in documents)
    print(f"Converted {len(documents)} documents into {path}")


def train(
    config: Path, train_path: Path, dev_path: Path, output: Path, lessons: Path | None = None
) -> None:
    """Train a discourse parser by the config's [parser] section, save it, and print dev scores.

    That section names an `encoder` to build on, or as `start` a parser to train further.
    `lessons` is a folder that the teach-trees step wrote.
    """
    require_torch("Training a parser")
    from ..training.rst_fitting import fit_discourse_parser

    def start_of(given: dict[str, Any]) -> Encoder | RstModel:
        if "start" in given:
            return load_parser(given.pop("start"))
        return load_encoder(given.pop("encoder"))

    start, recipe = read_parser_recipe(config, start_of)
    tokenise = OffsetTokenizer(ENGLISH, splits=True)
    examples, taught = rst_examples(_read(train_path), tokenise), []
    if lessons:
        labels = TeacherLabels.at(lessons)
        pages = (page for shard in labels.shards for page in _read(lessons / shard))
        taught = [replace(e, source=labels.ancestry) for e in rst_examples(pages, tokenise)]
    model = fit_discourse_parser(examples, start, ENGLISH, recipe, output, print, taught)
    write_folder(output, model.stored)
    print_rst_scores("Dev scores", model, _read(dev_path), tokenise)


def calibrate(name: str, corpus: Path, output: Path) -> None:
    """Calibrate a parser's scores on the dev.spacy in `corpus`, and write the parser to `output`.

    For a family, `corpus` has a folder for each member's treebank.
    """

    def fitted(model: RstModel, folder: Path) -> RstModel:
        tokenise = OffsetTokenizer(model.language, splits=True)
        model = calibrated(model, _read(folder / "dev.spacy"), tokenise)
        print(f"{name}, on {folder}: {model.calibration}")
        return model

    family = resolve(name, task=Task.PARSE).family
    if family is None:
        write_folder(output, fitted(load_parser(name), corpus).stored)
        return
    members = {
        treebank: fitted(load_parser(name, language, treebank), corpus / treebank)
        for treebank, language in family.languages.items()
    }
    encoder = members[family.fallback].encoder
    family.write(output, encoder, {treebank: m.stored for treebank, m in members.items()})


def read_parser_recipe(
    config: Path, start_of: Callable[[dict[str, Any]], Start]
) -> tuple[Start, "RstRecipe"]:
    """Read a config's [parser] section. `start_of` takes from it what the training starts from."""
    from ..training.rst_fitting import RstRecipe

    try:
        settings = dict(Config().from_disk(config)["parser"])
        return start_of(settings), RstRecipe(**settings)
    except (KeyError, TypeError) as error:
        raise EduError(f"{config}: {error}. See configs/parser_default.cfg.") from error
