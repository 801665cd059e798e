"""RST-DT's layout: one folder with TRAINING and TEST inside."""

import sys
from pathlib import Path


def part_of(corpus: str, part: str) -> Path | None:
    """The TRAINING or TEST folder, if `corpus` holds both, so that the two are never mixed."""
    for root in (Path(corpus), *sorted(Path(corpus).glob("**/RSTtrees-WSJ-main*"))):
        if root.is_dir():
            parts = {folder.name.upper(): folder for folder in root.iterdir() if folder.is_dir()}
            if {"TRAINING", "TEST"} <= parts.keys():
                print(f"Reading {parts[part]}", file=sys.stderr)
                return parts[part]
    return None
