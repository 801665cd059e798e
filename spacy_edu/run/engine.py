"""The one flow: a document's tokens, its EDUs, and then its tree and connectives, or its chunks.

The components, `split`, the commands and the workers each build an Engine and call it.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import tee
from typing import Any, Generic, TypeVar

from ..chunking.chunker import Chunker
from ..chunking.long_blocks import LongBlocks
from ..connectives.stage import ConnectiveStage
from ..data.detecting import DETECTED, detected_language
from ..data.document import Document
from ..data.encoded import EncodedText
from ..data.languages import ANY_LANGUAGE
from ..edu.analysis import Analysis
from ..edu.stage import EduFinder
from ..errors import EduError, outcome, result_of, warn
from ..layout.structure import with_structure
from ..models.connective_model import ConnectiveModel
from ..models.model import Method, Model
from ..models.resolve import Choice, Task, require_language, resolve, resolve_both
from ..models.rst_model import RstModel
from ..models.settings import ConnectiveSettings, RstSettings
from ..models.stages import ancestry_in_use, load_finder, load_rst_stage
from ..models.terms import require_commercial_use
from ..rst.stage import RstStage
from ..spacy_doc.blank import OffsetTokenizer, language_code, spacy_device
from .findings import Findings
from .job import Job
from .watches import LanguageWatch

Value = TypeVar("Value")
Documents = Iterable[Document | Exception]


class _once(Generic[Value]):
    """Like `cached_property`, but threads that share an engine never load a model twice."""

    def __init__(self, make: Callable[[Any], Value]) -> None:
        self._make, self.__doc__ = make, make.__doc__

    def __get__(self, engine: Any, owner: type | None = None) -> Value:
        with engine._lock:
            if (name := self._make.__name__) not in vars(engine):
                vars(engine)[name] = self._make(engine)
            return vars(engine)[name]


class Engine:
    """Holds a job's models, and takes documents through their stages. Threads may share it.

    Nothing is read or built before a document needs it. A model that is given takes the place of
    the one that the job names.
    """

    def __init__(
        self,
        job: Job,
        model: Model | None = None,
        parser: RstModel | None = None,
        connective_model: ConnectiveModel | None = None,
    ) -> None:
        self.job = job
        # `spacy.require_gpu()` holds for the thread that calls it, and first use may be in another.
        self.device = spacy_device()
        self._lock = threading.RLock()
        self._by_language: dict[str, Engine | Exception] = {}
        if model is not None:
            vars(self).update(model=self._accepted(model))
        if parser is not None:
            vars(self).update(parser=self._accepted_parser(parser))
        if connective_model is not None:
            vars(self).update(connective_model=self._accepted_finder(connective_model))

    def __call__(self, documents: Documents) -> Iterator[Document | Exception]:
        """Yield each document with its findings on it, or its error."""
        ahead, behind = tee(documents)
        for found, document in zip(self.findings(ahead), behind, strict=True):
            yield found if isinstance(found, Exception) else found.added_to(result_of(document))

    def run(self, document: Document) -> Document:
        """Give one document with its findings on it. Its error is raised."""
        (result,) = self([document])
        return result_of(result)

    def findings(
        self, documents: Documents, chunker: Chunker | None = None
    ) -> Iterator[Findings | Exception]:
        """Yield each document's findings, or its error. One bad text costs the others nothing.

        An error that comes in is passed on, and a fault in a model is raised. `chunker` takes the
        place of the job's.
        """
        if self.job.language == DETECTED:
            return self._in_many_languages(list(documents), chunker)
        if chunker := chunker or self.job.chunker:
            return self._chunked(documents, chunker)
        return self._segmented_and_parsed(documents)

    # The stages.

    def _segmented_and_parsed(self, documents: Documents) -> Iterator[Findings | Exception]:
        stage = self.rst_stage if self.job.rst else None
        _ = self.job.connectives and self.connective_stage  # its faults are no document's
        ahead, behind = tee(documents)
        analyses = self._analyses(outcome(self._tokenised, d) for d in ahead if self._needs_edus(d))
        for document in behind:
            analysis = next(analyses) if self._needs_edus(document) else None
            yield outcome(partial(self._findings_from, analysis, stage), document)

    def _findings_from(
        self,
        analysis: Analysis | Exception | None,
        stage: RstStage | None,
        given: Document | Exception,
    ) -> Findings:
        document, found = result_of(given), Findings(self.language)
        if analysis is not None:
            analysis = result_of(analysis)
            edus = analysis.found_edus(with_syntax=self.job.with_syntax)
            nbest = self.finder.nbest_records(analysis, self.job.nbest) if self.job.nbest else None
            found = found._replace(model=self.model.name, edus=edus, nbest=nbest)
            if self.finder.analyser.keeps_vectors and (sentences := analysis.encoded()):
                found = found._replace(encoded=EncodedText(self.model.encoder, sentences))
        if self.job.connectives:
            connectives = self.connective_stage(self._tokenised(found.added_to(document)))
            found = found._replace(connectives=connectives, encoded=None)
        if stage is not None:
            tree = stage(self._tokenised(found.added_to(document)))
            found = found._replace(rst_model=self.parser.name, tree=tree)
        return found

    def _chunked(self, documents: Documents, chunker: Chunker) -> Iterator[Findings | Exception]:
        """Chunk each document. Only a block that is too long for a chunk gets tokens and EDUs."""
        layout, tokenise = self.job.settings.layout or self.method.layout, self.tokenise

        def long_blocks(given: Document | Exception) -> LongBlocks:
            return LongBlocks(with_structure(result_of(given), layout), chunker, tokenise)

        def chunked(
            analysis: Analysis | Exception | None, item: LongBlocks | Exception
        ) -> Findings:
            segmented = None if analysis is None else result_of(analysis).segmented()
            chunks = chunker.chunks(result_of(item).to_chunk(segmented))
            return Findings(self.language, self.choice.name, chunks=chunks)

        def has_prose(item: LongBlocks | Exception) -> bool:
            return isinstance(item, LongBlocks) and item.has_prose

        ahead, behind = tee(outcome(long_blocks, document) for document in documents)
        brings_syntax = self.job.settings.parser == "doc"
        to_segment = partial(LongBlocks.to_segment, uses_stored_syntax=brings_syntax)
        analyses = self._analyses(outcome(to_segment, item) for item in ahead if has_prose(item))
        for item in behind:
            yield outcome(partial(chunked, next(analyses) if has_prose(item) else None), item)

    def _analyses(self, documents: Documents) -> Iterator[Analysis | Exception]:
        yield from self.finder(documents)  # a generator loads the model only for its first item

    def _needs_edus(self, document: Document | Exception) -> bool:
        keeps_edus = self.job.keeps_edus or self.job.task in (Task.PARSE, Task.CONNECT)
        return isinstance(document, Document) and not (keeps_edus and document.edus is not None)

    def _tokenised(self, given: Document | Exception) -> Document:
        return result_of(given).tokenised(lambda text: self.tokenise(text))

    # Many languages in one run.

    def _in_many_languages(
        self, documents: list[Document | Exception], chunker: Chunker | None
    ) -> Iterator[Findings | Exception]:
        """Give each document to its language's engine. Without a `language`, its text decides."""
        languages = [outcome(_language_of, document) for document in documents]
        results: dict[str, Iterator[Findings | Exception]] = {}
        for language in languages:
            if isinstance(language, Exception):
                yield language
            elif isinstance(engine := self._engine_for(language), Exception):
                yield engine
            else:
                if language not in results:
                    group = [
                        d for d, its in zip(documents, languages, strict=True) if its == language
                    ]
                    results[language] = iter(list(engine.findings(group, chunker)))
                yield next(results[language])

    def _engine_for(self, language: str) -> "Engine | Exception":
        with self._lock:
            if language not in self._by_language:
                self._by_language[language] = outcome(self._new_engine, language)
            return self._by_language[language]

    def _new_engine(self, language: str) -> "Engine":
        """Make a language's engine. A stray language's missing tokenizer must not stop a run."""
        engine = Engine(replace(self.job, language=language))
        splits = engine.method.splits_glued_words
        try:
            tokenise = OffsetTokenizer(language, splits)
        except EduError:
            warn(
                f"spaCy has no tokenizer for the language {language!r} here, so its texts are cut "
                "into words by general rules. docs/languages.md lists the packages that some "
                "languages need."
            )
            tokenise = OffsetTokenizer(ANY_LANGUAGE, splits)
        vars(engine).update(tokenise=tokenise)
        return engine.checked()

    # The models.

    def checked(self) -> "Engine":
        """Give the engine, or raise now what is wrong with its settings. Nothing is downloaded."""
        if self.job.language == DETECTED:
            Engine(replace(self.job, language=ANY_LANGUAGE)).checked()
            return self
        _ = self.tokenise, self.job.rst and self.parser
        _ = self.job.connectives and self.connective_model
        _ = self.job.settings.commercial_only and self.model
        return self

    def holds(self, name: str) -> bool:
        """Tell whether the "model", "parser" or "connective_model" has been given or read."""
        return name in vars(self)

    @_once
    def choices(self) -> tuple[Choice, ...]:
        """The job's models: the segmenter first, and the discourse parser last."""
        job, settings = self.job, self.job.settings
        if job.task is Task.CONNECT:
            return (self.connective_choice,)
        if job.rst is None:
            # The usual model for chunks has no use for constituency trees that the user brings.
            task = job.task if settings.parser == "auto" else Task.SEGMENT
            return (resolve(settings.model, job.language, task, settings.guidelines),)
        if job.task is Task.PARSE:
            return (resolve(job.rst.model, job.language, Task.PARSE, job.rst.guidelines),)
        return resolve_both(settings, job.rst, job.language)

    @property
    def choice(self) -> Choice:
        return self.choices[0]

    @_once
    def model_language(self) -> str:
        """The language of the job's first model, or "xx" if that is for any."""
        if self.job.language == DETECTED:
            return ANY_LANGUAGE
        if self.job.task is Task.PARSE:
            return self.parser.language
        if self.job.task is Task.CONNECT:
            return self.connective_model.language
        return self.model.language if self.holds("model") else self.choice.language

    @property
    def language(self) -> str:
        """The language that the texts are taken to be in."""
        return self.model_language if self.job.language == ANY_LANGUAGE else self.job.language

    @_once
    def watch(self) -> LanguageWatch:
        """Takes a text, and warns once if that is plainly not in the model's language."""
        return LanguageWatch(self.model_language)

    @_once
    def method(self) -> Method:
        return self.model.method if self.holds("model") else self.choice.method()

    @_once
    def tokenise(self) -> OffsetTokenizer:
        return OffsetTokenizer(self.language, self.method.splits_glued_words)

    @_once
    def model(self) -> Model:
        """The segmenter's model."""
        return self._accepted(self.choice.segmenter())

    @_once
    def parser(self) -> RstModel:
        """The discourse parser's model."""
        return self._accepted_parser(self.choices[-1].parser())

    @_once
    def finder(self) -> EduFinder:
        """The stage that finds EDUs."""
        finder = load_finder(self.model, self.job.settings, self.device)
        shares = self.job.connectives and self.connective_model.encoder == self.model.encoder
        if shares or self.job.hands_on_vectors:
            return replace(finder, analyser=replace(finder.analyser, keeps_vectors=True))
        return finder

    @_once
    def connective_choice(self) -> Choice:
        """The connective finder's model, for the language that the segmenter goes by."""
        language = self.job.language if self.job.task is Task.CONNECT else self.language
        return resolve((self.job.connectives or ConnectiveSettings()).model, language, Task.CONNECT)

    @_once
    def connective_model(self) -> ConnectiveModel:
        return self._accepted_finder(self.connective_choice.connective_model())

    @_once
    def connective_stage(self) -> ConnectiveStage:
        return self.connective_model.stage()

    @_once
    def rst_stage(self) -> RstStage:
        """The stage that builds discourse trees."""
        return load_rst_stage(self.parser, self.job.rst or RstSettings())

    def _accepted(self, model: Model) -> Model:
        settings = self.job.settings
        require_language(model.name, model.language, self.job.language, Task.SEGMENT)
        if settings.commercial_only:
            require_commercial_use(f"The model {model.name!r}", ancestry_in_use(model, settings))
        return model

    def _accepted_parser(self, parser: RstModel) -> RstModel:
        require_language(parser.name, parser.language, self.job.language, Task.PARSE)
        if self.job.rst and self.job.rst.commercial_only:
            require_commercial_use(f"The discourse parser {parser.name!r}", parser.ancestry)
        return parser

    def _accepted_finder(self, model: ConnectiveModel) -> ConnectiveModel:
        require_language(model.name, model.language, self.job.language, Task.CONNECT)
        if self.job.connectives and self.job.connectives.commercial_only:
            require_commercial_use(f"The connective finder {model.name!r}", model.ancestry)
        return model


def _language_of(given: Document | Exception) -> str:
    document = result_of(given)
    return language_code(document.language or detected_language(document.text))
