"""From paths, folders and wildcards to the files to read."""

import glob
import os
import stat
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import IO, Any

from ..errors import EduError, some_of, warn
from ..formats.catalogue import FORMATS, READABLE, format_by_extension, named_format
from .ledger import located
from .streams import STANDARD_INPUT, file_identity

INSTALL_EXTRA = 'run in a clone of spacy-edu: pip install ".[documents]"'
# The formats that can hold EDUs.
_ANNOTATED = (
    *("conllu", "tok", "spacy", "dis", "rs4", "rs3"),
    *("rsd", "dep", "jsonl", "edus", "csv", "tsv"),
)


@dataclass(frozen=True)
class InputFile:
    """`folder` is where it lies within `root`, the folder that was asked for."""

    path: Path
    folder: Path = Path()
    root: Path | None = None

    @property
    def name(self) -> str:
        if self.path == STANDARD_INPUT:
            return "stdin"
        stem = self.path.stem
        return stem[:-4] if stem.lower().endswith(".out") else stem  # RST-DT: wsj_0600.out.dis


class Inputs:
    """All that a command reads, for the sake of not writing over it."""

    def __init__(self, files: Iterable[InputFile] = ()) -> None:
        files = list(files)
        opened = (sys.stdin if file.path == STANDARD_INPUT else file.path for file in files)
        self._identities = set(map(file_identity, opened)) - {None}
        self._roots = {Path(os.path.realpath(r)) for r in {file.root for file in files} if r}
        self._folders = {located(f.path).parent for f in files if f.path != STANDARD_INPUT}

    def holds(self, file: Path | IO[Any]) -> bool:
        return file_identity(file) in self._identities

    def surrounds(self, path: Path, or_beside_one: bool) -> bool:
        """Whether a path lies inside an input folder or, if asked, beside an input file."""
        folders = located(path).parents
        return not self._roots.isdisjoint(folders) or (
            or_beside_one and folders[0] in self._folders
        )


def expanded(path: str | Path) -> Path:
    """With ~ as the home folder. Unlike pathlib, it leaves a name such as ~draft.txt alone."""
    return Path(os.path.expanduser(path))


def lacks_extra(format_name: str) -> bool:
    """Tell whether a library that the format's reader imports is not installed."""
    return any(find_spec(module.partition(".")[0]) is None for module in FORMATS[format_name].needs)


def find_files(
    paths: Iterable[str | Path],
    format_name: str | None = None,
    *,
    annotated: bool = False,
    is_output: Callable[[Path, Path], bool] = lambda path, root: False,
) -> list[InputFile]:
    """The files. `is_output` knows those in a folder that are this command's earlier output."""
    if format_name is not None:
        wanted = [named_format(format_name, READABLE)]
    elif annotated:
        wanted = [name for name in READABLE if name in _ANNOTATED]
    else:
        wanted = ["txt", *(name for name in READABLE if not lacks_extra(name))]
    files = []
    for given in paths:
        for match in _matches(given, is_output):
            if match != STANDARD_INPUT and match.is_dir():
                found = [path for path in _walk(match) if not is_output(path, match)]
                files += _files_in(match, found, wanted, is_stated=format_name is not None)
            else:
                files.append(InputFile(match))
    return list({file.path: file for file in files}.values())


def _matches(given: str | Path, is_output: Callable[[Path, Path], bool]) -> list[Path]:
    """Wildcards are expanded here, as Windows shells leave them alone."""
    path = expanded(given)
    if path == STANDARD_INPUT or os.path.lexists(path):
        return [path]
    matches = sorted(map(Path, glob.glob(str(path), recursive=True)), key=lambda p: len(p.parts))
    # Through a link to a folder, a wildcard can come to one file many times.
    distinct = {located(match): match for match in reversed(matches)}
    root = Path(*takewhile(lambda part: not set(part) & set("*?["), path.parts))
    if kept := sorted(match for match in distinct.values() if not is_output(match, root)):
        return kept
    raise EduError(f"{given} does not exist. Name a file, a folder, or - for standard input.")


def _walk(root: Path) -> list[Path]:
    """The files that are not hidden. A linked folder is followed, unless it is read anyway."""
    paths, skipped = [], []
    entered = {Path(os.path.realpath(root))}

    def is_new(folder: Path) -> bool:
        if not folder.is_symlink():
            return folder.name.upper() != "__MACOSX"
        target = Path(os.path.realpath(folder))
        if any(target.is_relative_to(own) or own.is_relative_to(target) for own in entered):
            skipped.append(f"{folder} (a link that leads back among the folders that are read)")
            return False
        entered.add(target)
        return True

    def note(error: OSError) -> None:
        skipped.append(f"{error.filename} ({error.strerror})")

    for folder, subfolders, names in os.walk(root, onerror=note, followlinks=True):
        subfolders[:] = [n for n in sorted(subfolders) if n[0] != "." and is_new(Path(folder, n))]
        for path in (Path(folder, name) for name in names if not name.startswith((".", "~$"))):
            try:
                paths += [path] * stat.S_ISREG(path.stat().st_mode)
            except OSError as error:
                note(error)
    if skipped:
        warn(f"{root}: could not read {some_of(skipped)}.")
    return sorted(paths)


def _files_in(
    folder: Path, paths: Sequence[Path], wanted: Sequence[str], *, is_stated: bool
) -> list[InputFile]:
    """One file a document, in the most wanted of its formats."""
    formats = {
        InputFile(path, path.parent.relative_to(folder), folder): format_by_extension(path)
        for path in paths
    }
    ranks = {file: wanted.index(own) for file, own in formats.items() if own in wanted}
    if is_stated and not ranks:  # any format may be saved as .txt
        ranks = {file: own != "txt" for file, own in formats.items() if own in ("txt", None)}
    best: dict[tuple[Path, str], InputFile] = {}
    for file in sorted(ranks, key=ranks.__getitem__):
        best.setdefault((file.folder, file.name), file)
    if not best:
        extensions = ", ".join(f".{name}" for name in dict.fromkeys(wanted))
        raise EduError(
            f"{folder} holds no {extensions} files. Name the files themselves, or their format "
            "with --from."
        )
    chosen = set(best.values())
    left_out = [
        file
        for file, own in formats.items()
        if file not in chosen
        and (
            own is None
            or lacks_extra(own)
            or file in ranks
            or (is_stated and (file.folder, file.name) not in best)
        )
    ]
    if left_out:
        warn(
            f"{folder}: passed over {len(left_out)} file(s) of another format or named like one "
            f"that is read, such as {left_out[0].path.name}."
        )
    return sorted(chosen, key=lambda file: file.path)
