"""The connectives in CoNLL-U's MISC column: GUM's `PDTB=`, and DISRPT's `Conn=` labels."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from ...data.connectives import Argument, Connective, Offsets
from ...data.document import Document
from ...data.originals import ConlluSentence

_LABEL = re.compile(r"(?:^|\|)(?:Conn=(?:([BI])-conn|O)|Seg=([BI])-conn)\b", re.IGNORECASE)
_PDTB = re.compile(r"(?:^|\|)PDTB=([^|]*)")
_RANGES = r"[0-9]{1,9}(?:-[0-9]{1,9})?(?:,[0-9]{1,9}(?:-[0-9]{1,9})?)*"
# The type, the sense, the connective, its words, and the words of each argument.
_EXPLICIT = re.compile(rf"Explicit:([^:]+):[^:]*:({_RANGES}):({_RANGES}):({_RANGES})")


def marked_connectives(
    blocks: Sequence[ConlluSentence], tokens: Sequence[Offsets]
) -> list[Connective] | None:
    """Read the connectives from each word's MISC column. Give None if there is no such annotation.

    Where a file has both kinds, the labels say which words are connectives. `PDTB=` adds senses.
    """
    miscs = [row[-1] for block in blocks for row in block.words()]
    relations = [found[1] for misc in miscs if "PDTB=" in misc and (found := _PDTB.search(misc))]
    explicit = _explicit((item for items in relations for item in items.split(";")), tokens)
    labels = [_LABEL.search(misc) if "onn" in misc else None for misc in miscs]
    if not any(labels):
        return sorted(explicit.values()) if relations else None
    spans, is_open = list[Offsets](), False
    for label, (start, end) in zip(labels, tokens, strict=True):
        letter = (label[1] or label[2] or "O").upper() if label else "O"
        if letter == "B":
            spans.append((start, end))
        elif letter == "I" and is_open:  # DISRPT's scorer ignores an I that follows no B
            spans[-1] = spans[-1][0], end
        is_open = letter == "B" or (is_open and letter == "I")
    return [explicit.get(span) or Connective(*span) for span in spans]


def _explicit(relations: Iterable[str], tokens: Sequence[Offsets]) -> dict[Offsets, Connective]:
    """Give the connectives of the explicit relations. One with a gap is taken as its parts.

    Words are counted from 1 through the document. A relation that names a word past the end is
    skipped, as in a file that was cut from a longer one.
    """
    connectives: dict[Offsets, Connective] = {}
    for found in filter(None, map(_EXPLICIT.fullmatch, relations)):
        parts, *arguments = (_stretches(ranges, tokens) for ranges in found.groups()[1:])
        for span in parts if all(arguments) else ():
            earlier = connectives.get(span) or Connective(*span, (), tuple(arguments))
            senses = tuple(dict.fromkeys([*earlier.senses, found[1]]))
            connectives[span] = earlier._replace(senses=senses)
    return connectives


def _stretches(ranges: str, tokens: Sequence[Offsets]) -> Argument:
    """Turn word numbers such as "3,5-9" into offsets. Give none if the document lacks a word."""
    edges = [(int(r.partition("-")[0]), int(r.rpartition("-")[2])) for r in ranges.split(",")]
    if not all(1 <= first <= last <= len(tokens) for first, last in edges):
        return ()
    return tuple((tokens[first - 1][0], tokens[last - 1][1]) for first, last in edges)


def with_conn_labels(blocks: list[ConlluSentence], document: Document) -> list[ConlluSentence]:
    """Mark the document's connectives in the blocks, unless the blocks hold exactly those."""
    tokens = document.tokens_or_words()
    if document.connectives is None or document.connectives == marked_connectives(blocks, tokens):
        return blocks
    starts, labels = [start for start, _ in tokens], ["Conn=O"] * len(tokens)
    for found in document.connectives:
        inside = range(bisect_right(starts, found.start) - 1, bisect_left(starts, found.end))
        for word in inside:
            labels[word] = "Conn=B-conn" if word == inside.start else "Conn=I-conn"
    remaining = iter(labels)

    def labelled(row: list[str]) -> list[str]:
        items = [item for item in row[-1].split("|") if item != "_" and not _LABEL.match(item)]
        items += [next(remaining)] if row[0].isdecimal() else []
        return [*row[:-1], "|".join(items) or "_"]

    return [ConlluSentence(b.line, b.comments, list(map(labelled, b.rows))) for b in blocks]
