"""Turns a Doc into the Document that the segmenter runs on, or trains on."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..data.document import Document, Presets
from ..data.passage import Passage
from ..errors import EduError
from ..models.settings import Settings
from ..training.crfs import GoldPassage
from .conversion import with_given_structure
from .keys import TREES_KEY
from .words import Words

# Takes a Doc's sentence starts and forced boundaries, and nothing else.
_PLAIN = Settings(parser="builtin")


def document_to_segment(
    doc: Doc, settings: Settings = _PLAIN, words: Words | None = None
) -> Document:
    """Give the Doc's text, tokens and structure, and what the settings take from its annotation.

    `words` may cover just a part of the Doc. Only that part is then segmented.
    """
    words = Words(doc) if words is None else words
    keeps_sentences = settings.sentences != "model"
    presets = Presets(
        words.given_sentence_starts() if keeps_sentences else [None] * len(words),
        words.constraints(settings.keep_together),
        words.benepar_tree() if settings.parser in ("auto", "doc") else None,
    )
    trees = doc.user_data.get(TREES_KEY)
    document = Document("", doc.text, tokens=words.offsets(), trees=trees, presets=presets)
    return with_given_structure(document, doc)


def gold_passages(docs: Sequence[Doc], settings: Settings) -> list[GoldPassage]:
    """Give the words and gold EDU starts of each Doc that has words.

    Words that no EDU covers count as an EDU of their own.
    """
    corpus, key = [words for words in map(Words, docs) if len(words)], settings.spans_key
    _require_edus(corpus, key)
    return [
        GoldPassage(
            Passage.of(
                document_to_segment(words.doc, settings, words),
                uses_stored_syntax=settings.parser == "doc",
            ),
            {words.at_or_after(i) for edu in words.doc.spans[key] for i in (edu.start, edu.end)},
            [words.doc[i].lemma_ for i in words.tokens],
        )
        for words in corpus
    ]


def _require_edus(corpus: Sequence[Words], key: str) -> None:
    bare = [number for number, words in enumerate(corpus, 1) if not words.doc.spans.get(key)]
    if bare or not corpus:
        which = f"Training document {bare[0]}" if len(bare) < len(corpus) else "The training data"
        raise EduError(
            f"{which} has no EDUs in doc.spans[{key!r}]. Put them there, or convert annotated "
            "files with `spacy-edu convert FILES --to spacy`. Read them with the "
            "spacy_edu.Corpus.v1 reader: spaCy's max_length and --gold-preproc drop spans."
        )
