"""Copies a run's main results into the manual, below the page's written part, with their data.

python -m benchmarks.publish metrics/experiments/experiments.md
python -m benchmarks.publish metrics/speed/speed.md
"""

import sys
from pathlib import Path

from spacy_edu.storage.atomic import write_atomically

from .pages import DETAILS, GENERATED

MANUAL_PAGES = {"experiments.md": "accuracy.md", "speed.md": "speed.md"}


def publish(page: Path, docs: Path = Path("docs")) -> None:
    target = docs / MANUAL_PAGES[page.name]
    written = target.read_text("utf-8").partition(GENERATED)[0]
    main_results = page.read_text("utf-8").partition(DETAILS)[0].rstrip()
    write_atomically(target, f"{written}{GENERATED}\n\n{main_results}\n".encode())
    for path in (page.with_suffix(".json"), page.with_suffix(".png")):
        if path.is_file():
            write_atomically(docs / path.name, path.read_bytes())


if __name__ == "__main__":
    publish(Path(sys.argv[1]))
