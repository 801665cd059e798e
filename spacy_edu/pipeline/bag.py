"""Segmenting a Dask bag, a partition at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..batch.stream import Reply, shards_of
from ..data.document import Document
from ..data.fields import name_in, without_clashes
from ..errors import EduError, warn
from .documents import TreeWatch
from .requests import Request, answered, request_for


@dataclass(frozen=True)
class PartitionSegmenter:
    answer: Callable[[Sequence[Request]], list[Reply]]
    watch: Callable[[str], None]

    def __call__(self, partition: Iterable[Any]) -> list[Document]:
        documents = (_document(item, number) for number, item in enumerate(partition, start=1))
        results, watch_trees = [], TreeWatch()
        for shard in shards_of(documents, lambda pair: len(pair[0].text)):
            replies = self.answer([request_for(document) for document, _ in shard])
            for (document, fault), reply in zip(shard, replies, strict=True):
                self.watch(watch_trees(document).text)
                results.append(_result(document, fault or reply))
        return results


def _document(item: Any, number: int) -> tuple[Document, Reply | None]:
    """The item as a document, and what is wrong with it."""
    place = f"Item {number} of its partition"
    if isinstance(item, Document):
        return replace(item, place=item.place or place), None
    fields = dict(item) if isinstance(item, Mapping) else {"text": item}
    if isinstance(fields.get("text"), str):
        return Document(name_in(fields), fields.pop("text"), fields=fields, place=place), None
    cause = f'expected a string, a Document or a dict with a "text" string, got {item!r:.60}.'
    return Document(name_in(fields), "", fields=fields, place=place), {"error": cause}


def _result(document: Document, reply: Reply) -> Document:
    try:
        return answered(document, reply)
    except EduError as error:
        warn(str(error))
        fields = without_clashes(document.fields, ["error"]) | {"error": str(error)}
        return replace(document, edus=None, rst_tree=None, fields=fields)
