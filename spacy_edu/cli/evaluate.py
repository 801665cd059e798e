"""Score a model, or a second annotation, against gold EDUs and trees."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace

from ..data.document import Document
from ..data.languages import ENGLISH
from ..engine import Engine
from ..errors import EduError, warn
from ..evaluation.pairing import paired
from ..evaluation.report import Report, aligned, evaluate_model
from ..formats.page import differences_page
from ..io.finding import InputFile, find_files
from ..io.inputs import ReadOptions, read_files
from ..io.outputs import Output
from ..models.rst_runtime import RstRuntime
from ..storage.atomic import is_stream
from . import options
from .messages import Faults
from .rst_dt import part_of

EXAMPLES = """
  spacy-edu evaluate gold/ --model accurate
  spacy-edu evaluate first_annotation/ --predicted second_annotation/ --differences
  spacy-edu evaluate gold.conllu --to html --output errors.html
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", nargs="+", metavar="GOLD", help="annotated files or folders")
    add("--predicted", metavar="PATH", help="a second annotation, to score in place of a model")
    add("--json", action="store_const", const="json", dest="to", help="the same as --to json")
    add("--to", choices=["text", "json", "html"], help="html shows each difference in context")
    add("--output", "-o", metavar="FILE", help="where the report goes (standard output)")
    add("--differences", action="store_true", help="also list each boundary that only one side has")
    add("--keep-going", action="store_true", help="pass over documents that cannot be compared")
    options.add_input_options(parser)
    options.add_model_options(parser, parses=True)


def run(args: Namespace) -> None:
    chosen = args.model, args.rst_model, args.layout, args.guidelines, args.threshold
    if args.predicted and any(own is not None for own in chosen):
        raise EduError(
            "--predicted is scored as it is. Leave out --model, --layout and --threshold, and the "
            "model's other options."
        )
    paths = [part_of(path, "TEST") or path for path in args.gold]
    files = find_files(paths, args.source, annotated=True)
    others = find_files([args.predicted], annotated=True) if args.predicted else []
    output = Output.at(args.output, "html")
    if output.path is not None and not output.path.is_dir():
        output = replace(output, is_folder=False)
    target = output.path
    output = output.sparing([*files, *others, *options.side_inputs(args)])
    kind = args.to or (target.suffix.lower().lstrip(".") if target else "text")

    faults = Faults(keeps_going=args.keep_going)
    report = Report(keeps_differences=kind == "html" or args.differences)
    _compare(args, files, others, report, faults.on_fault)
    if not report.tally.all_boundaries.found:
        raise EduError(f"{', '.join(args.gold)} holds no EDUs to score. Name annotated files.")
    with output.opened() as file:
        file.write(_shown(report, kind, args).encode(errors="backslashreplace"))
    if target is not None and not is_stream(target):
        print(report)
    faults.raise_if_any("scored")


def _compare(
    args: Namespace,
    files: list[InputFile],
    others: list[InputFile],
    report: Report,
    on_fault: Callable[[EduError], None],
) -> None:
    reading = replace(options.read_options(args), on_fault=on_fault)
    gold = (document for _, document in read_files(files, reading))
    if not args.predicted:
        worker = options.worker(args)
        parse: Callable[[Document], Document] | None = None
        engine = replace(worker.engine(), keeps_edus=False)
        if args.rst_model or worker.language == ENGLISH:
            rst = RstRuntime(options.rst_settings(args), worker.language)

            def parse(document: Document) -> Document:
                return Engine(worker.tokenise, rst=rst.stage()).run(document)

        def segment(document: Document) -> Document:
            worker.watch(document.text)
            return engine.run(document)

        documents = options.with_progress(gold, "Evaluating")
        raw_text = not options.uses_given_trees(args)
        evaluate_model(
            segment, documents, report, raw_text=raw_text, on_fault=on_fault, parse=parse
        )
        return
    predicted = [document for _, document in read_files(others, ReadOptions(on_fault=on_fault))]
    for pair in paired(list(gold), predicted, on_fault):
        try:
            report.add(*pair)
            if all(document.rst_tree for document in pair):
                report.trees.add(*pair)
            elif pair[0].rst_tree and any(document.rst_tree for document in predicted):
                warn(f"{pair[1].place} has no tree, so only its EDUs are scored.")
        except EduError as error:
            on_fault(
                error
                if args.keep_going
                else EduError(f"{error}\nTo score the rest, pass --keep-going.")
            )


def _shown(report: Report, kind: str, args: Namespace) -> str:
    tables = [report.table(), *report.tree_tables()]
    if report.documents > 1:
        tables.append(report.document_table())
    if kind == "html":
        sides = ", ".join(args.gold), args.predicted or "the model's units"
        return differences_page(tables, report.differences, sides)
    differences = [
        {"document": name, "kind": own, "before": before, "after": after}
        for name, found in report.differences.items()
        for own, before, after in found
    ]
    if kind == "json":
        scores = report.scores() | {"by_document": report.document_scores()}
        if args.differences:
            scores["differences"] = differences
        return f"{json.dumps(scores, indent=2)}\n"
    lines = ["{document}: {before} [{kind}] {after}".format(**own) for own in differences]
    return "\n\n".join(filter(None, [*map(aligned, tables), "\n".join(lines)])) + "\n"
