"""A model's files in memory, read so that any fault in one is an error that names it."""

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
# What wrong content makes a parser raise. A NameError, say, is a fault of ours.
_BAD_CONTENT = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError, re.error)


@dataclass(frozen=True)
class ModelFiles:
    """`place` says in messages where they came from."""

    files: Files
    place: str = ""
    version: int = FORMAT_VERSION

    @contextmanager
    def reading(self, name: str, *also: type[Exception]) -> Iterator[bytes]:
        """Give a file's content, and blame it for bad-content errors, and for those in `also`."""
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
        """The named fields of a JSON file, each checked against its type."""
        with self.reading(name) as data:
            return fields_of(json.loads(data), **kinds)


def fields_of(record: Mapping[str, Any], /, **kinds: Any) -> dict[str, Any]:
    """Just the named fields, each checked against its type."""
    for name, kind in kinds.items():
        if not isinstance(record[name], kind):
            raise TypeError(f"{name} is {record[name]!r:.40}")
    return {name: record[name] for name in kinds}


def restored(defaults: Record, stored: Mapping[str, Any]) -> Record:
    """A dataclass like `defaults`, from its JSON. No field may be left to today's default."""
    own = {field.name: getattr(defaults, field.name) for field in fields(cast(Any, defaults))}
    if own.keys() != set(stored):
        raise ValueError(f"it lacks or adds {sorted(own.keys() ^ set(stored))}")
    values = {
        name: restored(like, stored[name]) if is_dataclass(like) else _frozen(stored[name])
        for name, like in own.items()
    }
    return type(defaults)(**fields_of(values, **{name: type(like) for name, like in own.items()}))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def as_json(content: Any) -> bytes:
    return f"{srsly.json_dumps(content, indent=2)}\n".encode()


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_hash(*paths: Path) -> str:
    """The SHA-256 of the files' contents, read in blocks as they can be large."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def stored_name(name: str, content_hash: str) -> str:
    return f"{PurePath(name).stem}-{content_hash[:8]}{PurePath(name).suffix}"
