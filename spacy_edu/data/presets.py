"""What the caller has decided about a document's tokens before the model runs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .syntax_tree import SyntaxTree


class Presets(NamedTuple):
    """Annotation on a Doc that the segmenter must respect. An index counts the document's tokens.

    sentence_starts: for each token, whether it starts a sentence. None leaves that to the model.
    edu_starts: the tokens that must (True) or must not (False) start an EDU.
    syntax: a constituency tree over all the tokens, from benepar's own pipe.
    """

    sentence_starts: Sequence[bool | None]
    edu_starts: Mapping[int, bool]
    syntax: SyntaxTree | None = None
