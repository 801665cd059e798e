"""Converts the multilingual model's corpora, each into a folder with train.spacy and dev.spacy.

Most of them come from the DISRPT shared task's repository.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from thinc.api import Config

from ..data.document import Document
from ..errors import EduError
from ..evaluation.measures import without_whitespace
from ..formats.corpora.units import PARAGRAPH_END, document_from_units
from ..formats.files.finding import InputFile
from ..formats.files.inputs import ReadOptions, read_files
from ..formats.files.outputs import Output
from ..spacy_doc.blank import blank_pipeline
from ..spacy_doc.tokenising import with_tokens
from .gum import clone

# These corpora are trained on from other copies than DISRPT's.
GUM, RRT, RRG = "eng.erst.gum", "rus.rst.rrt", "rus.rst.rrg"
# Texts are compared by their runs of this many characters.
_TELLING_CHARACTERS = 40


@dataclass(frozen=True)
class ListedCorpus:
    """An entry of the config's [corpora] section.

    A corpus with 0 epochs is not trained on. Its dev set only helps to choose the member that
    serves languages without one.
    """

    name: str
    language: str
    epochs: float


def corpora_in(config: Path) -> list[ListedCorpus]:
    """Read the corpora that a config lists."""
    try:
        section = Config().from_disk(config)["corpora"]
        return [ListedCorpus(name, *entry) for name, entry in section.items()]
    except (KeyError, TypeError) as error:
        raise EduError(f"{config}: {error}. See configs/multilingual.cfg.") from error


def read_documents(*paths: Path) -> list[Document]:
    for path in paths:
        if not path.is_file():
            raise EduError(
                f"{path} is missing. Check --vars.disrpt, and convert the corpora again."
            )
    return [document for _, document in read_files(map(InputFile, paths), ReadOptions())]


def convert(config: Path, disrpt: str, rrt: str, gum: Path, output: Path, rrg: str = "") -> None:
    """Fetch and convert every corpus that the config lists.

    `disrpt` and `rrt` (the Russian RST Treebank) are each a local folder or a git URL. The folder
    `gum` holds GUM's DocBins. `rrg` has the Russian GUM, if `rrt` lacks it.
    """
    corpora = corpora_in(config)
    with TemporaryDirectory() as scratch:
        folders = [f"data/{corpus.name}" for corpus in corpora if corpus.name not in (GUM, RRG)]
        data = local_copy(disrpt, "disrpt", Path(scratch), folders) / "data"
        russian = cache(lambda source: local_copy(source, "rrt", Path(mkdtemp(dir=scratch)), []))
        for corpus in corpora:
            name = corpus.name
            for split in ("train", "dev") if corpus.epochs else ("dev",):
                if name == GUM:
                    documents = read_documents(gum / f"{split}.spacy")
                elif name == RRG:
                    translated = translated_gum(russian(rrg or rrt), gum, split)
                    documents = list(
                        map(partial(with_tokens, blank_pipeline("ru", True)), translated)
                    )
                elif (name, split) == (RRT, "train"):
                    held_out = read_documents(*sorted((data / name).glob("*_[dt]e*.conllu")))
                    documents = list(_russian(russian(rrt), held_out))
                else:
                    documents = read_documents(data / name / f"{name}_{split}.conllu")
                target = output / name / f"{split}.spacy"
                Output.at(target, "spacy").write((None, document) for document in documents)
                print(f"Converted {len(documents)} documents into {target}")


def local_copy(source: str, variable: str, scratch: Path, folders: Sequence[str]) -> Path:
    """Give `source` if it is a folder, and else clone it into `scratch`."""
    if (folder := Path(source).expanduser()).is_dir():
        return folder
    fault = f"{source} is no folder, and git could not clone it. Pass --vars.{variable} PATH"
    return clone(source, scratch / variable, folders, None, fault)


def translated_gum(folder: Path, gum: Path, split: str) -> list[Document]:
    """Read the Russian translations of the documents in a split of GUM, whose DocBins are `gum`."""
    names = {f"{document.name}_RU" for document in read_documents(gum / f"{split}.spacy")}
    files = {file.stem: file for file in sorted(folder.rglob("*_RU.rs3")) if file.stem in names}
    if not files:
        raise EduError(f"{folder} has no *_RU.rs3 file for GUM's {split} set. Check --vars.rrg.")
    return read_documents(*files.values())


def _russian(folder: Path, held_out: Sequence[Document]) -> Iterator[Document]:
    """Yield the Russian treebank's training documents, without those in DISRPT's dev and test.

    The treebank has one file for each tree of a document, so the files are joined. Its splits
    differ from DISRPT's, so held-out documents are recognised by their text.
    """
    files = sorted(folder.rglob("train.*_part_*.rs3"))
    if not files or not held_out:
        raise EduError(f"{folder} has no train.*.rs3, or DISRPT has no dev file of {RRT}. Add it.")
    tested = {
        window for document in held_out for window in _windows(without_whitespace(document.text))
    }
    nlp = blank_pipeline("ru", splits=True)
    for name, parts in groupby(files, key=lambda file: file.name.partition("_part_")[0]):
        units = [
            part.one_line(edu) for part in read_documents(*parts) for edu in part.require_edus()
        ]
        text = without_whitespace("".join(units))
        shared = set(_windows(text, stride=_TELLING_CHARACTERS)) & tested
        if len(shared) < 3:  # a stock phrase or two is no copy
            spaced = (unit.replace(PARAGRAPH_END, f" {PARAGRAPH_END} ") for unit in units)
            yield with_tokens(nlp, document_from_units(name, spaced))


def _windows(text: str, stride: int = 1) -> Iterator[str]:
    starts = range(0, len(text) - _TELLING_CHARACTERS + 1, stride)
    return (text[start : start + _TELLING_CHARACTERS] for start in starts)
