"""Writing a model's files to a folder or to bytes, and reading them back.

A manifest goes with the files. It holds the format version and each file's hash, which is checked
on reading. In a folder, each file's name ends in the start of its hash. A new model can therefore
be written beside the old one, and replacing the manifest switches between them in a single step.
"""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import srsly

from ..errors import EduError
from .atomic import require_writable, write_atomically
from .model_files import FORMAT_VERSION, MANIFEST, RESTORE, ModelFiles, as_json, sha256, stored_name
from .parts import join_parts, listed_parts, write_parts

FORMAT = "spacy-edu"
_NAME, _HASH = re.compile(r"\w[\w.]{0,200}", re.ASCII), re.compile("[0-9a-f]{64}")


def write_folder(folder: Path, model: ModelFiles, shared: Path | None = None) -> None:
    """Write a model into a folder, in place of any model that is there.

    Files that the folder `shared` already holds are not written again.
    """
    require_model_folder(folder)
    old_names: set[str] = set()
    with suppress(OSError, EduError):
        old_names = {stored_name(*entry) for entry in _read_manifest(folder)[1].items()}
    manifest, files = _manifest(model), model.files
    stored = {stored_name(name, sha256(content)): content for name, content in files.items()}
    for name, content in stored.items():
        if shared is None or not (shared / name).is_file():
            write_atomically(folder / name, content)
    write_atomically(folder / MANIFEST, manifest)
    for name in old_names - stored.keys():
        (folder / name).unlink(missing_ok=True)


def write_folder_in_parts(folder: Path, model: ModelFiles, store: Path) -> None:
    """Write a shipped model: its manifest goes into `folder`, and its content into `store`."""
    require_model_folder(folder)
    write_parts(folder, model.files, store)
    write_atomically(folder / MANIFEST, _manifest(model))


def require_model_folder(folder: Path) -> None:
    """Raise an error if the folder's manifest is read-only, or belongs to another program."""
    require_writable(folder / MANIFEST)
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError):  # saving mends a missing or damaged one
        return
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise EduError(
            f"{folder / MANIFEST} is not a spacy-edu model's, and is never overwritten. Choose "
            "another folder."
        )


def read_folder(
    folder: Path, shared: Path | None = None, *, wanted: Callable[[str], bool] = bool
) -> ModelFiles:
    """Read the files that a folder's manifest lists, and check them against their hashes.

    A file that is not in the folder is looked for in `shared`, and then among a shipped model's
    parts. Only the files whose names pass `wanted` are read.
    """

    def read(name: str, expected: str) -> tuple[str, bytes | None]:
        path = folder / stored_name(name, expected)
        if shared is not None and not path.is_file():
            path = shared / path.name
        if path.is_file():
            return str(path), path.read_bytes()
        if part_paths := parts().get(name):
            return f"{name} of {folder}", join_parts(part_paths)
        return str(path), None

    if not (folder / MANIFEST).is_file():
        raise EduError(
            f"{folder / MANIFEST} is missing, so this is no model folder. Name a folder that "
            "`spacy-edu train` wrote, or the edu_segmenter folder inside a saved pipeline."
        )
    version, hashes = _read_manifest(folder)
    parts = cache(lambda: listed_parts(folder))
    wanted_hashes = {name: hashes[name] for name in hashes if wanted(name)}
    return ModelFiles(_verified(wanted_hashes, read), str(folder), version)


def packed(model: ModelFiles) -> bytes:
    """Put a model's files and their manifest into one string of bytes."""
    return bytes(srsly.msgpack_dumps({MANIFEST: _manifest(model), **model.files}))


def unpacked(data: bytes) -> ModelFiles:
    """Read the bytes that `packed` made, and check each file against its hash."""
    try:
        files = dict(srsly.msgpack_loads(data))
        manifest = bytes(memoryview(files[MANIFEST]))
    except (ValueError, TypeError, KeyError) as error:
        raise EduError(f"These bytes are no whole edu_segmenter model. {RESTORE}") from error
    version, hashes = _parse_manifest(manifest, MANIFEST)
    verified = _verified(hashes, lambda name, _: (name, files.get(name)))
    return ModelFiles(verified, "The serialised component", version)


def _manifest(model: ModelFiles) -> bytes:
    hashes = {name: sha256(content) for name, content in sorted(model.files.items())}
    return as_json({"format": FORMAT, "version": model.version, "sha256": hashes})


def _read_manifest(folder: Path) -> tuple[int, dict[str, str]]:
    return _parse_manifest((folder / MANIFEST).read_bytes(), str(folder / MANIFEST))


def _parse_manifest(content: bytes, place: str) -> tuple[int, dict[str, str]]:
    """Give a manifest's format version and each file's hash. `place` names it in errors."""
    try:
        manifest = json.loads(content.decode("utf-8-sig"))
        is_ours, version = manifest["format"] == FORMAT, int(manifest["version"])
        is_newer = is_ours and version > FORMAT_VERSION
        hashes: dict[str, str] = {} if is_newer else dict(manifest["sha256"])
        # The names become paths, so they must not lead out of the folder.
        is_sound = all(
            _NAME.fullmatch(name) and _HASH.fullmatch(digest) for name, digest in hashes.items()
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise EduError(f"{place} is damaged. {RESTORE}") from error
    if is_newer:
        raise EduError(
            f"{place} has format version {version}, and this spacy-edu reads up to "
            f"{FORMAT_VERSION}. Upgrade spacy-edu."
        )
    if not (is_ours and version >= 1 and is_sound):
        raise EduError(f"{place} is damaged, or not a spacy-edu manifest. {RESTORE}")
    return version, hashes


def _verified(
    hashes: Mapping[str, str], read: Callable[[str, str], tuple[str, bytes | None]]
) -> dict[str, bytes]:
    """Read each file and check its hash.

    `read` takes a file's name and hash. It gives the file's place, for errors, and the content or
    None.
    """
    files = {}
    for name, expected in hashes.items():
        place, content = read(name, expected)
        if content is None:
            raise EduError(f"{place} is missing. {RESTORE}")
        if not isinstance(content, bytes) or sha256(content) != expected:
            raise EduError(f"{place} is cut short or altered: its hash is wrong. {RESTORE}")
        files[name] = content
    return files
