"""Computes each experiment's figures as plain data. A model is trained when it is first needed."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from spacy_edu.edu import Labels
from spacy_edu.evaluation.measures import Confusion, Tally

from ..resampling import difference, f1_interval
from .corpus_splits import CORPUS_TREES, CorpusSplit
from .propagation import rst_parsing_scores
from .reranker import oracle, reranked
from .rst_parseval import LEVELS, MEASURES
from .systems import Design, Predictions, System
from .workspace import HELD_OUT, Workspace

LEARNERS = ("CRF", "LR", "SVM")
ABLATIONS = ("", "-p", "-g", "-pg")
SOURCES = ("in-sample", "out-of-fold", "gold")
ORACLE_SIZES = (2, 5, 20)
Results = dict[str, Any]


def scores(system: System, predicted: Predictions, against: Predictions | None = None) -> Results:
    """Score predictions on dev and test.

    With `against`, also give how far F1 lies above that of those predictions, and the p-value.
    """
    results = {}
    for name in HELD_OUT:
        split = system.splits[name]
        confusions = split.confusions(predicted[name])
        measures = Tally(in_sentence=sum(confusions, Confusion())).scores()
        results[name] = {
            label: [100 * measures[f"{key}_{letter}"] for letter in "prf"]
            for label, key in (("B", "edu"), ("C", "edu_c"), ("macro", "edu_macro"))
        } | {"interval": f1_interval(confusions)}
        if against is not None:
            results[name] |= difference(confusions, split.confusions(against[name]))
            errors = contingency(split, predicted[name], against[name])
            results[name] |= {"mended": errors["second only"], "broken": errors["first only"]}
    return results


def contingency(
    split: CorpusSplit, first: Sequence[Labels], second: Sequence[Labels]
) -> dict[str, int]:
    """Count the positions at which neither prediction, only one, or both are wrong."""
    labels = zip(*map(chain.from_iterable, (split.gold(), first, second)), strict=True)
    counts = Counter((gold != a) + 2 * (gold != b) for gold, a, b in labels)
    return {n: counts[i] for i, n in enumerate(("neither", "first only", "second only", "both"))}


def ablated(workspace: Workspace, learner: str, ablation: str) -> Predictions:
    """Give a learner's predictions without pairing ("-p"), global features ("-g") or both."""
    system = System(workspace, Design(learner, pairing="p" not in ablation))
    return system.one_pass() if "g" in ablation else system.two_passes()


def corpus_statistics(system: System) -> Results:
    """Count each split's documents, sentences, EDUs and in-sentence boundaries (Table 2)."""
    results = {}
    for name, split in system.splits.items():
        boundaries = sum(len(sentence.boundaries) for sentence in split.sentences)
        sentences = len(split.sentences)
        results[name] = [len(split.sentence_counts), sentences, sentences + boundaries, boundaries]
    return results


def ablations(workspace: Workspace, system: System) -> Results:
    """Score each learner under each ablation (Table 6).

    Each row is tested against the learner's full model, and against the CRF with the same ablation.
    """
    results = {}
    for ablation in ABLATIONS:
        for learner in LEARNERS:
            predicted = ablated(workspace, learner, ablation)
            full = ablated(workspace, learner, "") if ablation else None
            results[learner + ablation] = scores(system, predicted, full)
            if learner != "CRF":
                against_crf = scores(system, predicted, ablated(workspace, "CRF", ablation))["test"]
                results[learner + ablation]["against CRF"] = against_crf
    return results


def error_tables(workspace: Workspace, test: CorpusSplit) -> Results:
    """Compare the errors of the CRF and its ablations, pair by pair (Table 7)."""
    return {
        f"CRF{a} and CRF{b}": contingency(
            test, *(ablated(workspace, "CRF", ablation)["test"] for ablation in (a, b))
        )
        for a, b in (("-p", ""), ("-g", ""), ("-g", "-p"))
    }


def second_pass(system: System) -> Results:
    """Score each way to train the second pass, and test it against pass 1 alone."""
    first, train = system.one_pass(), system.splits["train"]
    variants = {source: system.two_passes(source) for source in SOURCES}
    variants["three passes"] = system.three_passes()
    variants["no context"] = system.without_global_context("out-of-fold")
    variants["gold neighbours"] = system.given_gold_neighbours()
    return {
        "variants": {"one pass": scores(system, first)}
        | {name: scores(system, predicted, first) for name, predicted in variants.items()},
        "pass 1 on train": {
            source: 100 * sum(train.confusions(system.initial(source)), Confusion()).prf()[2]
            for source in SOURCES[:2]
        },
    }


def reranking(system: System) -> Results:
    """Score the reranker, and the oracles that show how much any reranker could gain."""
    candidates, base = system.candidates(), system.two_passes("out-of-fold")
    chosen = system.step("reranked", lambda: reranked(system))
    results = {"base": scores(system, base), "reranked": scores(system, chosen, base)}
    for n in ORACLE_SIZES:
        best = {name: oracle(system.splits[name].gold(), candidates[name], n) for name in HELD_OUT}
        results[f"oracle of {n}"] = scores(system, best)
    return {"variants": results, "penalty": chosen["penalty"]}


def syntax_parser_effect(workspace: Workspace, sources: Sequence[str]) -> Results:
    """Score the paper's design on each source of constituency trees, tested against the first."""
    systems = {source: System(workspace, Design(syntax_source=source)) for source in sources}
    results = {source: scores(system, system.two_passes()) for source, system in systems.items()}
    for name in HELD_OUT:
        counts = {t: s.splits[name].confusions(s.two_passes()[name]) for t, s in systems.items()}
        for source in sources[1:]:
            results[source][name] |= difference(counts[source], counts[sources[0]])
    return results


def syntax_sources(workspace: Workspace) -> list[str]:
    """List the sources of constituency trees. The corpus is one of them if it has trees."""
    has_trees = all(document.trees for document in workspace.documents("test"))
    return ["paper", "accurate", *[CORPUS_TREES] * has_trees]


def propagation(workspace: Workspace, paper: System, default: System, table_6: Results) -> Results:
    """Score the discourse parser on each segmentation, against the paper's design (Table 5)."""
    weakest = min(table_6, key=lambda row: table_6[row]["dev"]["B"][2])
    learner, dash, ablation = weakest.partition("-")
    segmentations = {
        "weakest": ablated(workspace, learner, dash + ablation)["test"],
        "paper": paper.two_passes()["test"],
        "gold": paper.splits["test"].gold(),
    }
    # If the corpus marks no sentences, the two models may predict different ones.
    if default.splits["test"].gold() == segmentations["gold"]:
        segmentations["default"] = default.two_passes("out-of-fold")["test"]
    counts = rst_parsing_scores(workspace, paper.splits["test"], segmentations)
    results: Results = {name: {} for name in counts}
    for key in (f"{level} {measure}" for level in LEVELS for measure in MEASURES):
        by_segmentation = {
            name: [Confusion(*d[key]) for d in documents] for name, documents in counts.items()
        }
        for name, confusions in by_segmentation.items():
            f1 = 100 * sum(confusions, Confusion()).prf()[2]
            results[name][key] = {"f1": f1, **difference(confusions, by_segmentation["paper"])}
    return {"weakest": weakest, "segmentations": results}
