"""Cuts a stream into shards, and puts the replies back in order.

A shard is a list of documents that one worker takes at a time.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

from ..data.batching import batches
from ..data.document import Document
from ..errors import EduError
from ..storage.model_files import sha256
from .findings import Reply

Item = TypeVar("Item")
Answer = Callable[[Sequence[Document]], list[Reply]]
Awaited = Callable[[], list[Reply]]
# A few seconds of work.
SHARD_CHARACTERS, SHARD_DOCUMENTS = 40_000, 1000


class Runner(Protocol):
    """Gets shards answered: in this process, in several, or on a cluster."""

    def start(self, requests: Sequence[Document]) -> Awaited:
        """Start on a shard, and give a function that waits for the replies."""

    def lookahead(self) -> int:
        """Say how many later shards to start before waiting for one."""


class InProcess:
    """A runner that answers a shard in this process, when the replies are asked for."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer

    def start(self, requests: Sequence[Document]) -> Awaited:
        return lambda: self._answer(requests)

    def lookahead(self) -> int:
        return 0


def replies_in_order(
    shards: Iterator[list[Item]], request_for: Callable[[Item], Document], runner: Runner
) -> Iterator[tuple[Item, Reply]]:
    """Yield each item with its reply, in order, while the runner works on later shards."""
    started: deque[tuple[list[Item], Awaited]] = deque()

    def finished(*, leaving: int) -> Iterator[tuple[Item, Reply]]:
        while len(started) > leaving:
            shard, wait = started.popleft()
            yield from zip(shard, wait(), strict=True)

    while True:
        try:
            shard = next(shards, None)
        except EduError:  # what was read before the fault comes out, however far ahead we are
            yield from finished(leaving=0)
            raise
        if shard is None:
            break
        started.append((shard, runner.start(list(map(request_for, shard)))))
        yield from finished(leaving=runner.lookahead())
    yield from finished(leaving=0)


def shards_of(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Gather items into shards, each a few seconds of work."""
    return batches(items, size_of, full_size=SHARD_CHARACTERS, most_items=SHARD_DOCUMENTS)


def stable_shards(items: Iterable[Item], text_of: Callable[[Item], str]) -> Iterator[list[Item]]:
    """Make shards that end at texts chosen by hash, so that an edit moves no later shard."""
    largest = 4 * SHARD_CHARACTERS

    def weight(item: Item) -> int:
        text = text_of(item)
        size = max(len(text), SHARD_CHARACTERS // SHARD_DOCUMENTS, 1)
        lot = int(sha256(text.encode(errors="replace")), 16) % SHARD_CHARACTERS
        return largest if lot < size else size

    return batches(items, weight, full_size=largest, most_items=largest)
