"""Groups a document's EDUs into sentences, and finds those that a summary may hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...data.document import Document
from ...data.kinds import HEADING, ITEM, PARAGRAPH, block_index
from ...data.languages import ANY_LANGUAGE, ENGLISH
from .clauses import has_final_stop, is_full_sentence, starts_in_lower_case
from .words import DETERMINERS, word_set, words_of

_LIST_MARKER = re.compile(r"(?:[-*+•◦▪‣–]|\(?(?:\d{1,3}|[a-z])[.)])\s+(?:\[[ xX]\]\s+)?")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Gen|Gov|Sen|Rep|Rev|Capt|Lt|Col|Sgt|Fig|vs|v|cf|approx)|"
    r"\b[A-Z]|\be\.g|\bi\.e) ?\.$"
)
_CITATION = re.compile(r"\[[\w ,–-]{1,20}\]")
_ONLY_ENGLISH = word_set("the and of to is are that it you with for this have not they we be")
_FEWEST_WORDS_TO_JUDGE, _LEAST_ENGLISH_SHARE = 25, 0.03

Need = tuple[int, int]  # the index of a sentence, and the index of one that must come with it
LEFT_OUT = -1  # the index of no sentence. A sentence that needs it enters no summary.
Blocks = Sequence[Sequence[int]]  # for each block, the indices of its sentences


@dataclass(frozen=True)
class Sentence:
    """A sentence, or something that stands in a sentence's place, such as a heading.

    edus: the indices of its EDUs in the document.
    start: the offset of its first character, after any list marker.
    text: its text, on one line.
    block: the index of the paragraph or other block that holds it.
    kind: that block's kind.
    headings: the titles above it.
    is_full: whether it is a full sentence of running text. Only those enter a summary.
    """

    edus: range
    start: int
    text: str
    block: int
    kind: str
    headings: tuple[str, ...]
    is_full: bool

    @cached_property
    def words(self) -> list[str]:
        """Its words, in lower case."""
        return words_of(self.text)


def is_in_english(document: Document) -> bool:
    """Tell whether a document is in English. A text with no named language may pass as English.

    So the words decide too: they must be in Latin letters, and some must be very common in English.
    """
    words = [word for word in words_of(document.text[:20_000]) if word.isalpha()]
    if document.language not in (None, ENGLISH, ANY_LANGUAGE):
        return False
    if 2 * sum(word.isascii() for word in words) < len(words):
        return False
    common = sum(word in _ONLY_ENGLISH for word in words)
    return len(words) < _FEWEST_WORDS_TO_JUDGE or common >= _LEAST_ENGLISH_SHARE * len(words)


def sentences_of(document: Document, titles: set[int], *, is_english: bool) -> list[Sentence]:
    """Find the sentences of a document that has EDUs and blocks.

    `titles` has the EDUs that end a heading by the discourse tree. A corpus's text may have no line
    breaks, and then nothing else sets a heading off.
    """
    edus, blocks = document.require_edus(), document.blocks or ()
    texts = [document.one_line(edu) for edu in edus]
    in_block = [block_index(blocks, edu.start) for edu in edus]
    known = None if document.sentence_starts is None else set(document.sentence_starts)
    edges = [0]
    for edu in range(1, len(edus)):
        is_known = None if known is None else edus[edu].start in known
        follows_title = edu - 1 in titles and is_known is not False
        if in_block[edu] != in_block[edu - 1] or _opens_sentence(
            texts[max(edges[-1], edu - 3) : edu], texts[edu], is_known, follows_title=follows_title
        ):
            edges.append(edu)
    sentences: list[Sentence] = []
    for first, end in pairwise([*edges, len(edus)]):
        block, start = blocks[in_block[first]], edus[first].start
        kind = HEADING if end - 1 in titles and not has_final_stop(texts[end - 1]) else block.kind
        if kind == ITEM and (marker := _LIST_MARKER.match(document.text, start, edus[first].end)):
            start = marker.end()
        text = " ".join(document.text[start : edus[end - 1].end].split())
        is_full = (
            kind in (PARAGRAPH, ITEM)
            and is_full_sentence(text, end - first, is_english=is_english)
            and not _continues(text, sentences)
        )
        place = in_block[first], kind, block.headings
        sentences.append(Sentence(range(first, end), start, text, *place, is_full))
    return sentences


def _opens_sentence(
    earlier: Sequence[str], text: str, is_known: bool | None, *, follows_title: bool
) -> bool:
    """Tell whether an EDU inside a block opens a sentence. `earlier` has the EDUs just before it.

    `is_known` says whether the segmenter or the annotator starts a sentence here, if they did say.
    They may start one after a colon or a semicolon, where the two parts only make sense together.
    """
    before = " ".join(earlier)
    if _CITATION.match(text) or not any(character.isalnum() for character in before):
        return False
    if not has_final_stop(before):
        is_unpunctuated = before[-1].isalnum()
        has_opener = text[:1].isupper() and text.split()[0].lower() in DETERMINERS
        return is_unpunctuated and (follows_title or has_opener)
    is_in_brackets = before.count("(") > before.count(")")
    if not is_known and (is_in_brackets or _ABBREVIATION.search(before[-12:])):
        return False
    if starts_in_lower_case(text):
        return bool(is_known) and before.islower()
    return is_known is not False or before[-1] in ".!?"


def _continues(text: str, earlier: Sequence[Sentence]) -> bool:
    """Tell whether a text is the rest of a sentence that a page break or a formula has cut."""
    return starts_in_lower_case(text) and bool(earlier) and not earlier[-1].text.islower()
