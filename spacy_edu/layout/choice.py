"""The layouts, by the names that the setting and a model's files give them."""

from collections.abc import Callable

from ..data.block import Block
from ..data.passage import Passage
from .prose import prose_blocks

Layout = Callable[[Passage], list[Block]]
LAYOUTS: dict[str, Layout] = {"prose": prose_blocks}
