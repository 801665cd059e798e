"""Finds sentences that are about an earlier one: they refer to it, limit it or take it back."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...data.kinds import HEADING
from .framing import is_report
from .sentences import Blocks, Need, Sentence
from .words import (
    AUXILIARIES,
    CONDITIONS,
    DENIALS,
    FUNCTION_WORDS,
    HEDGES,
    NEGATIONS,
    REFUSALS,
    REPORTS,
    THIRD_PERSON,
    word_set,
    words_of,
)

_LEANS_BACK = re.compile(
    r"\W*(?:(?:or|nor|yet|then|thus|hence|however|therefore|otherwise|instead|else|still|"
    r"nevertheless|nonetheless|consequently|afterwards?|likewise|similarly|conversely|neither|"
    r"both|others|another|yes|either way|if (?:so|not)|as a result|for (?:example|instance)|"
    r"in (?:other words|contrast|return|turn)|on the (?:other hand|contrary)|"
    r"the (?:latter|former|same|rest|others?)|(?:but|so)(?!,? (?:i|we|you|um|uh|yeah)\b))\b|no,|"
    r"(?:\w+ )?(?:that|those|such)\b(?! (?:who|the|as)\b)|(?:\w+ ){0,3}(?:these|this)\b"
    r"(?! (?:paper|article|study|chapter|report|document|guide|page|book|essay|year|week)\b))",
    re.I,
)
_EMPTY_IT = re.compile(r"\bit(?: is| was|['’]s) (?:\w+ ){1,2}(?:to|that)\b|\bit rain", re.I)
_PRONOUN_KINDS = [word_set(kind) for kind in ("he him his", "she her hers", "they them their")]
# A sentence that ends so has left out words that the one before it has: "Prisoners cannot."
_ENDS_ELLIPSIS = AUXILIARIES | word_set("not n't so too either otherwise")

_OPENS_QUALIFICATION = re.compile(
    r"\W*(?:but|yet|however|or|although|though|unless|except|only|provided|providing|assuming|"
    r"(?:well,? )?(?:actually|no|not(?! (?:only|long|far)))|nope|wait|sorry|oops|alas|sadly|"
    r"unfortunately|instead|rather|nevertheless|nonetheless|update|edit|note|then again|"
    r"(?:scratch|strike|make|forget|ignore|disregard) (?:that|this|what)|"
    r"as if|if only|at least|as long as|so long as|that said|i mean|i meant|i wish(?! to)|"
    r"on (?:the contrary|paper|second)|in (?:practice|theory)|"
    r"(?:this|that)(?:(?: is| was|['’]s) (?:what|how|the (?:idea|plan))| would| used to)|"
    r"so (?:\w+ ){0,3}(?:says?|said|thought|goes|went|runs|ran|claim\w*|believe\w*|seem\w*))\b",
    re.I,
)
# These patterns are searched for in a sentence's words, joined by spaces.
_QUALIFICATION = re.compile(
    r"\b(?:however|though$|actually|in (?:fact|reality|truth)|exceptions?|exempt\w*|exclude[sd]|"
    r"(?:not|n't|only) appl(?:y|ies)|appl(?:y|ies) only|(?:conditions|terms|restrictions) apply|"
    r"(?:it|this|that) (?:\S+ )?(?:depends|is subject to)|"
    r"(?:this|that|such an?) (?:claim|forecast|idea|view|belief|figure|story|account|rumou?r)|"
    r"ineligible|no longer|the opposite|the reverse|otherwise|caveat|catch is|disagree\w*|"
    r"admit\w*|confess\w*|revised|amended|reversed|postponed|called off|changed \S+ minds?|"
    r"(?:later|since|now) (?:\S+ ){0,2}(?:found|show\w*|prove\w*|reveal\w*|learn\w*|know))\b"
)
_DENIAL = re.compile(
    r"\b(?:not|n't|never|none|nothing|no|neither|hardly)\b(?: \S+){0,5} (?:true|so|such|case|"
    r"correct|right|accurate|real|happen\w*|evidence|proof|truth|confirmed|believed?)\b|"
    r"\b(?:or so|turn(?:s|ed) out|woke up|made (?:\S+ ){0,3}up|(?:take|took) (?:\S+ ){0,2}back|"
    r"mis(?:informed|taken|understood|remembered|led|stated|reported|counted)|by accident|"
    r"rule[sd] (?:\S+ )?out|know better|teasing|april fools?)\b"
)
_LIMITS = NEGATIONS | REFUSALS | word_set("only except unless provided assuming must")
_UNIVERSALS = word_set("everyone everybody everything anyone anybody anything always")
_POINTS_BACK = word_set("it this that these those they such so he she above")
# With one of these words, a denial may be about many sentences.
_SWEEPS = word_set(
    "none nothing neither all both these those everything above whole entire story tale account "
    "report claims statements figures woke dream"
)
_SUMS_UP = re.compile(r"(?:These|Those|Such|All (?:of )?(?:this|that|these)) (?:is|are|was|were) ")
# The longer a sentence is, the less likely it is to be only a comment on earlier ones, and the more
# its words must show it. These are numbers of words.
_SHORT_SENTENCE, _LONGEST_COMMENT, _LONGEST_VERDICT = 8, 10, 18


def reference_needs(sentences: Sequence[Sentence]) -> Iterator[Need]:
    """Tie a sentence that starts from "He", "This" or "But" to the one that it refers to."""
    antecedent, pronouns_before = 0, frozenset[str]()
    for index, sentence in enumerate(sentences):
        pronouns = _unresolved_pronouns(sentence)
        # In a run of sentences about "she", each needs only the one that names her.
        if not any(pronouns & kind and pronouns_before & kind for kind in _PRONOUN_KINDS):
            antecedent = index - 1
        leans_back = _LEANS_BACK.match(sentence.text) or _is_elliptical(sentence)
        if leans_back and index and sentences[index - 1].kind != HEADING:
            yield index, index - 1
        if pronouns and antecedent >= 0:
            yield index, antecedent
        pronouns_before = pronouns


def comment_needs(sentences: Sequence[Sentence]) -> Iterator[Need]:
    """Keep a short sentence with the one before it. This rule needs no English words."""
    for index, (before, sentence) in enumerate(pairwise(sentences), start=1):
        is_comment = len(sentence.words) < _SHORT_SENTENCE and sentence.kind != HEADING
        if is_comment and (before.block, before.kind) == (sentence.block, sentence.kind):
            yield from ((index - 1, index), (index, index - 1))


def _is_elliptical(sentence: Sentence) -> bool:
    return not _ENDS_ELLIPSIS.isdisjoint(sentence.words[-1:])


def _unresolved_pronouns(sentence: Sentence) -> frozenset[str]:
    """Find the pronouns that come too early in a sentence to refer to something in it."""
    found, content_words = set(), 0
    for word in words_of(_EMPTY_IT.sub("", sentence.text)):
        if word in THIRD_PERSON and content_words < (4 if word in ("him", "them") else 2):
            found.add(word)
        content_words += word not in FUNCTION_WORDS
    return frozenset(found)


def retraction_needs(sentences: Sequence[Sentence], blocks: Blocks) -> Iterator[Need]:
    """Tie a sentence to a later one that takes it back or limits it.

    "None of this is true" reaches back to the start of its block, or of the block before.
    """
    for before, block in pairwise([[0], *blocks]):
        reach = before[0]  # the earliest sentence that a sweeping denial could be about
        for index in block:
            sentence, words = sentences[index], set(sentences[index].words)
            if not index or sentence.kind == HEADING:
                continue
            is_denial = words & DENIALS or _DENIAL.search(" ".join(sentence.words))
            is_brief = len(sentence.words) <= _LONGEST_VERDICT
            sums_up = _SUMS_UP.match(sentence.text) and words & (REPORTS | REFUSALS)
            if is_brief and (sums_up or (is_denial and words & _SWEEPS)):
                yield from ((earlier, index) for earlier in range(reach, index))
                reach = index
            elif is_denial and (words & _POINTS_BACK or len(words) < _SHORT_SENTENCE):
                yield from ((earlier, index) for earlier in range(max(reach, index - 2), index))
            if is_denial or _qualifies(sentence, sentences[index - 1]):
                yield index - 1, index
                if len(words) < _SHORT_SENTENCE or (is_denial and words & _POINTS_BACK):
                    yield index, index - 1  # or it would seem to be about another sentence
            reach = max(reach, block[0])


def _has_demonstrative(sentence: Sentence) -> bool:
    """Tell whether a sentence may point at an earlier one by "this", "these" or "that"."""
    words = sentence.words
    return "that" in (*words[:1], *words[-2:]) or any(word in ("this", "these") for word in words)


def _qualifies(sentence: Sentence, before: Sentence) -> bool:
    """Tell whether a sentence may limit or contradict the one before it."""
    words, content = set(sentence.words), set(sentence.words) - FUNCTION_WORDS
    is_short = len(sentence.words) < _SHORT_SENTENCE
    is_brief = len(sentence.words) <= _LONGEST_VERDICT
    follows_rule = not _UNIVERSALS.isdisjoint(before.words)  # which may have exceptions
    refers_back = not _POINTS_BACK.isdisjoint(sentence.words[:2])
    repeats_words = 5 * len(content.intersection(before.words)) >= len(content)
    return bool(
        _OPENS_QUALIFICATION.match(sentence.text)
        or _QUALIFICATION.search(" ".join(sentence.words))
        or (words & _LIMITS and (refers_back or repeats_words or is_short or follows_rule))
        or (is_short and (words & (CONDITIONS | HEDGES | REPORTS) or _is_elliptical(sentence)))
        or (len(sentence.words) <= _LONGEST_COMMENT and _has_demonstrative(sentence))
        or (refers_back and is_brief and (words & HEDGES or is_report(sentence)))
    )
