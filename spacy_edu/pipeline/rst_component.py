"""The `rst_parser` component."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..data.discourse import DiscourseTree
from ..data.document import Document
from ..engine import Engine
from ..errors import EduError
from ..models.rst_model import RstModel
from ..models.rst_runtime import RstRuntime
from ..spacy_doc.conversion import segmented_document
from ..spacy_doc.stored_tree import leaves_in, set_tree
from ..storage.folders import packed, read_folder, unpacked, write_folder
from . import extensions  # noqa: F401, as an unpickled pipeline runs no factory


class RstParser(Pipe):
    """Builds a discourse tree over `doc.spans["edu"]`, which `doc._.rst_tree` then gives.

    Add one with `nlp.add_pipe("rst_parser", config={...})`. The settings are:

    model: "default", "accurate", or a folder that `spacy-edu train-parser` wrote.
    spans_key: the key in `doc.spans` that holds the EDUs, ours or your own.
    encoder_path: a folder with the model's pretrained encoder, if it needs one.
    layout: "auto", "markdown", "lines" or "prose": how headings and other blocks are found.
        "auto" takes the blocks that the segmenter found.
    """

    def __init__(self, name: str, spans_key: str, runtime: RstRuntime) -> None:
        self.name = name
        self.cfg = {"spans_key": spans_key}
        self._runtime = runtime

    def __call__(self, doc: Doc) -> Doc:
        """Parse a Doc in place, and return it."""
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def predict(self, docs: Iterable[Doc]) -> list[DiscourseTree | None]:
        """Parse the Docs without changing them. `set_annotations` takes the result."""
        engine = Engine(rst=self._runtime.stage())
        return [engine.run(self._document(doc)).rst_tree for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], trees: Sequence[DiscourseTree | None]) -> None:
        """Write the `trees` that `predict` gave for these Docs onto them."""
        for doc, tree in zip(docs, trees, strict=True):
            if (group := doc.spans.get(self.cfg["spans_key"])) is not None:
                set_tree(group, tree)

    def _document(self, doc: Doc) -> Document:
        key = self.cfg["spans_key"]
        if not isinstance(doc, Doc):
            raise EduError(f"The parser takes a Doc, got {type(doc).__name__}. Call nlp(text).")
        if key not in doc.spans:
            if not doc.text.strip():
                return Document("", "", [])
            raise EduError(
                f"The Doc has no EDUs in doc.spans[{key!r}]. Put your own there, or add the "
                f'segmenter first: nlp.add_pipe("edu_segmenter", before="{self.name}")'
            )
        group = doc.spans[key]
        for edu, following in pairwise(leaves_in(group)):
            if following.start < edu.end:
                raise EduError(
                    f"Two EDUs in doc.spans[{key!r}] overlap at token {following.start}, "
                    f"{following[0].text[:30]!r}. Give each token to one EDU at most."
                )
        return segmented_document(doc, key)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the model in the folder `path`, whole or not at all. `exclude` is ignored."""
        write_folder(Path(path), self._runtime.model.stored)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "RstParser":
        """Use the model in the folder `path`. `exclude` is ignored."""
        self._runtime.given = RstModel.from_files(read_folder(Path(path)))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The model as bytes. `exclude` is ignored."""
        return packed(self._runtime.model.stored)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "RstParser":
        """Use the model that `to_bytes` gave as `data`. `exclude` is ignored."""
        self._runtime.given = RstModel.from_files(unpacked(data))
        return self
