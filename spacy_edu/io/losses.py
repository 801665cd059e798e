"""Warnings for annotation that does not reach the output."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from ..data.document import Document
from ..errors import warn
from ..formats.catalogue import FORMATS, TREE_FORMATS

Source = TypeVar("Source")


def warning_of_losses(
    documents: Iterable[tuple[Source, Document]], format_name: str
) -> Iterator[tuple[Source, Document]]:
    """Each kind of loss gets one warning, at the first document that has it."""
    said = set()
    for source, document in documents:
        losses = []
        if document.rst_tree and not FORMATS[format_name].holds_trees:
            fix = f"To keep trees, write one of: {', '.join(TREE_FORMATS)}."
            losses.append(f"{format_name} has no place for its discourse tree. {fix}")
        if unread := document.originals.unread:
            losses.append(f"its {' and '.join(unread)} are not carried over. Keep the original.")
        for loss in (own for own in losses if own not in said):
            said.add(loss)
            warn(f"{document.place or document.name or 'A document'}: {loss}")
        yield source, document
