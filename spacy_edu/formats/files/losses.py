"""Warns of annotation that does not reach the output."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from ...data.document import Document
from ...errors import warn
from ...rst.dependencies import first_nucleus_relations
from ..catalogue import FORMATS, TREE_FORMATS

File = TypeVar("File")


def warning_of_losses(
    documents: Iterable[tuple[File, Document]], format_name: str
) -> Iterator[tuple[File, Document]]:
    """Pass the documents on. Warn of each kind of loss once, at the first document that has it."""
    said = set()
    for file, document in documents:
        for loss in _losses(document, format_name):
            if loss not in said:
                said.add(loss)
                warn(f"{document.place or document.name or 'A document'}: {loss}")
        yield file, document


def _losses(document: Document, format_name: str) -> Iterator[str]:
    tree = document.rst_tree
    if tree and not FORMATS[format_name].holds_trees:
        fix = f"To keep trees, write one of: {', '.join(TREE_FORMATS)}."
        yield f"{format_name} has no place for its discourse tree. {fix}"
    if tree and format_name in ("csv", "tsv") and first_nucleus_relations(tree):
        yield (
            "a list's nuclei have different relations, and a table has no place for the first "
            "nucleus's. To keep it, write rs3 or jsonl."
        )
    has_signals = tree and (tree.signals or tree.secondary_edges)
    if has_signals and format_name in ("rs3", "dis", "rsd", "csv", "tsv"):
        yield (
            f"{format_name} has no place for its signals and secondary edges. To keep them, write "
            "rs4, jsonl or spacy."
        )
    if unread := document.originals.unread:
        yield f"its {' and '.join(unread)} are not carried over. Keep the original."
