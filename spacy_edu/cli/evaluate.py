"""Score a model, or a second annotation, against gold EDUs and trees."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from ..data.document import Document
from ..data.languages import ANY_LANGUAGE
from ..errors import EduError, outcome, some_of, warn
from ..evaluation.connective_scores import ConnectiveTally
from ..evaluation.pairing import paired
from ..evaluation.parseval import BUILT_IN, CLASSES, Labels, comparable
from ..evaluation.report import Report, evaluate_model
from ..formats.corpora.label_map import read_label_map
from ..formats.files.decoding import text_source
from ..formats.files.faults import FaultLog
from ..formats.files.finding import InputFile, find_files
from ..formats.files.inputs import ReadOptions, read_files
from ..formats.files.outputs import Output
from ..formats.pictures.comparison import report_json, report_page, report_text
from ..run.engine import Engine
from ..run.job import Job
from ..storage.atomic import is_stream
from . import options
from .corpora import part_of

EXAMPLES = """
  spacy-edu evaluate gold/ --model accurate
  spacy-edu evaluate first_annotation/ --predicted second_annotation/ --differences
  spacy-edu evaluate first.rs3 --predicted second.rs3 --labels fine
  spacy-edu evaluate gold.conllu --to html --output errors.html
  spacy-edu evaluate eng.pdtb.gum_dev.conllu --connectives
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", nargs="+", metavar="GOLD", help="annotated files or folders")
    add("--predicted", metavar="PATH", help="a second annotation, to score in place of a model")
    one_of = parser.add_mutually_exclusive_group().add_argument
    one_of("--json", action="store_const", const="json", dest="to", help="the same as --to json")
    one_of("--to", choices=["text", "json", "html"], help="html shows each difference in context")
    add("--output", "-o", metavar="FILE", help="where the report goes (standard output)")
    options.add_force_option(add)
    add("--differences", action="store_true", help="also list each boundary and node that differs")
    add(
        "--labels",
        default=CLASSES,
        metavar="L",
        help="compare relations by: classes (GUM's or RST-DT's, whichever gold uses), gum, rst-dt, "
        "fine (their full names), or a file with a relation and its label on each line",
    )
    add("--keep-going", action="store_true", help="pass over documents that cannot be compared")
    options.add_connectives_option(parser, "score connectives, in place of EDUs and trees")
    options.add_input_options(parser)
    options.add_model_options(parser, parses=True)


def run(args: Namespace) -> None:
    """Compare the gold files with the model or with --predicted, and write the report."""
    models = args.model, args.rst_model, args.connectives_model
    chosen = *models, args.layout, args.guidelines, args.threshold
    if args.predicted and any(option is not None for option in chosen):
        raise EduError(
            "--predicted is scored as it is. Leave out --model, --layout and --threshold, and the "
            "model's other options."
        )
    paths = [part_of(path, "TEST") or path for path in args.gold]
    files = find_files(paths, args.source, annotated=True)
    others = find_files([args.predicted], annotated=True) if args.predicted else []
    output = replace(Output.at(args.output, "html", force=args.force), command=args.command)
    if output.path is not None and not output.path.is_dir():
        output = replace(output, is_folder=False)
    target = output.path
    labels = _labels(args.labels)
    label_files = [InputFile(Path(labels.name))] if labels.mapping else []
    output = output.sparing([*files, *others, *label_files, *options.side_inputs(args)])
    kind = args.to or (target.suffix.lower().lstrip(".") if target else "text")

    faults = FaultLog(keeps_going=args.keep_going)
    report = Report(keeps_differences=kind == "html" or args.differences, labels=labels)
    reading = options.read_options(args, faults)
    gold = (document for _, document in read_files(files, reading))
    if options.connective_settings(args):
        if report.keeps_differences:
            raise EduError("--connectives gives only scores. Leave out --differences and html.")
        tally = _connective_tally(args, gold, others, faults.on_fault)
        summary = str(tally)
        shown = (json.dumps(tally.scores(), indent=2) if kind == "json" else summary) + "\n"
    else:
        if args.predicted:
            _score_annotation(others, gold, report, faults.on_fault, keeps_going=args.keep_going)
        else:
            _score_model(args, gold, report, faults.on_fault)
        if not report.tally.all_boundaries.found:
            raise EduError(f"{', '.join(args.gold)} holds no EDUs to score. Name annotated files.")
        _warn_of_unmapped_relations(report)
        summary, shown = str(report), _shown(report, kind, args)
    with output.opened() as file:
        file.write(shown.encode(errors="backslashreplace"))
    if target is not None and not is_stream(target):
        print(summary)
    faults.raise_if_any("scored")


def _connective_tally(
    args: Namespace,
    gold: Iterable[Document],
    others: list[InputFile],
    on_fault: Callable[[EduError], None],
) -> ConnectiveTally:
    """Compare the gold connectives with those in the `others`, or else with the finder's."""
    annotated = [document for document in gold if document.connectives is not None]
    if not annotated:
        raise EduError(f"{', '.join(args.gold)} holds no connectives. Name annotated files.")
    tally = ConnectiveTally()
    if others:
        predicted = [document for _, document in read_files(others, ReadOptions(on_fault=on_fault))]
        pairs: Iterable[tuple[Document, Document]] = paired(annotated, predicted, on_fault)
    else:
        finder = options.connective_settings(args)
        job = Job(options.settings(args), args.lang or ANY_LANGUAGE, connectives=finder)
        engine = Engine(job).checked()
        pairs = ((d, engine.run(d)) for d in options.with_progress(annotated, "Evaluating"))
    for pair in pairs:
        if isinstance(error := outcome(lambda both: tally.add(*both), pair), EduError):
            on_fault(error)
    return tally


def _labels(choice: str) -> Labels:
    """Turn --labels into a way of labelling: a built-in one, or else the mapping in that file."""
    if choice in BUILT_IN:
        return Labels(choice)
    if not Path(choice).is_file():
        raise EduError(
            f"--labels must be {', '.join(BUILT_IN)} or a file that maps relations, got {choice!r}."
        )
    with open(choice, "rb") as file:
        return Labels(choice, read_label_map(text_source(file, choice)))


def _warn_of_unmapped_relations(report: Report) -> None:
    """Name the relations that the --labels file neither maps nor has as a label."""
    if mapping := report.labels.mapping:
        known = set(map(comparable, [*mapping, *mapping.values()]))
        names = [name for name in report.trees.relation_names() if comparable(name) not in known]
        if names:
            warn(f"{report.labels.name} lacks {some_of(names)}. Each is compared by its full name.")


def _score_model(
    args: Namespace, gold: Iterable[Document], report: Report, on_fault: Callable[[EduError], None]
) -> None:
    """Add the model's EDUs to the report, and the parser's discourse trees where gold has any."""
    settings, rst = options.settings(args), options.rst_settings(args)
    parsing = Engine(Job(settings, args.lang or ANY_LANGUAGE, rst=rst, keeps_edus=True))
    engine = Engine(Job(settings, parsing.language)).checked()
    _ = engine.finder  # a fault in the model is no fault of the first document

    def segment(document: Document) -> Document:
        engine.watch(document.text)
        return engine.run(document)

    documents = options.with_progress(gold, "Evaluating")
    raw_text = not options.uses_given_trees(args)
    evaluate_model(
        segment, documents, report, raw_text=raw_text, on_fault=on_fault, parse=parsing.run
    )


def _score_annotation(
    files: list[InputFile],
    gold: Iterable[Document],
    report: Report,
    on_fault: Callable[[EduError], None],
    *,
    keeps_going: bool,
) -> None:
    """Add the second annotation, which is in `files`, to the report."""
    predicted = [document for _, document in read_files(files, ReadOptions(on_fault=on_fault))]
    for pair in paired(list(gold), predicted, on_fault):
        try:
            report.add(*pair)
            if all(document.rst_tree for document in pair):
                report.add_trees(*pair)
            elif pair[0].rst_tree and any(document.rst_tree for document in predicted):
                warn(f"{pair[1].place} has no tree, so only its EDUs are scored.")
        except EduError as error:
            hint = "" if keeps_going else "\nTo score the rest, pass --keep-going."
            on_fault(EduError(f"{error}{hint}"))


def _shown(report: Report, kind: str, args: Namespace) -> str:
    """Show the report as text, json or html."""
    if kind == "html":
        return report_page(report, (", ".join(args.gold), args.predicted or "the model's output"))
    return report_json(report) if kind == "json" else report_text(report)
