"""Describes a document's EDUs for the discourse parser, and groups them for its encoder."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..data.document import Document, indices_from
from ..data.kinds import HEADING, ITEM, PARAGRAPH
from ..data.passage import OPENS_BLOCK, Passage
from ..data.stops import ends_with_stop
from ..encoding.pieces import PieceTokenizer
from ..layout.blocks import blocks_of

# What lies between two EDUs, weakest first. Stored parsers know these by number.
GAPS = IN_SENTENCE, SENTENCE, BLOCK, AFTER_HEADING, BEFORE_HEADING, EDGE = range(6)
KINDS = PARAGRAPH, HEADING, ITEM, "other"
_WINDOW_PIECES, _MOST_IN_AN_EDU = 160, 80


@dataclass(frozen=True, slots=True)
class Unit:
    """An EDU as the discourse parser reads it.

    words: its words, without markup.
    gap: which of `GAPS` lies before it.
    kind: the index in `KINDS` of its block's kind.
    glued: the indices of its words that are among their block's `glued`.
    """

    words: Sequence[str]
    gap: int
    kind: int
    glued: Sequence[int] = ()


def units_of(document: Document) -> list[Unit]:
    """Describe each EDU for the discourse parser. The document needs its tokens and its blocks.

    If its sentences are not known, a sentence is taken to end at each stop.
    """
    edus = document.require_edus()
    passage = Passage.of(
        replace(document, presets=None, tokens=[*(document.tokens or ()), *(e[:2] for e in edus)])
    )
    starts = [edu.start for edu in edus]
    words: list[list[str]] = [[] for _ in edus]
    glued: list[list[int]] = [[] for _ in edus]
    gaps, kinds = [IN_SENTENCE] * len(edus), [KINDS.index("other")] * len(edus)
    if document.sentence_starts is None:
        ends = (document.text[max(edu.start, edu.end - 8) : edu.end] for edu in edus[:-1])
        gaps[1:] = (SENTENCE if ends_with_stop(end) else IN_SENTENCE for end in ends)
    for edu in indices_from(starts, document.sentence_starts or ()):
        gaps[edu] = SENTENCE
    follows_heading = False
    unmarked = replace(passage, sentence_starts=[None] * len(passage.words))
    for block in blocks_of(document, unmarked):
        is_heading = block.kind == HEADING
        gap = BEFORE_HEADING if is_heading else AFTER_HEADING if follows_heading else BLOCK
        opening, follows_heading = passage.words[block.extent.start][0], is_heading
        edu = bisect_right(starts, opening) - 1
        if block.opens == OPENS_BLOCK and edu >= 0 and starts[edu] == opening:
            gaps[edu] = gap
        for index, (word, source) in enumerate(zip(block.words, block.sources, strict=True)):
            offset = passage.words[source][0]
            if (edu := bisect_right(starts, offset) - 1) >= 0 and offset < edus[edu].end:
                if index in block.glued:
                    glued[edu].append(len(words[edu]))
                words[edu].append(word)
                kinds[edu] = KINDS.index(block.kind if block.kind in KINDS else "other")
    return list(map(Unit, (found or [""] for found in words), gaps, kinds, glued))


@dataclass(frozen=True)
class Window:
    """Some EDUs that the encoder reads together.

    pieces: each word's subword pieces.
    counts: how many words each EDU has.
    """

    pieces: list[list[int]]
    counts: list[int]


def windows_of(units: Sequence[Unit], tokenizer: PieceTokenizer) -> list[Window]:
    """Group the EDUs into windows. A window holds whole EDUs, and whole sentences if they fit."""
    pieces = [
        _shortened(tokenizer([*unit.words[:200][:-1], unit.words[-1]], unit.glued[:200]))
        for unit in units
    ]
    sizes, windows, first = [sum(map(len, edu)) for edu in pieces], [], 0
    while first < len(units):
        end, room = first + 1, _WINDOW_PIECES - sizes[first]
        while end < len(units) and sizes[end] <= room:
            end, room = end + 1, room - sizes[end]
        if end < len(units):
            end = next((i for i in range(end, first, -1) if units[i].gap), end)
        edus = pieces[first:end]
        windows.append(Window([word for edu in edus for word in edu], list(map(len, edus))))
        first = end
    return windows


def _shortened(words: list[list[int]]) -> list[list[int]]:
    """Cut a very long EDU down to its first words and its last word."""
    room, kept = _MOST_IN_AN_EDU - len(words[-1]), 0
    while kept < len(words) - 1 and (room := room - len(words[kept])) >= 0:
        kept += 1
    return [*words[:kept], words[-1]]
