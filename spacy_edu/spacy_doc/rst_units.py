"""The units that a discourse tree gives users as text: joined EDUs, and summaries."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ..data.discourse import DiscourseTree
from ..rst.summary import joined_edus, joined_text, most_nuclear, satellite_depths


class Unit(NamedTuple):
    """A whole unit: its text, and its one or more EDUs."""

    text: str
    edus: tuple[Span, ...]

    def __str__(self) -> str:
        return self.text


def joined_units(tree: DiscourseTree, edus: Sequence[Span]) -> list[Unit]:
    """Give all the units in order, with those that an inner clause splits put together again."""
    return [_unit(group, edus) for group in joined_edus(tree)]


def summary_units(
    tree: DiscourseTree, edus: Sequence[Span], max_length: float, length: Callable[[str], float]
) -> list[Unit]:
    """Give the units of a summary, in the text's order."""
    groups, depths = joined_edus(tree), satellite_depths(tree)
    units, levels = [_unit(group, edus) for group in groups], [depths[g[0]] for g in groups]
    return [units[i] for i in most_nuclear([u.text for u in units], levels, max_length, length)]


def _unit(group: Sequence[int], edus: Sequence[Span]) -> Unit:
    text = joined_text(group, lambda edu: " ".join(edus[edu].text.split()))
    return Unit(text, tuple(edus[edu] for edu in group))
