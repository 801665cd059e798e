"""Reads hard cases: sentences with a model's answers for the few gaps that an encoder doubts.

The file is JSON Lines. A row has `words`; `cuts` and `joins`, which are the indices of words that
do and do not start an EDU; `unsure`, the doubtful ones among those; and `genre`, which names the
file of plain text that the sentence is from.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import srsly

from ..data.ancestry import Ancestry
from ..errors import EduError
from .sentences import UNANSWERED, TrainingSentence, no_tree

# The probability of a boundary that an answer stands for, by whether it is a cut and is unsure.
# Sure answers are right nine times in ten and unsure ones two in three, and they lean to cutting.
_TARGETS = {(True, False): 0.92, (True, True): 0.6, (False, True): 0.25, (False, False): 0.03}


@dataclass(frozen=True)
class HardCases:
    """The sentences of a file of hard cases, and the files that they count as in an ancestry."""

    sentences: list[TrainingSentence]
    ancestry: Ancestry

    @classmethod
    def read(cls, path: Path, weight: float) -> "HardCases":
        """Read a file. In the loss, an answer will count `weight` times as much as a gold label."""
        try:
            rows: list[Any] = list(srsly.read_jsonl(path))
            sentences = [_sentence(row, weight) for row in rows]
            texts = {path.stem, *(str(row["genre"]) for row in rows)}
        except (ValueError, LookupError, TypeError) as error:
            raise EduError(
                f"{path} is no file of hard cases ({error!r}). Each line needs words, cuts, "
                "joins, unsure and genre."
            ) from error
        return cls(sentences, Ancestry(texts=frozenset(texts)))


def _sentence(row: Mapping[str, Any], weight: float) -> TrainingSentence:
    length = len(row["words"])
    edu_starts = [UNANSWERED] * length
    for word in (*row["cuts"], *row["joins"]):
        edu_starts[word] = _TARGETS[word in row["cuts"], word in row["unsure"]]
    return TrainingSentence(
        words=tuple(row["words"]),
        spaces=(True,) * length,
        tree=no_tree(length),
        edu_starts=tuple(edu_starts),
        sentence_starts=(UNANSWERED,) * length,
        opens_paragraph=True,
        trains_phrases=False,
        weight=weight,
    )
