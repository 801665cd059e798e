"""Features beyond Table 1: conjunctions of its features, and words for a model with no trees."""

from collections.abc import Sequence

from .features import Tokens, bucket


def conjunctions(tokens: Tokens) -> list[list[str]]:
    """List the features of each pair of adjacent tokens, named `a&b=value of a | value of b`."""
    return [_conjunctions_at(tokens, position) for position in range(1, len(tokens))]


def _conjunctions_at(tokens: Tokens, position: int) -> list[str]:
    """List one position's conjunctions.

    `ended` is the largest constituent that ends before the position, and `started` the largest that
    starts after it.
    """
    ended = tokens.syntax.largest_ending_with(position - 1)
    started = tokens.syntax.largest_starting_with(position)
    parent = started.parent or started
    left_tag, right_tag = tokens.tags[position - 1], tokens.tags[position]
    left, right = tokens.lemmas[position - 1], tokens.lemmas[position]
    is_last = position + 1 == len(tokens)
    next_tag = "" if is_last else tokens.tags[position + 1]
    next_lemma = "" if is_last else tokens.lemmas[position + 1]
    first_tag = tokens.tags[parent.start]
    first_lemma = tokens.lemmas[parent.start]
    size = bucket(started.end - started.start)
    junction = f"{parent.label} | {ended.label} | {started.label}"
    return [
        f"left.tag&right.tag={left_tag} | {right_tag}",
        f"left.lemma&right.lemma={left} | {right}",
        f"left.lemma&right.tag={left} | {right_tag}",
        f"left.tag&right.lemma={left_tag} | {right}",
        f"right.lemma&following.lemma={right} | {next_lemma}",
        f"right.lemma&following.tag={right} | {next_tag}",
        f"left.lemma&right.starts.label={left} | {started.label}",
        f"right.lemma&right.starts.label={right} | {started.label}",
        f"right.starts.label&right.starts.size={started.label} | {size}",
        f"parent.label&left.ends.label&right.starts.label={junction}",
        f"parent.label&left.ends.label&right.starts.label&right.tag={junction} | {right_tag}",
        f"parent.label&right.starts.rule={parent.label} | {started.rule}",
        f"left.ends.rule&right.starts.label={ended.rule} | {started.label}",
        f"parent.first.tag&right.starts.label={first_tag} | {started.label}",
        f"parent.first.lemma&right.starts.label={first_lemma} | {started.label}",
    ]


def word_features(lemmas: Sequence[str]) -> list[list[str]]:
    """List each token's features. As in Table 1, they count for the positions around it."""
    return [[f"lemma={lemma}"] for lemma in lemmas]


def word_pairs(lemmas: Sequence[str]) -> list[list[str]]:
    """List the features of each pair of adjacent tokens."""
    return [
        [
            f"left.lemma&right.lemma={left} | {right}",
            f"right.lemma&following.lemma={right} | {after}",
        ]
        for left, right, after in zip(lemmas, lemmas[1:], [*lemmas[2:], ""], strict=False)
    ]
