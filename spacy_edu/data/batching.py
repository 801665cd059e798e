"""Batches that are large enough to keep the cores busy, and small enough to keep memory flat."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batches(
    items: Iterable[Item], size_of: Callable[[Item], int], *, full_size: int, most_items: int
) -> Iterator[list[Item]]:
    """The items in order, in lists. If reading fails, those before the fault come out first."""
    batch: list[Item] = []
    size = 0
    try:
        for item in items:
            batch.append(item)
            size += size_of(item)
            if size >= full_size or len(batch) >= most_items:
                full, batch, size = batch, [], 0
                yield full
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch
