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
        "teach": ["teacher", "text", "output"],
        "train-encoder": ["config", "train", "dev", "output"],
        "score-encoder": ["encoder", "corpus"],
        "export-parser": ["encoder", "output"],
        "ship": ["trained", "name"],
    }.items():
        command = steps.add_parser(step)
        for name in names:
            command.add_argument(name)
    for step in ("convert", "train-encoder"):
        steps.choices[step].add_argument("--licences", choices=["all", "commercial"])
    add = steps.choices["train-encoder"].add_argument
    add("--lessons", type=Path, help="the folder that teach wrote")
    add("--start", help="a trained encoder, whose weights to start from")
    add("--control", action="store_true", help="as many steps as with the lessons, but on gold")
    args = parser.parse_args()

    if args.step == "fetch":
        from .gum import fetch

        fetch(args.source, args.tag, Path(args.output))
    elif args.step == "convert":
        from .gum import convert

        convert(Path(args.gum), Path(args.output), is_commercial=args.licences == "commercial")
    elif args.step == "teach":
        from .teach import teach

        teach(args.teacher, args.text, Path(args.output))
    elif args.step == "ship":
        from .ship import ship

        ship(args.trained, args.name)
    else:
        require_torch(args.step)
        from . import encoder

        if args.step == "train-encoder":
            config, train, dev, output = map(Path, (args.config, args.train, args.dev, args.output))
            is_confined = args.licences == "commercial"
            schooling = encoder.Schooling(args.lessons, args.start, args.control, is_confined)
            encoder.train(config, train, dev, output, schooling)
        elif args.step == "score-encoder":
            encoder.score(args.encoder, Path(args.corpus))
        else:
            encoder.export(args.encoder, Path(args.output))


sys.exit(run_reporting_errors(run_step))
