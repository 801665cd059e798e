"""Chooses the cheapest cuts between atoms that keep every chunk within the limit."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from .cuts import Atom
from .excerpts import Excerpts

_TIE = 1e-6


class Plan:
    """A shortest path over some atoms. A cut is named by the index of the atom after it.

    To measure every possible chunk would take time in proportion to the limit. So lengths are
    estimated by sums, and only the chunks that are chosen are measured.

    A chunk's lead is its first atom. That lies before the chunk's cut if there is overlap.
    """

    def __init__(self, excerpts: Excerpts, atoms: Sequence[Atom], overlap: float) -> None:
        self._excerpts, self._atoms, self._overlap = excerpts, atoms, overlap
        self._limit, length = excerpts.max_length, excerpts.text_length
        self._lengths = [length(atom.start, atom.end) for atom in atoms]
        # Each atom's length as a chunk, which counts any context too.
        self._sizes = self._lengths
        if excerpts.adds_text:
            self._sizes = [excerpts.size(atom.start, atom.end) for atom in atoms]
        # What each atom adds to the one before it, with the whitespace between them.
        added = (
            max(0, length(before.start, atom.end) - alone)
            for (before, atom), alone in zip(pairwise(atoms), self._lengths, strict=False)
        )
        self._sums = list(accumulate(added, initial=0.0))
        self._leads = self._estimated_leads()
        self._reach = self._furthest_ends()
        self._costs, self._next = self._costs_to_the_end()

    def chunks(self) -> Iterator[tuple[int, int]]:
        """Yield each chunk's character offsets."""
        cut, lead = 0, -1
        while cut < len(self._atoms):
            lead = self._measured_lead(cut, lead + 1)
            end = self._best_end(cut, self._reach[cut])
            while end > cut + 1 and not self._fits(lead, end):
                longest = cut + bisect_left(
                    range(cut + 1, end), True, key=lambda nearer: not self._fits(lead, nearer)
                )
                end = self._best_end(cut, max(cut + 1, longest))
            yield self._offsets(lead, end)
            cut = end

    def _offsets(self, first: int, end: int) -> tuple[int, int]:
        return self._atoms[first].start, self._atoms[end - 1].end

    def _fits(self, first: int, end: int) -> bool:
        return self._excerpts.fits(*self._offsets(first, end))

    def _estimated(self, first: int, end: int) -> float:
        return self._sizes[first] + self._sums[end - 1] - self._sums[first]

    def _estimated_leads(self) -> list[int]:
        """Give for each cut the earliest lead that the overlap and the limit seem to allow."""
        leads, lead, sums = [0], 0, self._sums
        for cut, before in enumerate(self._atoms[:-1], start=1):
            if not before.may_repeat or not self._overlap:
                lead = cut
            while lead < cut and (
                self._lengths[lead] + sums[cut - 1] - sums[lead] > self._overlap
                or self._estimated(lead, cut + 1) > self._limit
            ):
                lead += 1
            leads.append(lead)
        return leads

    def _furthest_ends(self) -> list[int]:
        """Give for each cut the furthest cut at which its chunk can end."""
        ends, end = [], 0
        for cut, lead in enumerate(self._leads):
            end = max(end, cut + 1)
            while end < len(self._atoms) and self._estimated(lead, end + 1) <= self._limit:
                end += 1
            ends.append(end)
        return ends

    def _costs_to_the_end(self) -> tuple[list[float], list[int]]:
        """Give for each cut its cost with that of the best cuts after it, and the next of those."""
        count = len(self._atoms)
        costs, following = [0.0] * (count + 1), [count] * (count + 1)
        window = deque([count])  # the cuts in reach that no nearer one beats, cheapest last
        for cut in reversed(range(count)):
            while window[-1] > self._reach[cut]:
                window.pop()
            following[cut] = window[-1]
            costs[cut] = 1 + self._atoms[cut].cost + costs[window[-1]]
            while window and costs[window[0]] > costs[cut]:
                window.popleft()
            window.appendleft(cut)
        return costs, following

    def _measured_lead(self, cut: int, earliest: int) -> int:
        """Move the estimated lead forward until the overlap and the next atom really fit."""
        lead = max(earliest, self._leads[cut])
        while lead < cut and (
            self._excerpts.text_length(*self._offsets(lead, cut)) > self._overlap
            or not self._fits(lead, cut + 1)
        ):
            lead += 1
        return lead

    def _best_end(self, cut: int, furthest: int) -> int:
        """Choose the cheapest end. Among equals, take the one that evens out two chunks."""
        ends = range(cut + 1, furthest + 1)
        least = min(self._costs[end] for end in ends)

        def shorter(end: int) -> float:
            is_last = end == len(self._atoms)
            after = float("inf") if is_last else self._estimated(end, self._next[end])
            return min(self._estimated(cut, end), after)

        return max((end for end in reversed(ends) if self._costs[end] <= least + _TIE), key=shorter)
