"""Times EduTextSplitter beside another version of it, and beside other splitters.

python -m benchmarks.chunk_speed a.jsonl b.jsonl --other-version PATH

Each file of texts gets an equal share of the words. The splitters take turns on the same short
batches, so that a busy machine slows them all alike.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median

from .pages import table
from .splitters import OURS, Splitter, splitters

OTHER_VERSION = "the other version"
WARM_UP = "The first call loads a model, because this paragraph is too long. " * 40
# Runs in a process for each version: reads a limit and texts, and writes the seconds they took.
_SERVER = """
import json, sys, time
from spacy_edu.integrations.langchain import EduTextSplitter
for line in sys.stdin:
    limit, texts, clock = json.loads(line)
    splitter, clock = EduTextSplitter(limit), getattr(time, clock)
    start = clock()
    for text in texts:
        splitter.split_text(text)
    print(clock() - start, flush=True)
"""
Timer = Callable[[int, Sequence[str], str], float]


def share_of(path: Path, words: int, turns: int) -> list[list[str]]:
    """Draw a batch of about `words` words for each turn.

    The length of paragraphs decides our speed. So the batches are ranked by it, and drawn at even
    steps, which makes a small sample like the whole file.
    """
    texts = [json.loads(line)["text"] for line in path.read_text("utf-8").splitlines()]
    ranked = sorted(_batches(texts, words), key=_usual_paragraph_length)
    drawn = [ranked[int((turn + 0.5) * len(ranked) / turns)] for turn in range(turns)]
    return random.Random(path.name).sample(drawn, turns)


def _batches(texts: Sequence[str], words: int) -> Iterator[list[str]]:
    """Gather texts into batches. A text is divided between paragraphs, outside fenced code."""
    batch, count = [], 0
    for text in texts:
        paragraphs, fences = [], 0
        for paragraph in text.split("\n\n"):
            paragraphs.append(paragraph)
            count, fences = count + len(paragraph.split()), fences + paragraph.count("```")
            if count >= words and fences % 2 == 0:
                yield [*batch, "\n\n".join(paragraphs)]
                batch, paragraphs, count = [], [], 0
        batch += ["\n\n".join(paragraphs)] if paragraphs else []


def _usual_paragraph_length(texts: Sequence[str]) -> float:
    """Give the mean length of the paragraph around a character."""
    lengths = [len(paragraph) for text in texts for paragraph in text.split("\n\n")]
    return sum(length**2 for length in lengths) / sum(lengths)


@contextmanager
def version_at(folder: Path) -> Iterator[Timer]:
    """Start a process with the spacy_edu in this folder, and give a function that times it."""
    environment = os.environ | {"PYTHONPATH": str(folder.resolve())}
    with subprocess.Popen(
        [sys.executable, "-c", _SERVER],
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def seconds(limit: int, texts: Sequence[str], clock: str) -> float:
            print(json.dumps([limit, texts, clock]), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield seconds


def timed(split: Splitter, _: int, texts: Sequence[str], clock: str) -> float:
    start = getattr(time, clock)()
    for text in texts:
        split(text)
    return getattr(time, clock)() - start


def rows_at(
    limit: int, versions: dict[str, Timer], turns: list[list[str]], clock: str
) -> list[list[object]]:
    """Time every splitter on every turn's texts."""
    others = {name: split for name, split in splitters(limit).items() if name != OURS}
    timers = versions | {f"{n} {version(n)}": partial(timed, split) for n, split in others.items()}
    for timer in timers.values():
        timer(limit, [WARM_UP], clock)
    by_turn = [{name: timer(limit, t, clock) for name, timer in timers.items()} for t in turns]
    words = sum(len(text.split()) for texts in turns for text in texts)
    totals = {name: sum(turn[name] for turn in by_turn) for name in timers}
    return [
        [
            limit,
            name,
            int(float(f"{words / totals[name]:.2g}")),
            f"{median(turn[name] / turn[OURS] for turn in by_turn):.3g}",
            f"{totals[name] / totals[OURS]:.3g}",
        ]
        for name in timers
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", nargs="+", type=Path, help='JSON Lines, with a "text" in each record')
    add("--other-version", type=Path, required=True, help="a folder that holds its spacy_edu")
    add("--limits", type=int, nargs="+", default=[200, 1000, 2000])
    add("--turns", type=int, default=16)
    add("--words", type=int, default=1500, help="from each file, in each turn")
    add("--clock", choices=["perf_counter", "process_time"], default="perf_counter")
    args = parser.parse_args()
    shares = [share_of(path, args.words, args.turns) for path in args.files]
    turns = [[text for texts in turn for text in texts] for turn in zip(*shares, strict=True)]
    with version_at(Path(__file__).parents[1]) as ours, version_at(args.other_version) as other:
        versions = {OURS: ours, OTHER_VERSION: other}
        rows = [row for n in args.limits for row in rows_at(n, versions, turns, args.clock)]
    print(table(["limit", "splitter", "words a second", "time over ours, median", "in all"], rows))


if __name__ == "__main__":
    main()
