"""Runs each measurement in a new process with two threads, and watches its memory."""

import json
import os
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import psutil

from spacy_edu import EduError

from ..first_edu import FIRST_EDU
from .measure import BASELINE

THREADS = 2
_STARTS = 7
_SECONDS_BETWEEN_SAMPLES = 0.1
# Importing our entry point's module is all that an unused install adds to `spacy.blank`.
_BLANK = """
import spacy, time
start = time.perf_counter()
import spacy_edu.registry
ours = time.perf_counter()
spacy.blank("en")
print((time.perf_counter() - start) / (time.perf_counter() - ours))
"""


def use_two_cores() -> None:
    """Limit this process and its children to two threads, on two cores."""
    os.environ["OMP_NUM_THREADS"] = str(THREADS)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])


class Measurement:
    """A process that runs `measure.py`, while it is entered as a context.

    `baseline` is the folder of another version of spacy-edu, which the process then imports.
    """

    def __init__(self, corpus: str, *arguments: str, baseline: str | None = None) -> None:
        self._command = [sys.executable, "-m", "benchmarks.speed.measure", corpus, *arguments]
        self._name = " ".join(arguments[:2])
        self._environment = os.environ | ({BASELINE: baseline} if baseline else {})
        # The authors' system runs in child processes, so only their memory counts for it.
        self._counts_children = arguments[0] == "peers.authors"
        self._peak = 0

    def __enter__(self) -> "Measurement":
        print("Measuring", self._name, file=sys.stderr, flush=True)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._process = psutil.Popen(self._command, env=self._environment, **pipes)
        threading.Thread(target=self._watch_memory, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._process.stdin.close()
        self._process.wait()

    def reply(self) -> Any:
        if not (line := self._process.stdout.readline()):
            raise EduError(f"The measurement {self._name} failed. Its error is above.")
        return json.loads(line)

    def ask(self, request: object) -> Any:
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return self.reply()

    def figures(self) -> dict[str, Any]:
        """End the measurement, and give its figures with its peak memory in MB."""
        self._process.stdin.close()
        return self.reply() | {"memory": self._peak / 1e6}

    def _watch_memory(self) -> None:
        while self._process.is_running():
            with suppress(psutil.Error):
                is_alone = not self._counts_children
                counted = [self._process] if is_alone else self._process.children(recursive=True)
                self._peak = max(self._peak, sum(each.memory_info().rss for each in counted))
            time.sleep(_SECONDS_BETWEEN_SAMPLES)


def measured(corpus: str, *arguments: str) -> dict[str, Any]:
    """Run a measurement that takes no turns, and give its figures."""
    with Measurement(corpus, *arguments) as measurement:
        return measurement.figures()


def start_up() -> dict[str, float]:
    """Time the imports, the first EDU and `spacy.blank`, as medians of runs that take turns."""
    runs = [
        (_run("import spacy, torch")[0], _run(FIRST_EDU)[0], float(_run(_BLANK)[1]))
        for _ in range(_STARTS)
    ]
    medians = map(statistics.median, zip(*runs, strict=True))
    return dict(zip(("imports", "first EDU", "blank ratio"), medians, strict=True))


def _run(code: str) -> tuple[float, bytes]:
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", code])
    return time.perf_counter() - started, output
