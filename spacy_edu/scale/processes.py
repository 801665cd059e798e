"""Shards in several processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from ..errors import EduError
from .stream import Answer, Awaited


class _Processes:
    def __init__(self, pool: ProcessPoolExecutor, jobs: int, answer: Answer) -> None:
        self._pool, self._jobs, self._answer = pool, jobs, answer

    def start(self, requests: Sequence[Any]) -> Awaited:
        with _deaf_to_ctrl_c():
            return self._pool.submit(self._answer, requests).result

    def lookahead(self) -> int:
        return 2 * self._jobs


@contextmanager
def in_processes(answer: Answer, jobs: int) -> Iterator[_Processes]:
    """A runner of spawned processes: a fork would copy threads' locks, and Windows has none."""
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _end_with_the_parent)
    try:
        yield _Processes(pool, jobs, answer)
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
