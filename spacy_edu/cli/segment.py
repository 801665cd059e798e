"""Cut texts into EDUs."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby

from ..data.document import Document, is_masked
from ..errors import EduError, raise_fault
from ..io.finding import InputFile
from ..io.inputs import read_files
from ..io.outputs import Output
from ..pipeline.nbest import check_count
from ..pipeline.worker import Job, Request, Worker, answered, request_for
from ..scale.processes import in_processes
from ..scale.shards import Resuming
from ..scale.stream import InProcess, Runner, replies_in_order, shards_of, stable_shards
from . import options
from .messages import say

EXAMPLES = """
  spacy-edu segment story.txt
  echo "We left because it rained." | spacy-edu segment -
  spacy-edu segment texts/ --to rs3 --output for_rstweb/
  spacy-edu segment reviews.csv --column review --output edus.csv
  spacy-edu segment story.txt --nbest 5
  spacy-edu segment corpus/ --output out/ --jobs 8 --keep-going
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, or -")
    parser.add_argument(
        "--nbest", type=int, metavar="N", help="add each sentence's N likeliest cuts (as jsonl)"
    )
    options.add_input_options(parser)
    options.add_output_options(parser)
    options.add_model_options(parser)
    group = parser.add_argument_group("large corpora")
    group.add_argument("--keep-going", action="store_true", help="report bad records, and go on")
    add = group.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, metavar="N", help="processes, of one core each")
    add("--scheduler", metavar="ADDRESS", help="a Dask cluster; it keeps going, and resumes")


def run(args: Namespace) -> None:
    if args.jobs is not None and args.jobs < 1:
        raise EduError(f"--jobs must be 1 or more, got {args.jobs}. Give it one for each core.")
    files, output = options.files_and_output(args, "edus" if args.nbest is None else "jsonl")
    if args.nbest is not None:
        check_count(args.nbest)
        if output.format != "jsonl":
            raise EduError(f"{output.format} has no place for --nbest. Pass --to jsonl.")
    worker = Worker(Job(options.settings(args, files), args.nbest, output.format == "merge"))
    faults = _Faults()
    on_fault = faults.report if args.keep_going or args.scheduler else raise_fault
    reading = replace(options.read_options(args), on_fault=on_fault)
    documents = read_files(files, reading, keeps_masked=output.keeps_masked)
    with _runner(args, worker, output) as runner:
        results = _segmented(documents, runner, on_fault, output.keeps_masked)
        replace(output, on_fault=on_fault).write(options.with_progress(results, "Segmenting"))
    if isinstance(runner, Resuming):
        print(
            f"Segmented {runner.segmented} shard(s), and reused {runner.reused}.", file=sys.stderr
        )
        if not faults.count:  # a file that failed now may have shards worth keeping
            runner.remove_stale()
    if faults.count:
        raise EduError(f"Left out what {faults.count} error(s) above name. The rest is written.")


def _segmented(
    documents: Iterable[tuple[InputFile, Document]],
    runner: Runner,
    on_fault: Callable[[EduError], None],
    may_be_masked: bool,
) -> Iterator[tuple[InputFile, Document]]:
    if isinstance(runner, Resuming):
        # A kept shard never spans two files, so that a change to one leaves the others' alone.
        groups = (group for _, group in groupby(documents, key=lambda pair: pair[0]))
        shards = (own for group in groups for own in stable_shards(group, lambda p: p[1].text))
    else:
        shards = (own for own in shards_of(documents, lambda pair: len(pair[1].text)))

    def is_copied(document: Document) -> bool:
        return may_be_masked and is_masked(document)

    def request(pair: tuple[InputFile, Document]) -> Request:
        return request_for(Document("", "") if is_copied(pair[1]) else pair[1])

    for (file, document), reply in replies_in_order(shards, request, runner):
        try:
            yield file, document if is_copied(document) else answered(document, reply)
        except EduError as error:
            on_fault(error)


class _Faults:
    count = 0

    def report(self, error: EduError) -> None:
        self.count += 1
        say(f"error: {error}")


@contextmanager
def _runner(args: Namespace, worker: Worker, output: Output) -> Iterator[Runner]:
    if args.scheduler:
        if output.path is None or not output.is_folder:
            raise EduError("--scheduler keeps its shards in the output folder. Pass --output DIR/")
        from ..scale.cluster import on_cluster  # Dask is an extra

        with on_cluster(worker.portable(), args.scheduler) as cluster:
            yield Resuming(cluster, output.path, worker.identity)
    elif args.jobs and args.jobs > 1:
        with in_processes(worker.portable(), args.jobs) as processes:
            yield processes
    else:
        yield InProcess(worker)
