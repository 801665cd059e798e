"""Finds the other sentences that a sentence needs, if a summary is not to change its meaning.

"The water is safe." needs "Or so they told us." after it, and "Suppose the filter works." before
it. A summary holds a sentence only together with all that it needs. So a sentence that needs a
heading, a list's lead-in or another fragment is left out.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle, groupby

from ...data.discourse import SATELLITE, DiscourseTree
from .framing import frame_needs, heading_needs, lead_in_needs
from .references import comment_needs, reference_needs, retraction_needs
from .sentences import Blocks, Need, Sentence
from .words import words_of

_GOVERNS_NUCLEUS = re.compile("attribution|condition|contingency|otherwise|unless", re.I)
_GIVES_WAY = re.compile("antithesis|concession", re.I)
_QUOTATION_OPENERS = ('"', "“", "‘", "'", "«", "„", "「")
# A straight mark opens or closes by its neighbours, and may be an apostrophe.
_ELISION = r"\d|(?:s|re|ve|ll|d|m|cause|em|till?|tis)\b"
_OPENING_MARK = rf"""[“„«「『(（]|(?<![^\s(\[—–:*_])(?:"(?=\S)|['‘](?!\s|{_ELISION}))"""
_CLOSING_MARK = r"""[”»」』)）]|(?<=\S)"|(?<=[.,!?])['’]|(?<=[^\Ws])['’](?!\w)"""
_LONE_MARK = re.compile(r'(?<!\S)"(?!\S)')
_MARK = re.compile(f"({_OPENING_MARK})|{_CLOSING_MARK}")


def needs_of(sentences: Sequence[Sentence], *, is_english: bool) -> Iterator[Need]:
    """Find what the words and the layout make each sentence need."""
    blocks = [
        [index for index, _ in group]
        for _, group in groupby(enumerate(sentences), lambda pair: (pair[1].block, pair[1].kind))
    ]
    yield from _quotation_needs(sentences, blocks)
    yield from lead_in_needs(sentences, blocks)
    if is_english:
        yield from frame_needs(sentences, blocks)
        yield from heading_needs(sentences)
        yield from reference_needs(sentences)
        yield from retraction_needs(sentences, blocks)
    else:
        yield from comment_needs(sentences)


def needs_in_tree(
    tree: DiscourseTree, sentences: Sequence[Sentence], sentence_of: Sequence[int]
) -> Iterator[Need]:
    """Find the needs that a discourse tree shows. `sentence_of` has each EDU's sentence.

    What a source says, or what holds under a condition, needs that source or condition. What is
    conceded or rejected needs the statement that overrides it. The discourse parser's links count
    only inside a block, as they are seldom right across blocks.
    """

    def need(sentence: int, other: int, satellite: int) -> Iterator[Need]:
        if tree.score(satellite) is None or sentences[sentence].block == sentences[other].block:
            yield sentence, other

    # For each node, the nearest satellite that governs it, as the sentence at its inner edge and
    # its index. That satellite is governed in its turn by any further one.
    governors: list[tuple[int, int] | None] = [None] * len(tree.nodes)
    for index, children in enumerate(tree.children):
        if not children and (governor := governors[index]):
            yield from need(sentence_of[tree.nodes[index].start], *governor)
        nucleus = tree.nuclei(index)[0] if children else 0
        for child in children:
            governors[child] = governors[index]
        for child in (child for child in children if tree.nodes[child].nuclearity == SATELLITE):
            start, end, _, relation = tree.nodes[child]
            edge, beyond = (end - 1, end) if child < nucleus else (start, start - 1)
            if _GOVERNS_NUCLEUS.search(str(relation)):
                governors[child], governors[nucleus] = (
                    governors[nucleus],
                    (sentence_of[edge], child),
                )
            elif _GIVES_WAY.search(str(relation)):
                yield from need(sentence_of[edge], sentence_of[beyond], child)


def _quotation_needs(sentences: Sequence[Sentence], blocks: Blocks) -> Iterator[Need]:
    """Keep a quotation or a bracket of several sentences whole, and with its speaker.

    A quotation goes on past its paragraph if the next paragraph opens with a quotation mark, or if
    the next mark in the text closes the quotation.
    """
    texts = [text for block in blocks for text in _with_paired_marks(sentences, block)]
    marks = [_marks(" ".join(texts[index] for index in block)) for block in blocks]
    closes_next = [False] * (len(blocks) + 1)
    for place in reversed(range(len(blocks))):
        closes_next[place] = not marks[place][0] if marks[place] else closes_next[place + 1]
    depth = 0
    for place, block in enumerate(blocks):
        reopens = depth > 0 and texts[block[0]].startswith(_QUOTATION_OPENERS)
        depth = int(reopens or (depth > 0 and closes_next[place]))
        for index in block:
            text = texts[index]
            if depth:
                yield from ((index - 1, index), (index, index - 1))
            for opens in _marks(text[1:] if reopens and index == block[0] else text):
                depth = depth + 1 if opens else max(0, depth - 1)
            if _has_only_quoted_words(text) and len(sentences) > 1:
                yield index, index - 1 if index else 1


def _with_paired_marks(sentences: Sequence[Sentence], block: Sequence[int]) -> list[str]:
    """Give a block's texts, in which marks with a space on each side open and close in turn.

    A corpus's tokenised text has such marks.
    """
    turns = cycle("“”")
    return [_LONE_MARK.sub(lambda _: next(turns), sentences[index].text) for index in block]


def _marks(text: str) -> list[bool]:
    """List a text's quotation marks and brackets: True for one that opens, False for the others."""
    return [bool(mark[1]) for mark in _MARK.finditer(text)]


def _has_only_quoted_words(text: str) -> bool:
    """Tell whether a sentence opens a quotation and does not name the speaker after it."""
    if not text.startswith(_QUOTATION_OPENERS):
        return False
    first_end = next((mark.end() for mark in _MARK.finditer(text) if not mark[1]), len(text))
    return not words_of(text[first_end:])
