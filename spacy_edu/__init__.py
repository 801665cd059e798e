"""Discourse segmentation for spaCy: `nlp.add_pipe("edu_segmenter")`.

The names here are the whole Python interface. Everything in a submodule is internal.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import released as _released
from .errors import EduError, EduWarning

if _TYPE_CHECKING:
    from .api import chunks, load, read, render, segment, segment_bag, to_doc, write
    from .data.chunk import Chunk
    from .data.connectives import Connective
    from .data.discourse import DiscourseTree, Node
    from .data.document import Document, Edu
    from .data.kinds import BlockStart
    from .pipeline.component import EduSegmenter
    from .pipeline.connective_component import ConnectiveFinder
    from .pipeline.corpus import Corpus
    from .pipeline.rst_component import RstParser
    from .pipeline.rst_nodes import RstNode
    from .spacy_doc.tokenising import GuardedTokenizer
    from .splitting import split
    from .streaming.stream import EduStream

__version__ = "0.4.0"
__all__ = [
    "BlockStart",
    "Chunk",
    "Connective",
    "ConnectiveFinder",
    "Corpus",
    "DiscourseTree",
    "Document",
    "Edu",
    "EduError",
    "EduSegmenter",
    "EduStream",
    "EduWarning",
    "GuardedTokenizer",
    "Node",
    "RstNode",
    "RstParser",
    "chunks",
    "load",
    "read",
    "render",
    "segment",
    "segment_bag",
    "split",
    "to_doc",
    "write",
]
# The module of each name that is not in api.py.
_HOMES = {
    "BlockStart": ".data.kinds",
    "Chunk": ".data.chunk",
    "Connective": ".data.connectives",
    "ConnectiveFinder": ".pipeline.connective_component",
    "Corpus": ".pipeline.corpus",
    "DiscourseTree": ".data.discourse",
    "GuardedTokenizer": ".spacy_doc.tokenising",
    "Node": ".data.discourse",
    "RstParser": ".pipeline.rst_component",
    "Document": ".data.document",
    "Edu": ".data.document",
    "EduSegmenter": ".pipeline.component",
    "EduStream": ".streaming.stream",
    "RstNode": ".pipeline.rst_nodes",
    "split": ".splitting",
}

_released.keep_old_paths()

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import a name on its first use, as every `spacy.blank()` imports this package."""
        if name in __all__:
            return getattr(_import_module(_HOMES.get(name, ".api"), __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
