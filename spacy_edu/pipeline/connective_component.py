"""The `connective_finder` component, which finds connectives with their senses and arguments."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..connectives.tree_signals import signalled_tree
from ..data.ancestry import Ancestry
from ..data.connectives import Connective, second_level
from ..data.document import Document, Edu
from ..data.pickling import public
from ..errors import EduError, require_torch, warn
from ..models.connective_model import ConnectiveModel
from ..models.model import UNNAMED
from ..models.resolve import Task, load_encoder
from ..models.settings import ConnectiveSettings
from ..run.engine import Engine
from ..run.job import Job
from ..spacy_doc.conversion import document_of, segmented_document, spans_at
from ..spacy_doc.details import RST_MODEL_ATTR, relations_in, set_tree, tree_in
from ..spacy_doc.stored_connectives import HANDED_ON, connectives_in, set_connectives
from ..storage.model_files import ModelFiles
from .model_pipe import PipeOverEdus, is_made_up
from .scorer import score_connectives


@public
class ConnectiveFinder(PipeOverEdus):
    """Finds words such as "because" and "unless", and puts them in `doc.spans["connectives"]`.

    A span's label is its sense in PDTB 3, `span._.sense` adds the direction, and
    `span._.arguments` gives the two stretches of text that it relates.

    Add one after the segmenter, with `nlp.add_pipe("connective_finder")`. The settings are:

    model: "default", which is for English, or a trained finder's folder. None is "default".
    spans_key: the key in `doc.spans` to write to.
    edus_key: the key in `doc.spans` that holds the EDUs, from the segmenter or from you.
    commercial_only: refuse a model whose `commercial_use` is false.
    scorer: the function that `nlp.evaluate` scores with.
    """

    _settings_class, _usual_scorer = ConnectiveSettings, staticmethod(score_connectives)
    _model_attribute = "connective_model"

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that the finder can give."""
        return tuple(sorted(set(map(second_level, self._engine.connective_model.tagger.senses))))

    def __call__(self, doc: Doc) -> Doc:
        """Find a Doc's connectives in place, and return it."""
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def predict(self, docs: Iterable[Doc]) -> list[list[Connective]]:
        """Find the Docs' connectives without changing them. `set_annotations` takes the result."""
        return [self._engine.run(self._document(doc)).connectives or [] for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], found: Sequence[list[Connective]]) -> None:
        """Write what `predict` `found` in these Docs onto them, and onto any discourse tree."""
        key = self._settings.edus_key
        for doc, connectives in zip(docs, found, strict=True):
            spans = spans_at(doc, (connective[:2] for connective in connectives), "")
            set_connectives(doc, self._settings.spans_key, connectives, spans)
            if key in doc.spans and tree_in(edus := doc.spans[key]):
                tree = signalled_tree(replace(document_of(doc, key), connectives=connectives))
                set_tree(edus, tree, relations_in(edus), edus.attrs.get(RST_MODEL_ATTR))

    def _document(self, doc: Doc) -> Document:
        key = self._settings.edus_key
        if not isinstance(doc, Doc):
            raise EduError(f"The finder takes a Doc, got {type(doc).__name__}. Call nlp(text).")
        handed = HANDED_ON.pop(doc, None)
        if not self._has_edus(doc, key):
            return Document("", "", [], [])
        if handed is not None and handed.encoder == self._engine.connective_model.encoder:
            # The vectors bring their words, so the slow conversion of the whole Doc is spared.
            edus = sorted(Edu(edu.start_char, edu.end_char) for edu in doc.spans[key])
            return Document("", "", edus, [], encoded=handed)
        return replace(segmented_document(doc, key), rst_tree=None)

    def initialize(  # type: ignore[override]
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        adapt: bool = True,
        encoder: str | None = None,
        epochs: int = 10,
    ) -> None:
        """Train the finder, which `update` does not. Without examples, the model stays as it is.

        Training needs torch. The encoder's weights are not changed.

        get_examples: gives Examples whose references hold connectives under the spans_key. Their
            senses and arguments are learnt if they have any. A reference without EDUs gets those
            of the default segmenter.
        nlp: the pipeline, which spaCy passes. It is not used.
        adapt: build on the component's model. Otherwise only its encoder is borrowed.
        encoder: "compact", "base", "shallow" or a trained encoder's folder, if `adapt` is false.
        epochs: how many passes to make over the examples.
        """
        if is_made_up(get_examples):
            return
        key, references = self._settings.spans_key, (e.reference for e in get_examples())
        documents = [
            replace(document_of(doc, self._settings.edus_key), connectives=connectives_in(doc, key))
            for doc in references
            if key in doc.spans
        ]
        if not any(document.connectives for document in documents):
            warn(
                f"{self.name} is not trained, as no example has a span in doc.spans[{key!r}]. Use "
                "files with PDTB= or Conn= labels, or list the component in frozen_components."
            )
            return
        if adapt and encoder:
            raise EduError("A finder that is adapted keeps its encoder. Set adapt to false.")
        require_torch("Training a connective finder")
        from ..training.connective_fitting import ConnectiveRecipe, adapted_finder, new_finder

        base, recipe = self._engine.connective_model, ConnectiveRecipe(epochs)
        segmenter = Engine(Job(language=base.language, keeps_edus=True))
        documents = list(map(segmenter.run, documents))
        if adapt:
            trained = adapted_finder(base, documents, recipe)
        else:
            its_encoder = load_encoder(encoder) if encoder else base.encoder
            trained = new_finder(its_encoder, base.language, documents, recipe)
        self._engine = Engine(self._engine.job, connective_model=trained)

    def _use(self, files: ModelFiles | None, name: str = UNNAMED) -> None:
        model = replace(ConnectiveModel.from_files(files), name=name) if files else None
        job = Job(language=self._language, task=Task.CONNECT, connectives=self._settings)
        self._engine = Engine(job, connective_model=model)

    def _files(self) -> ModelFiles:
        return self._engine.connective_model.stored

    def _ancestry(self) -> Ancestry:
        return self._engine.connective_model.ancestry
