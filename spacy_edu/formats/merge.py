"""DPLP's .merge: a line a word, with the number of its EDU in the last column."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from ..data.document import Document, indices_from
from .conllu_reader import HEAD, RELATION, TAG
from .sink import Sink

# A word's share of its tree: the brackets that open before it, and those that close after it.
_SHARE = re.compile(r"(?:\([^\s()]+ )*\(([^\s()]+) [^\s()]+\)+")


def write(documents: Iterable[Document], sink: Sink) -> None:
    for document in documents:
        tokens = document.tokens_or_words()
        edu_starts = [edu.start for edu in document.require_edus()]
        given = [*document.paragraph_starts(), *(document.sentence_starts or ())]
        first_words = indices_from([start for start, _ in tokens], given)
        sentence = first = 0
        for i, ((start, end), syntax) in enumerate(zip(tokens, _syntax(document), strict=False)):
            if i in first_words and i:
                sink.line()
                sentence, first = sentence + 1, i
            word = "_".join(document.text[start:end].split())
            lemma = "_".join(document.lemmas[i].split()) if document.lemmas else ""
            columns = [sentence, i - first + 1, word, lemma or word.lower(), *syntax]
            sink.line("\t".join(map(str, [*columns, bisect_right(edu_starts, start)])))
        sink.line()


def _syntax(document: Document) -> Iterator[tuple[str, str, str, str, str]]:
    """Each word's tag, relation, head, entity type and share of the tree, as far as known."""
    rows = (row for block in document.originals.conllu for row in block.words())
    shares = (share for tree in document.trees or () for share in _SHARE.finditer(f"(ROOT {tree})"))
    while True:
        row, share = next(rows, ["_"] * 10), next(shares, None)
        tag = share[1] if share and row[TAG] == "_" else row[TAG]
        yield tag, row[RELATION], row[HEAD].replace("_", "0"), "O", share[0] if share else "_"
