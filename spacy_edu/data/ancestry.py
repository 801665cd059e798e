"""The record of all that an encoder has learnt from, which decides who may use it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

# Stands for the sources of a teacher or a start that kept no record of them.
UNRECORDED = "unrecorded"


@dataclass(frozen=True)
class Ancestry:
    """What an encoder learnt from: by itself, through its teachers, and through its start.

    pretrained: the names of the published models that any of them began as.
    documents: the annotated documents, with those reserved for the CRFs, as a map from each one's
        fingerprint to its name. The name is "" if it is not known.
    texts: the names of the files of plain text that a teacher labelled.
    """

    pretrained: frozenset[str] = frozenset()
    documents: Mapping[str, str] = field(default_factory=dict)
    texts: frozenset[str] = frozenset()

    @classmethod
    def of_fingerprints(cls, fingerprints: Iterable[str]) -> "Ancestry":
        return cls(documents=dict.fromkeys(fingerprints, ""))

    @classmethod
    def unrecorded(cls, fingerprints: Iterable[str]) -> "Ancestry":
        """Give the ancestry of a model of which only these training documents are known."""
        unknown = frozenset({UNRECORDED})
        return cls(unknown, texts=unknown) | cls.of_fingerprints(fingerprints)

    def __or__(self, other: "Ancestry") -> "Ancestry":
        return self.union([other])

    def union(self, others: Iterable["Ancestry"]) -> "Ancestry":
        """Add any number of other records to this one, in one pass."""
        pretrained, documents, texts = set(self.pretrained), dict(self.documents), set(self.texts)
        for other in others:
            pretrained |= other.pretrained
            texts |= other.texts
            for key, name in other.documents.items():
                documents[key] = name or documents.get(key, "")
        return Ancestry(frozenset(pretrained), documents, frozenset(texts))

    def as_record(self) -> dict[str, Any]:
        return {
            "pretrained": sorted(self.pretrained),
            "documents": dict(sorted(self.documents.items())),
            "texts": sorted(self.texts),
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Ancestry":
        pretrained, texts = (frozenset(map(str, record[key])) for key in ("pretrained", "texts"))
        return cls(pretrained, dict(record["documents"]), texts)
