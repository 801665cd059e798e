"""Shards in several processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager

from ..errors import EduError
from .stream import Awaited
from .worker import Message, Task, Worker


class _Processes:
    def __init__(self, pool: ProcessPoolExecutor, jobs: int, worker: Worker) -> None:
        self._pool, self._jobs, self._worker = pool, jobs, worker

    def start(self, requests: Sequence[Message]) -> Awaited:
        task = Task(self._worker.job, self._worker.identity, requests)
        with _deaf_to_ctrl_c():
            return self._pool.submit(task).result

    def lookahead(self) -> int:
        return 2 * self._jobs


@contextmanager
def in_processes(worker: Worker, jobs: int) -> Iterator[_Processes]:
    """They are spawned: a fork would copy threads' locks, and works on only some systems."""
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _end_with_the_parent)
    try:
        yield _Processes(pool, jobs, worker)
    except BrokenExecutor as error:
        raise EduError(
            "A worker process died, perhaps for lack of memory. Try fewer --jobs."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that starts meanwhile stays so, and leaves stopping quietly to its parent."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _end_with_the_parent() -> None:
    """If that is killed, nothing else would tell the worker."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not inherit it
    threading.Thread(target=watch, daemon=True).start()
