"""The features of a model that has no constituency trees: the words around a position."""

from collections.abc import Sequence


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
