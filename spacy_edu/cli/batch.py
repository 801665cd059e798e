"""Runs a command's job on many files: here, in processes or on a cluster."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, groupby

from ..chunking.chunker import Chunker
from ..data.document import Document, is_masked
from ..errors import EduError
from ..formats.files.faults import FaultLog
from ..formats.files.finding import InputFile
from ..formats.files.inputs import read_files
from ..formats.files.outputs import Output
from ..models.resolve import Task
from ..models.settings import ConnectiveSettings, RstSettings
from ..run.engine import Engine
from ..run.job import Job
from ..run.language_source import LanguageSource
from ..run.processes import in_processes
from ..run.runners import InProcess, Runner, replies_in_order, shards_of, stable_shards
from ..run.shards import Resuming
from ..run.watches import DroppedTreeWatch
from ..run.workers import answer, essentials, identity_of, portable
from . import options


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options for large corpora."""
    group = parser.add_argument_group("large corpora")
    group.add_argument(
        "--lang-column", metavar="NAME", help="the column or field with each record's language"
    )
    group.add_argument("--keep-going", action="store_true", help="report bad records, and go on")
    add = group.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, metavar="N", help="processes, of one core each")
    add("--scheduler", metavar="ADDRESS", help="a Dask cluster; it keeps going, and resumes")


def run(
    args: Namespace,
    files: Sequence[InputFile],
    output: Output,
    nbest: int | None = None,
    *,
    rst: RstSettings | None = None,
    chunker: Chunker | None = None,
    keeps_edus: bool = False,
    connectives: ConnectiveSettings | None = None,
) -> None:
    """Read the files, segment their documents and write the results.

    nbest, rst, chunker, keeps_edus, connectives: as for `Job`.
    """
    if args.jobs is not None and args.jobs < 1:
        raise EduError(f"--jobs must be 1 or more, got {args.jobs}. Give it one for each core.")
    languages = LanguageSource(args.lang, args.lang_column)
    settings, with_syntax = options.settings(args, files), output.format == "merge"
    task = Task.CHUNK if chunker else Task.SEGMENT
    job = Job(
        settings, languages.of_job, task, rst, chunker, keeps_edus, nbest, with_syntax, connectives
    )
    engine = Engine(job).checked()
    faults = FaultLog(keeps_going=bool(args.keep_going or args.scheduler))
    reading = options.read_options(args, faults)
    documents = read_files(files, reading, keeps_masked=output.keeps_masked)
    with _runner(args, engine, output) as runner:
        watched = _watched(_with_language(documents, languages, faults), engine, keeps_edus)
        results = _segmented(watched, runner, languages, faults, output.keeps_masked, keeps_edus)
        replace(output, faults=faults).write(options.with_progress(results, "Segmenting"))
    if isinstance(runner, Resuming):
        print(
            f"Segmented {runner.segmented} shard(s), and reused {runner.reused}.", file=sys.stderr
        )
        if not faults.count:  # a file that failed now may have shards worth keeping
            runner.remove_stale()
    faults.raise_if_any("written")


def _with_language(
    documents: Iterable[tuple[InputFile, Document]],
    languages: LanguageSource,
    faults: FaultLog,
) -> Iterator[tuple[InputFile, Document]]:
    """Pass on the documents whose language is named or can be found, and report the others."""
    for file, document in documents:
        try:
            languages.named_by(document)
        except EduError as error:
            faults.handle(error, file)
        else:
            yield file, document


def _watched(
    documents: Iterable[tuple[InputFile, Document]], engine: Engine, keeps_edus: bool
) -> Iterator[tuple[InputFile, Document]]:
    """Pass the documents on, and warn of a wrong language or of a discourse tree that is lost."""
    watch_trees = DroppedTreeWatch(keeps_edus=keeps_edus)
    keeps_trees = keeps_edus and engine.job.rst and engine.job.rst.keep_tree
    for file, document in documents:
        engine.watch(document.text)
        yield file, document if keeps_trees else watch_trees(document)


def _segmented(
    documents: Iterable[tuple[InputFile, Document]],
    runner: Runner,
    languages: LanguageSource,
    faults: FaultLog,
    may_be_masked: bool,
    keeps_edus: bool,
) -> Iterator[tuple[InputFile, Document]]:
    """Yield each document with its result. A masked document passes through as it is."""
    shards: Iterator[list[tuple[InputFile, Document]]]
    if isinstance(runner, Resuming):
        # A kept shard never spans two files, so that a change to one leaves the others' alone.
        groups = (group for _, group in groupby(documents, key=lambda pair: pair[0]))
        shards = chain.from_iterable(stable_shards(group, lambda p: p[1].text) for group in groups)
    else:
        shards = shards_of(documents, lambda pair: len(pair[1].text))

    def is_copied(document: Document) -> bool:
        return may_be_masked and is_masked(document)

    def request(pair: tuple[InputFile, Document]) -> Document:
        document = Document("", "") if is_copied(pair[1]) else pair[1]
        return essentials(document, languages.named_by(pair[1]), keeps_edus=keeps_edus)

    for (file, document), reply in replies_in_order(shards, request, runner):
        try:
            if not is_copied(document):
                document = reply.added_to(document)
                document = languages.recorded_on(document, reply)
            yield file, document
        except EduError as error:
            faults.handle(error, file)


@contextmanager
def _runner(args: Namespace, engine: Engine, output: Output) -> Iterator[Runner]:
    """Give the runner that --scheduler or --jobs asks for."""
    if args.scheduler:
        if output.path is None or not output.is_folder:
            raise EduError("--scheduler keeps its shards in the output folder. Pass --output DIR/")
        from ..run.cluster import on_cluster  # Dask is an extra

        with on_cluster(portable(engine), args.scheduler) as cluster:
            yield Resuming(cluster, output.path, identity_of(engine.job))
    elif args.jobs and args.jobs > 1:
        with in_processes(portable(engine), args.jobs) as processes:
            yield processes
    else:
        yield InProcess(partial(answer, engine))
