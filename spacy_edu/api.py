"""The public Python functions. `split` has a module of its own, splitting.py."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from .chunking.chunker import Chunker
from .data.detecting import DETECTED
from .data.document import Document
from .errors import EduError
from .formats.files.finding import find_files
from .formats.files.inputs import ReadOptions, read_files, warn_of
from .formats.files.outputs import Output
from .formats.pictures.page import Html, page_parts
from .models.resolve import resolve
from .models.settings import Settings
from .pipeline import extensions  # noqa: F401, as a Doc from a file needs them too
from .pipeline.segmented import Segmented, as_documents, with_constituents
from .run.bag import PartitionSegmenter
from .run.engine import Engine
from .run.job import Job
from .run.language_source import LanguageSource
from .run.watches import DroppedTreeWatch
from .run.workers import portable
from .spacy_doc import conversion
from .spacy_doc.blank import blank_pipeline, language_code
from .spacy_doc.chunks import chunk_spans
from .spacy_doc.keys import DEFAULT_KEY
from .spacy_doc.running import segment_documents


def load(
    model: str | Path | None = None,
    *,
    lang: str = "en",
    commercial_only: bool = False,
    **settings: Any,
) -> Language:
    """Make a pipeline with a segmenter. Its tokenizer also splits words that punctuation glues.

    model: "default", "accurate", "fast", "paper", "multilingual", or a trained model's folder.
        None lets the language pick: "default" for English, and else "multilingual".
    lang: the pipeline's language. A model for another language is refused.
    commercial_only: refuse a model that is not for commercial use, here or in a component that
        you add later.
    settings: any others of `EduSegmenter`, such as layout or threshold.
    """
    if lang == DETECTED:
        raise EduError(
            'A pipeline has one language, so lang cannot be "auto" here. Name the language, or use '
            "spacy_edu.split, segment_bag or the command line."
        )
    lang, name = language_code(lang), None if model is None else str(model)
    choice = resolve(name, lang, guidelines=settings.get("guidelines"))
    nlp = blank_pipeline(lang, choice.method().splits_glued_words)
    known = list(nlp.get_factory_meta("edu_segmenter").default_config or ())
    for key in settings.keys() - known:
        hint = "".join(f" Did you mean {close}?" for close in get_close_matches(key, known, n=1))
        raise EduError(f"{key} is no setting.{hint} The settings are: {', '.join(known)}.")
    config = {key: str(v) if isinstance(v, Path) else v for key, v in settings.items()}
    nlp.add_pipe(
        "edu_segmenter", config={"model": name, "commercial_only": commercial_only, **config}
    )
    return nlp


def chunks(
    doc: Doc,
    max_length: float,
    *,
    length: Callable[[str], float] = len,
    overlap: float = 0,
    join_sections: bool = True,
    context: bool = False,
) -> list[Span]:
    """Cut a Doc into Spans for retrieval: best between sections, then blocks, sentences and EDUs.

    doc: a Doc that the segmenter has run on.
    max_length: no chunk is longer, unless it is a single token.
    length: measures a string: in characters, words or a model's tokens, say.
    overlap: a chunk repeats as many of the blocks or EDUs before it as fit into this length.
    join_sections: let short sections share a chunk.
    context: give each chunk a `span._.text_with_context`, and keep that within the limit.
    """
    return chunk_spans(doc, Chunker(max_length, length, overlap, join_sections, context))


def read(
    path: str | Path,
    *,
    format: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    trees: str | Path | None = None,
) -> Iterator[Document]:
    """Read the documents in a file, a folder or the matches of a wildcard.

    path: where they are, or "-" for standard input.
    format: such as "conllu" or "rs3". None goes by the extension or the content.
    column: the column or JSON field that holds the text, if it is not "text".
    encoding: the files' encoding. None detects it.
    trees: Penn Treebank files, named like the documents, that hold their constituency trees.
    """
    options = ReadOptions(format, column, encoding, trees, on_fault_in_folder=warn_of)
    return (document for _, document in read_files(find_files([path], format), options))


def segment(
    nlp: Language, documents: Document | str | Iterable[Document | str]
) -> Iterator[Document]:
    """Give each document the pipeline's EDUs. Any tokens and sentences that it has are kept.

    nlp: a pipeline with an "edu_segmenter". All its components run.
    documents: a Document or a text, or any number of them.
    """
    items = [documents] if isinstance(documents, Document | str) else documents
    return segment_documents(nlp, map(DroppedTreeWatch(), map(_to_segment, items)))


def segment_bag(
    bag: Any,
    *,
    model: str | None = None,
    parser: str = "auto",
    threshold: float | None = None,
    encoder_path: str | None = None,
    layout: str | None = None,
    lang: str | None = None,
    guidelines: str | None = None,
    commercial_only: bool = False,
) -> Any:
    """Segment a Dask bag, lazily, into a bag of Documents.

    bag: of texts, Documents, or dicts with a "text". An item that fails gets no EDUs, and the
        cause in `fields["error"]`.
    model, parser, threshold, encoder_path, layout, guidelines, commercial_only: as for
        `EduSegmenter`.
    lang: the texts' language. None is the model's, and "auto" finds each text's.
    """
    if not hasattr(bag, "map_partitions"):
        raise EduError(
            f"segment_bag takes a Dask bag, got {type(bag).__name__}. Make one with "
            'dask.bag.from_sequence. For Dask, run in a clone of spacy-edu: pip install ".[dask]"'
        )
    settings = Settings(model, parser, "auto", DEFAULT_KEY, threshold, (), encoder_path, layout)
    settings = replace(settings, guidelines=guidelines, commercial_only=commercial_only)
    engine = Engine(Job(settings, LanguageSource(lang).of_job)).checked()
    return bag.map_partitions(PartitionSegmenter(portable(engine), engine.model_language))


def to_doc(document: Document) -> Doc:
    """Make a spaCy Doc of a Document, with its EDUs and its discourse tree if it has them.

    document: one that has no tokens is tokenised for its language, or else as English.
    """
    return conversion.to_doc(document)


def write(
    documents: Segmented,
    path: str | Path,
    *,
    format: str | None = None,
    relations: str | Path | None = None,
    spans_key: str = DEFAULT_KEY,
    force: bool = False,
) -> None:
    """Write segmented documents, whole or not at all.

    documents: a Document, a Doc, a Span or a node of a discourse tree, or any number of them.
    path: a file, or a folder if it has no extension.
    format: such as "jsonl" or "rs3". None goes by the extension, or else gives "edus".
    relations: for rs3, a list of relations or an rs3 file to copy them from.
    spans_key: where in `doc.spans` a Doc has its EDUs.
    force: set a corrected file aside and write it anew. Otherwise it is kept, with an error.
    """
    output = Output.at(path, format, relations, force=force)
    plain = as_documents(documents, spans_key)
    if output.format == "merge":
        plain = with_constituents(plain)
    output.write((None, document) for document in plain)


def render(documents: Segmented, *, spans_key: str = DEFAULT_KEY) -> str:
    """Show segmented documents as a self-contained HTML page, which Jupyter displays in place.

    documents: a Document, a Doc, a Span or a node of a discourse tree, or any number of them.
    spans_key: where in `doc.spans` a Doc has its EDUs.
    """
    return Html("\n".join(page_parts(as_documents(documents, spans_key))))


def _to_segment(item: Document | str) -> Document:
    if not isinstance(item, Document | str):
        raise EduError(
            f"segment takes Documents or strings, got {item!r:.60}. For a Doc, call nlp."
        )
    return Document("", item) if isinstance(item, str) else item
