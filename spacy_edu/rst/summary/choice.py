"""Chooses the sentences that fit into a summary, the most valuable first."""

import heapq
import math
from collections.abc import Callable, Mapping
from statistics import median

from .ranking import Candidate, Ranking
from .shortening import Wording

# A sentence that needs more than this many others that are not chosen yet is passed over.
_LARGEST_GROUP = 40
# A sentence's value is divided by its length to this power. At 1, short sentences win too often.
_LENGTH_POWER = 0.7
# Room that is left is not filled with the likes of "Thank you.", which are shorter than this share
# of the text's usual sentence.
_FILLER_SHARE = 0.5


def chosen_wordings(
    candidates: Mapping[int, Candidate],
    ranking: Ranking,
    max_length: float,
    length: Callable[[str], float],
) -> list[Wording]:
    """Choose the best sentences that fit when they are joined by spaces, in the text's order.

    Sentences are chosen in their short wording. Room that is left over makes them whole again.
    """

    def cost(wording: Wording) -> float:
        return length(f"a {wording.text}") - length("a")

    costs = {index: cost(candidate.short) for index, candidate in candidates.items()}
    room = max_length + max(0, length("a a") - 2 * length("a"))  # the first has no space before it
    least_size = 0.0
    if sum(costs.values()) > room and candidates:
        least_size = _FILLER_SHARE * median(len(c.short.text) for c in candidates.values())
    chosen: dict[int, Wording] = {}
    groups: list[list[int]] = []
    # Values fall as others are chosen, so one is worked out again only when it comes to the top.
    queue = [(-math.inf, index) for index in candidates]
    while queue:
        priority, index = heapq.heappop(queue)
        group = _with_needs(index, candidates, chosen)
        if not group and priority < 0:  # its group may be small enough once the others are chosen
            heapq.heappush(queue, (0, index))
        if not group or sum(costs[member] for member in group) > room:
            continue
        size = sum(len(candidates[member].short.text) for member in group)
        if chosen and size < least_size:
            continue
        entry = -ranking.value(group) / size**_LENGTH_POWER, index
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
            continue
        groups.append(group)
        for member in group:
            chosen[member] = candidates[member].short
            room -= costs[member]
            ranking.mark_chosen(member)
    for index in chosen:
        whole = candidates[index].whole
        if whole != chosen[index] and (extra := cost(whole) - costs[index]) <= room:
            chosen[index], room = whole, room - extra
    # A tokenizer's count for the joined text can exceed the sum of its counts for the sentences.
    while chosen and length(" ".join(chosen[index].text for index in sorted(chosen))) > max_length:
        for member in groups.pop():
            del chosen[member]
    return [chosen[index] for index in sorted(chosen)]


def _with_needs(
    index: int, candidates: Mapping[int, Candidate], chosen: Mapping[int, Wording]
) -> list[int]:
    """List a sentence and all that it needs, less the chosen. The list is empty if that fails."""
    group = [] if index in chosen else [index]
    for member in group:
        if member not in candidates or len(group) > _LARGEST_GROUP:
            return []
        group += sorted(n for n in candidates[member].needs if n not in chosen and n not in group)
    return group
