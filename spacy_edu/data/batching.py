"""Batches that are large enough to keep the cores busy, and small enough to keep memory flat."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TypeVar

Item = TypeVar("Item")


def batches(
    items: Iterable[Item], size_of: Callable[[Item], int], *, full_size: int, most_items: int
) -> Iterator[list[Item]]:
    """Group the items into lists, in order.

    A batch ends once its items' sizes add up to `full_size`, or it has `most_items`. If reading an
    item fails, the items before it come out first, and then the error is raised.
    """
    return map(list, lazy_batches(items, size_of, full_size=full_size, most_items=most_items))


def lazy_batches(
    items: Iterable[Item], size_of: Callable[[Item], int], *, full_size: int, most_items: int
) -> Iterator[Iterator[Item]]:
    """Group the items as `batches` does, but read each item only when it is taken.

    The caller must use up each batch before asking for the next.
    """
    remaining, faults = iter(items), []

    def batch(first: Item) -> Iterator[Item]:
        size = 0
        try:
            for count, item in enumerate(chain([first], remaining), start=1):
                yield item
                size += size_of(item)
                if size >= full_size or count >= most_items:
                    return
        except Exception as fault:
            faults.append(fault)

    for first in remaining:
        yield batch(first)
        if faults:
            raise faults[0]
