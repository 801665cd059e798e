"""The pieces that chunks are made of, and what it costs to cut before each."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..data.blank_lines import LINE_BREAK, has_blank_line
from ..data.document import Document, edus_from_starts, trimmed
from ..data.kinds import CODE, FRONT_MATTER, HEADING

# Each cut costs 1, and these come on top. Those of prose were chosen on GUM dev.
PER_HEADING_LEVEL, BLOCK, LINE, SENTENCE, EDU, DOUBT = 0.01, 0.2, 0.3, 0.45, 2.0, 8.0
AFTER_A_COLON = 0.2
CODE_PARAGRAPH, CODE_LINE, BESIDE_A_FENCE = 1.0, 2.0, 5.0
PAUSE, WORD, TOKEN = 12.0, 14.0, 30.0
AFTER_A_HEADING = 100.0
_UNSPACED_PAUSES = "，、；："
_LINE = re.compile(r"\S[^\r\n]*")
_FENCE = re.compile(r"```|~~~")


class Piece(NamedTuple):
    """An EDU, or a part of one that is too long for a chunk."""

    start: int
    end: int
    cost: float
    is_whole: bool = True
    opens_section: bool = False


def pieces_of(document: Document, fits: Callable[[int, int], bool]) -> list[Piece]:
    """They cover all the text's words, also where the EDUs do not."""
    edus, text = document.require_edus(), document.text
    scores = {edu.start: edu.score for edu in edus}
    sentences, block_starts = (
        set(document.sentence_starts or ()),
        {b.start for b in document.blocks or ()},
    )
    token_starts = [start for start, _ in document.tokens_or_words()]
    pieces: list[Piece] = []
    last_kind, position = "", 0
    for start, end, _ in edus_from_starts(text, (edge for edu in edus for edge in edu[:2])):
        block, gap = document.block_at(start), text[position:start]
        kind, score = block.kind if block else "", scores.get(start)
        opens_section = kind == HEADING and start in block_starts
        if block and opens_section:
            cost = PER_HEADING_LEVEL * len(block.headings)
        elif has_blank_line(gap) or (start in block_starts and LINE_BREAK.search(gap)):
            cost = (BLOCK if has_blank_line(gap) else LINE) + AFTER_A_COLON * (
                text[position - 1] in ":："
            )
        elif start in sentences:
            cost = SENTENCE
        else:
            cost = EDU + DOUBT * (0 if score is None else 1 - score)
        whole = Piece(
            start, end, cost + AFTER_A_HEADING * (last_kind == HEADING), True, opens_section
        )
        if fits(start, end):
            pieces.append(whole)
        else:
            parts = _lines(text, whole) if kind in (CODE, FRONT_MATTER) else [whole]
            pieces += (own for part in parts for own in _fitting(text, part, token_starts, fits))
        last_kind, position = kind, end
    return pieces


def _parts(whole: Piece, parts: list[tuple[int, int, float]]) -> list[Piece]:
    """The first keeps the whole's cost."""
    first = whole._replace(end=parts[0][1], is_whole=False)
    return [first, *(Piece(*part, is_whole=False) for part in parts[1:])]


def _lines(text: str, code: Piece) -> list[Piece]:
    spans = [trimmed(line[0], line.start()) for line in _LINE.finditer(text, code.start, code.end)]
    parts = [(*spans[0], 0.0)]
    for number, (before, (start, end)) in enumerate(pairwise(spans), start=1):
        cost = CODE_PARAGRAPH if has_blank_line(text[before[1] : start]) else CODE_LINE
        follows_fence = number == 1 and _FENCE.match(text, before[0])
        is_last_fence = number == len(spans) - 1 and _FENCE.match(text, start)
        parts.append((start, end, BESIDE_A_FENCE if follows_fence or is_last_fence else cost))
    return _parts(code, parts)


def _fitting(
    text: str, piece: Piece, token_starts: list[int], fits: Callable[[int, int], bool]
) -> Iterator[Piece]:
    """The piece if it fits, or else its words, and the tokens of any word that does not."""
    if not piece.is_whole and fits(piece.start, piece.end):
        yield piece
        return
    first, end = (bisect_left(token_starts, edge) for edge in (piece.start + 1, piece.end))
    starts = [piece.start, *token_starts[first:end]]
    words: list[list[tuple[int, int]]] = []
    for start, stop in pairwise([*starts, piece.end]):
        if not words or text[start - 1].isspace() or text[start - 1] in _UNSPACED_PAUSES:
            words.append([])
        words[-1].append(trimmed(text[start:stop], start))
    parts = []
    for before, tokens in pairwise([[(0, 0)], *words]):
        cost = PAUSE if text[before[-1][1] - 1] in ",;:،؛" + _UNSPACED_PAUSES else WORD
        if len(tokens) == 1 or fits(tokens[0][0], tokens[-1][1]):
            parts.append((tokens[0][0], tokens[-1][1], cost))
        else:
            parts += [(*tokens[0], cost), *((*token, TOKEN) for token in tokens[1:])]
    yield from _parts(piece, parts)
