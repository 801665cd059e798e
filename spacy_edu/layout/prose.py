"""Prose: a blank line opens a block, and every word is read as it stands."""

from itertools import pairwise

from ..data.blank_lines import has_blank_line
from ..data.block import Block
from ..data.passage import Passage


def prose_blocks(passage: Passage) -> list[Block]:
    firsts = after_blank_lines(passage)
    edges = [0, *firsts, len(passage.words)] if passage.words else []
    return [_block(passage, range(*extent)) for extent in pairwise(edges)]


def after_blank_lines(passage: Passage) -> list[int]:
    gaps = (passage.text[end:start] for (_, end), (start, _) in pairwise(passage.words))
    return [word for word, gap in enumerate(gaps, 1) if gap != " " and has_blank_line(gap)]


def _block(passage: Passage, extent: range) -> Block:
    decided = passage.edu_starts
    edu_starts = {i: decided[word] for i, word in enumerate(extent) if word in decided}
    sentence_starts = list(passage.sentence_starts[extent.start : extent.stop])
    return Block(extent, passage.spellings(extent), extent, extent, sentence_starts, edu_starts)
