"""The ledger: a hidden file beside the output that lists what spacy-edu wrote there.

An entry has the file's hash, by which we see whether somebody has changed the file since.
"""

import json
import os
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

FOLDER = ".spacy-edu"
VERSION = 1
_MOST_VERSIONS = 20
_FILE = Path(FOLDER, "written.jsonl")


class Entry(NamedTuple):
    """One writing of a file.

    sources: where its input is. The ledger has a relative and an absolute path, so that the output
        can be moved with its input or without. There are none for standard input, and as a
        rule none for a file that the user named.
    command: the command that wrote it. Older ledgers don't say.
    """

    sha256: str
    sources: frozenset[Path]
    command: str | None

    def is_from(self, source: Path | None, command: str) -> bool:
        """Tell whether this command made the file from this input."""
        is_same_input = source is not None and located(source) in self.sources
        return is_same_input and self.command in (None, command)


class Ledger:
    """Adds to one folder's ledger, and looks a file up in those of all the folders above it.

    Lines are only ever added, so neither a kill nor a second run at once can lose one.
    With a `name`, only the last few lines about files of that name are parsed, so that a loop
    which writes one file at a time stays quick.
    """

    def __init__(self, folder: Path, name: str | None = None) -> None:
        self.folder = Path(os.path.realpath(folder))
        self._name = name and json.dumps(name)[1:].encode()
        self.files: dict[Path, set[Entry]] = defaultdict(set)
        self._folders_read: set[Path] = set()
        if name is None:
            self._read(self.folder)

    def entries(self, path: Path) -> set[Entry]:
        """Give an entry for everything that we have ever written to this path."""
        for folder in (path := located(path)).parents:
            self._read(folder)
        return self.files.get(path, set())

    def add(self, path: Path, sha256: str, source: Path | None, command: str) -> None:
        """Record that `command` has made the file from `source`."""
        line = {"version": VERSION, "file": self._relative(path), "sha256": sha256}
        line["source"] = source and self._relative(source)
        line["absolute_source"] = source and str(located(source))
        line["command"] = command
        entry = Entry(sha256, frozenset([located(source)] if source else []), command)
        if not (path.exists() and entry in self.entries(path)):
            # In a shared folder the ledger may be another user's. A missing line loses nothing.
            with suppress(PermissionError):
                (self.folder / FOLDER).mkdir(parents=True, exist_ok=True)
                with (self.folder / _FILE).open("ab") as file:
                    file.write(f"\n{json.dumps(line)}".encode())
            self.files[located(path)].add(entry)

    def _read(self, folder: Path) -> None:
        if folder in self._folders_read:
            return
        self._folders_read.add(folder)
        with suppress(OSError), (folder / _FILE).open("rb") as file:
            lines: Iterable[bytes] = file
            if name := self._name:
                lines = deque((text for text in file if name in text), _MOST_VERSIONS)
            for text in lines:
                # A line that was cut short, or is of another version, vouches for nothing.
                with suppress(ValueError, TypeError, KeyError):
                    if (line := json.loads(text))["version"] == VERSION:
                        names = line["file"], line["source"], line.get("absolute_source")
                        path, *sources = (Path(os.path.normpath(folder / n)) for n in names if n)
                        entry = Entry(line["sha256"], frozenset(sources), line.get("command"))
                        self.files[path].add(entry)

    def _relative(self, path: Path) -> str:
        place = located(path)
        is_on_our_drive = place.drive == self.folder.drive
        return Path(os.path.relpath(place, self.folder) if is_on_our_drive else place).as_posix()


def located(path: Path) -> Path:
    """Give one spelling of a file's path: links to folders are followed, a link to the file not."""
    return Path(os.path.realpath(path.parent), path.name)
