"""Time and peak memory of a new process up to its first EDU, in each of several environments.

python -m benchmarks.first_edu .venv/bin/python slim/bin/python
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from .pages import table

RUNS = 7
FIRST_EDU = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("edu_segmenter")
doc = nlp("We left because it rained.")
doc.spans["edu"][0]
"""


def measure(python: str) -> tuple[float, float]:
    """Give the seconds and the peak MB that a new process takes to find its first EDU.

    The process runs outside the checkout, so that it uses the environment's installed copy.
    """
    started = time.perf_counter()
    with subprocess.Popen([python, "-c", FIRST_EDU], cwd=tempfile.gettempdir()) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{python} failed. Its error is above.")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def main(*pythons: str) -> None:
    rounds = [[measure(os.path.abspath(python)) for python in pythons] for _ in range(RUNS)]
    rows = [
        [python, *map(statistics.median, zip(*runs, strict=True))]
        for python, *runs in zip(pythons, *rounds, strict=True)
    ]
    print(table(("", "seconds", "peak MB"), rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
