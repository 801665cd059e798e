"""Segments a Dask bag, a partition at a time."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..data.document import Document
from ..data.fields import name_in, without_clashes
from ..errors import EduError, warn
from .findings import Failure, Reply
from .runners import Answer, shards_of
from .watches import DroppedTreeWatch, LanguageWatch
from .workers import essentials


@dataclass(frozen=True)
class PartitionSegmenter:
    """The function that Dask runs on each partition. It gives a Document for each item.

    answer: segments a shard.
    language: the model's language.
    """

    answer: Answer
    language: str

    def __call__(self, partition: Iterable[Any]) -> list[Document]:
        documents = (_document(item, number) for number, item in enumerate(partition, start=1))
        results, watch_trees = [], DroppedTreeWatch()
        watch_language = LanguageWatch(self.language)
        for shard in shards_of(documents, lambda pair: len(pair[0].text)):
            replies = self.answer([essentials(document) for document, _ in shard])
            for (document, fault), reply in zip(shard, replies, strict=True):
                watch_language(watch_trees(document).text)
                results.append(_result(document, fault or reply))
        return results


def _document(item: Any, number: int) -> tuple[Document, Failure | None]:
    """Make a document of an item, and say what is wrong with the item, if anything."""
    place = f"Item {number} of its partition"
    if isinstance(item, Document):
        return replace(item, place=item.place or place), None
    fields = dict(item) if isinstance(item, Mapping) else {"text": item}
    if isinstance(fields.get("text"), str):
        return Document(name_in(fields), fields.pop("text"), fields=fields, place=place), None
    cause = f'expected a string, a Document or a dict with a "text" string, got {item!r:.60}.'
    return Document(name_in(fields), "", fields=fields, place=place), Failure(cause)


def _result(document: Document, reply: Reply) -> Document:
    """Give the document with the reply's EDUs, or else with the failure in its fields."""
    try:
        return reply.added_to(document)
    except EduError as error:
        warn(str(error))
        fields = without_clashes(document.fields, ["error"]) | {"error": str(error)}
        return replace(document, edus=None, rst_tree=None, fields=fields)
