"""The `rst_parser` component, which builds a discourse tree over a Doc's EDUs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..data.ancestry import Ancestry
from ..data.discourse import DiscourseTree
from ..data.document import Document
from ..data.languages import ENGLISH
from ..data.pickling import public
from ..errors import EduError, warn
from ..layout.structure import with_earlier_structure
from ..models.model import UNNAMED
from ..models.resolve import Task
from ..models.rst_model import RstModel
from ..models.settings import RstSettings
from ..rst.stage import inventory_of
from ..run.engine import Engine
from ..run.job import Job
from ..spacy_doc.blank import OffsetTokenizer
from ..spacy_doc.conversion import segmented_document
from ..spacy_doc.details import TREE_ATTR, leaves_in, relations_in, set_tree
from ..storage.model_files import ModelFiles
from ..training.rst_adapting import USUAL_EPOCHS, adapted_parser, require_language_of
from ..training.rst_examples import rst_examples
from .model_pipe import PipeOverEdus, is_made_up
from .scorer import score_rst_trees


@public
class RstParser(PipeOverEdus):
    """Builds a discourse tree over `doc.spans["edu"]`, which `doc._.rst_tree` then gives.

    Add one with `nlp.add_pipe("rst_parser", config={...})`. The settings are:

    model: "default", "accurate", "multilingual", or a folder that `spacy-edu train-parser` wrote.
        None lets the pipeline's language pick: "default" for English, and else "multilingual".
    guidelines: for "multilingual", the treebank whose relations to use. None is the language's
        own, or else GUM.
    spans_key: the key in `doc.spans` that holds the EDUs, from the segmenter or from you.
    encoder_path: a folder with the model's pretrained encoder, if it needs one.
    layout: "auto", "markdown", "lines" or "prose": how headings and other blocks are found.
        "auto" takes the blocks that the segmenter found.
    keep_tree: finish the tree that a Doc comes with. Every node and label of that tree stays.
    commercial_only: refuse a model whose `commercial_use` is false.
    scorer: the function that `nlp.evaluate` scores with.
    """

    _settings_class, _usual_scorer = RstSettings, staticmethod(score_rst_trees)
    _model_attribute = "parser"

    @property
    def labels(self) -> tuple[str, ...]:
        """The relations that the parser can give."""
        return tuple(sorted({relation for _, relation in self._engine.parser.labels}))

    def __call__(self, doc: Doc) -> Doc:
        """Parse a Doc in place, and return it."""
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def predict(self, docs: Iterable[Doc]) -> list[DiscourseTree | None]:
        """Parse the Docs without changing them. `set_annotations` takes the result."""
        return [self._engine.run(self._document(doc)).rst_tree for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], trees: Sequence[DiscourseTree | None]) -> None:
        """Write the `trees` that `predict` gave for these Docs onto them."""
        for doc, tree in zip(docs, trees, strict=True):
            if (group := doc.spans.get(self.cfg["spans_key"])) is not None:
                parser = self._engine.parser
                relations = dict.fromkeys([*relations_in(group), *inventory_of(parser.labels)])
                set_tree(group, tree, relations, parser.name)

    def _document(self, doc: Doc) -> Document:
        """Check that the Doc has EDUs that a tree can be built over, and give it as a Document."""
        key = self.cfg["spans_key"]
        if not isinstance(doc, Doc):
            raise EduError(f"The parser takes a Doc, got {type(doc).__name__}. Call nlp(text).")
        if not self._has_edus(doc, key):
            return Document("", "", [], [])
        group = doc.spans[key]
        for edu, following in pairwise(leaves_in(group)):
            if following.start < edu.end:
                raise EduError(
                    f"Two EDUs in doc.spans[{key!r}] overlap at token {following.start}, "
                    f"{following[0].text[:30]!r}. Give each token to one EDU at most."
                )
        document = segmented_document(doc, key)
        if self._settings.keep_tree and TREE_ATTR in group.attrs and not document.rst_tree:
            warn(
                f"keep_tree cannot keep the Doc's discourse tree, as doc.spans[{key!r}] "
                "was changed after it was made. The parser builds a new one."
            )
        return document

    def initialize(  # type: ignore[override]
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        epochs: float = USUAL_EPOCHS,
        learning_rate: float | None = None,
    ) -> None:
        """Train the component's model further. `update` trains nothing.

        The result knows just the examples' relations. With no tree among the examples, the model
        stays as it is. Training needs torch.

        get_examples: gives Examples whose references hold EDUs and discourse trees.
        nlp: the pipeline, which spaCy passes. It is not used.
        epochs: how many passes to make over the examples.
        learning_rate: the rate for the encoder. None takes one that suits the model.
        """
        if is_made_up(get_examples):
            return
        key, settings = self.cfg["spans_key"], self._settings
        references = (example.reference for example in get_examples())
        documents = [self._document(doc) for doc in references if key in doc.spans]
        examples = rst_examples(
            (with_earlier_structure(document, settings.layout) for document in documents),
            OffsetTokenizer(ENGLISH, splits=True),
        )
        if not any(example.splits for example in examples):
            warn(
                f"{self.name} is not trained, as no example has a discourse tree in "
                f"doc.spans[{key!r}]. Use rs3, rs4, dis or rsd files in which units are linked, or "
                "list the component in frozen_components."
            )
            return
        base = self._engine.parser
        require_language_of(base, documents)
        trained = adapted_parser(base, examples, epochs, learning_rate, settings.encoder_path)
        self._engine = Engine(self._engine.job, parser=trained)

    def _use(self, files: ModelFiles | None, name: str = UNNAMED) -> None:
        parser = replace(RstModel.from_files(files), name=name) if files else None
        job = Job(language=self._language, task=Task.PARSE, rst=self._settings)
        self._engine = Engine(job, parser=parser)

    def _files(self) -> ModelFiles:
        return self._engine.parser.stored

    def _ancestry(self) -> Ancestry:
        return self._engine.parser.ancestry
