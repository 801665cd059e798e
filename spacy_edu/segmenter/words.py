"""The features of a model with no syntax: the words around a position."""

from collections.abc import Sequence


def word_features(lemmas: Sequence[str]) -> list[list[str]]:
    """For each token. As in Table 1, they count for both its pairs and for their neighbours."""
    return [[f"lemma={lemma}"] for lemma in lemmas]


def word_pairs(lemmas: Sequence[str]) -> list[list[str]]:
    """For each pair of adjacent tokens."""
    return [
        [
            f"left.lemma&right.lemma={left} | {right}",
            f"right.lemma&following.lemma={right} | {after}",
        ]
        for left, right, after in zip(lemmas, lemmas[1:], [*lemmas[2:], ""], strict=False)
    ]
