"""Finds frames: earlier words that make a sentence a report, a supposition or a thing to avoid.

A frame may be a heading, a list's lead-in or a sentence such as "Suppose the bank fails."
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...data.kinds import HEADING, ITEM, PARAGRAPH
from .clauses import has_final_stop, is_question
from .sentences import LEFT_OUT, Blocks, Need, Sentence
from .words import (
    AUXILIARIES,
    CONDITIONS,
    DENIALS,
    FUNCTION_WORDS,
    NEGATIONS,
    REFUSALS,
    REPORTS,
    SPEAKERS,
    SUPPOSITIONS,
    word_set,
    words_of,
)

_POINTS_AHEAD = word_set("following follows below here next these list")
_OPENS_TALE = SUPPOSITIONS | word_set(
    "claim+ allege+ allegation+ rumour+ rumor+ myth+ dream+ dreamt nightmare+"
)
_CASTS_DOUBT = DENIALS | _OPENS_TALE
_WARNS = (
    _CASTS_DOUBT | NEGATIONS | REFUSALS | word_set("if unless ts donts bad worst pitfall+ anti")
)
_GOVERNS_ITEMS = _WARNS | _POINTS_AHEAD | CONDITIONS | REPORTS
_SETS_SCENE = re.compile(
    r"\W*(?:if|what if|say|let['’]s|let us|picture|consider|envisi\w+|visuali[sz]e|think of|"
    r"here(?: is|['’]s| are)|once upon|in (?:theory|principle)|ideally|"
    r"(?:in|under|on) (?:\S+ ){1,3}(?:film|movie|novel|book|play|story|game|song|poem|episode|"
    r"series|world|version|account|view|telling|plan|proposal|bill|model|theory|simulation|case))\b"
    r"|.{0,80}\b(?:plot|storyline|(?:his|her|their|['’]s) (?:theory|version|account|case|story)|"
    r"version of events|story goes|goes like this|as follows)\b",
    re.I,
)
_FORBIDS = re.compile(
    r"\b(?:never|(?:do|does|should|must|may|ca|can) (?:not|n't)|cannot|no nos?|"
    r"not (?:to|allowed|permitted|recommended|acceptable|covered|included|supported|true))\b"
)
_LABEL = re.compile(r"(?:\S+ ){0,7}\S+[:：]\W{0,2}\s")  # as in "Myth: ..." or "Ann: ..."
_QUOTATION_MARKS = frozenset('"“”«»')
# How many sentences a tale is taken to cover, a report that opens its block, and any other report.
_TALE_REACH, _OPENING_REPORT_REACH, _REPORT_REACH = 20, 8, 2
# A short sentence that opens a block may frame the next few with no telling word in it, as "The
# spokesman was firm." does. These are its most words, and the sentences that it is taken to cover.
_LONGEST_OPENER, _OPENER_REACH = 9, 4
_LONGEST_LABELLING_TITLE = 7  # words. A longer title is a headline, which tells the news itself.


def frame_needs(sentences: Sequence[Sentence], blocks: Blocks) -> Iterator[Need]:
    """Tie sentences to an earlier one in their block that may frame them."""
    for block in blocks:
        for index in block:
            sentence = sentences[index]
            reach = _reach_of(sentence, opens_block=index == block[0])
            # A sentence that names its source needs no earlier report.
            is_mere_report = reach < _TALE_REACH and is_report(sentence)
            for later in range(index + 1, min(index + reach, block[-1]) + 1):
                if not (is_mere_report and is_report(sentences[later])):
                    yield later, index
            announces = sentence.words[-1:] in (["following"], ["follows"])
            if index + 1 < len(sentences) and (announces or is_question(sentence.text)):
                yield index, index + 1  # or another sentence would seem to be the answer


def _reach_of(sentence: Sentence, *, opens_block: bool) -> int:
    """Give how many of the following sentences this one may frame."""
    if _opens_tale(sentence) or (opens_block and _LABEL.match(sentence.text)):
        return _TALE_REACH
    if is_report(sentence) or _SETS_SCENE.match(sentence.text):
        return _OPENING_REPORT_REACH if opens_block else _REPORT_REACH
    if opens_block and sentence.is_full and len(sentence.words) <= _LONGEST_OPENER:
        return _OPENER_REACH
    return int(is_question(sentence.text) or bool(_LABEL.match(sentence.text)))


def _opens_tale(sentence: Sentence) -> bool:
    """Tell whether a sentence announces suppositions, claims or things to avoid."""
    words = set(sentence.words)
    return bool(
        words & _OPENS_TALE
        or (words & _POINTS_AHEAD and words & (_CASTS_DOUBT | REFUSALS))
        or ("following" in words and words & (NEGATIONS | CONDITIONS | REPORTS))
    )


def is_report(sentence: Sentence) -> bool:
    """Tell whether a sentence gives another's words or thoughts without quotation marks."""
    return _QUOTATION_MARKS.isdisjoint(sentence.text) and any(
        word in REPORTS and before not in SPEAKERS and before not in ("to", "n't", "a", "of")
        for before, word in pairwise(["", *sentence.words])
    )


def lead_in_needs(sentences: Sequence[Sentence], blocks: Blocks) -> Iterator[Need]:
    """Tie a list to the sentence that leads into it, and likewise a paragraph that is announced."""
    lead_in, is_warning = None, False
    for before, block in pairwise(blocks):
        last, first = sentences[before[-1]], sentences[block[0]]
        # A list may have no bullets, so a warning also covers each line or command after it.
        is_listed = is_warning and first.kind == PARAGRAPH and last.kind == PARAGRAPH
        goes_on = last.kind == ITEM == first.kind or (
            is_listed and (len(block) == 1 or _is_command(first))
        )
        if lead_in is None or not goes_on:
            lead_in = before[-1] if _leads_into(last, first) else None
            is_warning = not (_WARNS | _POINTS_AHEAD).isdisjoint(last.words)
            is_warning = is_warning and not has_final_stop(last.text)
        if lead_in is not None:
            # Run on after "Avoid these habits.", an item would read as advice.
            words = sentences[lead_in].words
            is_lost = first.kind == ITEM and not _GOVERNS_ITEMS.isdisjoint(words)
            yield from ((index, LEFT_OUT if is_lost else lead_in) for index in block)


def _leads_into(last: Sentence, first: Sentence) -> bool:
    """Tell whether a block's last sentence may frame the next block, which `first` opens."""
    words = set(last.words)
    if last.text.rstrip("*_ ").endswith((":", "：")):
        return True
    if last.kind == HEADING:  # only the title tells whether to follow a command or to avoid it
        return first.kind == ITEM and _is_command(first)
    if last.kind == ITEM == first.kind:
        return False
    return bool(
        first.kind == ITEM
        or words & SUPPOSITIONS
        or (is_question(last.text) and (last.is_full or words & _WARNS))
        or (words & _POINTS_AHEAD and words & (_WARNS | REPORTS | CONDITIONS))
        or (words & _WARNS and _is_title(last.text))
    )


def _is_command(sentence: Sentence) -> bool:
    words = sentence.words
    return bool(words) and words[0] not in FUNCTION_WORDS and AUXILIARIES.isdisjoint(words[:4])


def heading_needs(sentences: Sequence[Sentence]) -> Iterator[Need]:
    """Tie a section to a title such as "Myths" or "What not to do"."""
    title, is_warning = None, dict[tuple[str, ...], bool]()
    for index, sentence in enumerate(sentences):
        if sentence.kind == HEADING:
            title = index
        elif title is not None:
            titles = sentence.headings or (sentences[title].text,)
            if titles not in is_warning:
                is_warning[titles] = any(map(_is_warning_title, titles))
            if is_warning[titles]:
                yield index, title


def _is_title(text: str) -> bool:
    return not has_final_stop(text) and len(words_of(text)) <= _LONGEST_LABELLING_TITLE


def _is_warning_title(title: str) -> bool:
    """Tell whether a title disowns its section. "No Man's Land" does not, for all its negation."""
    words = words_of(title)
    warns = not (_WARNS - NEGATIONS).isdisjoint(words) or bool(_FORBIDS.search(" ".join(words)))
    return warns and len(words) <= _LONGEST_LABELLING_TITLE
