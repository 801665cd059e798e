"""Writes output files without destroying anybody's work.

One rule holds for every format: a file is destroyed only if we wrote it, it is unchanged, and this
run makes it again. Any other file is kept or set aside.

A file that the user corrected, or that lies among the inputs, is kept: writing it is refused,
unless --force is given. Otherwise the file is set aside: it is copied into .spacy-edu/ with a
warning, and then replaced. An input, a read-only file and the file behind a link are always kept.
"""

import os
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
        self.ledger = Ledger(self._folder, None if is_folder else target.name)

    def check(self, path: Path) -> None:
        """Raise a Refusal before any work is done, if a file that the user named must be kept."""
        self._check_access(path)
        if not is_stream(path):
            self._must_be_set_aside(path, self._inputs.next_match(path))

    @contextmanager
    def writing(self, path: Path, source: Path | None = None) -> Iterator[BinaryIO]:
        """Open a file that replaces `path` once it is whole. `source` is its input, in a folder."""
        self._check_access(path)
        # To name a file is to ask for it again, whatever its input was, unless a wildcard named it.
        source = source if self._is_folder else self._inputs.next_match(path)
        with atomic_file(path, partial(self._make_room, path, source)) as file:
            yield file

    def _check_access(self, path: Path) -> None:
        if self._inputs.holds(path):
            raise Refusal(f"{path} is an input, and is never overwritten. Choose another output.")
        try:
            if not is_stream(path):
                require_writable(path)
        except EduError as error:
            raise Refusal(str(error)) from None

    def _make_room(self, path: Path, source: Path | None, new: Path) -> None:
        """Decide the old file's fate. This comes last, as a long run gives time for an edit."""
        self._check_access(path)
        new_hash = file_hash(new)
        if self._must_be_set_aside(path, source, new_hash):
            self._set_aside(path)
        self.ledger.add(path, new_hash, source, self._command)

    def _must_be_set_aside(self, path: Path, source: Path | None, new_hash: str = "") -> bool:
        """Tell whether replacing the file would lose something. Refuse if it must be kept."""
        if not (path.is_file() and path.stat().st_size) or (old := file_hash(path)) == new_hash:
            return False
        entries = self.ledger.entries(path)
        ours = [entry for entry in entries if entry.sha256 == old]
        is_asked_for = not self._is_folder and source is None
        if any(is_asked_for or entry.is_from(source, self._command) for entry in ours):
            return False
        if path.is_symlink():
            raise Refusal(
                f"{path} is a link to {os.path.realpath(path)}, which is kept. Remove the link, or "
                "choose another output."
            )
        is_among_inputs = self._inputs.surrounds(path, or_beside_one=not is_asked_for)
        if not ours and (entries or is_among_inputs) and not self._force:
            why = "was changed after spacy-edu wrote it" if entries else "lies among the inputs"
            raise Refusal(f"{path} {why}, and is kept. To set it aside, pass --force.")
        return True

    def _set_aside(self, path: Path) -> None:
        copy = self._folder / FOLDER / "replaced" / self._run / path.relative_to(self._folder)
        with path.open("rb") as old, atomic_file(copy) as file:
            shutil.copyfileobj(old, file)
        warn(f"{path} may hold your work, so the old file is set aside as {copy}")
