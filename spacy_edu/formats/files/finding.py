"""Turns the paths, folders and wildcards that a user gives into the files to read."""

import glob
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import IO, Any

from ...errors import EduError, some_of, warn
from ..catalogue import READABLE, format_by_extension, named_format
from .folders import ANNOTATED, PassedOver, document_name, files_to_read, is_standalone, walk
from .ledger import located
from .streams import STANDARD_INPUT, file_identity

# Tells whether a file is earlier output. It also gets the folder that was searched, and all the
# readable files that were found there.
IsOutput = Callable[[Path, Path, Collection[Path]], bool]


@dataclass(frozen=True)
class InputFile:
    """A file to read.

    root: the folder that the user named, if the file was found by searching one.
    folder: where the file lies within `root`. An output folder mirrors it.
    keeps_extension: whether its name needs the extension to differ from another input's.
    """

    path: Path
    folder: Path = Path()
    root: Path | None = None
    keeps_extension: bool = False

    @property
    def name(self) -> str:
        """What the file's document and its output file are called."""
        if self.path == STANDARD_INPUT:
            return "stdin"
        return self.path.name if self.keeps_extension else document_name(self.path)


class Inputs:
    """All the files that a command reads, so that it does not write over them."""

    def __init__(self, files: Iterable[InputFile] = ()) -> None:
        files = list(files)
        opened = (sys.stdin if file.path == STANDARD_INPUT else file.path for file in files)
        self._identities = set(map(file_identity, opened)) - {None}
        self._roots = {Path(os.path.realpath(r)) for r in {file.root for file in files} if r}
        self._paths = [located(file.path) for file in files if file.path != STANDARD_INPUT]
        self._folders = {path.parent for path in self._paths}

    def holds(self, file: Path | IO[Any]) -> bool:
        """Tell whether a file is an input, under any name."""
        return file_identity(file) in self._identities

    def surrounds(self, path: Path, *, or_beside_one: bool) -> bool:
        """Tell whether a path lies inside an input folder or, if asked, beside an input file."""
        folders = located(path).parents
        return not self._roots.isdisjoint(folders) or (
            or_beside_one and folders[0] in self._folders
        )

    def next_match(self, path: Path) -> Path | None:
        """Give the input that would follow `path` among the matches of a wildcard such as *.txt.

        The shell makes `-o *.txt` into `-o a.txt b.txt`. Give None if `path` cannot be such an
        a.txt, because no input is like it or one comes before it.
        """
        path = located(path)
        alike = [p for p in self._paths if (p.parent, p.suffix) == (path.parent, path.suffix)]
        return min(alike) if alike and path < min(alike) else None


def expanded(path: str | Path) -> Path:
    """Replace ~ by the home folder. Unlike pathlib, leave a name such as ~draft.txt alone."""
    return Path(os.path.expanduser(path))


def find_files(
    paths: Iterable[str | Path],
    format_name: str | None = None,
    *,
    annotated: bool = False,
    is_output: IsOutput | None = None,
    quiet: bool = False,
) -> list[InputFile]:
    """List the files that these paths name. One warning counts what is passed over in folders.

    format_name: in a folder, take only the files of this format.
    annotated: in a folder, take only the formats that can hold EDUs.
    is_output: recognises the command's earlier output, which is skipped.
    quiet: give no warning.
    """
    if format_name is not None:
        wanted = [named_format(format_name, READABLE)]
    elif annotated:
        wanted = [name for name in READABLE if name in ANNOTATED]
    else:
        wanted = list(dict.fromkeys(["txt", *READABLE]))
    files, folders, passed_over = [], [], PassedOver()
    for match in (match for given in paths for match in _matches(given, is_output)):
        if match == STANDARD_INPUT or not match.is_dir():
            files.append(InputFile(match))
            continue
        folders.append(match)
        found = walk(match)
        readable = [path for path in found if format_by_extension(path) in wanted]
        found = _without_output(found, readable, match, is_output)
        chosen = files_to_read(found, wanted, passed_over, is_stated=format_name is not None)
        if not chosen:
            raise EduError(
                f"{match} holds no {', '.join(f'.{name}' for name in wanted)} files to read. Name "
                "the files themselves, or their format with --from."
                + (f" The search {passed_over}" if passed_over else "")
            )
        files += [InputFile(path, path.parent.relative_to(match), match) for path in chosen]
    if passed_over and not quiet:
        warn(f"{some_of(folders)}: {passed_over}")
    return _named_apart(list({file.path: file for file in files}.values()))


def _matches(given: str | Path, is_output: IsOutput | None) -> list[Path]:
    """Give the path itself if it exists, or else its wildcards' matches.

    Windows shells leave wildcards to the program.
    """
    path = expanded(given)
    if path == STANDARD_INPUT or os.path.lexists(path):
        return [path]
    matches = sorted(map(Path, glob.glob(str(path), recursive=True)), key=lambda p: len(p.parts))
    if not matches:
        raise EduError(f"{given} does not exist. Name a file, a folder, or - for standard input.")
    # Through a link to a folder, a wildcard can come to one file many times.
    matches = sorted({located(match): match for match in reversed(matches)}.values())
    root = Path(*takewhile(lambda part: not set(part) & set("*?["), path.parts))
    return _without_output(matches, matches, root, is_output) or matches


def _without_output(
    paths: list[Path], readable: Sequence[Path], root: Path, is_output: IsOutput | None
) -> list[Path]:
    if is_output is None:
        return paths
    found = set(map(located, readable))
    return [path for path in paths if not is_output(path, root, found)]


def _named_apart(files: Sequence[InputFile]) -> list[InputFile]:
    """Of report.md, report.txt and report.pdf, let all but one keep the extension in its name.

    That one is the first of the plain texts, or else of the corpus files.
    """

    def rank(path: Path) -> tuple[int, str]:
        order = ["txt", *READABLE, format_by_extension(path)]
        return order.index(order[-1]), path.name

    namesakes: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for file in files:
        namesakes[file.folder, file.name.casefold()].append(file.path)
    with_extension: set[Path] = set()
    for paths in namesakes.values():
        if len({path.name.casefold() for path in paths}) > 1:
            first = min((p for p in paths if not is_standalone(p)), key=rank, default=Path())
            with_extension.update(path for path in paths if path.name != first.name)
    return [replace(file, keeps_extension=file.path in with_extension) for file in files]
