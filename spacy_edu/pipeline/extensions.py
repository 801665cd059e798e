"""`token._.edu` and `token._.is_edu_start`."""

from bisect import bisect_right

from spacy.tokens import Span, Token

from ..spacy_doc.keys import DEFAULT_KEY, VERSION_ATTR


def edu_of(token: Token) -> Span | None:
    """The token's EDU, under the default key or else the first segmenter's."""
    groups = token.doc.spans
    ours = (group for group in groups.values() if VERSION_ATTR in group.attrs)
    edus = groups[DEFAULT_KEY] if DEFAULT_KEY in groups else next(ours, None)
    if edus is None:
        return None
    following = bisect_right(range(len(edus)), token.i, key=lambda i: edus[i].start)
    return edus[following - 1] if following and token.i < edus[following - 1].end else None


def set_extensions(*, force: bool) -> None:
    if force or not Token.has_extension("edu"):
        Token.set_extension("edu", getter=edu_of, force=True)
    if force or not Token.has_extension("is_edu_start"):
        Token.set_extension("is_edu_start", default=None, force=True)


# For stored Docs. Until a segmenter is made, a user's attributes of these names stay theirs.
set_extensions(force=False)
