"""Pairing each gold document with its counterpart in a second annotation."""

import re
from collections import defaultdict
from collections.abc import Callable

from ..data.document import Document
from ..errors import EduError, raise_fault, some_of, warn
from .measures import without_whitespace


def paired(
    gold: list[Document],
    predicted: list[Document],
    on_fault: Callable[[EduError], None] = raise_fault,
) -> list[tuple[Document, Document]]:
    """Pair the documents by name and text, else by text alone, else by name alone.

    If each side has just one document, they always pair. A gold document that is left over is
    reported to `on_fault`.
    """
    if len(gold) == len(predicted) == 1:
        return [(gold[0], predicted[0])]
    partners: dict[int, Document] = {}
    free = dict(enumerate(predicted))
    for key in (lambda d: (d.name, _text(d)), _text, lambda d: d.name):
        waiting = defaultdict(list)
        for number, document in free.items():
            waiting[key(document)].append(number)
        for index, document in enumerate(gold):
            if index not in partners and (candidates := waiting[key(document)]):
                # Among copies of one text, an export such as project_name_user has the name in it.
                named = (n for n in candidates if _contains_name(free[n], document))
                number = next(named, candidates[0])
                candidates.remove(number)
                partners[index] = free.pop(number)
    for index, document in enumerate(gold):
        if index not in partners:
            # Its text was edited. The name may still find it, and the difference be shown.
            named = (n for n, other in free.items() if _contains_name(other, document))
            edited = next(named, None)
            if edited is None:
                cause = (
                    f"no prediction is named {document.name!r} or has its text. Give each "
                    "predicted file or document the name of its gold one."
                )
                on_fault(EduError(f"{document.place}: {cause}"))
            else:
                partners[index] = free.pop(edited)
    texts = set(map(_text, gold))
    if spare := [document.place for document in free.values() if _text(document) in texts]:
        warn(f"Not scored, as another prediction has the same text: {some_of(spare)}.")
    return [(document, partners[index]) for index, document in enumerate(gold) if index in partners]


def _text(document: Document) -> str:
    return without_whitespace(document.text)


def _contains_name(document: Document, gold: Document) -> bool:
    """Tell whether the gold document's name stands, as whole words, in this document's name."""
    name, gold_name = (re.sub(r"[\W_]+", " ", f" {d.name} ") for d in (document, gold))
    return gold_name in name
