"""What eRST adds to a discourse tree: signals, and secondary edges.

A node is known here by its extent, which no other node of its tree has.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

Extent = tuple[int, int]  # the index of a span's first EDU, and the index after its last


class Signal(NamedTuple):
    """Something in the text that shows a relation, such as a connective or a question mark.

    type, subtype: its kind, in eRST's terms. Both are "dm", discourse marker, for a connective.
    words: each of its words' character offsets. A signal such as a heading's layout has none.
    status: rstWeb's note on whether it was checked, such as "gold".
    """

    type: str
    subtype: str
    words: tuple[tuple[int, int], ...] = ()
    status: str | None = None

    def to_json(self) -> dict[str, Any]:
        record = {"type": self.type, "subtype": self.subtype, "words": list(map(list, self.words))}
        return record if self.status is None else record | {"status": self.status}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Signal":
        words = tuple((start, end) for start, end in record["words"])
        if not all(type(start) is type(end) is int and 0 <= start < end for start, end in words):
            raise ValueError("bad offsets")
        status = None if record.get("status") is None else str(record["status"])
        return cls(str(record["type"]), str(record["subtype"]), words, status)


class SecondaryEdge(NamedTuple):
    """A relation from one node to another that the tree has no room for, with its signals."""

    source: Extent
    target: Extent
    relation: str
    signals: tuple[Signal, ...] = ()
