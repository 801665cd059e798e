"""Stores finished shards on disk, each under a hash of all that its result depends on."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import srsly

from ..data.document import Document
from ..storage.atomic import write_atomically
from ..storage.model_files import sha256
from .findings import Findings, Reply
from .runners import Awaited, Runner

FOLDER = ".shards"
SHARD_VERSION = 4


class Resuming:
    """A runner that skips the shards that an earlier run finished."""

    def __init__(self, runner: Runner, output: Path, identity: str) -> None:
        self._runner, self._folder, self._identity = runner, output / FOLDER, identity
        self._used: set[str] = set()
        self.reused = self.segmented = 0

    def start(self, requests: Sequence[Document]) -> Awaited:
        """Take a shard's replies from disk, or else start on the shard and store them later."""
        path = self._folder / sha256(ascii([self._identity, requests]).encode())
        self._used.add(path.name)
        if (stored := _read(path)) is not None:
            self.reused += 1
            return lambda: stored
        self.segmented += 1
        wait = self._runner.start(requests)

        def wait_and_store() -> list[Reply]:
            replies = wait()
            results = [reply.to_plain() for reply in replies if isinstance(reply, Findings)]
            if len(results) == len(replies):  # a failure is not stored, as its cause may pass
                content = srsly.msgpack_dumps({"version": SHARD_VERSION, "replies": results})
                write_atomically(path, zlib.compress(content))
            return replies

        return wait_and_store

    def lookahead(self) -> int:
        return self._runner.lookahead()

    def remove_stale(self) -> None:
        """Delete the stored shards that this run did not use. Call it only after a whole run."""
        for path in self._folder.glob("*"):
            if path.name not in self._used:
                path.unlink(missing_ok=True)


def _read(path: Path) -> list[Reply] | None:
    """Read a stored shard. Give None if it is missing, damaged or of another version."""
    try:
        content = srsly.msgpack_loads(zlib.decompress(path.read_bytes()))
        if content["version"] != SHARD_VERSION:
            return None
        return list(map(Findings.from_plain, content["replies"]))
    except (FileNotFoundError, zlib.error, ValueError, TypeError, KeyError):
        return None
