"""Shortens a sentence by those satellites that can go without changing what it claims.

The discourse parser mislabels many relations, so the tree alone removes nothing. A satellite goes
only if its relation, its score, its words and the rest of the sentence all agree.
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from ...data.document import Document
from .clauses import has_verb
from .sentences import Sentence
from .words import (
    AUXILIARIES,
    COMPARISONS,
    CONDITIONS,
    DENIALS,
    FUNCTION_WORDS,
    HEDGES,
    MODALS,
    NEGATIONS,
    PAST_AUXILIARIES,
    QUANTIFIERS,
    REFUSALS,
    REPORTS,
    SUBORDINATORS,
    SUPPOSITIONS,
    THIRD_PERSON,
    is_past_verb,
    word_set,
    words_of,
)

LEAST_SCORE = 0.5
_LONGEST_SENTENCE = 2000  # characters. A longer one is no ordinary prose, and stays whole.

# The names of relations, in GUM's, RST-DT's and the classic inventory.
_ADDS_DETAIL = re.compile("elaboration|background|restatement|evidence|example|definition", re.I)
_GIVES_REASON = re.compile("cause|result|reason|explanation|consequence|purpose", re.I)

_CITATION = re.compile(r"\[\d[\d ,–-]*\]|\((?:[A-Z][\w.&’' -]+,? \d{4}[a-z]?(?:; )?)+\)")
_NAME_OR_POINTER = re.compile(
    r"\((?:born|née|also known as|also called|pronounced|(?:see )?(?:Fig\.|Figure|Table)) [^()]*\)"
)
_LIFE_SPAN = re.compile(r"\((?:(?:\d+|[A-Z][a-z]+),? ){0,2}\d{4} ?[–-] ?(?:\w+,? ){0,2}\d{4}\)")
_ACRONYM = re.compile(r"\(([A-Z]{2,8})s?\)")
# A clause that tells where a thing comes from, or what a person does. Any other may spoil what the
# sentence seems to say: "The cheque, which bounced, covered the debt."
_DESCRIBES = re.compile(
    r"(?:(?:who|which|where|whose \w+) (?:(?:is|are|was|were|has|have|had|been|also|first) ){0,3}"
    r"(?:(?:my|our|his|her|their) \w+ )?)?"
    r"(?:announced|built|founded|born|published|released|opened|written|wrote|located|situated|"
    r"established|designed|directed|named after|also known as|based in|led by|owned by|lives?|"
    r"lived|grew up|works?|worked|studied|teaches|taught|runs|owns|leads|chairs|heads|joined|"
    r"served|employs|dates from|lies (?:in|on|near)|stands (?:in|on|near))\b"
)
_REASON = re.compile(r"because (?!of\b)|in order to ")
_OUTCOME = re.compile(r"(?:causing|forcing|prompting|killing|injuring|destroying|bringing) ")
_DEFINITE = re.compile(
    r"(?:The|This|My|Our|Your|His|Her|Their|Its) |(?:[A-Z][\w.’'-]* )*[A-Z][\w’'-]*[^\Ws]$"
)
_QUOTATION_OR_MARKUP = re.compile(r"""["“”‘«»`*_\[\]<>;:?]|(?<!\w)'""")

# A satellite with one of these words may limit the sentence, or cast doubt on it.
_LIMITS = (NEGATIONS | CONDITIONS | HEDGES | REPORTS | DENIALS | SUPPOSITIONS | MODALS) | word_set(
    "but although though however yet when while"
)
# Under one of these words, a clause's reason or outcome may be part of what is claimed.
_TAKES_SCOPE = (_LIMITS | QUANTIFIERS | COMPARISONS | REFUSALS | SUBORDINATORS) | word_set(
    "that to for it there or as so whoever whatever"
)
_REFERS_BACK = THIRD_PERSON | word_set(
    "this that these those such so too also same other others another one ones there then latter"
)


class Satellite(NamedTuple):
    """A satellite inside a sentence: its EDUs' indices in the document, its relation and score."""

    edus: range
    relation: str
    score: float | None


class Wording(NamedTuple):
    """A sentence as a summary gives it: its text, and the indices of its EDUs in the document."""

    text: str
    edus: tuple[int, ...]


def shortened(
    document: Document, sentence: Sentence, satellites: Iterable[Satellite], *, is_needed: bool
) -> Wording:
    """Give a sentence without the satellites that are safe to remove.

    If another sentence needs this one, it may refer to any clause here. Then only brackets go.
    """
    if len(sentence.text) > _LONGEST_SENTENCE:
        return Wording(sentence.text, tuple(sentence.edus))
    # Each EDU's text, with the whitespace before it.
    ends = [document.require_edus()[edu].end for edu in sentence.edus]
    parts = {
        edu: document.text[start:end]
        for edu, (start, end) in zip(sentence.edus, pairwise([sentence.start, *ends]), strict=True)
    }
    sure = [s for s in satellites if s.score is None or s.score >= LEAST_SCORE]
    for rule in [_without_bracket] if is_needed else [_without_bracket, _without_clause]:
        for removed, relation, _ in sure:
            earlier = [edu for edu in parts if edu < removed.start]
            if not earlier or removed.start not in parts:
                continue
            before = _joined(parts[edu] for edu in earlier)
            inside = _joined(parts[edu] for edu in parts if edu in removed)
            after = _joined(parts[edu] for edu in parts if edu >= removed.stop)
            if (punctuation := rule(before, inside, after, relation)) is not None:
                parts = {edu: text for edu, text in parts.items() if edu not in removed}
                parts[earlier[-1]] = parts[earlier[-1]].removesuffix(",") + punctuation
    return Wording(_joined(parts.values()), tuple(parts))


def _joined(parts: Iterable[str]) -> str:
    return " ".join("".join(parts).split())


def _without_bracket(before: str, satellite: str, after: str, relation: str) -> str | None:
    """Remove a citation, an acronym, a life's dates or a pointer such as "(see Table 2)".

    Any other bracket stays, as it may restrict the claim: "The drug works (in mice)."
    The result is the punctuation that `before` must end with, in place of any comma. None means
    that the satellite stays.
    """
    bracket = satellite.rstrip(".,;:")
    punctuation, acronym = satellite[len(bracket) :], _ACRONYM.fullmatch(bracket)
    is_harmless = (
        _CITATION.fullmatch(bracket)
        or (_NAME_OR_POINTER.fullmatch(bracket) and _LIMITS.isdisjoint(words_of(bracket)))
        or (_LIFE_SPAN.fullmatch(bracket) and before.istitle())
        or (acronym and _initials(before).endswith(acronym[1]))
    )
    # After "in" or "by", or among other citations, a citation is a part of the clause.
    is_part = FUNCTION_WORDS.issuperset(words_of(before)[-1:]) or before.endswith(("]", "],"))
    if not is_harmless or is_part or after.startswith("[") or not _ADDS_DETAIL.search(relation):
        return None
    if before.endswith(tuple(".,;:!?")):
        return None if punctuation else "," * before.endswith(",")
    return punctuation


def _initials(text: str) -> str:
    return "".join(word[0] for word in words_of(text) if word not in FUNCTION_WORDS).upper()


def _without_clause(before: str, satellite: str, after: str, relation: str) -> str | None:
    """Remove a clause that describes the subject, or that ends the sentence with an extra fact.

    The result means what it does for `_without_bracket`.
    """
    clause = satellite[:-1]
    if (
        _QUOTATION_OR_MARKUP.search(f"{before} {satellite} {after}")
        or re.search(r",\s|[—()]|\s[–-]+\s|--", clause)
        or not _LIMITS.isdisjoint(words_of(clause))
    ):
        return None
    has_comma, main = before.endswith(","), before.removesuffix(",").rstrip()
    adds_detail = has_comma and _ADDS_DETAIL.search(relation)
    if after:
        is_safe = adds_detail and satellite.endswith(",") and _DESCRIBES.match(clause)
        return "" if is_safe and _are_subject_and_predicate(main, after) else None
    if not satellite.endswith(".") or not main[-1:].isalnum() or not _states_one_event(main):
        return None
    gives_reason = _GIVES_REASON.search(relation) and (
        _REASON.match(clause) or (has_comma and _OUTCOME.match(clause))
    )
    describes = adds_detail and main.split()[-1].istitle() and _DESCRIBES.match(clause)
    return "." if gives_reason or describes else None


def _are_subject_and_predicate(subject: str, predicate: str) -> bool:
    """Tell whether two texts are a definite subject and a predicate that is clear by itself.

    A clause after "Employees" or "Any employee" may restrict the subject, whatever its commas.
    """
    subject_words, words = words_of(subject), words_of(predicate)
    return bool(
        words
        and _DEFINITE.match(subject)
        and "," not in subject
        and not has_verb(subject)
        and (_TAKES_SCOPE - {"for"}).isdisjoint(subject_words)
        and (words[0] in AUXILIARIES or is_past_verb(words[0]))
        and words[1:2] != ["by"]
        and _REFERS_BACK.isdisjoint(words)
    )


def _states_one_event(clause: str) -> bool:
    """Tell whether a text is one plain clause in the past tense, such as "We left the party".

    Such a clause stays true without its reason. "It is illegal to fire her" does not.
    """
    words = words_of(clause)
    verbs = [word for word in words if is_past_verb(word) and word not in PAST_AUXILIARIES]
    return (
        any(map(is_past_verb, words[1:]))
        and len(verbs) <= 1
        and (AUXILIARIES - PAST_AUXILIARIES).isdisjoint(words)
        and (_TAKES_SCOPE - REFUSALS).isdisjoint(words)
        and REFUSALS.isdisjoint(words[:-1])  # "The plan failed" has no object to take scope over
        and not any(word.endswith(("ing", "ly")) for word in words)
        and not _ends_in_bare_plural(clause)
    )


def _ends_in_bare_plural(clause: str) -> bool:
    """Tell whether a clause ends as "They fined drivers" does. Its reason says which drivers."""
    *_, before, last = "", *clause.split()
    return last.islower() and last.endswith("s") and is_past_verb(before)
