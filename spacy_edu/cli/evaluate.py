"""Score a model, or a second annotation, against gold EDUs."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from ..errors import EduError
from ..evaluation.pairing import paired
from ..evaluation.report import Report, evaluate_model
from ..formats.page import differences_page
from ..io.finding import find_files
from ..io.inputs import ReadOptions, read_files
from ..io.outputs import Output
from ..pipeline.documents import segment_document
from ..storage.atomic import is_stream
from . import options
from .rst_dt import part_of

EXAMPLES = """
  spacy-edu evaluate gold/ --model accurate
  spacy-edu evaluate first_annotation/ --predicted second_annotation/ --json
  spacy-edu evaluate gold.conllu --to html --output errors.html
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", nargs="+", metavar="GOLD", help="annotated files or folders")
    add("--predicted", metavar="PATH", help="a second annotation, to score in place of a model")
    add("--json", action="store_const", const="json", dest="to", help="the same as --to json")
    add("--to", choices=["text", "json", "html"], help="html shows each difference in context")
    add("--output", "-o", metavar="FILE", help="where the report goes (standard output)")
    options.add_input_options(parser)
    options.add_model_options(parser)


def run(args: Namespace) -> None:
    if args.predicted and (args.model or args.threshold is not None):
        raise EduError("--predicted is scored as it is. Leave out --model and --threshold.")
    paths = [part_of(path, "TEST") or path for path in args.gold]
    files = find_files(paths, args.source, annotated=True)
    others = find_files([args.predicted], annotated=True) if args.predicted else []
    output = Output.at(args.output, "html")
    if output.path is not None and not output.path.is_dir():
        output = replace(output, is_folder=False)
    target = output.path
    output = output.sparing([*files, *others, *options.side_inputs(args)])
    kind = args.to or (target.suffix.lower().lstrip(".") if target else "text")

    report = Report(keeps_differences=kind == "html")
    gold = (document for _, document in read_files(files, options.read_options(args)))
    if args.predicted:
        predicted = [document for _, document in read_files(others, ReadOptions())]
        for pair in paired(list(gold), predicted):
            report.add(*pair)
    else:
        segment = partial(segment_document, options.pipeline(args))
        gold_documents = options.with_progress(gold, "Evaluating")
        evaluate_model(segment, gold_documents, report, raw_text=not options.uses_given_trees(args))
    if not report.tally.all_boundaries.found:
        raise EduError(f"{', '.join(args.gold)} holds no EDUs to score. Name annotated files.")

    if kind == "html":
        content = differences_page(report.table(), report.differences)
    else:
        content = f"{json.dumps(report.scores(), indent=2) if kind == 'json' else report}\n"
    with output.opened() as file:
        file.write(content.encode(errors="backslashreplace"))
    if target is not None and not is_stream(target):
        print(report)
