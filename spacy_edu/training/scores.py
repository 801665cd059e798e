"""Scores an encoder by itself, without the CRFs, on one gold sentence at a time."""

from collections import Counter
from collections.abc import Sequence

from ..data.syntax_tree import SyntaxTree
from ..edu.syntax.chart import chart_tree
from ..encoding.reader import EDU, Reader
from ..encoding.windows import Stretch
from ..evaluation.measures import Confusion
from .sentences import TrainingSentence

# As the standard scorer evalb does, we leave punctuation out of the brackets.
_PUNCTUATION_TAGS = frozenset({",", ":", ".", "``", "''"})


def encoder_scores(
    reader: Reader, sentences: Sequence[TrainingSentence], *, has_chart: bool
) -> str:
    """Describe in one line the F1 of the boundary head, and of any constituency trees and tags."""
    brackets = boundaries = Confusion()
    right_tags = words = 0
    for gold in sentences:
        reading = reader.read(reader.tokenizer(gold.words))
        if has_chart:
            whole = Stretch(True, reading.tag_scores, reading.fenceposts, [], [], reading.vectors)
            tree = chart_tree(reader, whole)
            brackets += Confusion.of(_brackets(gold.tree, gold.tree), _brackets(tree, gold.tree))
            right_tags += sum(a == b for a, b in zip(tree.tags, gold.tree.tags, strict=True))
        words += len(gold.words)
        log_odds = reading.boundaries[:, EDU].tolist()
        positions = range(1, len(gold.words))
        boundaries += Confusion.of(
            (p for p in positions if gold.edu_starts[p]),
            (p for p in positions if log_odds[p] > 0),
        )
    syntax = (
        f"labelled bracket F1 {100 * brackets.prf()[2]:.2f}, "
        f"tag accuracy {100 * right_tags / words:.2f}, "
    )
    head = f"in-sentence F1 of the boundary head {100 * boundaries.prf()[2]:.2f}"
    return syntax + head if has_chart else head


def _brackets(tree: SyntaxTree, gold: SyntaxTree) -> set[tuple[object, int]]:
    """Give a tree's phrases without punctuation. Repeats are numbered, so that each counts."""
    words = [i for i, tag in enumerate(gold.tags) if tag not in _PUNCTUATION_TAGS]
    counts = Counter(tree.select(words).phrases if words else ())
    return {(phrase, copy) for phrase, count in counts.items() for copy in range(count)}
