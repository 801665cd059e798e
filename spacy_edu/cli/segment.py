"""Cut texts into EDUs."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby

from ..data.document import Document
from ..errors import EduError, raise_fault
from ..io.inputs import InputFile, find_files, read_files
from ..io.outputs import Output
from ..pipeline.nbest import check_count
from ..pipeline.worker import Job, Worker, answered, request_for
from ..scale.processes import in_processes
from ..scale.shards import Resuming
from ..scale.stream import InProcess, Runner, replies_in_order, shards_of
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
    files = find_files(args.inputs, args.source)
    output = options.output_for(args, files, "edus" if args.nbest is None else "jsonl")
    if args.nbest is not None:
        check_count(args.nbest)
        if output.format != "jsonl":
            raise EduError(f"{output.format} has no place for --nbest. Pass --to jsonl.")
    worker = Worker(Job(options.settings(args, files), args.nbest, output.format == "merge"))
    faults = _Faults()
    on_fault = faults.report if args.keep_going or args.scheduler else raise_fault
    documents = read_files(files, replace(options.read_options(args), on_fault=on_fault))
    with _runner(args, worker, output) as runner:
        results = _segmented(documents, runner, on_fault)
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
) -> Iterator[tuple[InputFile, Document]]:
    # A kept shard never spans two files, so that a change to one leaves the others' alone.
    groups = groupby(documents, key=lambda pair: isinstance(runner, Resuming) and pair[0])
    shards = (
        own for _, group in groups for own in shards_of(group, lambda pair: len(pair[1].text))
    )
    for (file, document), reply in replies_in_order(shards, lambda p: request_for(p[1]), runner):
        try:
            yield file, answered(document, reply)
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
