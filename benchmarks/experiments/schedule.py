"""Orders the work: constituency parsing first, then training in parallel, and then the figures."""

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain

from . import results
from .corpus_splits import parsed_split
from .propagation import require_rst_trees
from .systems import Design, System
from .workspace import SPLITS, Workspace

STUDIED = {"paper": Design(), "default": Design(syntax_source="default")}


def run_experiments(workspace: Workspace, jobs: int) -> results.Results:
    """Run every experiment in `jobs` processes, and give all the figures."""
    require_rst_trees(workspace)  # now, and not at the end
    sources = results.syntax_sources(workspace)
    for source in ("default", *sources):
        for split in SPLITS:
            parsed_split(workspace, source, split)
    designs = [*STUDIED.values(), *(Design(syntax_source=source) for source in sources)]
    designs += [Design(name, pairing=p) for p in (True, False) for name in results.LEARNERS]
    _train_all(workspace, list(dict.fromkeys(designs)), jobs)

    systems = {name: System(workspace, design) for name, design in STUDIED.items()}
    paper = systems["paper"]
    table_6 = results.ablations(workspace, paper)
    return {
        "version": 1,
        "corpus": results.corpus_statistics(paper),
        "ablations": table_6,
        "errors": results.error_tables(workspace, paper.splits["test"]),
        "second pass": {name: results.second_pass(system) for name, system in systems.items()},
        "reranking": {name: results.reranking(system) for name, system in systems.items()},
        "parsers": results.syntax_parser_effect(workspace, sources),
        "propagation": results.propagation(workspace, paper, systems["default"], table_6),
    }


def _train_all(workspace: Workspace, designs: list[Design], jobs: int) -> None:
    """Train every first pass, and then all that builds on them, with the longest tasks first."""
    studies = [(task, design) for task in (_out_of_fold, _controls) for design in STUDIED.values()]
    stages = (
        [(System.one_pass, d) for d in designs] + [(_fold_labels, d) for d in STUDIED.values()],
        studies + [(System.two_passes, design) for design in designs],
    )
    if jobs == 1:
        for task in chain(*stages):
            _run(workspace, task)
        return
    # A worker has one core, and shows no progress bar over another's.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TQDM_DISABLE="1")
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        for tasks in stages:
            list(pool.map(partial(_run, workspace), tasks))


def _run(workspace: Workspace, task: tuple[Callable[[System], object], Design]) -> None:
    action, design = task
    action(System(workspace, design))


def _fold_labels(system: System) -> None:
    system.initial("out-of-fold")


def _out_of_fold(system: System) -> None:
    system.two_passes("out-of-fold")
    system.three_passes()
    results.reranking(system)


def _controls(system: System) -> None:
    system.two_passes("gold")
    system.without_global_context("out-of-fold")
    system.given_gold_neighbours()
