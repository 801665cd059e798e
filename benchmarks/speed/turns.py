"""Times several systems in short turns, so that a change in the machine's speed hits all alike."""

import statistics
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from spacy_edu import Document

from ..timing import word_count
from .processes import Measurement

DOCUMENTS_IN_A_TURN = 2


def in_turns(
    documents: Sequence[Document], systems: Mapping[str, Measurement]
) -> dict[str, dict[str, Any]]:
    """Give each system's figures, with its words a second in each turn and their median.

    All the systems stay loaded, and one runs at a time. Each turn has other documents, and starts
    with another system.
    """
    names, speeds = list(systems), {name: [] for name in systems}
    with ExitStack() as stack:
        for system in systems.values():
            stack.enter_context(system).reply()
        for number, first in enumerate(range(0, len(documents), DOCUMENTS_IN_A_TURN)):
            turn = list(range(len(documents)))[first : first + DOCUMENTS_IN_A_TURN]
            words, shift = word_count(documents[index] for index in turn), number % len(names)
            for name in names[shift:] + names[:shift]:
                speeds[name].append(words / systems[name].ask(turn))
        return {
            name: system.figures() | {"speed": statistics.median(each), "turns": each}
            for (name, system), each in zip(systems.items(), speeds.values(), strict=True)
        }


def median_ratio(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> float:
    """Compare the speeds of two systems that took the same turns."""
    return statistics.median(a / b for a, b in zip(ours["turns"], theirs["turns"], strict=True))
