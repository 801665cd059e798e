"""Segmenting a Dask bag, a partition at a time."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..document import Document
from ..errors import EduError, EduWarning
from ..formats.fields import beside, name_in
from .stream import shards_of
from .worker import Job, Message, Task, answered, request_for


@dataclass(frozen=True)
class PartitionSegmenter:
    job: Job
    identity: str

    def __call__(self, partition: Iterable[Any]) -> list[Document]:
        documents = (_document(item, number) for number, item in enumerate(partition, start=1))
        results = []
        for shard in shards_of(documents, lambda pair: pair[0]):
            replies = Task(self.job, self.identity, [request_for(d) for d, _ in shard])()
            for (document, fault), reply in zip(shard, replies, strict=True):
                results.append(_result(document, fault or reply))
        return results


def _document(item: Any, number: int) -> tuple[Document, Message | None]:
    """The item as a document, and what is wrong with it."""
    place = f"Item {number} of its partition"
    if isinstance(item, Document):
        return replace(item, place=item.place or place), None
    fields = dict(item) if isinstance(item, Mapping) else {"text": item}
    if isinstance(fields.get("text"), str):
        return Document(name_in(fields), fields.pop("text"), fields=fields, place=place), None
    cause = f'expected a string, a Document or a dict with a "text" string, got {item!r:.60}.'
    return Document(name_in(fields), "", fields=fields, place=place), {"error": cause}


def _result(document: Document, reply: Message) -> Document:
    try:
        return answered(document, reply)
    except EduError as error:
        warnings.warn(str(error), EduWarning, stacklevel=2)
        fields = beside(document.fields, ["error"]) | {"error": str(error)}
        return replace(document, edus=None, fields=fields)
