"""The results as Markdown, with the paper's figures beside ours."""

from collections.abc import Iterable

from ..pages import DETAILS, table
from . import published
from .results import Results
from .rst_parseval import LEVELS, MEASURES

_SECOND_PASSES = {
    "one pass": "pass 1 alone",
    "in-sample": "pass 2, trained on in-sample boundaries",
    "out-of-fold": "pass 2, trained on out-of-fold boundaries",
    "gold": "pass 2, trained on gold boundaries",
    "three passes": "pass 3, trained out of fold",
    "no context": "pass 2, out of fold, without the neighbours' global features",
    "gold neighbours": "that pass 2, trained and run on gold boundaries (a ceiling)",
}
_SYNTAX_SOURCES = {
    "paper": "the compact encoder's",
    "accurate": "`accurate`'s",
    "corpus": "the corpus's own, with its tags",
}
_SECOND_PASS_NOTE = (
    "Differences and changed decisions are against pass 1 alone. Pass 2 sees the neighbouring "
    "positions' global features too, and those give away what pass 1 decided. Trained on gold or "
    "in-sample boundaries, it therefore learns to copy pass 1. Trained on out-of-fold ones, from "
    "two folds of sentences, it changes more decisions, but many for the worse."
)
_COMPARED = ("dev F1", "difference", "test F1", "difference")


def results_page(results: Results) -> str:
    """Write the main results, for docs/accuracy.md, and then a section for each experiment."""
    sections = (
        _main_results,
        _corpus,
        _classes,
        _ablations,
        _errors,
        _passes,
        _rst_parsing,
        _syntax_parsers,
        _reranking,
    )
    return "\n\n".join(part for section in sections for part in section(results)) + "\n"


def _tested(row: Results) -> str:
    """Format a row's difference with its p-value, or nothing if the row was not tested."""
    if "p" not in row:
        return ""
    chance = "p < 0.001" if row["p"] < 0.001 else f"p = {row['p']:.2g}"
    return f"{row['difference']:+.2f} ({chance})"


def _compared(row: Results) -> list[str]:
    return [
        c for split in (row["dev"], row["test"]) for c in (f"{split['B'][2]:.2f}", _tested(split))
    ]


def _slashed(figures: Iterable[float]) -> str:
    return " / ".join(f"{figure:.1f}" for figure in figures)


def _main_results(results: Results) -> list[str]:
    lacks = {"": "all features", "-p": "no pairing", "-g": "no second pass", "-pg": "neither"}
    ablations = (
        [
            learner,
            *(
                f"{results['ablations'][name]['test']['B'][2]:.1f} "
                f"({published.TABLE_6[name][2]:.1f})"
                for name in (learner + suffix for suffix in lacks)
            ),
        ]
        for learner in ("CRF", "LR", "SVM")
    )
    trees = results["propagation"]["segmentations"]
    gains = (
        [
            f"`{design}`",
            _tested(results["second pass"][design]["variants"][trained_on]["test"]),
            _tested(results["reranking"][design]["variants"]["reranked"]["test"]),
            *(
                f"{trees['gold'][key]['f1'] - trees[design][key]['f1']:+.1f}"
                for key in (f"{level} relation" for level in LEVELS[:2])
            ),
        ]
        for design, trained_on in (("paper", "in-sample"), ("default", "out-of-fold"))
    )
    return [
        "In-sentence F1 on test, with the paper's Table 6 in brackets:",
        table(("learner", *lacks.values()), ablations),
        "What the second pass and reranking add to that F1, and what gold EDUs add to the trees' "
        "relation F1 by RST-Parseval:",
        table(
            ("design", "second pass", "reranking", "trees, within sentences", "across them"), gains
        ),
        DETAILS,
    ]


def _corpus(results: Results) -> list[str]:
    rows = [[split, *counts] for split, counts in results["corpus"].items()]
    rows += [[f"the paper's {split}", *counts] for split, counts in published.TABLE_2.items()]
    header = ("split", "documents", "sentences", "EDUs", "in-sentence boundaries")
    note = "In RST-DT, a tenth of train serves as dev, and the sentences are predicted."
    return ["## The corpus (Table 2)", note, table(header, rows)]


def _classes(results: Results) -> list[str]:
    figures = {
        "the paper's design": results["ablations"]["CRF"]["test"],
        "`default`'s design": results["second pass"]["default"]["variants"]["out-of-fold"]["test"],
        "the paper": published.TABLE_4,
    }
    rows = (
        [n, *(_slashed(by_class[c]) for c in published.TABLE_4)] for n, by_class in figures.items()
    )
    return [
        "## Both classes (Tables 3 and 4)",
        "Precision / recall / F1 on test.",
        table(("", "B", "C", "macro average"), rows),
    ]


def _ablations(results: Results) -> list[str]:
    rows = (
        [
            name,
            _slashed(row["test"]["B"]),
            _tested(row["test"]),
            _tested(row.get("against CRF", {})),
            _slashed(published.TABLE_6[name]),
        ]
        for name, row in results["ablations"].items()
    )
    header = ("model", "precision / recall / F1", "against its full model", "against the CRF")
    return [
        "## Ablations (Table 6)",
        "On test. `-p` lacks pairing, and `-g` the global features and so the second pass. LR has "
        "scikit-learn's default settings, and the linear SVM balanced class weights. Both take the "
        "CRF's place in the two passes.",
        "![F1 of three learners under four feature sets](experiments.png)",
        table((*header, "the paper"), rows),
    ]


def _errors(results: Results) -> list[str]:
    rows = []
    for pair, counts in results["errors"].items():
        rows += [[pair, *counts.values()], ["the paper", *published.TABLE_7[pair]]]
    header = ("models", "neither is wrong", "only the first", "only the second", "both")
    return [
        "## Errors (Table 7)",
        "Each cell counts gaps between words in the test sentences.",
        table(header, rows),
    ]


def _passes(results: Results) -> list[str]:
    parts = ["## The second pass", _SECOND_PASS_NOTE]
    for design, study in results["second pass"].items():
        rows = (
            [_SECOND_PASSES[name], *_compared(row), _changed(row["test"])]
            for name, row in study["variants"].items()
        )
        in_sample, out_of_fold = study["pass 1 on train"].values()
        parts += [
            f"`{design}`'s design. On train, pass 1 scores {in_sample:.1f} in sample and "
            f"{out_of_fold:.1f} out of fold.",
            table(("", *_COMPARED, "mended / broken on test"), rows),
        ]
    return parts


def _changed(row: Results) -> str:
    return f"{row['mended']} / {row['broken']}" if "mended" in row else ""


def _rst_parsing(results: Results) -> list[str]:
    study = results["propagation"]
    titles = {"weakest": f"{study['weakest']}, the weakest on dev", "gold": "gold"}
    rows = []
    for name, by_measure in study["segmentations"].items():
        cells = [titles.get(name, f"`{name}`")]
        for level in LEVELS:
            scores = [by_measure[f"{level} {measure}"] for measure in MEASURES]
            cells.append(" / ".join(f"{s['f1']:.1f}{'†' * (s['p'] < 0.01)}" for s in scores))
        rows.append(cells)
    for name, figures in published.TABLE_5.items():
        rows.append([f"the paper: {name}", *(_slashed(figures[i : i + 3]) for i in (0, 3, 6))])
    return [
        "## Errors carried into RST parsing (Table 5)",
        "Span / nuclearity / relation F1 on test, by Marcu's RST-Parseval on binarised trees and "
        "by classes of relation. A node is within sentences if its parent lies inside one. "
        "† differs from the `paper` row at p < 0.01.",
        table(("EDUs", "within sentences", "across sentences", "whole text"), rows),
    ]


def _syntax_parsers(results: Results) -> list[str]:
    rows = ([_SYNTAX_SOURCES[trees], *_compared(row)] for trees, row in results["parsers"].items())
    return [
        "## The constituency parser",
        "The paper's design, trained and run on each source of constituency trees.",
        table(("trees", *_COMPARED), rows),
    ]


def _reranking(results: Results) -> list[str]:
    rows = (
        [f"`{design}`", name, *_compared(row)]
        for design, study in results["reranking"].items()
        for name, row in study["variants"].items()
    )
    return [
        "## Reranking",
        "The base is pass 2, trained out of fold. The reranker is a log-linear model of whole EDUs "
        "and their subtrees, trained on out-of-fold candidates. An oracle takes the candidate with "
        "the fewest errors. Dev chose the reranker's penalty, so only its test figure is unbiased.",
        table(("design", "", *_COMPARED), rows),
    ]
