"""Writes output files without destroying anybody's work.

In an output folder, a file is destroyed only if we wrote it, from the same input, and it is
unchanged. A file that the user corrected, or that lies among the inputs, is kept: writing it is
refused, unless --force is given. Any other file is set aside: it is copied into .spacy-edu/ with a
warning, and then replaced.

A file that the user names as the output is replaced. It is set aside first if it is an rs3 file, a
corrected output, or among the inputs. An input or a read-only file is never replaced.
"""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ...errors import EduError, warn
from ...storage.atomic import atomic_file, is_stream, require_writable
from ...storage.model_files import file_hash
from .finding import Inputs
from .ledger import FOLDER, Ledger


class Refusal(EduError):
    """An output would replace a file that must be kept."""


class Guard:
    """Applies the module's rule to the files that one command writes to `target`."""

    def __init__(
        self, target: Path, inputs: Inputs, command: str, *, is_folder: bool, force: bool
    ) -> None:
        self._folder = target if is_folder else target.parent
        self._inputs, self._command = inputs, command
        self._is_folder, self._force = is_folder, force
        self._run = f"{time.strftime('%Y-%m-%d_%H%M%S')}_{secrets.token_hex(3)}"
        self.ledger = Ledger(self._folder)

    def check(self, path: Path) -> None:
        """Refuse to write over an input or a read-only file, even with `force`."""
        if self._inputs.holds(path):
            raise Refusal(f"{path} is an input, and is never overwritten. Choose another output.")
        try:
            if not is_stream(path):
                require_writable(path)
        except EduError as error:
            raise Refusal(str(error)) from None

    @contextmanager
    def writing(
        self, path: Path, source: Path | None = None, *, is_rs3: bool = False
    ) -> Iterator[BinaryIO]:
        """Open a file that replaces `path` once it is whole. `source` is its one input, if any."""
        self.check(path)
        with atomic_file(path, partial(self._make_room, path, source, is_rs3)) as file:
            yield file

    def _make_room(self, path: Path, source: Path | None, is_rs3: bool, new: Path) -> None:
        """Decide the old file's fate. This comes last, as a long run gives time for an edit."""
        self.check(path)
        entries = self.ledger.entries(path)
        is_among_inputs = self._inputs.surrounds(path, or_beside_one=self._is_folder)
        is_recorded = self._is_folder or is_among_inputs or bool(entries)
        if not (is_recorded or is_rs3):
            return
        new_hash = file_hash(new)
        if path.is_file() and (old_hash := file_hash(path)) != new_hash:
            matching = [entry for entry in entries if entry.sha256 == old_hash]
            is_users_work = not matching and (is_among_inputs or bool(entries))
            if not self._is_folder:
                if is_rs3 or is_users_work:
                    self._set_aside(path, "may hold your work")
            elif is_users_work and not self._force:
                why = "was changed after spacy-edu wrote it" if entries else "lies among the inputs"
                raise Refusal(f"{path} {why}, and is kept. To set it aside, pass --force.")
            elif not any(entry.is_from(source, self._command) for entry in matching):
                self._set_aside(path, "is not known to come from this command and input")
        if is_recorded:
            self.ledger.add(path, new_hash, source, self._command)

    def _set_aside(self, path: Path, why: str) -> None:
        copy = self._folder / FOLDER / "replaced" / self._run / path.relative_to(self._folder)
        with path.open("rb") as old, atomic_file(copy) as file:
            shutil.copyfileobj(old, file)
        warn(f"{path} {why}, so the old file is set aside as {copy}")
