"""Decides which sections may share a chunk.

A section is a heading with the blocks under it, up to the next heading. A heading that has only a
subheading under it belongs to that subheading's section.
"""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from ..data.kinds import HEADING, leads_into
from .blocks import Blocks

# Tells whether the blocks with these indices fit into one chunk.
Fits = Callable[[range], bool]


def section_groups(blocks: Blocks, fits: Fits, *, joins: bool) -> Iterator[list[range] | range]:
    """Yield the text, in order, as groups of blocks that no chunk may reach out of.

    A range is one section that is too long for a chunk. A list holds neighbours that may share a
    chunk: whole sections under the same heading, each with all its subsections.
    """
    waiting: list[list[range] | range] = _grouped([range(len(blocks))], fits, joins=joins)
    while waiting:
        group = waiting.pop()
        if isinstance(group, list):
            yield group
        elif len(parts := _highest_sections(blocks, group)) > 1:
            waiting += reversed(_grouped(parts, fits, joins=joins))
        else:
            yield [group] if not joins and fits(group) else group


def _grouped(parts: list[range], fits: Fits, *, joins: bool) -> list[list[range] | range]:
    """Gather the neighbours that fit into lists. Any other part is still to be divided."""
    groups: list[list[range] | range] = []
    for is_whole, neighbours in groupby(parts, key=lambda part: joins and fits(part)):
        run = list(neighbours)
        groups += [run] if is_whole else run
    return groups


def _highest_sections(blocks: Blocks, extent: range) -> list[range]:
    """Divide some blocks before each of the highest-ranking headings that open a section."""
    depths = {
        index: len(blocks[index].headings)
        for index in extent[1:]
        if blocks[index].kind == HEADING and not leads_into(blocks[index - 1], blocks[index])
    }
    highest = min(depths.values(), default=0)
    starts = (index for index, depth in depths.items() if depth == highest)
    return [range(*edges) for edges in pairwise([extent.start, *starts, extent.stop])]
