"""The store of the shipped weights, in which equal content is kept once.

The shipped models have much in common, such as a 12 MB embedding table. So a shipped model's folder
holds only its manifest and a `parts.json`. That file lists the parts of each of the model's files,
and the parts lie in one store for all models. A file is its parts, joined in order. Folders that
users save never have parts.
"""

import io
import json
import os
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

from ..errors import EduError
from .atomic import write_atomically
from .model_files import RESTORE, Files, as_json, sha256, stored_name
from .tensor_ranges import tensor_ranges

PARTS_LIST, STORE = "parts.json", "parts"
_FORMAT, _VERSION = "spacy-edu-parts", 1
# A tensor of this many bytes is a part by itself, so that models can share it.
LARGE_TENSOR = 100_000
_LARGEST_FILE = 2**30
# These become paths, so they must lead nowhere but into a store.
_STORE_PATH = re.compile(rf"(\.\./)+{STORE}")
_PART_NAME = re.compile(r"\w[\w.]{0,200}-[0-9a-f]{8,16}\.\w+", re.ASCII)


def write_parts(folder: Path, files: Files, store: Path) -> None:
    """Add to the store the parts of `files` that it lacks, and list all the parts in `folder`."""
    listed: dict[str, list[str]] = {}
    for file_name, content in sorted(files.items()):
        listed[file_name] = []
        for part_name, part in _split(file_name, content):
            path = store / part_name
            if not path.is_file() or path.read_bytes() != part:
                write_atomically(path, part)
            listed[file_name].append(part_name)
    store_path = Path(os.path.relpath(store, folder)).as_posix()
    parts_list = {"format": _FORMAT, "version": _VERSION, "store": store_path, "files": listed}
    write_atomically(folder / PARTS_LIST, as_json(parts_list))


def drop_unused_parts(store: Path) -> None:
    """Delete the parts that no model beside the store lists."""
    used = {
        path.name
        for parts_list in store.parent.rglob(PARTS_LIST)
        for paths in listed_parts(parts_list.parent).values()
        for path in paths
    }
    for path in store.iterdir():
        if path.name not in used:
            path.unlink()


def listed_parts(folder: Path) -> Mapping[str, list[Path]]:
    """Give the paths of each file's parts. The result is empty for an ordinary model folder."""
    path = folder / PARTS_LIST
    if not path.is_file():
        return {}
    try:
        parts_list = json.loads(path.read_bytes())
        is_ours, version = parts_list["format"] == _FORMAT, int(parts_list["version"])
        if is_ours and version <= _VERSION:
            return _paths(folder, parts_list["store"], dict(parts_list["files"]))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise EduError(f"{path} is damaged. {RESTORE}") from error
    if is_ours:
        raise EduError(
            f"{path} has format version {version}, and this spacy-edu reads up to {_VERSION}. "
            "Upgrade spacy-edu."
        )
    raise EduError(f"{path} is not a spacy-edu list of parts. {RESTORE}")


def join_parts(paths: list[Path]) -> bytes:
    """Read a file from its parts."""
    for path in paths:
        if not path.is_file():
            raise EduError(
                f"{path} is missing. A shipped model's folder does not work outside the package: "
                f"to copy a shipped model, save it with `nlp.to_disk`. {RESTORE}"
            )
    size = sum(path.stat().st_size for path in paths)
    if size > _LARGEST_FILE:
        raise EduError(f"{paths[0]} is listed as part of a file of over 1 GB. {RESTORE}")
    # Reading straight into one buffer saves a copy of the whole file, and its memory.
    content, position = io.BytesIO(bytes(size)), 0
    with content.getbuffer() as buffer:
        for path in paths:
            with path.open("rb") as file:
                position += file.readinto(buffer[position:])
    return content.getvalue()


def _paths(folder: Path, store_path: str, listed: Mapping[str, list[str]]) -> dict[str, list[Path]]:
    """Turn the names in a `parts.json` into paths, and refuse any that lead out of a store."""
    part_names = (part_name for names in listed.values() for part_name in names)
    if not (_STORE_PATH.fullmatch(store_path) and all(map(_PART_NAME.fullmatch, part_names))):
        raise ValueError("a path leads out of the store")
    store = (folder / store_path).resolve()
    return {file_name: [store / name for name in names] for file_name, names in listed.items()}


def _split(file_name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    """Cut a file into parts, each with a name that follows from its content.

    A safetensors file is cut before and after each large tensor. Any other file is one part.
    """
    if not file_name.endswith(".safetensors"):
        yield stored_name(file_name, sha256(content)), content
        return
    cuts = {0, len(content)}
    for start, end in tensor_ranges(io.BytesIO(content)).values():
        if end - start >= LARGE_TENSOR:
            cuts |= {start, end}
    for start, end in pairwise(sorted(cuts)):
        yield f"tensors-{sha256(content[start:end])[:16]}.bin", content[start:end]
