"""Picks out the words that the model must read before a document can be chunked.

A block that fits into a chunk is never cut, so only the longer blocks need tokens and EDUs.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from ..data.document import Document, Presets, Tokenise
from ..data.kinds import BlockStart
from ..data.passage import Passage
from .blocks import LINE_KINDS
from .chunker import Chunker
from .excerpts import Excerpts

Offsets = tuple[int, int]
_SPACE = re.compile(r"\s")


class LongBlocks:
    """A document that has its structure, with tokens in the blocks that are too long for a chunk.

    has_prose: whether any such block needs the model. Code is cut between its lines.
    """

    def __init__(self, document: Document, chunker: Chunker, tokenise: Tokenise) -> None:
        self._tokenise = tokenise
        self._document = replace(document, blocks=_at_token_starts(document, tokenise))
        excerpts = Excerpts(self._document, chunker)
        blocks = zip(excerpts.blocks, excerpts.blocks.ends, strict=True)
        kinds = {(b.start, end): b.kind for b, end in blocks if not excerpts.fits(b.start, end)}
        self._prose = [extent for extent, kind in kinds.items() if kind not in LINE_KINDS]
        self.has_prose = bool(self._prose)
        self._tokens = document.tokens
        if self._tokens is None:
            self._tokens = _tokens_around(document.text, kinds, tokenise)

    def to_segment(self, *, uses_stored_syntax: bool) -> Document:
        """Give the document with just the long blocks' words, unless it brings syntax trees."""
        document = self._document
        if uses_stored_syntax or (document.presets and document.presets.syntax):
            return replace(document, tokens=document.tokens or self._tokenise(document.text))
        passage = Passage.of(replace(document, tokens=self._tokens))
        starts = [start for start, _ in passage.words]
        kept = [
            word
            for start, end in self._prose
            for word in range(bisect_left(starts, start), bisect_left(starts, end))
        ]
        decided = passage.edu_starts
        presets = Presets(
            [passage.sentence_starts[word] for word in kept],
            {index: decided[word] for index, word in enumerate(kept) if word in decided},
        )
        return replace(document, tokens=[passage.words[word] for word in kept], presets=presets)

    def to_chunk(self, segmented: Document | None) -> Document:
        """Give the document as the chunker needs it, with what the model found in `to_segment`."""
        return replace(
            self._document,
            edus=segmented.edus if segmented else [],
            tokens=self._tokens,
            sentence_starts=segmented.sentence_starts if segmented else None,
            rst_tree=None,
            presets=None,
        )


def _at_token_starts(document: Document, tokenise: Tokenise) -> list[BlockStart]:
    """Give the blocks, with a start inside a token moved to its end, as the segmenter does."""
    text, blocks = document.text, list(document.blocks or ())
    glued = [i for i, b in enumerate(blocks) if b.start and not text[b.start - 1].isspace()]
    tokens: Sequence[Offsets] | None = document.tokens
    if tokens is None:
        tokens = _tokens_around(text, ((blocks[i].start,) * 2 for i in glued), tokenise)
    for index in glued:
        start = blocks[index].start
        if before := bisect_left(tokens, start, key=lambda token: token[0]):
            blocks[index] = blocks[index]._replace(start=max(start, tokens[before - 1][1]))
    return blocks


def _tokens_around(text: str, extents: Iterable[Offsets], tokenise: Tokenise) -> list[Offsets]:
    """Tokenise these stretches of a text. One call takes them all, as spaCy caches each word."""
    stretches = list(_widened(text, extents))
    if not stretches:
        return []
    parts = [text[start:end] + "\n\n" for start, end in stretches]
    part_starts = list(accumulate(map(len, parts), initial=0))
    tokens = []
    for start, end in tokenise("".join(parts)):
        index = bisect_right(part_starts, start) - 1
        shift = stretches[index][0] - part_starts[index]
        tokens.append((start + shift, end + shift))
    return tokens


def _widened(text: str, extents: Iterable[Offsets]) -> Iterator[Offsets]:
    """Widen each stretch up to whitespace, so that it gets the tokens it has in the whole text."""
    done = 0
    for start, end in extents:
        if end > done:
            start = max(start, done)
            while start > done and not text[start - 1].isspace():
                start -= 1
            done = space.start() if (space := _SPACE.search(text, end)) else len(text)
            yield start, done
