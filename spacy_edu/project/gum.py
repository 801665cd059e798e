"""Fetches and converts GUM, the English training corpus, or a corpus that is laid out like it."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..errors import EduError, require_choice
from ..formats.files.decoding import text_source
from ..formats.files.finding import InputFile
from ..formats.files.inputs import ReadOptions, read_files
from ..formats.files.outputs import Output
from ..training.reserve import genre

SPLITS = ("train", "dev", "test")
RST = "rst/lisp_nary"
# The reddit texts are masked by underscores, and GENTLE is a test set of its own.
_LEFT_OUT = re.compile("GUM_reddit_|GENTLE_")
# Their texts are CC BY-NC-SA, by GUM's LICENSE.txt.
NON_COMMERCIAL_GENRES = ("essay", "fiction", "letter", "podcast", "whow")


def fetch(source: str, tag: str, output: Path) -> None:
    """Copy the files that training needs from a local folder, or else from a git tag."""
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".fetch-") as name:
        scratch, copy = Path(name), Path(source).expanduser()
        if not (copy / "splits.md").is_file():
            fault = (
                f"{source} is no folder with a splits.md, and git could not clone it. To use a "
                "local copy of GUM, run: spacy project run train . --vars.gum PATH"
            )
            copy = clone(source, scratch / "clone", ("dep", "const", RST), tag, fault)
        names = [name for split in split_names(copy).values() for name in split]
        files = [f for name in names for f in (f"dep/{name}.conllu", f"const/{name}.ptb")]
        # The segmenter needs no discourse trees, so a corpus may lack them.
        files += [file for name in names if (copy / (file := f"{RST}/{name}.dis")).is_file()]
        for file in ("splits.md", *files):
            (scratch / "gum" / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(copy / file, scratch / "gum" / file)
        if output.exists():
            output.rename(scratch / "previous")
        (scratch / "gum").rename(output)
    print(f"Fetched {len(names)} documents into {output}")


def split_names(gum: Path) -> dict[str, list[str]]:
    """Read the names of the train, dev and test documents from splits.md."""
    path = gum / "splits.md"
    listed: dict[str, list[str]] = {}
    names: list[str] = []
    with path.open("rb") as file:
        for _, line in text_source(file, str(path)).numbered_lines():
            if heading := re.fullmatch(r"##\s*(\w+)", line):
                names = listed.setdefault(heading[1].lower(), [])
            elif (item := re.fullmatch(r"\s*[*-]\s+(\w+)", line)) and not _LEFT_OUT.match(item[1]):
                names.append(item[1])
    for split in SPLITS:
        if not listed.get(split):
            raise EduError(
                f'{path} lists no documents under "## {split}". Add lines like "* NAME".'
            )
    return {split: sorted(listed[split]) for split in SPLITS}


def convert(gum: Path, output: Path, licences: str = "all") -> None:
    """Write a DocBin for each split, with words, sentences, lemmas, constituency trees and EDUs.

    If `licences` is "commercial", train leaves out the genres whose licence forbids commercial use.
    """
    require_choice("licences", licences, ("all", "commercial"))
    for split, names in split_names(gum).items():
        if licences == "commercial" and split == "train":
            names = [name for name in names if genre(name) not in NON_COMMERCIAL_GENRES]
        files = [InputFile(gum / "dep" / f"{name}.conllu") for name in names]
        documents = read_files(files, ReadOptions(trees=gum / "const"))
        Output.at(output / f"{split}.spacy", "spacy").write(documents)
        print(f"Converted {len(names)} documents into {output / split}.spacy")


def clone(source: str, target: Path, folders: Sequence[str], tag: str | None, fault: str) -> Path:
    """Clone a repository, or only the named folders of it. `fault` is the message if git fails.

    spaCy projects can fetch git assets themselves, but for a sparse checkout they rewrite https to
    SSH, and they hide failures.
    """
    options = ["--depth=1", *([f"--branch={tag}"] if tag else [])]
    options += ["--filter=blob:none", "--sparse"] if folders else []
    commands = [["clone", "--progress", *options, "--", source, str(target)]]
    commands += [["-C", str(target), "sparse-checkout", "set", *folders]] if folders else []
    for arguments in commands:
        command = ["git", "-c", "advice.detachedHead=false", *arguments]
        if not shutil.which("git") or subprocess.run(command, check=False).returncode:
            raise EduError(fault)
    return target
