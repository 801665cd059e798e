"""The features in Table 1 of Feng & Hirst (2014), row for row.

A feature is a string. Of the two tokens around a position, `left` is the paper's T_i and `right`
its T_i+1. Stored models know features by these strings, so any change to a feature needs a new
feature set in `settings.py`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from .constituents import Constituents

_BUCKET_TOPS = (0, 1, 2, 3, 4, 5, 7, 10, 15, 20)
_BUCKETS = ("0", "1", "2", "3", "4", "5", "6-7", "8-10", "11-15", "16-20", "21+")
_MOST_CONSTITUENTS = 6
Value = TypeVar("Value")


@dataclass(frozen=True)
class Tokens:
    """A sentence's tags, lemmas and constituents, from which its features are computed."""

    tags: Sequence[str]
    lemmas: Sequence[str]
    syntax: Constituents

    def __len__(self) -> int:
        return len(self.tags)


def bucket(number: int) -> str:
    """Turn a number into a category such as "8-10". CRFsuite would take a number for a weight."""
    return _BUCKETS[bisect_left(_BUCKET_TOPS, number)]


def paired(by_token: Sequence[list[str]], *, pairing: bool) -> list[list[str]]:
    """Give each position the basic features of the two tokens around it. Both passes use them."""
    return [
        [f"{side}.{name}" for side, token in _pair(position, pairing) for name in by_token[token]]
        for position in range(1, len(by_token))
    ]


def basic_features_of(tokens: Tokens, token: int) -> list[str]:
    """List one token's basic features."""
    # The part-of-speech tag and the lemma.
    features = [f"tag={tokens.tags[token]}", f"lemma={tokens.lemmas[token]}"]
    # Whether it is the beginning or the end of the sentence.
    if token == 0:
        features.append("begins_sentence")
    if token == len(tokens) - 1:
        features.append("ends_sentence")
    # Of the largest syntactic constituent starting from or ending with it:
    for edge, largest in (
        ("starts", tokens.syntax.largest_starting_with(token)),
        ("ends", tokens.syntax.largest_ending_with(token)),
    ):
        features += _constituent_features(edge, largest.label, largest.depth, largest.rule)
    return features


@lru_cache(maxsize=1 << 13)
def _constituent_features(edge: str, label: str, depth: int, rule: str) -> tuple[str, ...]:
    return (
        f"{edge}.label={label}",  # the top syntactic tag,
        f"{edge}.depth={bucket(depth)}",  # the depth,
        f"{edge}.rule={rule}",  # and the top production rule.
    )


def global_features(tokens: Tokens, initial: Sequence[int], *, pairing: bool) -> list[list[str]]:
    """List each position's global features, which only the second pass uses.

    `initial` holds the positions of the boundaries that the first pass found, in order.
    """
    return global_values(tokens, initial, list, stretch_features, pairing=pairing)


def global_values(
    tokens: Tokens,
    initial: Sequence[int],
    of_names: Callable[[list[str]], list[Value]],
    of_stretch: Callable[[str, int, int, str], Sequence[Value]],
    *,
    pairing: bool,
) -> list[list[Value]]:
    """Go through each position's global features, and list their names or their weights.

    `of_names` gives the values of a neighbouring boundary's features. `of_stretch` takes the
    arguments of `stretch_features`, and gives the values of those features.
    """
    edges = [0, *initial, len(tokens)]
    as_before, as_after = (
        [of_names(_boundary_features(tokens, neighbour, edge)) for edge in edges]
        for neighbour in ("boundary_before", "boundary_after")
    )
    measured: dict[tuple[int, int], tuple[int, int, str]] = {}

    def stretch(start: int, end: int) -> tuple[int, int, str]:
        if (start, end) not in measured:  # neighbouring pairs share a token
            count = tokens.syntax.fewest_covering(start, end, up_to=_MOST_CONSTITUENTS)
            subtree = tokens.syntax.lowest_spanning(start, end).label
            measured[start, end] = end - start, count, subtree
        return measured[start, end]

    sides = [(f"{s}.boundary_before", f"{s}.boundary_after", i) for s, i in _pair(0, pairing)]
    by_position = []
    for position in range(1, len(tokens)):
        # A boundary at this very position does not count as its neighbour.
        before, after = bisect_left(edges, position) - 1, bisect_right(edges, position)
        # Both tokens of the pair have the same neighbours, so these are listed once.
        values = as_before[before] + as_after[after]
        for back, ahead, offset in sides:
            values += of_stretch(back, *stretch(edges[before], position + offset + 1))
            values += of_stretch(ahead, *stretch(position + offset, edges[after]))
        by_position.append(values)
    return by_position


def _boundary_features(tokens: Tokens, neighbour: str, position: int) -> list[str]:
    """List the part-of-speech tag and the lemma of the left / right neighbouring EDU boundary."""
    features = []
    for side, token in _pair(position, pairing=True):
        if 0 <= token < len(tokens):
            features.append(f"{neighbour}.{side}.tag={tokens.tags[token]}")
            features.append(f"{neighbour}.{side}.lemma={tokens.lemmas[token]}")
        else:
            features.append(f"{neighbour}.is_sentence_edge")
    return features


@lru_cache(maxsize=1 << 14)
def stretch_features(name: str, length: int, constituents: int, subtree: str) -> tuple[str, ...]:
    """List the features of the tokens between a token and its neighbouring boundary."""
    return (
        # The distance to that boundary.
        f"{name}.distance={bucket(length)}",
        # The number of syntactic constituents formed by the tokens in between.
        f"{name}.constituents={constituents}",
        # The top syntactic tag of the lowest syntactic subtree that spans them.
        f"{name}.subtree={subtree}",
    )


def with_contextual_features(vectors: Sequence[list[str]]) -> list[list[str]]:
    """Add the contextual features, for both passes: the previous and the next feature vectors."""
    padded = [[], *vectors, []]
    return [
        [
            *current,
            *["previous." + name for name in previous],
            *["next." + name for name in following],
        ]
        for previous, current, following in zip(padded, vectors, padded[2:], strict=False)
    ]


def _pair(position: int, pairing: bool) -> list[tuple[str, int]]:
    """Give the tokens that describe a position. Without pairing, that is only the one after it."""
    return [("left", position - 1), ("right", position)] if pairing else [("right", position)]
