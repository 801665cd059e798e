"""A set of named files with a format version and hashes, in a folder or as bytes.

In a folder, each file's name ends in the start of its hash. A new model can so be written beside
the old one, and replacing the manifest switches from one to the other in a single step.
"""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path, PurePath

import srsly

from .atomic import write_atomically
from .errors import EduError

FORMAT, FORMAT_VERSION = "spacy-edu", 1
MANIFEST = "manifest.json"
RESTORE = "Restore the model from a copy, or train or install it again."
_NAME, _HASH = re.compile(r"\w[\w.]{0,200}", re.ASCII), re.compile("[0-9a-f]{64}")

Files = Mapping[str, bytes]


def write_folder(folder: Path, files: Files, shared: Path | None = None) -> None:
    """Files that the `shared` folder already holds are not written again."""
    old_names: set[str] = set()
    with suppress(OSError, EduError):
        old_names = {stored_name(*entry) for entry in _read_manifest(folder).items()}
    manifest = _manifest(files)
    stored = {stored_name(name, sha256(content)): content for name, content in files.items()}
    for name, content in stored.items():
        if shared is None or not (shared / name).is_file():
            write_atomically(folder / name, content)
    write_atomically(folder / MANIFEST, manifest)
    for name in old_names - stored.keys():
        (folder / name).unlink(missing_ok=True)


def read_folder(
    folder: Path, shared: Path | None = None, *, only: str | None = None
) -> dict[str, bytes]:
    def read(name: str, expected: str) -> tuple[str, bytes | None]:
        path = folder / stored_name(name, expected)
        if shared is not None and not path.is_file():
            path = shared / path.name
        return str(path), path.read_bytes() if path.is_file() else None

    if not (folder / MANIFEST).is_file():
        raise EduError(
            f"{folder / MANIFEST} is missing, so this is no model folder. Name a folder that "
            "`spacy-edu train` wrote, or the edu_segmenter folder inside a saved pipeline."
        )
    hashes = _read_manifest(folder)
    return _verified({name: hashes[name] for name in hashes if only in (None, name)}, read)


def to_bytes(files: Files) -> bytes:
    return bytes(srsly.msgpack_dumps({MANIFEST: _manifest(files), **files}))


def from_bytes(data: bytes) -> dict[str, bytes]:
    try:
        files = dict(srsly.msgpack_loads(data))
        manifest = bytes(memoryview(files[MANIFEST]))
    except (ValueError, TypeError, KeyError) as error:
        raise EduError(f"These bytes are no whole edu_segmenter model. {RESTORE}") from error
    return _verified(_parse_manifest(manifest, MANIFEST), lambda name, _: (name, files.get(name)))


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def stored_name(name: str, content_hash: str) -> str:
    return f"{PurePath(name).stem}-{content_hash[:8]}{PurePath(name).suffix}"


def _manifest(files: Files) -> bytes:
    hashes = {name: sha256(content) for name, content in sorted(files.items())}
    manifest = {"format": FORMAT, "version": FORMAT_VERSION, "sha256": hashes}
    return f"{srsly.json_dumps(manifest, indent=2)}\n".encode()


def _read_manifest(folder: Path) -> dict[str, str]:
    return _parse_manifest((folder / MANIFEST).read_bytes(), str(folder / MANIFEST))


def _parse_manifest(content: bytes, place: str) -> dict[str, str]:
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
    return hashes


def _verified(
    hashes: Mapping[str, str], read: Callable[[str, str], tuple[str, bytes | None]]
) -> dict[str, bytes]:
    files = {}
    for name, expected in hashes.items():
        place, content = read(name, expected)
        if content is None:
            raise EduError(f"{place} is missing. {RESTORE}")
        if not isinstance(content, bytes) or sha256(content) != expected:
            raise EduError(f"{place} is cut short or altered: its hash is wrong. {RESTORE}")
        files[name] = content
    return files
