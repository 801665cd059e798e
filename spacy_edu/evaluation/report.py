"""Comparing two annotations: the report behind `spacy-edu evaluate` and `train`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ..data.document import Document
from ..data.originals import Originals
from ..errors import EduError, raise_fault
from . import tables
from .differences import BoundaryDifference, NodeDifference, boundary_differences, node_differences
from .measures import Annotation, Confusion, Tally, cohen_kappa, visible_before, without_whitespace
from .parseval import ALL, Labels, TreeCounts, TreePair, TreeTally
from .tables import Table, aligned


@dataclass
class ComparedDocument:
    """What a report keeps of one document."""

    name: str
    tally: Tally
    trees: TreePair | None = None
    # These two are filled only in a report that keeps differences.
    gold_text: str = ""
    boundary_differences: list[BoundaryDifference] = field(default_factory=list)


@dataclass
class Report:
    """Collects pairs of a gold and a predicted document, and gives their scores.

    keeps_differences: whether to remember each boundary and node on which the sides differ.
    labels: how discourse relations are compared.
    """

    keeps_differences: bool = False
    labels: Labels = field(default_factory=Labels)

    def __post_init__(self) -> None:
        self.tally = Tally()
        self.raw_text: Confusion | None = None
        # In-sentence figures mean nothing unless the gold annotation marks sentences.
        self.has_sentences = True
        self.compared: list[ComparedDocument] = []
        # Discourse trees: over the EDUs that each side has, and parsed from raw text.
        self.trees, self.raw_trees = TreeTally(self.labels), TreeTally(self.labels)

    @property
    def documents(self) -> int:
        return len(self.compared)

    def add(self, gold: Document, predicted: Document) -> None:
        """Compare the EDUs of two annotations of one text."""
        require_same_text(gold, predicted)
        expected, found = Annotation.of(gold), Annotation.of(predicted)
        # The candidates for a boundary are the gold words, or else the words of both sides.
        if gold.tokens is None:
            expected = replace(expected, words=expected.words | found.words)
        document = ComparedDocument(gold.name, Tally.of(expected, found))
        self.compared.append(document)
        self.tally += document.tally
        self.has_sentences &= gold.sentence_starts is not None or not expected.length
        if self.keeps_differences:
            document.gold_text = gold.text
            document.boundary_differences = list(boundary_differences(gold, expected, found))

    def add_trees(self, gold: Document, predicted: Document) -> None:
        """Compare the discourse trees of the document that was added last."""
        self.compared[-1].trees = self.trees.add(gold, predicted)

    def add_raw_text(self, gold: Document, predicted: Document) -> None:
        """Compare the gold EDUs with those that a model found without gold words or sentences."""
        confusion = Confusion.of(Annotation.of(gold).edus, Annotation.of(predicted).edus)
        self.raw_text = (self.raw_text or Confusion()) + confusion

    def scores(self) -> dict[str, Any]:
        """Give the scores over all the documents. One that cannot be computed is None."""
        scores: dict[str, Any] = {"documents": self.documents, **self.tally.scores()}
        scores["edu_kappa"] = self.tally.in_sentence.kappa()
        if not self.has_sentences:
            scores |= {n: None for n in scores if n.startswith("edu_") and "_all_" not in n}
        scores["edu_all_kappa"] = self.tally.all_boundaries.kappa()
        raw = self.raw_text.prf() if self.raw_text else (None, None, None)
        scores |= dict(zip(("edu_raw_p", "edu_raw_r", "edu_raw_f"), raw, strict=True))
        return scores | self.tree_scores()

    def tree_scores(self) -> dict[str, Any]:
        """Give the scores of the discourse trees, or nothing if none were compared."""
        if not self.trees.pairs:
            return {}
        counts = self.trees.counts()
        raw = self.raw_trees.counts() if self.raw_trees.pairs else None
        by_relation = {
            label: dict(zip("prf", found.prf(), strict=True), gold=found.found + found.missed)
            for label, found in sorted(counts.by_label.items())
        }
        confusion: dict[str, dict[str, int]] = {}
        for (gold, predicted), count in sorted(counts.label_pairs.items()):
            confusion.setdefault(gold, {})[predicted] = count
        return {
            "rst": counts.f1(),
            "rst_raw": raw and raw.f1(),
            "rst_by_relation": by_relation,
            "rst_labels": self.trees.resolved_labels().name,
            "rst_dependencies": counts.attachment_scores(),
            "rst_raw_dependencies": raw and raw.attachment_scores(),
            "rst_kappa": {
                "shared_spans": counts.label_pairs.total(),
                "nuclearity": cohen_kappa(counts.nuclearity_pairs),
                "relation": cohen_kappa(counts.label_pairs),
            },
            "rst_confusion": confusion,
        }

    def document_scores(self) -> list[dict[str, Any]]:
        """Give each document's scores. They include its tree's, if any trees were compared."""
        rows, labels = [], self.trees.label_by_relation()
        for document in self.compared:
            boundaries = document.tally.all_boundaries
            names = "edu_all_p", "edu_all_r", "edu_all_f"
            row: dict[str, Any] = {
                "document": document.name,
                **dict(zip(names, boundaries.prf(), strict=True)),
                "edu_f": document.tally.in_sentence.prf()[2] if self.has_sentences else None,
                "missed": boundaries.missed,
                "spurious": boundaries.spurious,
            }
            if document.trees:
                counts = TreeCounts()
                counts.add(document.trees, labels)
                row |= {"rst": counts.f1()[ALL], "rst_dependencies": counts.attachment_scores()}
            elif self.trees.pairs:
                row |= {"rst": None, "rst_dependencies": None}
            rows.append(row)
        return rows

    def differences(self) -> list[tuple[str, list[BoundaryDifference], list[NodeDifference]]]:
        """List each document in which the sides differ: its name, boundaries and nodes."""
        found, labels = [], self.trees.label_by_relation()
        for document in self.compared if self.keeps_differences else ():
            trees = document.trees
            nodes = list(node_differences(document.gold_text, trees, labels)) if trees else []
            if document.boundary_differences or nodes:
                found.append((document.name, document.boundary_differences, nodes))
        return found

    def tree_tables(self) -> list[Table]:
        """Give the tables that sum up the discourse trees, with Parseval's first."""
        if not (scores := self.tree_scores()):
            return []
        makers = tables.parseval_table, tables.dependency_table, tables.kappa_table
        return [make(scores) for make in (*makers, tables.relation_table)]

    def document_tables(self) -> list[Table]:
        """Give the tables with a row for each document, if there are several."""
        if self.documents < 2:
            return []
        rows = self.document_scores()
        of_trees = [tables.document_tree_table(rows)] if self.trees.pairs else []
        return [*of_trees, tables.document_boundary_table(rows)]

    def table(self) -> Table:
        """Give the table that sums up the EDUs."""
        return tables.boundary_table(self.scores())

    def __str__(self) -> str:
        return "\n\n".join(map(aligned, [self.table(), *self.tree_tables()[:1]]))


def evaluate_model(
    segment: Callable[[Document], Document],
    gold: Iterable[Document],
    report: Report,
    *,
    raw_text: bool,
    on_fault: Callable[[EduError], None] = raise_fault,
    parse: Callable[[Document], Document] | None = None,
) -> Report:
    """Score a model on gold documents, and add the results to the report.

    Each document is segmented with its gold words and sentences and, with `raw_text`, again without
    them. Where it has a discourse tree, `parse` builds one over the gold EDUs, and another over the
    EDUs found in raw text.
    """
    for document in gold:
        try:
            document.require_edus()
            predicted = segment(replace(document, originals=Originals()))
        except EduError as error:
            on_fault(error)
            continue
        report.add(document, predicted)
        if parse and document.rst_tree:
            report.add_trees(document, parse(document))
        if not raw_text:
            continue
        if document.tokens is not None or document.sentence_starts is not None:
            predicted = segment(Document(document.name, document.text))
        report.add_raw_text(document, predicted)
        if parse and document.rst_tree:
            report.raw_trees.add(document, parse(predicted))
    return report


def require_same_text(gold: Document, predicted: Document) -> None:
    """Raise an error that shows the first place where the texts differ, whitespace aside."""
    texts = [without_whitespace(document.text) for document in (gold, predicted)]
    if texts[0] != texts[1]:
        differing = (i for i, (a, b) in enumerate(zip(*texts, strict=False)) if a != b)
        same = next(differing, min(map(len, texts)))
        lines = [f"The two texts of {gold.name} differ. Mend one so that their characters agree:"]
        for document in (gold, predicted):
            offset = visible_before(document.text).index(same)
            excerpt = " ".join(document.text[max(0, offset - 30) : offset + 30].split())
            lines.append(f"  {document.place}, at character {offset}: {excerpt!r}")
        raise EduError("\n".join(lines))
