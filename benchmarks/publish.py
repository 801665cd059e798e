"""Copies a run's tables, figures and chart into docs/, below the page's written introduction.

python -m benchmarks.publish metrics/experiments/experiments.md
"""

import sys
from pathlib import Path

from spacy_edu.storage.atomic import write_atomically

from .pages import GENERATED


def publish(page: Path, docs: Path = Path("docs")) -> None:
    introduction = (docs / page.name).read_text("utf-8").partition(GENERATED)[0]
    content = f"{introduction}{GENERATED}\n\n{page.read_text('utf-8')}"
    write_atomically(docs / page.name, content.encode())
    for path in (page.with_suffix(".json"), page.with_suffix(".png")):
        if path.is_file():
            write_atomically(docs / path.name, path.read_bytes())


if __name__ == "__main__":
    publish(Path(sys.argv[1]))
