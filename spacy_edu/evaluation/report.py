"""Comparing annotations: the report behind `spacy-edu evaluate` and `train`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..data.document import Document
from ..data.originals import Originals
from ..errors import EduError, raise_fault
from .measures import Annotation, Confusion, Tally, visible_before, without_whitespace
from .parseval import MEASURES, TreeTally

CONTEXT_CHARACTERS = 70
Difference = tuple[str, str, str]


@dataclass
class Report:
    tally: Tally = field(default_factory=Tally)
    raw_text: Confusion | None = None
    # In-sentence figures mean nothing unless the gold annotation marks sentences.
    has_sentences: bool = True
    # Each document's name, and its own counts.
    by_document: list[tuple[str, Tally]] = field(default_factory=list)
    keeps_differences: bool = False
    differences: dict[str, list[Difference]] = field(default_factory=dict)
    # Discourse trees, over the EDUs that each side has, and parsed from raw text.
    trees: TreeTally = field(default_factory=TreeTally)
    raw_trees: TreeTally = field(default_factory=TreeTally)

    @property
    def documents(self) -> int:
        return len(self.by_document)

    def add(self, gold: Document, predicted: Document) -> None:
        _require_same_text(gold, predicted)
        # Candidates are the gold words, or else the prediction's.
        expected = Annotation.of(gold)
        found = Annotation.of(predicted)
        if gold.tokens is None:
            expected = replace(expected, words=expected.words | found.words)
        self.by_document.append((gold.name, Tally.of(expected, found)))
        self.tally += self.by_document[-1][1]
        self.has_sentences &= gold.sentence_starts is not None or not expected.length
        if self.keeps_differences and expected.edus != found.edus:
            self.differences.setdefault(gold.name, []).extend(_differences(gold, expected, found))

    def add_raw_text(self, gold: Document, predicted: Document) -> None:
        confusion = Confusion.of(Annotation.of(gold).edus, Annotation.of(predicted).edus)
        self.raw_text = (self.raw_text or Confusion()) + confusion

    def scores(self) -> dict[str, Any]:
        scores: dict[str, Any] = {"documents": self.documents, **self.tally.scores()}
        scores["edu_kappa"] = self.tally.in_sentence.kappa()
        if not self.has_sentences:
            scores |= {n: None for n in scores if n.startswith("edu_") and "_all_" not in n}
        scores["edu_all_kappa"] = self.tally.all_boundaries.kappa()
        raw = self.raw_text.prf() if self.raw_text else (None, None, None)
        scores |= dict(zip(("edu_raw_p", "edu_raw_r", "edu_raw_f"), raw, strict=True))
        return scores | self.tree_scores()

    def tree_scores(self) -> dict[str, Any]:
        """Empty unless trees were compared."""
        if not self.trees.counts:
            return {}
        by_relation = {
            name: dict(zip("prf", own.prf(), strict=True)) | {"gold": own.found + own.missed}
            for name, own in sorted(self.trees.relations.items())
        }
        raw = self.raw_trees.f1() or None
        return {"rst": self.trees.f1(), "rst_raw": raw, "rst_by_relation": by_relation}

    def tree_tables(self) -> list[list[list[str]]]:
        if not (scores := self.tree_scores()):
            return []
        levels = [["trees, Parseval F1", "span", "nucleus", "relation", "all three"]]
        for prefix, by_level in (("", scores["rst"]), ("raw text: ", scores["rst_raw"] or {})):
            for level, own in by_level.items():
                levels.append([prefix + level, *(f"{100 * own[name]:.1f}" for name in MEASURES)])
        relations = [["relation", "precision", "recall", "F1", "in gold"]]
        for name, own in sorted(scores["rst_by_relation"].items(), key=lambda pair: -pair[1]["f"]):
            relations.append([name, *(f"{100 * own[x]:.1f}" for x in "prf"), str(own["gold"])])
        return [levels, relations]

    def table(self) -> list[list[str]]:
        scores = self.scores()
        rows = [[f"{self.documents} document(s)", "precision", "recall", "F1", "kappa"]]
        for title, name in (
            ("in-sentence (B class)", "edu"),
            ("  C class", "edu_c"),
            ("  macro average", "edu_macro"),
            ("all boundaries", "edu_all"),
            ("raw text", "edu_raw"),
            ("exact spans", "spans_edu"),
        ):
            if scores[f"{name}_f"] is not None:
                kappa = scores.get(f"{name}_kappa")
                figures = [f"{100 * scores[f'{name}_{letter}']:.1f}" for letter in "prf"]
                rows.append([title, *figures, "" if kappa is None else f"{kappa:.3f}"])
        return rows

    def document_scores(self) -> list[dict[str, Any]]:
        return [
            {
                "document": name,
                **{
                    f"edu_all_{letter}": own
                    for letter, own in zip("prf", tally.all_boundaries.prf(), strict=True)
                },
                "edu_f": tally.in_sentence.prf()[2] if self.has_sentences else None,
                "missed": tally.all_boundaries.missed,
                "spurious": tally.all_boundaries.spurious,
            }
            for name, tally in self.by_document
        ]

    def document_table(self) -> list[list[str]]:
        """By all boundaries, the lowest F1 first."""
        rows = [["all boundaries in", "precision", "recall", "F1", "missed", "spurious"]]
        for own in sorted(self.document_scores(), key=lambda own: own["edu_all_f"]):
            figures = [f"{100 * own[f'edu_all_{letter}']:.1f}" for letter in "prf"]
            rows.append([own["document"], *figures, str(own["missed"]), str(own["spurious"])])
        return rows

    def __str__(self) -> str:
        return "\n\n".join(map(aligned, [self.table(), *self.tree_tables()[:1]]))


def aligned(table: list[list[str]]) -> str:
    width = max(22, *(len(row[0]) for row in table))
    rows = ((title.ljust(width), *(c.rjust(10) for c in cells)) for title, *cells in table)
    return "\n".join("".join(row).rstrip() for row in rows)


def evaluate_model(
    segment: Callable[[Document], Document],
    gold: Iterable[Document],
    report: Report,
    *,
    raw_text: bool,
    on_fault: Callable[[EduError], None] = raise_fault,
    parse: Callable[[Document], Document] | None = None,
) -> Report:
    """Segment each document with its given words and sentences, and again as raw text.

    One that has a tree is parsed too: over its own EDUs, and over those from raw text.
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
            report.trees.add(document, parse(document))
        if not raw_text:
            continue
        if document.tokens is not None or document.sentence_starts is not None:
            predicted = segment(Document(document.name, document.text))
        report.add_raw_text(document, predicted)
        if parse and document.rst_tree:
            report.raw_trees.add(document, parse(predicted))
    return report


def _require_same_text(gold: Document, predicted: Document) -> None:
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


def _differences(gold: Document, expected: Annotation, found: Annotation) -> Iterator[Difference]:
    offsets = [i for i, character in enumerate(gold.text) if not character.isspace()]
    gold_starts = {offsets[start] for start in expected.edus}

    def excerpt(start: int, end: int) -> str:
        marked = ("| " * (i in gold_starts and i > start) + gold.text[i] for i in range(start, end))
        return " ".join("".join(marked).split())

    for start in sorted(expected.edus ^ found.edus):
        offset = offsets[start]
        before = excerpt(max(0, offset - CONTEXT_CHARACTERS), offset)
        after = excerpt(offset, min(len(gold.text), offset + CONTEXT_CHARACTERS))
        if offset > CONTEXT_CHARACTERS:
            before = "… " + before.partition(" ")[2]
        if offset + CONTEXT_CHARACTERS < len(gold.text):
            after = (after.rpartition(" ")[0] or after) + " …"
        yield "missed" if start in expected.edus else "spurious", before, after
