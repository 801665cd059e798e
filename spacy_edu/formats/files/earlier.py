"""What a rerun does about the output of earlier runs, besides replacing it."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from ...errors import some_of, warn
from ...storage.model_files import file_hash
from ..catalogue import FORMATS
from .finding import Inputs
from .ledger import Ledger, located

_TEXT_SUFFIXES = [f".{extension}" for extension in ("txt", *FORMATS["txt"].other_extensions)]


class EarlierOutput:
    """Recognises earlier output where it lies among the inputs, so that it is not read as input.

    target, is_folder: where this run writes.
    format_name: what this run writes.
    """

    def __init__(self, target: Path, is_folder: bool, format_name: str) -> None:
        self._target, self._is_folder = Path(os.path.realpath(target)), is_folder
        self._suffix = f".{format_name}"
        self._ledger = Ledger(target) if is_folder else Ledger(target.parent, target.name)

    def __call__(self, path: Path, root: Path, found: Collection[Path]) -> bool:
        """Tell whether to skip a file that a search of the folder `root` has found.

        `found` has all the readable files of that search, as `located` spells them.
        """
        path, root = located(path), Path(os.path.realpath(root))
        if not self._is_folder:
            return path == self._target and bool(self._ledger.entries(path))
        if self._target not in path.parents:
            return False
        entries = self._ledger.entries(path)
        sources = {source for entry in entries for source in entry.sources}
        is_in_subfolder = root in self._target.parents
        if path.suffix == self._suffix:
            # Even if we did not write it, a.rs3 is in the place of a.txt's output.
            is_output = any(path.with_suffix(suffix) in found for suffix in _TEXT_SUFFIXES)
            is_output &= root == self._target
            return is_output or is_in_subfolder or any(root in s.parents for s in sources)
        # Output in another format is input, unless it only repeats a file that is read anyway.
        return any(source in found for source in sources) and (
            is_in_subfolder or file_hash(path) in {entry.sha256 for entry in entries}
        )


def warn_of_stale_outputs(
    ledger: Ledger, inputs: Inputs, written: Mapping[Path, Path | None]
) -> None:
    """Name the outputs whose input file, or whose record in that file, is gone.

    `written` maps each output of this run to its input. Only this run's input folders are looked
    at: a path to anywhere else may just mean that the output folder was moved.
    """
    outputs = set(map(located, written))
    sources_read = {located(source) for source in written.values() if source}
    suffixes = {path.suffix for path in outputs}

    def is_stale(path: Path) -> bool:
        sources = {source for entry in ledger.files[path] for source in entry.sources}
        if any(source in sources_read and inputs.holds(source) for source in sources):
            return path.suffix in suffixes  # the input was read, and no longer has the record
        is_expected = any(inputs.surrounds(source, or_beside_one=True) for source in sources)
        return is_expected and not any(source.exists() for source in sources)

    others = (path for path in ledger.files if ledger.folder in path.parents)
    stale = sorted(p.name for p in others if p not in outputs and p.exists() and is_stale(p))
    if stale:
        warn(
            f"{ledger.folder} still holds {len(stale)} output(s) whose input is gone: "
            f"{some_of(stale)}. Delete them if they are not wanted."
        )
