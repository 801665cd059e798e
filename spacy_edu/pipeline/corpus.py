"""The registered corpus reader. spaCy's own drops `doc.spans` when it keeps gold words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..data.document import Document
from ..errors import EduError
from ..io.finding import find_files
from ..io.inputs import ReadOptions, read_files
from ..spacy_doc.conversion import annotated_doc, unannotated_doc
from ..spacy_doc.tokenising import with_tokens


@dataclass(frozen=True)
class Corpus:
    """Annotated files in any format that we read. The model gets their words and sentences."""

    path: Path | None
    raw_text: bool = False

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self.path is None:
            raise EduError("The corpus has no path. Pass --paths.train PATH and --paths.dev PATH.")
        for _, document in read_files(find_files([self.path], annotated=True), ReadOptions()):
            yield example_of(nlp, document, raw_text=self.raw_text)


def example_of(nlp: Language, document: Document, *, raw_text: bool = False) -> Example:
    given = (
        replace(document, tokens=None, sentence_starts=None, trees=None) if raw_text else document
    )
    return Example(
        unannotated_doc(nlp.vocab, with_tokens(nlp, given)),
        annotated_doc(nlp.vocab, with_tokens(nlp, document)),
    )
