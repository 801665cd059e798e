"""Units that an inner clause splits, put together again; and the most nuclear of those."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from numbers import Real

from ..data.discourse import SATELLITE, DiscourseTree
from ..data.relations import SAME_UNIT, relation_class
from ..errors import EduError
from .dependencies import links_of

_SETTING_OFF = ",，—–-"


def joined_edus(tree: DiscourseTree) -> list[list[int]]:
    """Every EDU, in groups that are each one unit, in the order of their first."""
    groups: dict[int, list[int]] = {}
    firsts = list(range(tree.edu_count))
    for edu, (head, relation, *_) in enumerate(links_of(tree)):
        if head is not None and head < edu and relation_class(str(relation)) == SAME_UNIT:
            firsts[edu] = firsts[head]
        groups.setdefault(firsts[edu], []).append(edu)
    return list(groups.values())


def joined_text(group: Sequence[int], text_of: Callable[[int], str]) -> str:
    """Without the marks that set the inner clause off."""
    parts = [text_of(group[0])]
    for before, edu in pairwise(group):
        own = text_of(edu)
        if edu > before + 1:
            opening = (parts[-1][-1:], text_of(before + 1)[:1])
            closing = (text_of(edu - 1)[-1:], own[:1])
            if marks := "".join(set(opening) & set(closing) & set(_SETTING_OFF)):
                parts[-1], own = parts[-1].rstrip(marks).rstrip(), own.lstrip(marks).lstrip()
        parts.append(own)
    return " ".join(filter(None, parts))


def satellite_depths(tree: DiscourseTree) -> list[int]:
    """For each EDU, how many satellites hold it (Ono et al. 1994)."""
    depths: list[int] = []
    for node, parent in zip(tree.nodes, tree.parents, strict=True):
        depths.append((0 if parent is None else depths[parent]) + (node.nuclearity == SATELLITE))
    return [depth for depth, own in zip(depths, tree.children, strict=True) if not own]


def most_nuclear(
    texts: Sequence[str], depths: Sequence[int], max_length: float, length: Callable[[str], float]
) -> list[int]:
    """The texts to keep, in order. They fit when they are joined by spaces."""
    if not isinstance(max_length, Real) or not max_length >= 0:
        raise EduError(f"max_length must be a number, 0 or more, got {max_length!r}.")
    chosen: list[int] = []
    total = 0.0
    for _, level in groupby(sorted(range(len(texts)), key=depths.__getitem__), depths.__getitem__):
        is_whole = True
        for unit in level:
            added = length(f"a {texts[unit]}") - length("a") if chosen else length(texts[unit])
            if total + added <= max_length:
                chosen.append(unit)
                total += added
            else:
                is_whole = False
        if chosen and not is_whole:  # anything further out may depend on what was left out
            break
    while chosen and length(" ".join(texts[unit] for unit in sorted(chosen))) > max_length:
        chosen.pop()
    return sorted(chosen)
