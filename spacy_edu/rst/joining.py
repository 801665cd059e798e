"""Joins the parts of a unit that an inner clause splits, as in "The plan, now dead, was bold."."""

import re
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise

from ..data.discourse import DiscourseTree
from ..data.languages import CHINESE_OR_JAPANESE, UNSPACED
from ..data.relations import SAME_UNIT, relation_class
from .dependencies import links_of

_COMMAS_AND_DASHES = ",，—–-"
_UNSPACED_PAIR = re.compile(f"[{CHINESE_OR_JAPANESE}{UNSPACED}\uff01-\uff5e]{{2}}")


def joined_edus(tree: DiscourseTree) -> list[list[int]]:
    """Group the EDUs that a same-unit relation links. Any other EDU is a group by itself.

    The groups are in the order of their first EDUs.
    """
    groups: dict[int, list[int]] = {}
    firsts = list(range(tree.edu_count))
    for edu, (head, relation, *_) in enumerate(links_of(tree)):
        if head is not None and head < edu and relation_class(str(relation)) == SAME_UNIT:
            firsts[edu] = firsts[head]
        groups.setdefault(firsts[edu], []).append(edu)
    return list(groups.values())


def joined_text(group: Sequence[int], text_of: Callable[[int], str]) -> str:
    """Join the texts of a group's EDUs, without the commas or dashes around an inner clause."""
    parts = [text_of(group[0])]
    for before, edu in pairwise(group):
        text = text_of(edu)
        if edu > before + 1:
            opening = (parts[-1][-1:], text_of(before + 1)[:1])
            closing = (text_of(edu - 1)[-1:], text[:1])
            if marks := "".join(set(opening) & set(closing) & set(_COMMAS_AND_DASHES)):
                parts[-1], text = parts[-1].rstrip(marks).rstrip(), text.lstrip(marks).lstrip()
        parts.append(text)
    return reduce(_joined, filter(None, parts), "")


def _joined(first: str, second: str) -> str:
    """Join two texts with a space, unless both are in a script that writes none."""
    return first + " " * bool(first and not _UNSPACED_PAIR.match(first[-1] + second[0])) + second
