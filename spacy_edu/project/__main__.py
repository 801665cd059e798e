"""Runs one step of project.yml: python -m spacy_edu.project STEP ARGUMENTS."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from ..errors import require_torch
from ..terminal import run_reporting_errors

# Each step's function and arguments. An argument in capitals is a string, and any other a path.
STEPS = {
    "fetch": ("gum.fetch", "SOURCE TAG output"),
    "convert": ("gum.convert", "gum output"),
    "teach": ("teach.teach", "TEACHER TEXT output"),
    "teach-trees": ("teach.teach_trees", "TEACHER TEXT output"),
    "train-encoder": ("encoder.train", "config train dev output"),
    "export-parser": ("encoder.export", "ENCODER output"),
    "convert-languages": ("disrpt.convert", "config DISRPT RRT gum output"),
    "train-multilingual": ("multilingual.train_encoder", "config corpora output"),
    "fit-multilingual": ("multilingual.fit_family", "config corpora encoder output"),
    "convert-trees": ("rst.convert_gum", "gum corpus output"),
    "convert-rst-dt-trees": ("rst.convert_rst_dt", "rst_dt output"),
    "train-rst-parser": ("rst.train", "config train dev output"),
    "calibrate": ("rst.calibrate", "PARSER corpus output"),
    "convert-treebanks": ("treebanks.convert", "config treebanks RRG gum output"),
    "train-multilingual-parser": ("treebanks.train", "config corpora output"),
    "train-connectives": ("connectives.train", "gum ENCODER output"),
    "ship-connectives": ("ship.ship_connectives", "TRAINED"),
    "ship": ("ship.ship", "TRAINED NAME"),
    "ship-rst-parser": ("ship.ship_parser", "TRAINED NAME"),
}
# Each step's options, which its function takes by name. An option of type bool is a flag.
OPTIONS: dict[str, dict[str, type]] = {
    "convert": {"licences": str},
    "teach": {"temperature": float, "words_per_file": int, "hard_cases": Path},
    "teach-trees": {"words_per_file": int},
    "train-rst-parser": {"lessons": Path},
    "train-encoder": {"lessons": Path, "start": str, "hard_cases": Path, "commercial_only": bool},
    "convert-languages": {"rrg": str},
}


def command_line() -> argparse.ArgumentParser:
    """Build the command line, with a subcommand for each step."""
    parser = argparse.ArgumentParser(prog="python -m spacy_edu.project")
    steps = parser.add_subparsers(dest="step", required=True)
    for step, (_, names) in STEPS.items():
        add = steps.add_parser(step, argument_default=argparse.SUPPRESS).add_argument
        for name in names.split():
            add(name.lower(), type=str if name.isupper() else Path)
        for name, kind in OPTIONS.get(step, {}).items():
            flag = f"--{name.replace('_', '-')}"
            add(flag, action="store_true") if kind is bool else add(flag, type=kind)
    return parser


def run_step(arguments: Sequence[str] | None = None) -> None:
    """Import the function of the step that the command line names, and call it."""
    given = vars(command_line().parse_args(arguments))
    step = given.pop("step")
    path, names = STEPS[step]
    module, function = path.split(".")
    if module in ("encoder", "multilingual", "connectives"):
        require_torch(step)
    positional = [given.pop(name) for name in names.lower().split()]
    getattr(import_module(f".{module}", __package__), function)(*positional, **given)


if __name__ == "__main__":
    sys.exit(run_reporting_errors(run_step))
