"""merge, the input of the DPLP discourse parser: a line a word, with its EDU's number last."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from spacy.tokens import Doc

from ...data.document import Document, indices_from
from ...spacy_doc.conversion import original_doc
from ...spacy_doc.words import Words
from ..sink import Sink
from .conllu_reader import HEAD, RELATION, TAG

# A word's share of its constituency tree: the brackets that open before it and close after it.
_SHARE = re.compile(r"(?:\([^\s()]+ )*\(([^\s()]+) [^\s()]+\)+")
# The tag, dependency relation, head and entity type of a word of which nothing is known.
_UNKNOWN = "_", "_", -1, "O"


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write a line for each word, and a blank line after each sentence."""
    for document in documents:
        tokens = document.tokens_or_words()
        edu_starts = [edu.start for edu in document.require_edus()]
        given = [*document.paragraph_starts(), *(document.sentence_starts or ())]
        first_words = indices_from([start for start, _ in tokens], given)
        edges = sorted({0, *first_words, len(tokens)})
        syntax = _syntax(document, tokens)
        for sentence, (first, end) in enumerate(pairwise(edges)):
            for i, (tag, relation, head, entity, share) in zip(
                range(first, end), syntax, strict=False
            ):
                word = "_".join(document.text[slice(*tokens[i])].split())
                lemma = "_".join(document.lemmas[i].split()) if document.lemmas else ""
                head = head - first + 1 if first <= head < end else 0
                columns = [sentence, i - first + 1, word, lemma or word.lower(), tag, relation]
                columns += [head, entity, share, bisect_right(edu_starts, tokens[i][0])]
                sink.line("\t".join(map(str, columns)))
            sink.line()


def _syntax(
    document: Document, tokens: Sequence[tuple[int, int]]
) -> Iterator[tuple[str, str, int, str, str]]:
    """Give each word's tag, relation, head, entity type and share of its constituency tree.

    A head counts the document's words from 0, and is -1 for none. The iterator never ends: it goes
    on with placeholders.
    """
    doc = original_doc(document)
    known = _from_conllu(document) if document.originals.conllu else iter(())
    if doc is not None and len(Words(doc)) == len(tokens) and doc.has_annotation("DEP"):
        known = _from_doc(doc)
    shares = (share for tree in document.trees or () for share in _SHARE.finditer(f"(ROOT {tree})"))
    while True:
        (tag, relation, head, entity), share = next(known, _UNKNOWN), next(shares, None)
        tag = share[1] if share and tag == "_" else tag
        yield tag, relation, head, entity, share[0] if share else "_"


def _from_conllu(document: Document) -> Iterator[tuple[str, str, int, str]]:
    """Give each word's tag, relation, head and entity type from the rows that were read."""
    first = 0
    for block in document.originals.conllu:
        for row in block.words():
            head = int(row[HEAD]) if re.fullmatch("[0-9]{1,9}", row[HEAD]) else 0
            yield row[TAG], row[RELATION], first + head - 1 if head else -1, "O"
        first += len(block.words())


def _from_doc(doc: Doc) -> Iterator[tuple[str, str, int, str]]:
    """Give each word's tag, relation, head and entity type. Whitespace tokens are skipped."""
    words = {token: word for word, token in enumerate(Words(doc).tokens)}
    for token in map(doc.__getitem__, words):
        head = next((words[above.i] for above in token.ancestors if above.i in words), -1)
        relation = "root" if head < 0 else token.dep_ or "_"
        yield token.tag_ or "_", relation, head, token.ent_type_ or "O"
