"""Prints how well a discourse parser does on held-out trees, before and after training."""

from collections.abc import Sequence
from dataclasses import replace

from ..data.document import Document, Tokenise
from ..data.progress import progress
from ..evaluation.report import Report, aligned
from ..models.rst_model import RstModel
from ..models.settings import RstSettings
from ..models.stages import load_rst_stage


def print_rst_scores(
    title: str,
    model: RstModel,
    documents: Sequence[Document],
    tokenise: Tokenise,
    encoder_path: str | None = None,
) -> None:
    """Parse each document over its gold EDUs, and print the Parseval scores under a title."""
    report, stage = Report(), load_rst_stage(model, RstSettings(encoder_path=encoder_path))
    for document in progress(documents, "Evaluating", unit="doc", delay=10):
        tree = stage(document.tokenised(tokenise)).tree
        report.trees.add(document, replace(document, rst_tree=tree))
    for table in report.tree_tables()[:1]:
        print(f"{title}, over gold EDUs\n{aligned(table)}\n", flush=True)
