"""Checks that every copy of GUM gives the same EDU boundaries.

python -m benchmarks.format_agreement GUM_FOLDER [DISRPT_FILE ...]
"""

import sys
from pathlib import Path

from spacy_edu import read
from spacy_edu.evaluation.measures import Annotation


def boundaries(path: Path) -> dict[str, frozenset[int]]:
    """Give the EDU boundaries of each document under this path, by its name."""
    return {document.name: Annotation.of(document).edus for document in read(path)}


def main(gum: Path, *others: Path) -> bool:
    """Compare each copy with GUM's CoNLL-U files, print the counts, and say whether all agree."""
    expected = boundaries(gum / "dep")
    all_agree = True
    for path in (gum / "rst" / "rstweb", gum / "rst" / "lisp_nary", *others):
        found = boundaries(path)
        differing = [name for name in found if found[name] != expected.get(name)]
        print(f"{path.name}: {len(found) - len(differing)} of {len(found)} agree", *differing)
        all_agree &= not differing
    return all_agree


if __name__ == "__main__":
    sys.exit(0 if main(*map(Path, sys.argv[1:])) else 1)
