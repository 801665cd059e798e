"""Prints how well a discourse parser does on held-out trees, before and after training."""

from collections.abc import Sequence

from ..data.document import Document, Tokenise
from ..data.progress import progress
from ..evaluation.report import Report, aligned
from ..models.rst_runtime import RstRuntime


def print_rst_scores(
    title: str, runtime: RstRuntime, documents: Sequence[Document], tokenise: Tokenise
) -> None:
    """Parse each document over its gold EDUs, and print the Parseval scores under a title."""
    report = Report()
    for document in progress(documents, "Evaluating", unit="doc", delay=10):
        report.trees.add(document, runtime.stage()(document.tokenised(tokenise)))
    for table in report.tree_tables()[:1]:
        print(f"{title}, over gold EDUs\n{aligned(table)}\n", flush=True)
