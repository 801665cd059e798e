"""Discourse segmentation for spaCy: `nlp.add_pipe("edu_segmenter")`.

The names here are the whole Python interface. Everything in a submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import EduError, EduWarning

if TYPE_CHECKING:
    from .api import Document, Edu, read, render, segment, segment_bag, write

__all__ = [
    "Document",
    "Edu",
    "EduError",
    "EduWarning",
    "read",
    "render",
    "segment",
    "segment_bag",
    "write",
]


def __getattr__(name: str) -> Any:
    """Import on use, as every `spacy.blank()` imports this package."""
    if name in __all__:
        return getattr(import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
