"""The component's settings, checked."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import EduError, require_choice
from ..layout.choice import LAYOUTS
from ..models.catalogue import Choice
from ..spacy_doc.keys import DEFAULT_KEY


@dataclass(frozen=True)
class Settings:
    model: str = "default"
    parser: str = "auto"
    sentences: str = "auto"
    spans_key: str = DEFAULT_KEY
    threshold: float | None = None
    keep_together: Sequence[str] = ()
    encoder_path: str | None = None
    layout: str | None = None
    guidelines: str | None = None

    def __post_init__(self) -> None:
        _check_threshold(self.threshold)
        if self.layout is not None:
            require_choice("layout", self.layout, LAYOUTS)
        if self.sentences not in ("auto", "model"):
            raise EduError(f'sentences must be "auto" or "model", got {self.sentences!r}.')
        if self.spans_key in self.keep_together:
            raise EduError(
                f"keep_together holds {self.spans_key!r}, the key that this component writes to. "
                "Remove it there, or choose another spans_key."
            )

    def choice(self, language: str) -> Choice:
        return Choice(self.model, language, self.guidelines)

    @property
    def outside_parser(self) -> str | None:
        return None if self.parser in ("auto", "builtin", "doc") else self.parser


def _check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        fix = "Leave it unset for the best label sequence."
        if 1 < threshold <= 100:
            fix = f"For {threshold:g}%, pass {threshold / 100:g}."
        raise EduError(f"threshold must lie between 0 and 1, got {threshold:g}. {fix}")
