"""Answers shards in several processes on this machine.

The standard library's pool can neither be stopped in the middle of a task, nor have more than 61
processes on Windows. Here each process has one pipe, and a thread that waits on it.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from queue import SimpleQueue
from typing import Any

from ..data.document import Document
from ..errors import EduError, outcome, result_of
from .findings import Reply
from .runners import Answer, Awaited

_DIED = "A worker process died, perhaps for lack of memory. Try fewer --jobs."


class _Processes:
    """A runner that starts up to `jobs` processes, as shards come in."""

    def __init__(self, answer: Answer, jobs: int) -> None:
        self._answer, self._jobs = answer, jobs
        self._threads = ThreadPoolExecutor(jobs)
        self._processes: list[Any] = []
        self._idle: SimpleQueue[Any] = SimpleQueue()

    def start(self, requests: Sequence[Document]) -> Awaited:
        if len(self._processes) < self._jobs:
            self._add_process()
        return self._threads.submit(self._ask, requests).result

    def lookahead(self) -> int:
        return 2 * self._jobs

    def _add_process(self) -> None:
        """Spawn a worker process. A fork would copy threads' locks, and Windows cannot fork."""
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(self._answer, theirs), daemon=True)
        with theirs, _holding_ctrl_c():
            self._processes.append(process)
            process.start()
        self._idle.put(ours)

    def _ask(self, requests: Sequence[Document]) -> list[Reply]:
        """Send a shard to the next idle process, and wait for the replies."""
        pipe = self._idle.get()
        try:
            pipe.send(requests)
            found = pipe.recv()
        except (EOFError, OSError) as error:
            raise EduError(_DIED) from error
        finally:
            self._idle.put(pipe)
        return list(result_of(found))

    def stop(self) -> None:
        """Kill the processes, and wait until they are gone."""
        started = [process for process in self._processes if process.pid]
        for process in started:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in started:
            process.join()


@contextmanager
def in_processes(answer: Answer, jobs: int) -> Iterator[_Processes]:
    """Give a runner whose processes end with the `with` block, whatever they are doing."""
    processes = _Processes(answer, jobs)
    try:
        yield processes
    finally:
        processes.stop()


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """Hold Ctrl-C back. A process that starts meanwhile never gets it, and we get it afterwards."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it would let the signal through again
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _serve(answer: Answer, pipe: Any) -> None:
    """Answer the shards that come through the pipe, until it closes. This runs in a worker."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # stopping is left to the parent
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(outcome(answer, pipe.recv()))


def _end_with_the_parent() -> None:
    """End this worker when its parent dies. In the middle of a shard, it would not notice."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
