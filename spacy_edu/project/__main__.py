"""Runs one step of project.yml: python -m spacy_edu.project STEP ARGUMENTS."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from ..errors import require_torch
from ..terminal import run_reporting_errors

# Each step's function and arguments. An argument in capitals is a string, and any other a path.
STEPS = {
    "fetch": ("gum.fetch", "SOURCE TAG output"),
    "convert": ("gum.convert", "gum output"),
    "teach": ("teach.teach", "TEACHER TEXT output"),
    "train-encoder": ("encoder.train", "config train dev output"),
    "score-encoder": ("encoder.score", "ENCODER corpus"),
    "export-parser": ("encoder.export", "ENCODER output"),
    "convert-languages": ("disrpt.convert", "config DISRPT RRT gum output"),
    "train-multilingual": ("multilingual.train_encoder", "config corpora output"),
    "fit-multilingual": ("multilingual.fit_family", "config corpora encoder output"),
    "convert-trees": ("rst.convert_gum", "gum corpus output"),
    "convert-rst-dt-trees": ("rst.convert_rst_dt", "rst_dt output"),
    "train-rst-parser": ("rst.train", "config train dev output"),
    "distil-rst-parser": ("rst.distil", "config START teacher_trees train dev output"),
    "convert-treebanks": ("treebanks.convert", "config treebanks RRG gum output"),
    "train-multilingual-parser": ("treebanks.train", "config corpora output"),
    "train-connectives": ("connectives.train", "gum ENCODER output"),
    "ship-connectives": ("ship.ship_connectives", "TRAINED"),
    "ship": ("ship.ship", "TRAINED NAME"),
    "ship-rst-parser": ("ship.ship_parser", "TRAINED NAME"),
}


def command_line() -> argparse.ArgumentParser:
    """Build the command line, with a subcommand for each step."""
    parser = argparse.ArgumentParser(prog="python -m spacy_edu.project")
    steps = parser.add_subparsers(dest="step", required=True)
    for step, (_, names) in STEPS.items():
        command = steps.add_parser(step)
        for name in names.split():
            command.add_argument(name.lower(), type=str if name.isupper() else Path)
    for step in ("convert", "train-encoder"):
        steps.choices[step].add_argument("--licences", choices=["all", "commercial"])
    add = steps.choices["train-encoder"].add_argument
    add("--lessons", type=Path, help="the folder of a teacher's labels, which teach wrote")
    add("--start", help="a trained encoder, whose weights to start from")
    add("--hard-cases", type=Path, help="a file of hard cases, to learn from beside the gold")
    steps.choices["convert-languages"].add_argument("--rrg", default="")
    add = steps.choices["teach"].add_argument
    add("--share", type=float, default=1.0, help="the share of the text to label, from 0 to 1")
    add("--earlier", choices=["replace", "keep"], help="what to do with other teachers' labels")
    add("--temperature", type=float, default=1.0, help="divides an encoder's log-odds")
    return parser


def run_step() -> None:
    """Import the function of the step that the command line names, and call it."""
    args = command_line().parse_args()
    path, names = STEPS[args.step]
    name, function = path.split(".")
    if name in ("encoder", "multilingual", "connectives"):
        require_torch(args.step)
    module, options = import_module(f".{name}", __package__), {}
    if args.step == "convert":
        options["is_commercial"] = args.licences == "commercial"
    elif args.step == "convert-languages":
        options["rrg"] = args.rrg
    elif args.step == "teach":
        options["portion"] = module.Portion(args.share, args.earlier == "keep")
        options["temperature"] = args.temperature
    elif args.step == "train-encoder":
        commercial_only = args.licences == "commercial"
        options["distillation"] = module.Distillation(
            args.lessons, args.start, args.hard_cases, commercial_only
        )
    getattr(module, function)(
        *(getattr(args, argument) for argument in names.lower().split()), **options
    )


sys.exit(run_reporting_errors(run_step))
