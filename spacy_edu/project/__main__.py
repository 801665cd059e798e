import argparse
import sys
from pathlib import Path

from ..cli.main import run_reporting_errors
from ..errors import require_torch


def run_step() -> None:
    parser = argparse.ArgumentParser(prog="python -m spacy_edu.project")
    steps = parser.add_subparsers(dest="step", required=True)
    for step, names in {
        "fetch": ["source", "tag", "output"],
        "convert": ["gum", "output"],
        "train-encoder": ["config", "train", "dev", "output"],
        "score-encoder": ["encoder", "corpus"],
        "export-parser": ["encoder", "output"],
        "ship": ["trained", "name"],
    }.items():
        command = steps.add_parser(step)
        for name in names:
            command.add_argument(name)
    args = parser.parse_args()

    if args.step == "fetch":
        from .gum import fetch

        fetch(args.source, args.tag, Path(args.output))
    elif args.step == "convert":
        from .gum import convert

        convert(Path(args.gum), Path(args.output))
    elif args.step == "ship":
        from .ship import ship

        ship(args.trained, args.name)
    else:
        require_torch(args.step)
        from . import encoder

        if args.step == "train-encoder":
            encoder.train(*map(Path, (args.config, args.train, args.dev, args.output)))
        elif args.step == "score-encoder":
            encoder.score(args.encoder, Path(args.corpus))
        else:
            encoder.export(args.encoder, Path(args.output))


sys.exit(run_reporting_errors(run_step))
