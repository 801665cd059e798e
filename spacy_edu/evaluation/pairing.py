"""Which document of a second annotation belongs to which gold one."""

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
    """Documents pair by name and text, else by text, else by name. One on each side always pair."""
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
                number = next((n for n in candidates if _echoes(free[n], document)), candidates[0])
                candidates.remove(number)
                partners[index] = free.pop(number)
    for index, document in enumerate(gold):
        if index not in partners:
            # Its text was edited. The name may still find it, and the difference be shown.
            edited = next((n for n, other in free.items() if _echoes(other, document)), None)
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


def _echoes(document: Document, gold: Document) -> bool:
    own, wanted = (re.sub(r"[\W_]+", " ", f" {d.name} ") for d in (document, gold))
    return wanted in own
