"""Finds the parts of the RST Discourse Treebank: the folders TRAINING and TEST."""

import sys
from pathlib import Path


def part_of(corpus: str, part: str) -> Path | None:
    """Give the corpus's TRAINING or TEST folder, or None unless it has both."""
    for root in (Path(corpus), *sorted(Path(corpus).glob("**/RSTtrees-WSJ-main*"))):
        if root.is_dir():
            parts = {folder.name.upper(): folder for folder in root.iterdir() if folder.is_dir()}
            if {"TRAINING", "TEST"} <= parts.keys():
                print(f"Reading {parts[part]}", file=sys.stderr)
                return parts[part]
    return None
