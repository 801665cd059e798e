"""Which existing files an output may replace."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ..errors import EduError, some_of, warn
from ..storage.atomic import atomic_file, is_stream, require_writable
from ..storage.model_files import file_hash
from .finding import Inputs
from .ledger import FOLDER, Ledger, located


class Refusal(EduError):
    """An output would replace a file that must be kept."""


class Guard:
    """Keeps inputs, protected files, and whatever was corrected or written by somebody else."""

    def __init__(self, target: Path, is_folder: bool, inputs: Inputs, force: bool) -> None:
        self._inputs, self._force = inputs, force
        self.ledger = Ledger(target if is_folder else _ledger_folder(target))
        self._is_folder = is_folder
        self._written: set[Path] = set()
        self._read: set[Path] = set()

    def check(self, path: Path) -> None:
        """Refuse what is certain before the new content is known."""
        if self._inputs.holds(path):
            raise Refusal(f"{path} is an input, and is never overwritten. Choose another output.")
        if is_stream(path):
            return
        try:
            require_writable(path)
        except EduError as error:
            raise Refusal(str(error)) from None
        known = self.ledger.hashes(path)
        if known and not self._force and path.is_file() and file_hash(path) not in known:
            raise Refusal(
                f"{path} was changed after spacy-edu wrote it, and is kept. To replace it, pass "
                "--force."
            )

    @contextmanager
    def writing(self, path: Path, source: Path | None = None) -> Iterator[BinaryIO]:
        self._written.add(located(path))
        if source:
            self._read.add(located(source))
        self.check(path)
        with atomic_file(path, partial(self._approve, path, source)) as file:
            yield file

    def _approve(self, path: Path, source: Path | None, new: Path) -> None:
        self.check(path)  # a long run gives time for a correction
        is_ours = bool(self.ledger.hashes(path))
        is_among_inputs = self._inputs.surrounds(path, self._is_folder)
        if not (is_ours or is_among_inputs or self._is_folder):
            return  # a file that the user has named by itself
        if not is_ours and path.is_file() and not _continues(new, path):
            if is_among_inputs:
                raise Refusal(
                    f"{path} lies among the inputs, and is never overwritten. Choose another "
                    "output, or move that file away."
                )
            self._set_aside(path)
        self.ledger.add(path, file_hash(new), source)

    def _set_aside(self, path: Path) -> None:
        """With no record of it, the file may be an earlier release's output or a person's work."""
        if self._force:
            return
        if path.suffix == ".rs3":  # the format that people annotate in
            raise Refusal(
                f"{path} is not known to be spacy-edu's own output, and is kept. To replace it, "
                "pass --force."
            )
        copy = self.ledger.folder / FOLDER / "replaced" / file_hash(path)[:8] / path.name
        with path.open("rb") as old, atomic_file(copy) as file:
            shutil.copyfileobj(old, file)
        warn(f"{path} was not known to be spacy-edu's own output. The old file is now {copy}.")

    def warn_of_stale_outputs(self) -> None:
        """Name the outputs whose input, or whose record in it, is gone."""
        suffixes = {path.suffix for path in self._written}
        stale = [
            path
            for path, source in self.ledger.sources().items()
            if path not in self._written
            and path.exists()
            and (not source.exists() or (source in self._read and path.suffix in suffixes))
        ]
        if stale:
            warn(
                f"{self.ledger.folder} still holds {len(stale)} output(s) whose input is gone: "
                f"{some_of([path.name for path in stale])}. Delete them if they are not wanted."
            )


def _ledger_folder(file: Path) -> Path:
    """The nearest folder above the file that has a ledger, or else its own."""
    folders = located(file).parents
    return next((folder for folder in folders if (folder / FOLDER).is_dir()), folders[0])


def _continues(new: Path, old: Path) -> bool:
    """Whether the new file starts with all of the old one, so that nothing is lost."""
    with new.open("rb") as new_file, old.open("rb") as old_file:
        blocks = iter(partial(old_file.read, 1 << 20), b"")
        return all(new_file.read(len(block)) == block for block in blocks)
