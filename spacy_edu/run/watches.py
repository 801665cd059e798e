"""Warnings that a stream of documents gets once, at the first document that needs them."""

from ..data.document import Document
from ..data.languages import ENGLISH, is_plainly_not_english
from ..errors import warn

_DROPPED = (
    "its discourse tree is dropped, as it is segmented anew, and so is any other document's. To "
    "keep both EDUs and trees, use `spacy-edu convert`."
)
_REPLACED = (
    "its discourse tree is replaced by the parser's in the output, and so is any other "
    "document's. To keep the given nodes and attach only the rest, pass --keep-tree."
)


class LanguageWatch:
    """Warns if an English model is given a text in another language."""

    def __init__(self, model_language: str) -> None:
        self._model_language = model_language
        self._has_warned = False

    def __call__(self, text: str) -> None:
        if self._has_warned or self._model_language != ENGLISH:
            return
        if is_plainly_not_english(text):
            self._has_warned = True
            warn(
                f"The text {' '.join(text[:200].split())[:40]!r}... is not English, and this "
                "pipeline is, so its units will be poor. Name the language, as in "
                'spacy_edu.load(lang="de"), split(..., lang="de"), spacy.blank("de") or --lang de.'
            )


class DroppedTreeWatch:
    """Warns if a document loses the discourse tree that it came with.

    With `keeps_edus`, the discourse parser replaces the tree. Otherwise the text is segmented anew.
    """

    def __init__(self, *, keeps_edus: bool = False) -> None:
        self._loss = _REPLACED if keeps_edus else _DROPPED
        self._has_warned = False

    def __call__(self, document: Document) -> Document:
        if document.rst_tree and not self._has_warned:
            self._has_warned = True
            warn(f"{document.place or document.name or 'A document'}: {self._loss}")
        return document
