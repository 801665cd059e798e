"""Runs the experiments, and writes their figures, tables, chart and example sentences."""

import argparse
import json
import sys
from importlib.util import find_spec
from pathlib import Path

from spacy_edu import EduError
from spacy_edu.storage.atomic import write_atomically
from spacy_edu.terminal import run_reporting_errors

from .workspace import Workspace


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.experiments")
    for name in ("train", "test", "output"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--dev", type=Path, help="a tenth of train, if there is none")
    parser.add_argument("--rst-model", default="default", help="the discourse parser for Table 5")
    parser.add_argument("--jobs", type=int, default=2, help="each takes up to 4 GB")
    args = parser.parse_args(arguments)
    if not (find_spec("sklearn") and find_spec("matplotlib")):
        raise EduError('The experiments need an extra. Run: pip install -e ".[benchmarks]"')
    from .chart import ablation_chart
    from .page import results_page
    from .schedule import run_experiments
    from .sentences import sentences_report

    workspace = Workspace(args.train, args.dev, args.test, args.output, args.rst_model)
    results = run_experiments(workspace, args.jobs)
    rounded = json.loads(json.dumps(results), parse_float=lambda number: round(float(number), 4))
    files = {
        "experiments.json": f"{json.dumps(rounded)}\n".encode(),
        "experiments.md": results_page(rounded).encode(),
        "experiments.png": ablation_chart(results["ablations"]),
        "sentences.txt": sentences_report(workspace).encode(),
    }
    for name, content in files.items():
        write_atomically(args.output / name, content)
    print(f"Wrote {', '.join(files)} to {args.output}")


if __name__ == "__main__":
    sys.exit(run_reporting_errors(main))
