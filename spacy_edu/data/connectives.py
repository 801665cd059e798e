"""Discourse connectives as plain data, in the scheme of the Penn Discourse Treebank (PDTB) 3."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import EduError
from .pickling import public

# The usual key in `doc.spans` and in a JSON record, and the version of what both hold.
CONNECTIVES_KEY = "connectives"
CONNECTIVES_VERSION_KEY, CONNECTIVES_VERSION = "connectives_format", 1
Offsets = tuple[int, int]
# An argument's stretches of text, in order. An annotator's may have gaps, and ours never has.
Argument = tuple[Offsets, ...]


@public
class Connective(NamedTuple):
    """A word or phrase that marks a discourse relation, such as "because" or "as soon as".

    Each half of a pair, such as "either … or", is a connective with the same senses and arguments.

    start, end: its character offsets in the document's text.
    senses: its full senses, such as "Contingency.Cause.Reason". The finder gives one. An annotator
        may give two, and DISRPT's files give none.
    arguments: PDTB's Arg1 and Arg2, if they are known. Arg2 is the connective's own clause.
    score: the probability that it is a connective with this `label`, or None for an annotator's.
    """

    start: int
    end: int
    senses: tuple[str, ...] = ()
    arguments: tuple[Argument, ...] = ()
    score: float | None = None

    @property
    def sense(self) -> str:
        """Its first sense, or "" if it has none."""
        return self.senses[0] if self.senses else ""

    @property
    def label(self) -> str:
        """Its sense without the direction, such as "Contingency.Cause"."""
        return second_level(self.sense)

    def to_json(self, text: str) -> dict[str, Any]:
        """Describe it as JSON Lines does. `text` is the document's."""

        def stretch(start: int, end: int) -> dict[str, Any]:
            return {"start_char": start, "end_char": end, "text": text[start:end]}

        def argument(parts: Argument) -> dict[str, Any] | None:
            gaps = {"parts": [stretch(*part) for part in parts]} if len(parts) > 1 else {}
            return stretch(parts[0][0], parts[-1][1]) | gaps if parts else None

        return stretch(self.start, self.end) | {
            "label": self.label or None,
            "sense": self.sense or None,
            **({"other_senses": list(self.senses[1:])} if self.senses[1:] else {}),
            "score": None if self.score is None else round(self.score, 4),
            "arguments": list(map(argument, self.arguments)),
        }

    @classmethod
    def from_json(cls, record: Mapping[str, Any], text: str) -> "Connective":
        """Check and read what `to_json` gave. A fault is a ValueError, TypeError or KeyError."""

        def offsets(stretch: Mapping[str, Any]) -> Offsets:
            start, end = stretch["start_char"], stretch["end_char"]
            if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
                raise ValueError("offsets outside the text")
            if stretch.get("text", text[start:end]) != text[start:end]:
                raise ValueError("offsets of another text")
            return start, end

        def argument(given: Mapping[str, Any] | None) -> Argument:
            return () if given is None else tuple(map(offsets, {**given}.get("parts", [given])))

        place, score = offsets(record), record.get("score")
        senses = [record.get("sense") or record.get("label"), *record.get("other_senses", ())]
        arguments = tuple(map(argument, record.get("arguments", ())))
        if len(arguments) not in (0, 2) or not (score is None or 0 <= score <= 1):
            raise ValueError("bad arguments or score")
        return cls(*place, tuple(map(str, filter(None, senses))), arguments, score)


def require_version(version: object) -> None:
    if version != CONNECTIVES_VERSION:
        raise EduError(f"These connectives have version {version!r:.20}. Upgrade spacy-edu.")


def second_level(sense: str) -> str:
    return ".".join(sense.split(".")[:2])
