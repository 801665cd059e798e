"""The settings of the components. They are checked as they are made."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import EduError, require_choice
from ..layout.structure import AUTO, LAYOUTS


@dataclass(frozen=True)
class Settings:
    """The segmenter's settings, which `EduSegmenter` describes."""

    model: str | None = None
    parser: str = "auto"
    sentences: str = "auto"
    spans_key: str = "edu"
    threshold: float | None = None
    keep_together: Sequence[str] = ()
    encoder_path: str | None = None
    layout: str | None = None
    guidelines: str | None = None
    commercial_only: bool = False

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

    @property
    def benepar_name(self) -> str | None:
        """The name of the benepar model that `parser` names, if it names one."""
        return None if self.parser in ("auto", "builtin", "doc") else self.parser


@dataclass(frozen=True)
class RstSettings:
    """The discourse parser's settings, which `RstParser` describes."""

    model: str | None = None
    encoder_path: str | None = None
    layout: str = AUTO
    keep_tree: bool = False
    guidelines: str | None = None
    commercial_only: bool = False
    spans_key: str = "edu"

    def __post_init__(self) -> None:
        require_choice("layout", self.layout, LAYOUTS)


@dataclass(frozen=True)
class ConnectiveSettings:
    """The connective finder's settings, which `ConnectiveFinder` describes."""

    model: str | None = None
    spans_key: str = "connectives"
    edus_key: str = "edu"
    commercial_only: bool = False

    def __post_init__(self) -> None:
        if self.spans_key == self.edus_key:
            raise EduError(
                f"spans_key and edus_key are both {self.edus_key!r}, so the connectives would "
                "replace the EDUs. Choose another spans_key."
            )


def _check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        fix = "Leave it unset for the best label sequence."
        if 1 < threshold <= 100:
            fix = f"For {threshold:g}%, pass {threshold / 100:g}."
        raise EduError(f"threshold must lie between 0 and 1, got {threshold:g}. {fix}")
