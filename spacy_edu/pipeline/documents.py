"""Running a pipeline on plain documents."""

from dataclasses import replace

from spacy.language import Language

from ..document import Document
from ..errors import EduError
from .component import EduSegmenter
from .docs import document_of, unannotated_doc


def segmenter_in(nlp: Language) -> EduSegmenter:
    for _, component in nlp.pipeline:
        if isinstance(component, EduSegmenter):
            return component
    raise EduError('The pipeline has no segmenter. Add one with nlp.add_pipe("edu_segmenter").')


def segment_document(nlp: Language, document: Document, *, with_trees: bool = False) -> Document:
    segmenter = segmenter_in(nlp)
    original = document.originals.get("spacy")
    if original is None:
        doc = unannotated_doc(nlp, document)
    else:  # in the pipeline's vocabulary, with all its other annotations
        doc = type(original)(nlp.vocab).from_bytes(original.to_bytes())
    doc = nlp(doc)
    result = document_of(doc, segmenter.cfg["spans_key"])
    keeps_words = document.tokens == result.tokens
    return replace(
        document,
        edus=result.edus,
        tokens=result.tokens,
        sentence_starts=result.sentence_starts or document.paragraph_starts(),
        lemmas=document.lemmas if keeps_words and document.lemmas else result.lemmas,
        trees=segmenter.parse(doc) if with_trees else document.trees if keeps_words else None,
        originals={**(document.originals if keeps_words else {}), "spacy": doc},
    )
