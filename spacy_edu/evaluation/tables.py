"""Laying out a report's scores as tables: lists of rows of text, with the header first."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .parseval import MEASURES

Table = list[list[str]]
Scores = Mapping[str, Any]
_MEASURE_TITLES = "span", "nucleus", "relation", "all three"
_LABEL_TITLES = {"gum": "GUM's class", "rst-dt": "RST-DT's class"}


def boundary_table(scores: Scores) -> Table:
    """Show each measure of the EDUs' boundaries that could be computed."""
    rows = [[f"{scores['documents']} document(s)", "precision", "recall", "F1", "kappa"]]
    for title, name in (
        ("in-sentence (B class)", "edu"),
        ("  C class", "edu_c"),
        ("  macro average", "edu_macro"),
        ("all boundaries", "edu_all"),
        ("raw text", "edu_raw"),
        ("exact spans", "spans_edu"),
    ):
        if scores[f"{name}_f"] is not None:
            figures = _percentages(scores[f"{name}_{letter}"] for letter in "prf")
            rows.append([title, *figures, _kappa(scores.get(f"{name}_kappa"))])
    return rows


def parseval_table(scores: Scores) -> Table:
    """Show Parseval F1 at each level of the trees."""
    rows = [["trees, Parseval F1", *_MEASURE_TITLES]]
    for prefix, by_level in (("", scores["rst"]), ("raw text: ", scores["rst_raw"] or {})):
        for level, f1 in by_level.items():
            rows.append([prefix + level, *_percentages(f1[measure] for measure in MEASURES)])
    return rows


def dependency_table(scores: Scores) -> Table:
    """Show the unlabelled and the labelled attachment score."""
    rows = [["dependencies", "UAS", "LAS"]]
    for title, name in (("all", "rst_dependencies"), ("raw text: all", "rst_raw_dependencies")):
        if scores[name]:
            rows.append([title, *_percentages(scores[name].values())])
    return rows


def kappa_table(scores: Scores) -> Table:
    """Show the agreement on the labels of the spans that both sides have."""
    kappa = scores["rst_kappa"]
    return [
        [f"{kappa['shared_spans']} shared span(s)", "nucleus", "relation"],
        ["kappa", _kappa(kappa["nuclearity"]), _kappa(kappa["relation"])],
    ]


def relation_table(scores: Scores) -> Table:
    """Show each label's scores, the highest F1 first."""
    title = _LABEL_TITLES.get(scores["rst_labels"], "relation")
    rows = [[title, "precision", "recall", "F1", "in gold"]]
    for label, found in sorted(scores["rst_by_relation"].items(), key=lambda pair: -pair[1]["f"]):
        rows.append([label, *_percentages(found[letter] for letter in "prf"), str(found["gold"])])
    return rows


def confusion_labels(confusion: Mapping[str, Mapping[str, int]]) -> list[str]:
    """List the labels that either side gives to a shared span."""
    return sorted({*confusion, *(label for row in confusion.values() for label in row)})


def confusion_table(scores: Scores) -> Table:
    """Show how often each gold label met each predicted one. Columns go by the rows' numbers."""
    confusion = scores["rst_confusion"]
    labels = confusion_labels(confusion)
    rows = [["gold (row), predicted (column)", *(str(i + 1) for i in range(len(labels)))]]
    for number, gold in enumerate(labels, start=1):
        counts = (str(confusion.get(gold, {}).get(predicted, ".")) for predicted in labels)
        rows.append([f"{number:>2} {gold}", *counts])
    return rows


def document_boundary_table(documents: Sequence[Scores]) -> Table:
    """Show each document's scores over all boundaries, the lowest F1 first."""
    rows = [["all boundaries in", "precision", "recall", "F1", "missed", "spurious"]]
    for scores in sorted(documents, key=lambda scores: scores["edu_all_f"]):
        figures = _percentages(scores[f"edu_all_{letter}"] for letter in "prf")
        rows.append([scores["document"], *figures, str(scores["missed"]), str(scores["spurious"])])
    return rows


def document_tree_table(documents: Sequence[Scores]) -> Table:
    """Show the scores of each document's tree, the lowest F1 on all three first."""
    rows = [["tree of", *_MEASURE_TITLES, "UAS", "LAS"]]
    with_trees = (scores for scores in documents if scores["rst"])
    for scores in sorted(with_trees, key=lambda scores: scores["rst"]["full"]):
        figures = _percentages([*scores["rst"].values(), *scores["rst_dependencies"].values()])
        rows.append([scores["document"], *figures])
    return rows


def aligned(table: Table, cell_width: int = 10) -> str:
    """Print a table in columns. A cell gets at least `cell_width` characters."""
    title_width = max(22, *(len(row[0]) for row in table))
    width = max([cell_width, *(len(cell) + 1 for row in table for cell in row[1:])])
    rows = ((title.ljust(title_width), *(c.rjust(width) for c in cells)) for title, *cells in table)
    return "\n".join("".join(row).rstrip() for row in rows)


def _percentages(shares: Iterable[float]) -> list[str]:
    return [f"{100 * share:.1f}" for share in shares]


def _kappa(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"
