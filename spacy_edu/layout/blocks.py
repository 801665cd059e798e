"""Lays a document's structure over its tokens, to give the blocks of words that the model reads."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ..data.document import Document
from ..data.kinds import MARKUP, PARAGRAPH, BlockStart
from ..data.languages import CHINESE_OR_JAPANESE, CLAUSE_PART, COMBINING, SPARSELY_SPACED
from ..data.markup import UNKNOWN_MARKUP
from ..data.passage import OPENS_BLOCK, OPENS_EDU, OPENS_SENTENCE, Block, Passage
from .notes import EMOTICON
from .outline import ATTACHED, SYNTAX, UNREAD, VERBATIM, Outline
from .punctuation import with_marks_attached
from .structure import PROSE

_LETTER, _EMOTICON = re.compile(r"[^\W_]"), re.compile(EMOTICON)
_SPACE, _SPARSELY_SPACED = re.compile(r"\s"), re.compile(f"[{SPARSELY_SPACED}]")
# A word, a clitic such as n't, or a mark: what a tokenizer would have parted, had markup not been
# in its way.
_WORD = re.compile(
    r"\w+(?=n['’]t\b)|n['’]t\b|['’](?:s|d|m|re|ve|ll)\b"
    rf"|\w[\w{COMBINING}]*(?:[./@:,][\w{COMBINING}]+)*|\.{{2,}}|--+|\S"
)
# In English text, our tokenizer cuts a long Chinese or Japanese clause into tokens of one length.
# This matches across such a cut, which is no boundary between words.
_WITHIN_CLAUSE = re.compile(f"[{CHINESE_OR_JAPANESE}]{{{CLAUSE_PART + 1}}}")


class _Word(NamedTuple):
    """A word that the model reads."""

    spelling: str
    # The token that it comes from.
    source: int
    # The token at which a cut before it falls. None where no cut may fall before it.
    opening: int | None


def blocks_of(document: Document, passage: Passage) -> list[Block]:
    """Give the blocks of a passage's words. The document must have its structure.

    The passage may hold the words of only some of the document's blocks.
    """
    markup = document.markup or UNKNOWN_MARKUP
    outline = Outline.from_markup(passage.text, markup)
    # The "prose" layout must never change its results, so it has no rules for punctuation.
    attaches_marks = markup.layout != PROSE
    starts = _first_words(document.blocks or (), passage)
    blocks = []
    for first, end in pairwise([*starts, len(passage.words)]):
        _, kind, headings, _ = starts[first]
        for extent, opens, words in _parts(outline, passage, range(first, end)):
            block = _block(outline, passage, extent, words) if words else _unread(passage, extent)
            if words and attaches_marks:
                block = _with_marks_attached(block, words, passage)
            is_bare = not words and kind == PARAGRAPH and len(extent) == end - first
            blocks.append(
                replace(block, kind=MARKUP if is_bare else kind, headings=headings, opens=opens)
            )
    return blocks


def _first_words(blocks: Sequence[BlockStart], passage: Passage) -> dict[int, BlockStart]:
    """Map each word that opens a block to that block.

    A block that starts inside a token is opened by the next token.
    """
    offsets = [start for start, _ in passage.words]
    firsts = {0: BlockStart(0, PARAGRAPH)}
    firsts |= {bisect_left(offsets, block[0]): BlockStart(*block) for block in blocks}
    return {word: firsts[word] for word in sorted(firsts) if word < len(offsets)}


def _parts(
    outline: Outline, passage: Passage, extent: range
) -> Iterator[tuple[range, str, list[_Word]]]:
    """Yield a block's tokens, the OPENS_* constant for its start, and the words to read.

    The block comes in several parts if the caller has forced a cut inside code or markup.
    """
    words, cuts = _read_words(outline, passage, extent), {}
    if not outline.is_plain(passage.words[extent[0]][0], passage.words[extent[-1]][1]):
        openings = {word.source if word.opening is None else word.opening for word in words[1:]}
        for token in extent[1:]:
            flags = outline.flags[passage.words[token][0]]
            if passage.sentence_starts[token] and flags & (UNREAD | SYNTAX | VERBATIM) == UNREAD:
                cuts[token] = OPENS_SENTENCE
            elif passage.edu_starts.get(token) and token not in openings:
                cuts[token] = OPENS_EDU
    if not cuts:
        yield extent, OPENS_BLOCK, words
        return
    for first, end in pairwise([extent.start, *cuts, extent.stop]):
        part = range(first, end)
        yield part, cuts.get(first, OPENS_BLOCK), _read_words(outline, passage, part)


def _read_words(outline: Outline, passage: Passage, extent: range) -> list[_Word]:
    """Give the words that the model reads of these tokens."""
    if outline.is_plain(passage.words[extent[0]][0], passage.words[extent[-1]][1]):
        return list(map(_Word, passage.spellings(extent), extent, extent))
    words: list[_Word] = []
    opening = None
    for token in extent:
        start, end = passage.words[token]
        if opening is None and not outline.flags[start] & ATTACHED:
            opening = token
        spelling = passage.text[start:end]
        reading = spelling if outline.is_plain(start, end) else outline.reading(start, end).strip()
        for word in [spelling] if reading == spelling else _WORD.findall(reading):
            words.append(_Word(word, token, opening))
            opening = None
    return words


def _unread(passage: Passage, extent: range) -> Block:
    """Make a block that the model skips. Its first token stands for all of it."""
    first = extent[:1]
    return Block(extent, passage.spellings(first), first, first, [True], {}, is_read=False)


def _block(outline: Outline, passage: Passage, extent: range, words: list[_Word]) -> Block:
    """Make a block of these words, and carry over what is known about the tokens' boundaries."""
    openings, sentence_starts = [extent.start], [passage.sentence_starts[extent.start]]
    edu_starts: dict[int, bool] = {}
    given, decided = passage.sentence_starts, passage.edu_starts
    for position, (before, word) in enumerate(pairwise(words), start=1):
        opening = word.source if word.opening is None else word.opening
        openings.append(opening)
        is_new, is_start = word.source > before.source, given[opening]
        if word.source > before.source + 1:  # a sentence start in skipped markup counts here
            is_start = any(given[before.source + 1 : word.source + 1]) or is_start
        if is_new and opening in decided:
            edu_starts[position] = decided[opening]
        if word.opening is None:
            edu_starts.setdefault(position, False)
            is_in_markup = outline.flags[passage.words[opening][0]] & (SYNTAX | VERBATIM)
            is_start = is_new and not is_in_markup and is_start
        elif is_start is None and passage.words[word.source][0] in outline.sentence_starts:
            is_start = edu_starts.get(position, True) or None
        sentence_starts.append(is_start)
    spellings, sources = [word.spelling for word in words], [word.source for word in words]
    glued = _glued(passage, sources) if _SPARSELY_SPACED.search("".join(spellings)) else frozenset()
    return Block(extent, spellings, sources, openings, sentence_starts, edu_starts, glued=glued)


def _glued(passage: Passage, sources: Sequence[int]) -> frozenset[int]:
    """Find the words with no space before them."""
    gaps = (passage.text[passage.words[a][1] : passage.words[b][0]] for a, b in pairwise(sources))
    return frozenset(word for word, gap in enumerate(gaps, start=1) if not _SPACE.search(gap))


def _with_marks_attached(block: Block, words: list[_Word], passage: Passage) -> Block:
    """Limit where the block may be cut among its punctuation marks, and inside a long clause."""
    joined = {
        position: False
        for position, (before, word) in enumerate(pairwise(block.words), start=1)
        if len(before) >= CLAUSE_PART
        and _WITHIN_CLAUSE.match(before[-CLAUSE_PART:] + word)
        and not block.sentence_starts[position]
    }
    block = replace(block, edu_starts=joined | dict(block.edu_starts)) if joined else block
    is_mark = [_is_mark(word, passage) for word in words]
    starts = (passage.words[opening][0] for opening in block.openings)
    is_spaced = [passage.text[start - 1 : start].isspace() for start in starts]
    return with_marks_attached(block, is_mark, is_spaced)


def _is_mark(word: _Word, passage: Passage) -> bool:
    """Tell whether a word is punctuation or an emoticon, or stands for code of only symbols."""
    start, end = passage.words[word.source]
    if word.spelling.isalnum():
        return not _LETTER.search(passage.text, start, end)
    return not _LETTER.search(word.spelling) or bool(_EMOTICON.fullmatch(word.spelling))
