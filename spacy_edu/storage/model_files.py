"""A model's files in memory. A fault in a file's content becomes an error that names the file."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path, PurePath
from typing import Any, TypeVar, cast

import srsly

from ..errors import EduError

Files = Mapping[str, bytes]
Record = TypeVar("Record")
FORMAT_VERSION = 2
MANIFEST = "manifest.json"
RESTORE = "Restore the model from a copy, or train or install it again."
# The errors that bad content causes. Any other, such as a NameError, is a bug of ours.
_BAD_CONTENT = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError, re.error)


@dataclass(frozen=True)
class ModelFiles:
    """The content of each of a model's files, by name.

    `place` says in error messages where the files came from. `version` is their format version.
    """

    files: Files
    place: str = ""
    version: int = FORMAT_VERSION

    @contextmanager
    def reading(self, name: str, *also: type[Exception]) -> Iterator[bytes]:
        """Give a file's content, and turn errors in the block into one that names the file.

        This covers the errors that bad content causes, and any other types in `also`.
        """
        if name not in self.files:
            raise EduError(
                f"{self.place} is no whole model: its {MANIFEST} does not list {name}. {RESTORE}"
            )
        blamed: tuple[type[Exception], ...] = (*_BAD_CONTENT, *also)
        try:
            yield self.files[name]
        except blamed as error:
            stored = stored_name(name, sha256(self.files[name]))
            raise EduError(
                f"{self.place}: {stored} cannot be used ({error!r:.300}). If a newer spacy-edu "
                f"wrote it, upgrade. {RESTORE}"
            ) from error

    def json(self, name: str, /, **kinds: Any) -> dict[str, Any]:
        """Read the named fields of a JSON file, and check each against its type."""
        with self.reading(name) as data:
            return fields_of(json.loads(data), **kinds)


def fields_of(record: Mapping[str, Any], /, **kinds: Any) -> dict[str, Any]:
    """Pick the named fields from a record, and check each against its type."""
    for name, kind in kinds.items():
        if not isinstance(record[name], kind):
            raise TypeError(f"{name} is {record[name]!r:.40}")
    return {name: record[name] for name in kinds}


def restored(defaults: Record, stored: Mapping[str, Any]) -> Record:
    """Build a dataclass of the same type as `defaults` from its stored JSON.

    The JSON must give every field. A stored model may not depend on a default, which can change.
    """
    default_values = {
        field.name: getattr(defaults, field.name) for field in fields(cast(Any, defaults))
    }
    if default_values.keys() != set(stored):
        raise ValueError(f"it lacks or adds {sorted(default_values.keys() ^ set(stored))}")
    values = {
        name: restored(default, stored[name]) if is_dataclass(default) else _frozen(stored[name])
        for name, default in default_values.items()
    }
    return type(defaults)(
        **fields_of(values, **{name: type(default) for name, default in default_values.items()})
    )


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def as_json(content: Any) -> bytes:
    return f"{srsly.json_dumps(content, indent=2)}\n".encode()


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_hash(*paths: Path) -> str:
    """Give the SHA-256 of the files' contents. They are read in blocks, as they can be large."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def stored_name(name: str, content_hash: str) -> str:
    """Give the name that a file has in a folder: model.json becomes model-2919f2f3.json."""
    return f"{PurePath(name).stem}-{content_hash[:8]}{PurePath(name).suffix}"
