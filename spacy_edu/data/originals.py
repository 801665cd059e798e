"""What a reader keeps of a file, so that writing the same format again loses nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass
class ConlluSentence:
    """A sentence's lines: its comments, and its rows cut into columns."""

    line: int
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    is_broken: bool = False

    def words(self) -> list[list[str]]:
        """Give the rows that are neither multiword tokens nor empty nodes."""
        return [row for row in self.rows if row[0].isdecimal()]


@dataclass(frozen=True)
class Originals:
    """The lines of a CoNLL-U or .tok file, or the Doc, that a Document was read from."""

    conllu: Sequence[ConlluSentence] = ()
    tok: Sequence[ConlluSentence] = ()
    doc: "Doc | None" = None
    # An rs3 file's inventory: each name, and "rst" or "multinuc".
    relations: Sequence[tuple[str, str]] = ()
    # An rs4 file's inventory of signals: each type, with each of its subtypes.
    signal_types: Sequence[tuple[str, str]] = ()
    # What the file has and no format of ours can hold, for a warning.
    unread: Sequence[str] = ()

    def with_relations_of(self, other: "Originals") -> "Originals":
        """Give these originals with the other's relations added to their inventory."""
        return replace(self, relations=list(dict.fromkeys([*self.relations, *other.relations])))

    def to_plain(self) -> dict[str, Any]:
        return vars(self) | {key: list(map(vars, getattr(self, key))) for key in ("conllu", "tok")}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Originals":
        sentences: dict[str, Any] = {
            key: tuple(ConlluSentence(**s) for s in plain[key]) for key in ("conllu", "tok")
        }
        return cls(**plain | sentences)
