"""Stores connectives as a span group, and reads them from there. Stored Docs depend on the names.

The group's attrs describe each connective by its character offsets, so they hold whatever happens
to the tokens, and survive a DocBin that drops user data.
"""

from bisect import bisect_left
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup

from ..data.connectives import (
    CONNECTIVES_KEY,
    CONNECTIVES_VERSION,
    CONNECTIVES_VERSION_KEY,
    Connective,
    require_version,
)
from ..data.encoded import EncodedText

# The segmenter leaves a Doc's vectors here, and the connective finder takes them away.
HANDED_ON: WeakKeyDictionary[Doc, EncodedText] = WeakKeyDictionary()


def set_connectives(
    doc: Doc, key: str, connectives: Sequence[Connective], spans: Sequence[Span]
) -> None:
    """Put the connectives, whose tokens `spans` has, into `doc.spans[key]`."""
    for span, connective in zip(spans, connectives, strict=True):
        span.label_ = connective.label
    attrs = {
        CONNECTIVES_VERSION_KEY: CONNECTIVES_VERSION,
        "offsets": [[span.start_char, span.end_char] for span in spans],
        "senses": [list(found.senses) for found in connectives],
        "arguments": [[list(map(list, a)) for a in found.arguments] for found in connectives],
    }
    if None not in (scores := [found.score for found in connectives]):
        attrs["scores"] = scores
    doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)


def connectives_in(doc: Doc, key: str | None = None) -> list[Connective] | None:
    """Give the spans under `key`, or else the usual key or a finder's, as connectives in order.

    A span that the user has added or relabelled has its label as its sense.
    """
    keys = [key] if key else [CONNECTIVES_KEY, *_our_keys(doc)]
    if (group := next((doc.spans[k] for k in keys if k in doc.spans), None)) is None:
        return None
    spans = sorted((span for span in group if len(span)), key=lambda span: (span.start, span.end))
    return [_described(span, group) or _by_label(span) for span in spans]


def connective_at(span: Span) -> Connective | None:
    """Give what is stored about the connective with these tokens, if there is one."""
    found = (_described(span, span.doc.spans[key]) for key in _our_keys(span.doc))
    return next(filter(None, found), None)


def _our_keys(doc: Doc) -> list[str]:
    return [key for key, group in doc.spans.items() if CONNECTIVES_VERSION_KEY in group.attrs]


def _by_label(span: Span) -> Connective:
    return Connective(span.start_char, span.end_char, (span.label_,) if span.label_ else ())


def _described(span: Span, group: SpanGroup) -> Connective | None:
    attrs, place = group.attrs, (span.start_char, span.end_char)
    if CONNECTIVES_VERSION_KEY not in attrs:
        return None
    require_version(attrs[CONNECTIVES_VERSION_KEY])
    index = bisect_left(attrs["offsets"], place, key=tuple)
    if index == len(attrs["offsets"]) or tuple(attrs["offsets"][index]) != place:
        return None
    arguments = tuple(tuple(map(tuple, argument)) for argument in attrs["arguments"][index])
    score = attrs["scores"][index] if "scores" in attrs else None
    stored = Connective(*place, tuple(attrs["senses"][index]), arguments, score)
    is_relabelled = span.label_ not in ("", stored.label)
    return _by_label(span)._replace(arguments=arguments) if is_relabelled else stored
