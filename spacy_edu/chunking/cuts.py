"""Where a section may be cut, and what each cut costs.

An atom is a stretch of text that no chunk cuts into. It is a whole block if the block fits into a
chunk. A longer block falls into EDUs or lines of code, and a longer one of those into words,
then tokens, and at last characters. So every atom fits.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import regex

from ..data.blank_lines import has_blank_line
from ..data.document import Document, trimmed
from ..data.kinds import HEADING
from ..data.stops import CLOSING_BRACKETS, FINAL_QUOTES, PAUSES, STOPS, beyond_ascii
from ..errors import EduError
from ..layout.outline import ATTACHED, SYNTAX, VERBATIM
from .blocks import LINE_KINDS, with_indentation
from .excerpts import Excerpts

# Each cut costs 1, and these come on top. Those of prose were chosen on GUM dev. A chunk for every
# block would retrieve a little more, but would fall far short of the length that the user asks for.
BLOCK, LINE, SENTENCE, EDU, DOUBT = 0.2, 0.3, 0.45, 2.0, 8.0
AFTER_A_COLON = 0.2
CODE_PARAGRAPH, CODE_LINE, BESIDE_A_FENCE = 1.0, 2.0, 5.0
PAUSE, WORD, TOKEN, LETTER = 12.0, 14.0, 30.0, 40.0
AFTER_A_HEADING, AFTER_A_TABLE_HEADER = 100.0, 200.0
# In scripts without spaces, these marks end a word, and stay with what stands before them.
_UNSPACED_CLOSERS = beyond_ascii(STOPS + PAUSES + CLOSING_BRACKETS + FINAL_QUOTES)
_PAUSES = f"{PAUSES}{beyond_ascii(STOPS)}|"
_LINE = re.compile(r"\S[^\r\n]*")
_FENCE = re.compile(r"\s*(?:```|~~~|\$\$)")
_MARK, _ACCENT = regex.compile(r"\p{P}"), regex.compile(r"(?<=\S)\p{M}")
# A letter with its accents. Thai and Lao write some vowels before their letter.
_LETTER = r"(?=\S)\p{Logical_Order_Exception}?\X"
# Ever smaller parts: a few letters up to a mark such as a slash, one letter, and one code point.
_PARTS_OF_A_TOKEN = [
    regex.compile(part) for part in (rf"{_LETTER}(?:(?<!\p{{P}}){_LETTER}){{0,7}}", _LETTER, r"\S")
]
Offsets = tuple[int, int]


class Atom(NamedTuple):
    """A stretch of text that stays in one chunk.

    cost: of a cut before it.
    may_repeat: whether the next chunk may repeat it as overlap. Only blocks and EDUs may be.
    """

    start: int
    end: int
    cost: float
    may_repeat: bool = False


class Cuts:
    """Divides a document's blocks into atoms. Only blocks that do not fit need EDUs and tokens."""

    def __init__(self, document: Document, excerpts: Excerpts) -> None:
        self._document, self._text, self._excerpts = document, document.text, excerpts
        self._blocks, self._fits = excerpts.blocks, excerpts.fits
        edus = document.require_edus()
        self._scores = {edu.start: edu.score for edu in edus}
        self._edu_edges = sorted({edge for edu in edus for edge in (edu.start, edu.end)})
        self._sentence_starts = set(document.sentence_starts or ())

    @cached_property
    def _token_starts(self) -> list[int]:
        """Where tokens start, but for those that would part a letter from its accent."""
        starts = (start for start, _ in self._document.tokens_or_words())
        return [at for at in starts if not _ACCENT.match(self._text, at)]

    def atoms(self, index: int) -> list[Atom]:
        """Give the atoms of the block with this index."""
        block, cost = self._blocks[index], self._cost_before_block(index)
        start, end = block.start, self._blocks.ends[index]
        if self._fits(start, end):
            return [Atom(start, end, cost, may_repeat=True)]
        atoms: list[Atom] = []
        for part in (self._lines if block.kind in LINE_KINDS else self._edus)(start, end):
            atoms += [part] if self._fits(part.start, part.end) else self._words(part)
        return [atoms[0]._replace(cost=cost), *atoms[1:]]

    def _cost_before_block(self, index: int) -> float:
        blocks = self._blocks
        if not index:
            return 0.0
        if blocks.headers.get(index) == index - 1:
            return AFTER_A_TABLE_HEADER
        if blocks[index - 1].kind == HEADING:
            return AFTER_A_HEADING
        cost = BLOCK if has_blank_line(blocks.gap_before(index)) else LINE
        return cost + AFTER_A_COLON * (self._text[blocks.ends[index - 1] - 1] in ":：")

    def _edus(self, start: int, end: int) -> Iterator[Atom]:
        """Yield the EDUs between two offsets. Words that no EDU covers count as one."""
        for edu_start, edu_end in self._divided(start, end, self._edu_edges):
            score = self._scores.get(edu_start)
            cost = EDU + DOUBT * (0 if score is None else 1 - score)
            is_sentence = edu_start in self._sentence_starts
            yield Atom(edu_start, edu_end, SENTENCE if is_sentence else cost, may_repeat=True)

    def _lines(self, start: int, end: int) -> Iterator[Atom]:
        """Yield the lines of code between two offsets, each with its indentation."""
        text = self._text
        found = (trimmed(line[0], line.start()) for line in _LINE.finditer(text, start, end))
        lines = [(with_indentation(text, first), last) for first, last in found]
        yield Atom(*lines[0], 0.0)
        for number, (before, line) in enumerate(pairwise(lines), start=1):
            cost = CODE_PARAGRAPH if has_blank_line(text[before[1] : line[0]]) else CODE_LINE
            follows_fence = number == 1 and _FENCE.match(text, before[0])
            is_last_fence = number == len(lines) - 1 and _FENCE.match(text, line[0])
            yield Atom(*line, BESIDE_A_FENCE if follows_fence or is_last_fence else cost)

    def _words(self, part: Atom) -> list[Atom]:
        """Divide an EDU or a line into words, and any word that does not fit into tokens."""
        text, atoms = self._text, list[Atom]()
        tokens = self._divided(part.start, part.end, self._token_starts)
        if self._fits(part.start, tokens[0][1]):
            tokens[0] = part.start, tokens[0][1]  # the indentation of code
        for phrase in _grouped(tokens, lambda at: self._opens_word(at) and not self._is_bound(at)):
            is_whole = self._fits(phrase[0][0], phrase[-1][1])
            for word in [phrase] if is_whole else _grouped(phrase, self._opens_word):
                start, end = word[0][0], word[-1][1]
                if not atoms:
                    cost = part.cost
                else:
                    last = atoms[-1].end
                    cost = PAUSE if text[last - 1] in _PAUSES or text[last] == "\t" else WORD
                if is_whole or self._fits(start, end):
                    atoms.append(Atom(start, end, cost))
                else:
                    first, *rest = (atom for token in word for atom in self._token(*token))
                    atoms += [first._replace(cost=cost), *rest]
        return atoms

    def _token(self, start: int, end: int) -> list[Atom]:
        """Give a token as one atom, or in parts if it is too long even without any context."""
        if self._excerpts.fits_alone(start, end):
            return [Atom(start, end, TOKEN)]
        return [
            Atom(first, last, TOKEN if _MARK.match(self._text, max(0, first - 1)) else LETTER)
            for first, last in self._parts(start, end, 0)
        ]

    def _parts(self, start: int, end: int, level: int) -> Iterator[Offsets]:
        """Divide a stretch of a token by the pattern of this level, and further until all fits."""
        for part in _PARTS_OF_A_TOKEN[level].finditer(self._text, start, end):
            if self._excerpts.fits_alone(*part.span()):
                yield part.span()
            elif level + 1 < len(_PARTS_OF_A_TOKEN):
                yield from self._parts(*part.span(), level + 1)
            else:
                raise EduError(
                    f"The character {part[0]!r} at offset {part.start()} is by itself longer than "
                    f"the greatest length of {self._excerpts.max_length}. Allow longer chunks."
                )

    def _opens_word(self, offset: int) -> bool:
        before = self._text[offset - 1]
        is_closer = self._text[offset] in _UNSPACED_CLOSERS
        return before.isspace() or (before in _UNSPACED_CLOSERS and not is_closer)

    def _is_bound(self, offset: int) -> bool:
        """Tell whether a character continues a formula, inline code or other markup."""
        runs = self._document.markup.runs if self._document.markup else ()
        following = bisect_right(runs, offset, key=lambda run: run[0])
        _, end, flags = runs[following - 1] if following else (0, 0, 0)
        return offset < end and bool(flags & ATTACHED and flags & (VERBATIM | SYNTAX))

    def _divided(self, start: int, end: int, edges: list[int]) -> list[Offsets]:
        """Divide a stretch at those of the sorted edges that lie in it, and trim each part."""
        inside = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        parts = (trimmed(self._text[a:b], a) for a, b in pairwise([start, *inside, end]))
        return [part for part in parts if part[0] < part[1]]


def _grouped(tokens: list[Offsets], opens_group: Callable[[int], bool]) -> list[list[Offsets]]:
    """Gather tokens into groups. `opens_group` is asked about each token's start."""
    starts = [i for i, (start, _) in enumerate(tokens) if not i or opens_group(start)]
    return [tokens[first:end] for first, end in pairwise([*starts, len(tokens)])]
