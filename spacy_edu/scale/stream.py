"""Cuts a stream of documents into shards, and puts the results back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Protocol, TypeVar

from ..batching import batches
from ..document import Document
from ..errors import EduError
from .worker import Message, Worker, answered, request_for

Item = TypeVar("Item")
Origin = TypeVar("Origin")
Awaited = Callable[[], list[Message]]
# A few seconds of work.
SHARD_CHARACTERS, SHARD_DOCUMENTS = 40_000, 1000


class Runner(Protocol):
    """Where shards are segmented."""

    def start(self, requests: Sequence[Message]) -> Awaited:
        """Gives a function that waits for the replies."""

    def lookahead(self) -> int:
        """How many later shards to start before waiting for one."""


class InProcess:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def start(self, requests: Sequence[Message]) -> Awaited:
        return lambda: self._worker(requests)

    def lookahead(self) -> int:
        return 0


def segment_stream(
    documents: Iterable[tuple[Origin, Document]],
    runner: Runner,
    on_fault: Callable[[EduError], None],
    *,
    by_origin: bool = False,
) -> Iterator[tuple[Origin, Document]]:
    """With `by_origin` no shard spans two files, so a change to one leaves the others' alone."""
    started: deque[tuple[list[tuple[Origin, Document]], Awaited]] = deque()

    def finished(*, leaving: int) -> Iterator[tuple[Origin, Document]]:
        while len(started) > leaving:
            shard, wait = started.popleft()
            for (origin, document), reply in zip(shard, wait(), strict=True):
                try:
                    yield origin, answered(document, reply)
                except EduError as error:
                    on_fault(error)

    groups = groupby(documents, key=lambda pair: by_origin and pair[0])
    shards = (shard for _, group in groups for shard in shards_of(group, lambda pair: pair[1]))
    while True:
        try:
            shard = next(shards, None)
        except EduError:  # what was read before the fault comes out, however far ahead we are
            yield from finished(leaving=0)
            raise
        if shard is None:
            break
        started.append((shard, runner.start([request_for(document) for _, document in shard])))
        yield from finished(leaving=runner.lookahead())
    yield from finished(leaving=0)


def shards_of(
    items: Iterable[Item], document_in: Callable[[Item], Document]
) -> Iterator[list[Item]]:
    return batches(
        items,
        lambda item: len(document_in(item).text),
        full_size=SHARD_CHARACTERS,
        most_items=SHARD_DOCUMENTS,
    )
