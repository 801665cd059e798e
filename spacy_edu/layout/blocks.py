"""Lays a document's structure over its tokens, to give the blocks of words that the model reads.

It also keeps punctuation with its words. A mark is a word with no letter or digit, and a run is
the positions before, between and after some marks in a row.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from ..data.document import Document
from ..data.kinds import MARKUP, PARAGRAPH, BlockStart
from ..data.languages import CHINESE_OR_JAPANESE, CLAUSE_PART, COMBINING, SPARSELY_SPACED
from ..data.markup import UNKNOWN_MARKUP
from ..data.passage import OPENS_BLOCK, OPENS_EDU, OPENS_SENTENCE, Block, Passage
from ..data.stops import (
    CLOSING_BRACKETS,
    FINAL_QUOTES,
    FULL_STOPS,
    OPENER,
    OPENING_BRACKETS,
    PAUSES,
    STOPS,
    WIDE_MARKS,
    any_of,
    beyond_ascii,
)
from .notes import EMOJI, EMOTICON
from .outline import ATTACHED, SYNTAX, UNREAD, VERBATIM, Outline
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
# A mark that belongs to the word before it.
_CLOSER = re.compile(
    rf"{any_of(STOPS + PAUSES + CLOSING_BRACKETS)}|[%…{EMOJI}\ufe0f\u200b-\u200d]|{EMOTICON}"
)
# A mark that belongs to the word after it.
_OPENER = re.compile(rf"{any_of(OPENING_BRACKETS + '¿¡$£€')}|#+")
# A dash, or hyphens that stand for one.
_DASH = re.compile(r"[—–―]+|--+")
_CLOSING = any_of(CLOSING_BRACKETS + FINAL_QUOTES + "\"＂'")
# Marks that end a sentence in another script: a stop, any closing marks, and any opening ones.
_SCRIPT_STOP = re.compile(rf"{any_of(beyond_ascii(STOPS))}+(?P<closers>{_CLOSING}*){OPENER}*")
_CHINESE_OR_JAPANESE, _HIRAGANA = re.compile(f"[{CHINESE_OR_JAPANESE}]"), re.compile("[ぁ-ゖ]")
# Any character of Chinese or Japanese, punctuation too.
_WIDE = re.compile(f"[{CHINESE_OR_JAPANESE}\u3001-\u303f\uff01-\uff5e]")
_BRACKET_DEPTHS = {
    mark: 1 if mark in OPENING_BRACKETS else -1
    for mark in OPENING_BRACKETS + CLOSING_BRACKETS
    if mark in WIDE_MARKS
}
# The most positions in a run that the model chooses between.
_MOST_RIVALS = 4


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


def with_marks_attached(block: Block, is_mark: Sequence[bool], is_spaced: Sequence[bool]) -> Block:
    """Give the block with at most one cut allowed in each run, so that no EDU is only marks.

    `is_mark` tells for each word whether it is a mark, and `is_spaced` whether whitespace lies
    before a cut there.
    """
    edu_starts, sentence_starts, moves = dict(block.edu_starts), list(block.sentence_starts), {}
    rivals: dict[int, Sequence[int]] = {}
    opening_quotes = _opening_quotes(block.words, is_spaced)
    depths = list(accumulate((_BRACKET_DEPTHS.get(word, 0) for word in block.words), initial=0))
    for run in _runs(is_mark):
        is_decided = any(
            edu_starts.get(p) or (p and block.sentence_starts[p]) for p in run if p < len(is_mark)
        )
        is_at_edge = run[0] == 0 or run[-1] == len(is_mark)
        allowed = (
            [] if is_decided or is_at_edge else _allowed(block, run, is_spaced, opening_quotes)
        )
        for position in run:
            if position not in allowed and 0 < position < len(is_mark):
                edu_starts.setdefault(position, False)
                if allowed:
                    moves[position] = min(allowed, key=lambda target: abs(target - position))
        if len(allowed) > 1:
            rivals |= dict.fromkeys(allowed, allowed)
        elif allowed and depths[allowed[0]] <= 0 and _ends_at_script_stop(block.words, run):
            sentence_starts[allowed[0]] = sentence_starts[allowed[0]] is not False
    return replace(
        block, sentence_starts=sentence_starts, edu_starts=edu_starts, moves=moves, rivals=rivals
    )


def _runs(is_mark: Sequence[bool]) -> Iterator[range]:
    start = 0
    for are_marks, run in groupby(is_mark):
        end = start + len(list(run))
        if are_marks:
            yield range(start, end + 1)
        start = end


def _opening_quotes(words: Sequence[str], is_spaced: Sequence[bool]) -> set[int]:
    """Give the positions of the opening quotation marks, among those whose shape does not show it.

    Whitespace on just one side shows what a straight mark does. Otherwise such marks open and close
    in turn. « opens unless » came first, as it does in German.
    """
    openers, is_open = set(), dict.fromkeys("\"＂'", False)
    first_angle = ""
    for position, word in enumerate(words):
        if word in ("«", "»"):
            first_angle = first_angle or word
            if word == first_angle == "«":
                openers.add(position)
        if word not in is_open:
            continue
        neighbours = "".join(words[max(0, position - 1) : position + 2])
        if word == "'" and not _WIDE.search(neighbours):  # it may be an apostrophe
            continue
        before = position == 0 or is_spaced[position]
        after = position + 1 == len(words) or is_spaced[position + 1]
        is_open[word] = not is_open[word] if before == after else before
        if is_open[word]:
            openers.add(position)
    return openers


def _ends_at_script_stop(words: Sequence[str], run: range) -> bool:
    """Tell whether a sentence ends in this run, at a stop such as 。 or । or ؟.

    An English model does not know these stops. After a quotation, a question or an exclamation, a
    Japanese particle may carry the sentence on.
    """
    stop = _SCRIPT_STOP.fullmatch("".join(words[run[0] : run[-1]]))
    if stop is None:
        return False
    mark = stop[0][0]
    if stop["closers"] and mark not in WIDE_MARKS:  # "he said" may follow
        return False
    if unicodedata.normalize("NFKC", mark).isascii():  # the model reads it as ! or ?
        if not _CHINESE_OR_JAPANESE.match(words[run[0] - 1][-1]):
            return False
    elif mark in FULL_STOPS and not stop["closers"]:
        return True
    return not _HIRAGANA.match(words[run[-1]])


def _allowed(
    block: Block, run: range, is_spaced: Sequence[bool], opening_quotes: set[int]
) -> list[int]:
    """Give the positions in a run at which a cut would leave each mark with its words."""
    words = block.words
    free = [
        position
        for position in run
        if position not in block.edu_starts
        and not _opens(words[position - 1], is_spaced[position - 1])
        and (position == run[-1] or not _closes(words, position, is_spaced, run))
    ]
    if spaced := [position for position in free if is_spaced[position]]:
        free = spaced
    elif _DASH.fullmatch("".join(words[run[0] : run[-1]])):
        free = [position for position in free if position in (run[0], run[-1])]
    else:
        # With no space to go by, only a bracket or an opening quotation mark may open a unit.
        # Turns are not trusted in English, whose quotations may run over several paragraphs.
        is_ascii = (words[run[0] - 1] + words[run[-1]]).isascii()
        openers = [
            position
            for position in free
            if _OPENER.fullmatch(words[position])
            or words[position] in "“‘"
            or (position in opening_quotes and not is_ascii)
        ]
        free = openers[:1] or free[-1:]
    return free if len(free) <= _MOST_RIVALS else free[:2] + free[-2:]


def _opens(mark: str, is_spaced: bool) -> bool:
    """Tell whether a mark belongs to the word after it.

    French opens a quotation with « after a space. German closes one with it, after no space.
    """
    return bool(_OPENER.fullmatch(mark)) or (mark == "«" and is_spaced)


def _closes(words: Sequence[str], position: int, is_spaced: Sequence[bool], run: range) -> bool:
    """Tell whether a mark belongs to the word before it.

    A mark with a space before it and none after it, as in `...and`, mostly does not.
    """
    mark, leads = words[position], list(is_spaced[position : position + 2]) == [True, False]
    if mark == "»":
        return not (leads and position + 1 == run[-1])
    return bool(_CLOSER.match(mark)) and (not leads or mark[0] in ",;!?)]")
