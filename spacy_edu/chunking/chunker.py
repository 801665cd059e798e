"""Chunks: the cheapest cuts of a text that keep every chunk within a limit."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from numbers import Real

from ..data.chunk import Chunk
from ..data.document import Document
from ..data.kinds import headings_above
from ..errors import EduError
from .cuts import Piece, pieces_of

Length = Callable[[str], float]
_TIE = 1e-6


@dataclass(frozen=True)
class Chunker:
    max_length: float
    length: Length = len
    overlap: float = 0

    def __post_init__(self) -> None:
        if not isinstance(self.max_length, Real) or not self.max_length > 0:
            raise EduError(
                f"The greatest length must be a number above 0, got {self.max_length!r}."
            )
        if not isinstance(self.overlap, Real) or not 0 <= self.overlap < self.max_length:
            raise EduError(
                f"The overlap must be 0 or more, and less than the greatest length of "
                f"{self.max_length}, got {self.overlap!r}."
            )
        if not callable(self.length) or not isinstance(self.length("a"), Real):
            raise EduError(
                f"length must be a function from a string to a number, got {self.length!r:.60}. "
                "For a tokenizer, pass: lambda text: len(tokenizer.encode(text))"
            )

    def chunks(self, document: Document) -> list[Chunk]:
        """Cut a document that has EDUs into chunks."""
        text, blocks = document.text, document.blocks or ()
        return [
            Chunk(text[start:end], start, end, headings_above(blocks, start, end))
            for start, end in self(document)
        ]

    def __call__(self, document: Document) -> list[tuple[int, int]]:
        """Each chunk's character offsets."""
        text = document.text

        def fits(start: int, end: int) -> bool:
            return self.length(text[start:end]) <= self.max_length

        pieces = pieces_of(document, fits)
        if not pieces or fits(pieces[0].start, pieces[-1].end):
            return [(pieces[0].start, pieces[-1].end)] if pieces else []
        return list(_Plan(self, text, pieces).chunks())


class _Plan:
    """A shortest path over the pieces. An index names the cut before that piece.

    To measure every possible chunk would take time in proportion to the limit. So lengths are
    estimated by sums, and only the chunks that are chosen are measured.
    """

    def __init__(self, chunker: Chunker, text: str, pieces: Sequence[Piece]) -> None:
        self._chunker, self._text, self._pieces = chunker, text, pieces
        self._own = [self._measured(i, i + 1) for i in range(len(pieces))]
        # What each piece adds to the one before it, with the whitespace between them.
        added = (
            max(0, self._measured(i - 1, i + 1) - self._own[i - 1]) for i in range(1, len(pieces))
        )
        self._sums = list(accumulate(added, initial=0.0))
        self._leads = self._overlap_starts()
        self._reach = self._furthest_ends()
        self._costs, self._next = self._costs_to_the_end()

    def _measured(self, first: int, end: int) -> float:
        return self._chunker.length(
            self._text[self._pieces[first].start : self._pieces[end - 1].end]
        )

    def _estimated(self, first: int, end: int) -> float:
        return self._own[first] + self._sums[end - 1] - self._sums[first]

    def _overlap_starts(self) -> list[int]:
        """For each cut, where its chunk starts: whole EDUs earlier, within its section."""
        chunker, leads, lead = self._chunker, [0], 0
        for cut, (before, piece) in enumerate(pairwise(self._pieces), start=1):
            if piece.opens_section or not before.is_whole or not chunker.overlap:
                lead = cut
            while lead < cut and (
                self._estimated(lead, cut) > chunker.overlap
                or self._estimated(lead, cut + 1) > chunker.max_length
            ):
                lead += 1
            leads.append(lead)
        return leads

    def _furthest_ends(self) -> list[int]:
        ends, end = [], 0
        for cut, lead in enumerate(self._leads):
            end = max(end, cut + 1)
            while (
                end < len(self._pieces)
                and self._estimated(lead, end + 1) <= self._chunker.max_length
            ):
                end += 1
            ends.append(end)
        return ends

    def _costs_to_the_end(self) -> tuple[list[float], list[int]]:
        """For each cut: its cost with that of the best cuts after it, and the next of those."""
        count = len(self._pieces)
        costs, following = [0.0] * (count + 1), [count] * (count + 1)
        window = deque([count])  # the cuts in reach that no nearer one beats, cheapest last
        for cut in reversed(range(count)):
            while window[-1] > self._reach[cut]:
                window.pop()
            following[cut] = window[-1]
            costs[cut] = 1 + self._pieces[cut].cost + costs[window[-1]]
            while window and costs[window[0]] > costs[cut]:
                window.popleft()
            window.appendleft(cut)
        return costs, following

    def chunks(self) -> Iterator[tuple[int, int]]:
        cut, lead = 0, -1
        while cut < len(self._pieces):
            lead = self._lead(cut, lead + 1)
            end = self._best_end(cut, self._reach[cut])
            while end > cut + 1 and not self._fits(lead, end):
                longest = cut + bisect_left(
                    range(cut + 1, end), True, key=lambda own: not self._fits(lead, own)
                )
                end = self._best_end(cut, max(cut + 1, longest))
            yield self._pieces[lead].start, self._pieces[end - 1].end
            cut = end

    def _fits(self, first: int, end: int) -> bool:
        return self._measured(first, end) <= self._chunker.max_length

    def _lead(self, cut: int, earliest: int) -> int:
        lead = max(earliest, self._leads[cut])
        while lead < cut and (
            self._measured(lead, cut) > self._chunker.overlap or not self._fits(lead, cut + 1)
        ):
            lead += 1
        return lead

    def _best_end(self, cut: int, furthest: int) -> int:
        """Among equally cheap ends, the one that best evens out this chunk and the next."""
        ends = range(cut + 1, furthest + 1)
        least = min(self._costs[end] for end in ends)

        def shorter(end: int) -> float:
            after = (
                self._estimated(end, self._next[end]) if end < len(self._pieces) else float("inf")
            )
            return min(self._estimated(cut, end), after)

        return max((end for end in reversed(ends) if self._costs[end] <= least + _TIE), key=shorter)
