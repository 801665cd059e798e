"""The hashes of what we wrote into a folder, by which a file that was corrected since is known."""

import json
import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

FOLDER = ".spacy-edu"
VERSION = 1


class Ledger:
    """Lines are only ever added, so neither a kill nor a second run at once can lose one."""

    def __init__(self, folder: Path) -> None:
        self.folder = Path(os.path.realpath(folder))
        self._path = self.folder / FOLDER / "written.jsonl"
        self._hashes: dict[str, set[str]] = defaultdict(set)
        self._sources: dict[str, str | None] = {}
        with suppress(FileNotFoundError, NotADirectoryError), self._path.open("rb") as file:
            for line in file:
                # A line that was cut short, or is of another version, vouches for nothing.
                with suppress(ValueError, TypeError, KeyError):
                    if (entry := json.loads(line))["version"] == VERSION:
                        self._hashes[entry["file"]].add(entry["sha256"])
                        self._sources[entry["file"]] = entry["source"]

    def hashes(self, path: Path) -> set[str]:
        """Of all that we have ever written to this path."""
        return self._hashes.get(self._name(path), set())

    def sources(self) -> dict[Path, Path]:
        """For each file that was made from one input, that input."""
        return {
            self.folder / name: Path(os.path.normpath(self.folder / source))
            for name, source in self._sources.items()
            if isinstance(source, str)
        }

    def add(self, path: Path, content_hash: str, source: Path | None) -> None:
        name, source_name = self._name(path), self._name(source) if source else None
        if content_hash in self.hashes(path) and self._sources[name] == source_name:
            return
        entry = {"version": VERSION, "file": name, "sha256": content_hash, "source": source_name}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab") as file:
            file.write(f"\n{json.dumps(entry)}".encode())
        self._hashes[name].add(content_hash)
        self._sources[name] = source_name

    def _name(self, path: Path) -> str:
        """Relative, so that the folders can be moved together."""
        place = located(path)
        is_on_our_drive = place.drive == self.folder.drive
        return Path(os.path.relpath(place, self.folder) if is_on_our_drive else place).as_posix()


def located(path: Path) -> Path:
    """One spelling for a file's place, whether or not the file itself is a link."""
    return Path(os.path.realpath(path.parent), path.name)
