"""Sharing the cores between threads. If torch is loaded, its thread count is our limit too."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
# The Python between encoder runs holds the GIL, so more threads would only wait.
_MOST_THREADS = 8

_FIRST_PROCESS = os.getpid()


def thread_count() -> int:
    """Say how many threads to run. A worker process is taken to have one core."""
    if multiprocessing.parent_process():
        return 1
    torch = sys.modules.get("torch")
    return min(torch.get_num_threads() if torch else _cores(), _MOST_THREADS)


def _cores() -> int:
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdecimal() and int(limit):
        return int(limit)
    return _cores_here()


def _cores_here() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def limit_torch_in_a_worker() -> None:
    """Give torch one thread in a child process: its thread pool hangs after a fork."""
    torch = sys.modules.get("torch")
    is_child = multiprocessing.parent_process() or os.getpid() != _FIRST_PROCESS
    if torch and is_child and torch.get_num_threads() > 1:
        torch.set_num_threads(1)


def in_threads(
    function: Callable[[Item], Result],
    groups: Iterable[Sequence[Item]],
    size_of: Callable[[Item], int],
) -> Iterator[list[Result]]:
    """Apply `function` to the items of each group in threads, and yield each group's results.

    Each thread takes whole items, because a window's matrices are too small to share between cores.
    The threads work while the caller is still making later groups, or taking earlier results.
    """
    threads = thread_count()
    if threads < 2:
        yield from (list(map(function, group)) for group in groups)
        return
    # A thread that leaves the encoder waits for the GIL, and a spare one keeps its core busy.
    pool = ThreadPoolExecutor(threads + (threads >= _cores_here()))

    def started(group: Sequence[Item]) -> list[Future[Result]]:
        # The largest go first, so that no core is left with one at the end.
        order = sorted(range(len(group)), key=lambda i: -size_of(group[i]))
        futures = {i: pool.submit(function, group[i]) for i in order}
        return [futures[i] for i in range(len(group))]

    try:
        for futures in list(map(started, groups)):
            yield [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def sharing_torch_threads(workers: int) -> Iterator[ThreadPoolExecutor]:
    """Give a pool of threads. If torch is loaded, they divide its thread count between them."""
    torch = sys.modules.get("torch")
    cores = torch.get_num_threads() if torch else workers
    set_threads = torch.set_num_threads if torch else lambda count: None
    pool = ThreadPoolExecutor(workers, initializer=partial(set_threads, max(1, cores // workers)))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        set_threads(cores)
