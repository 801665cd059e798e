"""From a document to its chunks: the cheapest cuts that keep every chunk within the limit."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from ..data.chunk import Chunk
from ..data.document import Document
from .blocks import section_groups
from .cuts import Atom, Cuts
from .excerpts import ChunkSettings, Excerpts

Length = Callable[[str], float]
_TIE = 1e-6


class Chunker(ChunkSettings):
    """Cuts documents into chunks, by its settings."""

    def chunks(self, document: Document) -> list[Chunk]:
        """Cut a document. It needs EDUs and tokens only in the blocks that are too long."""
        excerpts = Excerpts(document, self)
        return [
            excerpts.chunk(start, end)
            for atoms in self._atom_groups(document, excerpts)
            for start, end in Plan(excerpts, atoms, self.overlap).chunks()
        ]

    def _atom_groups(self, document: Document, excerpts: Excerpts) -> Iterator[list[Atom]]:
        """Yield the text's atoms, in groups that no chunk may reach out of."""
        blocks, cuts = excerpts.blocks, Cuts(document, excerpts)
        if not blocks:
            return

        def offsets(indices: range) -> tuple[int, int]:
            return blocks[indices[0]].start, blocks.ends[indices[-1]]

        def fits(indices: range) -> bool:
            return excerpts.fits(*offsets(indices))

        for group in section_groups(blocks, fits, joins=self.join_sections):
            if isinstance(group, list):
                yield [Atom(*offsets(section), 0.0) for section in group]
            else:
                yield [atom for index in group for atom in cuts.atoms(index)]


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
        """For each cut, find the cheapest way to chunk the rest: its cost, and its next cut."""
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
