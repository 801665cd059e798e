"""The corpus reader for `spacy train`, which makes Examples of annotated files.

spaCy's reader does not serve, as it drops `doc.spans` when it keeps the gold words.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..data.document import Document
from ..data.pickling import public, versioned, without_version
from ..errors import EduError
from ..formats.files.finding import find_files
from ..formats.files.inputs import ReadOptions, read_files
from ..spacy_doc.conversion import annotated_doc, unannotated_doc, with_connectives
from ..spacy_doc.tokenising import with_tokens

_NEED_EDUS = {"rst_parser", "connective_finder"}


@public
@dataclass(frozen=True)
class Corpus:
    """Reads annotated files, in any of our formats, as Examples.

    path: a file, or a folder of files.
    raw_text: give the pipeline only the text. Otherwise it gets the files' words and sentences.

    A pipeline that has a later component of ours and no segmenter also gets the files' EDUs.
    """

    path: Path | None
    raw_text: bool = False

    def __getstate__(self) -> dict[str, Any]:
        return versioned(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(without_version(state))

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self.path is None:
            raise EduError("The corpus has no path. Pass --paths.train PATH and --paths.dev PATH.")
        factories = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
        gold_edus = bool(factories & _NEED_EDUS) and "edu_segmenter" not in factories
        for _, document in read_files(find_files([self.path], annotated=True), ReadOptions()):
            yield example_of(nlp, document, raw_text=self.raw_text, gold_edus=gold_edus)


def example_of(
    nlp: Language, document: Document, *, raw_text: bool = False, gold_edus: bool = False
) -> Example:
    """Make an Example whose reference has the document's EDUs, discourse tree and connectives.

    The Doc to be predicted has no tree or connectives, and it has the EDUs only with `gold_edus`.
    """
    given = (
        replace(document, tokens=None, sentence_starts=None, trees=None) if raw_text else document
    )
    # DISRPT's files of connectives have no EDUs.
    has_only_connectives = document.edus is None and document.connectives is not None
    make_reference = unannotated_doc if has_only_connectives else annotated_doc
    make_doc = make_reference if gold_edus else unannotated_doc
    return Example(
        make_doc(nlp.vocab, with_tokens(nlp, replace(given, rst_tree=None))),
        with_connectives(make_reference(nlp.vocab, with_tokens(nlp, document)), document),
    )
