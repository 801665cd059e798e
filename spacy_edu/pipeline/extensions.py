"""`token._.edu` and `token._.is_edu_start`."""

from bisect import bisect_right

from spacy.tokens import Span, Token

DEFAULT_KEY = "edu"
LABEL = "EDU"
# Marks a span group as ours, and versions what its attrs hold.
VERSION_ATTR, VERSION = "edu_format", 1


def edu_of(token: Token) -> Span | None:
    """The token's EDU, under the default key or else the first segmenter's."""
    groups = token.doc.spans
    ours = (group for group in groups.values() if VERSION_ATTR in group.attrs)
    edus = groups[DEFAULT_KEY] if DEFAULT_KEY in groups else next(ours, None)
    if edus is None:
        return None
    following = bisect_right(range(len(edus)), token.i, key=lambda i: edus[i].start)
    return edus[following - 1] if following and token.i < edus[following - 1].end else None


# On import rather than in the factory, which never runs for an unpickled pipeline.
Token.set_extension("edu", getter=edu_of, force=True)
Token.set_extension("is_edu_start", default=None, force=True)
