"""The layouts, by the names that the setting and a model's files give them."""

from collections.abc import Callable

from ..data.block import Block
from ..data.passage import Passage
from .auto import auto_outline
from .blocks import blocks_by
from .lines import lines_outline
from .markdown import markdown_outline
from .outline import Outline
from .prose import prose_blocks

Layout = Callable[[str], Outline | None]


def no_outline(text: str) -> None:
    """Prose has nothing but its blank lines."""


LAYOUTS: dict[str, Layout] = {
    "auto": auto_outline,
    "markdown": markdown_outline,
    "lines": lines_outline,
    "prose": no_outline,
}


def blocks_of(passage: Passage, outline: Outline | None) -> list[Block]:
    return prose_blocks(passage) if outline is None else blocks_by(outline, passage)
