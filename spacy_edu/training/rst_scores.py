"""Runs a discourse parser on held-out trees, to print its scores or to calibrate it."""

from collections.abc import Sequence
from dataclasses import replace

from ..data.document import Document, Tokenise
from ..data.progress import progress
from ..evaluation.report import Report, aligned
from ..models.rst_model import RstModel
from ..models.settings import RstSettings
from ..models.stages import load_rst_stage
from ..models.terms import obstacle_to_commercial_use
from ..rst.confidence import Calibration
from .rst_examples import ancestry_of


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


def calibrated(model: RstModel, documents: Sequence[Document], tokenise: Tokenise) -> RstModel:
    """Fit the correction of a parser's scores to documents that it has not learnt from.

    A parser that a company may use stays so, as it is fitted to no non-commercial document.
    """
    if not obstacle_to_commercial_use(model.ancestry):
        documents = [d for d in documents if not obstacle_to_commercial_use(ancestry_of(d))]
    stage = load_rst_stage(model.calibrated(Calibration()), RstSettings())
    pairs = [
        (found, document.rst_tree)
        for document in progress(documents, "Calibrating", unit="doc", delay=10)
        if document.rst_tree and (found := stage(document.tokenised(tokenise)).tree)
    ]
    return model.calibrated(Calibration.fitted(pairs))
