"""Explaining a segmenter's decisions in words, for `spacy-edu explain`."""

from collections.abc import Iterator
from typing import Any

from ..data.passage import ParsedSentence
from ..edu.constituents import Constituents
from ..edu.crf import Crf, Vector
from ..edu.passes import Segmenter

# A position that is no boundary is still explained if its probability reaches this.
NEAR_MISS = 0.1
FEATURES_SHOWN = 6

# A feature's name is a subject and a predicate, such as left.tag.
_SUBJECTS = {
    "left.starts": "the largest phrase that starts with the word before",
    "left.ends": "the largest phrase that ends here",
    "right.starts": "the largest phrase that starts here",
    "right.ends": "the largest phrase that ends with the word after",
    "left.boundary_before": "the stretch from the previous boundary to the word before",
    "right.boundary_before": "the stretch from the previous boundary to the word after",
    "left.boundary_after": "the stretch from the word before to the next boundary",
    "right.boundary_after": "the stretch from the word after to the next boundary",
    "boundary_before.left": "the word before the previous boundary",
    "boundary_before.right": "the word after the previous boundary",
    "boundary_after.left": "the word before the next boundary",
    "boundary_after.right": "the word after the next boundary",
    "boundary_before": "the previous boundary",
    "boundary_after": "the next boundary",
    "left": "the word before",
    "right": "the word after",
    "following": "the second word after",
    "parent": "the phrase around this point",
    "parent.first": "the first word of the phrase around this point",
}
_PREDICATES = {
    "tag": "is tagged {}",
    "lemma": 'is "{}"',
    "begins_sentence": "begins the sentence",
    "ends_sentence": "ends the sentence",
    "is_sentence_edge": "is the edge of the sentence",
    "label": "is {}",
    "depth": "lies at depth {}",
    "rule": "is built as {}",
    "size": "has length {}",
    "distance": "has length {}",
    "constituents": "takes {} constituent(s) to cover",
    "subtree": "lies within {}",
}
_CONTEXTS = {"previous": "one word earlier, ", "next": "one word later, "}
_SOURCES = {"encoder": "the encoder's reading of the text", "base": "the base model's opinion"}


def explain_sentence(
    segmenter: Segmenter, sentence: ParsedSentence, threshold: float | None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Explain each boundary and near miss, and give the index of the word that it precedes.

    Positions that a rule decided, and not the model, are left out.
    """
    result = segmenter.in_full(sentence)
    syntax = Constituents(sentence.tree)
    for index, is_boundary in enumerate(result.final.decisions(threshold)):
        position, score = index + 1, result.final.probabilities[index]
        if position not in sentence.constraints and (is_boundary or score >= NEAR_MISS):
            yield (
                position,
                {
                    "is_boundary": is_boundary,
                    "first_pass": result.initial.probabilities[index],
                    "second_pass": score if segmenter.second else None,
                    "tree": _constituents_around(sentence, syntax, position),
                    "features": _strongest_features(
                        segmenter.second or segmenter.first, result.vectors[index]
                    ),
                },
            )


def _constituents_around(sentence: ParsedSentence, syntax: Constituents, position: int) -> str:
    """Show the children of the lowest phrase that spans the position, with a bar at that place."""
    parent = syntax.lowest_spanning(position - 1, position + 1)
    parts = []
    for child in syntax.children(parent):
        words = sentence.words[child.start : child.end]
        shown = words if len(words) <= 5 else (*words[:2], "…", *words[-2:])
        parts.append(f"{'| ' if child.start == position else ''}({child.label} {' '.join(shown)})")
    return f"({parent.label} {' '.join(parts)})"


def _strongest_features(crf: Crf, vector: Vector) -> list[tuple[str, float]]:
    """List the features that add most to the log-odds of a boundary, or take most away."""
    weights: dict[str, float] = {}
    for name, value in vector.items():
        description = describe_feature(name)
        weights[description] = weights.get(description, 0.0) + value * crf.weights.get(name, 0)
    return sorted(weights.items(), key=lambda item: -abs(item[1]))[:FEATURES_SHOWN]


def describe_feature(feature: str) -> str:
    """Put a CRF feature's name into words: "right.tag=IN" is "the word after is tagged IN"."""
    head, _, rest = feature.partition(".")
    if head in _SOURCES:
        return _SOURCES[head]
    if head in _CONTEXTS:
        return _CONTEXTS[head] + describe_feature(rest)
    joined_names, _, joined_values = feature.partition("=")
    names = joined_names.split("&")
    values = joined_values.split(" | ", len(names) - 1)
    clauses = []
    for name, value in zip(names, values, strict=True):
        subject, _, predicate = name.rpartition(".")
        is_punctuation = predicate != "lemma" and not any(map(str.isalnum, value))
        value = f'"{value}"' if is_punctuation else value
        clauses.append(f"{_SUBJECTS[subject]} {_PREDICATES[predicate].format(value)}")
    return ", and ".join(clauses)
