"""Reading a model's files, so that any fault in one is an error that names it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from .errors import EduError
from .store import MANIFEST, RESTORE, Files, sha256, stored_name


@dataclass(frozen=True)
class Contents:
    files: Files
    place: str

    @contextmanager
    def reading(self, name: str) -> Iterator[bytes]:
        if name not in self.files:
            raise EduError(
                f"{self.place} is no whole model: its {MANIFEST} does not list {name}. {RESTORE}"
            )
        try:
            yield self.files[name]
        except MemoryError:
            raise
        # Several libraries read these files, and some raise nothing narrower.
        except Exception as error:
            stored = stored_name(name, sha256(self.files[name]))
            raise EduError(
                f"{self.place}: {stored} cannot be used ({error!r:.300}). If a newer spacy-edu "
                f"wrote it, upgrade. {RESTORE}"
            ) from error

    def json(self, name: str, /, **kinds: Any) -> dict[str, Any]:
        with self.reading(name) as data:
            return fields_of(json.loads(data), **kinds)


def fields_of(record: Mapping[str, Any], /, **kinds: Any) -> dict[str, Any]:
    """Just the named fields, each checked against its type."""
    for name, kind in kinds.items():
        if not isinstance(record[name], kind):
            raise TypeError(f"{name} is {record[name]!r:.40}")
    return {name: record[name] for name in kinds}
