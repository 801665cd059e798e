"""How the cores are shared. torch's thread count is the user's limit for all that we run."""

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")
# The Python between encoder runs holds the GIL, so more threads would only wait.
_MOST_THREADS = 8


def thread_count() -> int:
    """A worker process is taken to have one core."""
    return 1 if multiprocessing.parent_process() else min(torch.get_num_threads(), _MOST_THREADS)


def limit_torch_in_a_worker() -> None:
    """Also because its thread pool hangs after a fork."""
    if multiprocessing.parent_process() and torch.get_num_threads() > 1:
        torch.set_num_threads(1)


def in_threads(
    function: Callable[[Item], Result], items: Sequence[Item], size_of: Callable[[Item], int]
) -> list[Result]:
    """An item to a core: a window's matrices are too small to share between cores."""
    threads = min(thread_count(), len(items))
    if threads < 2:
        return list(map(function, items))
    # The largest go first, so that no core is left with one at the end.
    order = sorted(range(len(items)), key=lambda i: -size_of(items[i]))
    with ThreadPoolExecutor(threads) as pool:
        results = dict(zip(order, pool.map(function, [items[i] for i in order]), strict=True))
    return [results[i] for i in range(len(items))]


@contextmanager
def sharing_torch_threads(workers: int) -> Iterator[ThreadPoolExecutor]:
    """A pool whose workers divide torch's threads between them."""
    cores = torch.get_num_threads()
    share = max(1, cores // workers)
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(share,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)
