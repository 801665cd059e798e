"""Runs each measurement in a new process with two threads, and watches its memory."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import Any

import psutil

from spacy_edu import EduError

from ..first_edu import FIRST_EDU

THREADS = 2
_STARTS = 7
_SECONDS_BETWEEN_SAMPLES = 0.05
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


def measured(corpus: str, *arguments: str) -> dict[str, Any]:
    """Run one measurement in a new process, and give its figures and its peak memory in MB."""
    print("Measuring", *arguments[:2], file=sys.stderr, flush=True)
    command = [sys.executable, "-m", "benchmarks.speed.measure", corpus, *arguments]
    peak = of_children = 0
    with tempfile.TemporaryFile() as output, psutil.Popen(command, stdout=output) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                children = sum(c.memory_info().rss for c in process.children(recursive=True))
                of_children = max(of_children, children)
                peak = max(peak, process.memory_info().rss)
            time.sleep(_SECONDS_BETWEEN_SAMPLES)
        if process.returncode:
            raise EduError(f"The measurement {arguments[0]} failed. Its error is above.")
        output.seek(0)
        figures = json.loads(output.readlines()[-1])
    # The authors' system runs in the child processes, so only their memory counts for it.
    return figures | {"memory": (of_children if arguments[0] == "peers.authors" else peak) / 1e6}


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
