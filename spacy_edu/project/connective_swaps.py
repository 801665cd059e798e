"""Makes copies of a document in which common connectives are swapped for rare ones.

GUM has few examples, or none, of the connectives that contracts and papers use.
"""

import random
from bisect import bisect_right
from itertools import accumulate

from ..data.connectives import Connective
from ..data.document import Document, Edu

_CONDITION, _UNLESS = (
    "Contingency.Condition.Arg2-as-cond",
    "Contingency.Negative-condition.Arg2-as-negcond",
)
_REASON, _RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
_BEFORE, _AFTER = "Temporal.Asynchronous.Precedence", "Temporal.Asynchronous.Succession"
_CONTRAST, _ALSO = "Comparison.Contrast", "Expansion.Conjunction"
_ALTHOUGH, _NEVERTHELESS = (f"Comparison.Concession.Arg{n}-as-denier" for n in (1, 2))
_EXCEPTION = "Expansion.Exception.Arg2-as-except"
# For some common phrases: the stand-ins that fit the same place in a sentence, under their senses.
_SUBORDINATORS = {
    "if": {
        _CONDITION: "provided|provided that|provided that|provided that|"
        "providing that|as long as|so long as|on condition that|"
        "on the condition that|in the event that|in the event|in case|assuming|assuming that|"
        "supposing|only if|if and only if|if and when|to the extent that|insofar as|whenever",
        _UNLESS: "unless|unless|unless|unless|unless|unless|unless and until|lest",
        _EXCEPTION: "except if|except when|except where|except that",
    },
    "because": {_REASON: "given that|inasmuch as|seeing that|on the grounds that"},
    "when|after": {_AFTER: "once|once|as soon as|ever since", _BEFORE: "until|until|till"},
    "although|while": {_CONTRAST: "whereas|whereas", _ALTHOUGH: "even though|even if|even when"},
}
# These stand in for a word that opens a sentence, and get a comma.
_ADVERBIALS = {
    _RESULT: "as a result|as a consequence|consequently|accordingly|for this reason|"
    "for that reason|hence|therefore|thus",
    _NEVERTHELESS: "nevertheless|nonetheless|even so|still|regardless",
    _CONTRAST: "by contrast|in contrast|conversely|on the contrary|by comparison|on the other hand",
    _ALSO: "moreover|furthermore|in addition|additionally|besides|further",
    _BEFORE: "afterwards|afterward|subsequently|thereafter|eventually",
    _AFTER: "previously|earlier",
    _EXCEPTION: "otherwise|otherwise",
    "Temporal.Synchronous": "meanwhile|in the meantime|at the same time|simultaneously",
    "Comparison.Similarity": "similarly|likewise",
    "Expansion.Disjunction": "alternatively",
    "Expansion.Equivalence": "in other words",
    "Expansion.Level-of-detail.Arg2-as-detail": "specifically|in particular|indeed",
    "Expansion.Substitution.Arg2-as-subst": "instead|rather",
}
_OPENERS = "however|but|so|thus|therefore|for example|also|then"
_STAND_INS = {
    phrase: [(new, sense) for sense, phrases in senses.items() for new in phrases.split("|")]
    for common, senses in {**_SUBORDINATORS, _OPENERS: _ADVERBIALS}.items()
    for phrase in common.split("|")
}
_SHARE = 0.6


def swapped(document: Document, chance: random.Random) -> Document:
    """Copy a document of GUM, with stand-ins for most of the connectives that have any."""
    text, openings = document.text, set(document.sentence_starts or ())
    edits, senses = {}, {}
    uses = [found.arguments for found in document.connectives or ()]
    for found in document.connectives or ():
        old = text[found.start : found.end]
        is_opener, is_paired = old.lower() in _OPENERS.split("|"), uses.count(found.arguments) > 1
        fits = old.lower() in _STAND_INS and (found.start in openings or not is_opener)
        if fits and not is_paired and chance.random() < _SHARE:
            new, senses[found.start] = chance.choice(_STAND_INS[old.lower()])
            comma = "," * (is_opener and text[found.end : found.end + 1] != ",")
            edits[found.start] = found.end, new.capitalize() if old[0].isupper() else new, comma
    ends = [end for end, *_ in edits.values()]
    growth = [0, *accumulate(len(new + comma) - (b - a) for a, (b, new, comma) in edits.items())]

    def moved(start: int, end: int) -> tuple[int, int]:
        return start + growth[bisect_right(ends, start)], end + growth[bisect_right(ends, end)]

    def place(found: Connective) -> tuple[int, int]:
        start, end = moved(found.start, found.end)
        return start, start + len(edits[found.start][1]) if found.start in edits else end

    tokens, last_end = [], 0
    for start, end in document.tokens or ():
        if start in edits:
            last_end, new, comma = edits[start]
            position = moved(start, end)[0]
            for word in new.split():
                tokens.append((position, position + len(word)))
                position += len(word) + 1
            tokens += [(position - 1, position)] * len(comma)
        elif start >= last_end:
            tokens.append(moved(start, end))
    for start, (end, new, comma) in reversed(edits.items()):
        text = text[:start] + new + comma + text[end:]
    connectives = [
        Connective(
            *place(found),
            (senses[found.start],) if found.start in senses else found.senses,
            tuple(tuple(moved(*part) for part in argument) for argument in found.arguments),
        )
        for found in document.connectives or ()
    ]
    edus = [Edu(*moved(edu.start, edu.end)) for edu in document.require_edus()]
    starts = [moved(start, start)[0] for start in document.sentence_starts or ()]
    return Document(document.name, text, edus, tokens, starts, connectives=connectives)
