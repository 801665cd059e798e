"""What is known of each word's syntax, for the formats that have a line for each word."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc

from ...data.document import Document, indices_from
from ...spacy_doc.conversion import original_doc
from ...spacy_doc.words import Words

# A word's share of its constituency tree: the brackets that open before it and close after it.
_SHARE = re.compile(r"(?:\([^\s()]+ )*\(([^\s()]+) [^\s()]+\)+")


class WordSyntax(NamedTuple):
    """A word's annotation. An empty string means that nothing is known.

    head: counts the document's words from 0. A root has None.
    brackets: the word's share of its sentence's constituency tree.
    """

    pos: str = ""
    tag: str = ""
    features: str = ""
    head: int | None = None
    relation: str = ""
    entity: str = ""
    lemma: str = ""
    brackets: str = ""

    def head_from(self, first: int) -> int:
        """Give the head's number, from 1, in the sentence that word `first` opens. A root has 0."""
        return 0 if self.head is None else self.head - first + 1


def word_syntax(document: Document) -> list[WordSyntax]:
    """Describe each word, from the Doc or the CoNLL-U rows and the trees that the document has."""
    count, doc = len(document.tokens_or_words()), original_doc(document)
    sources = [] if doc is None else list(_from_doc(doc)), list(_from_conllu(document))
    fitting = [words for words in sources if len(words) == count] or [[WordSyntax()] * count]
    words = max(fitting, key=lambda words: any(word.relation for word in words))
    if document.lemmas and len(document.lemmas) == count:
        words = [w._replace(lemma=lemma) for w, lemma in zip(words, document.lemmas, strict=True)]
    shares = [share for tree in document.trees or () for share in _SHARE.finditer(f"(ROOT {tree})")]
    if len(shares) != count:
        return words
    pairs = zip(words, shares, strict=True)
    return [word._replace(tag=word.tag or share[1], brackets=share[0]) for word, share in pairs]


def sentence_edges(document: Document, syntax: Sequence[WordSyntax]) -> list[int]:
    """Give the index of each sentence's first word, and then the number of words.

    A paragraph opens a sentence too, unless that would part a word from its head.
    """
    changes = [0] * (len(syntax) + 1)
    for index, word in enumerate(syntax):
        if word.head is not None:
            changes[min(index, word.head) + 1] += 1
            changes[max(index, word.head) + 1] -= 1
    links_across = list(accumulate(changes))
    offsets = [*document.paragraph_starts(), *(document.sentence_starts or ())]
    first_words = indices_from([start for start, _ in document.tokens_or_words()], offsets)
    return sorted({0, *(i for i in first_words if not links_across[i]), len(syntax)})


def _from_conllu(document: Document) -> Iterator[WordSyntax]:
    first = 0
    for block in document.originals.conllu:
        rows = block.words()
        for row in rows:
            pos, tag, features, number, relation = ("" if c == "_" else c for c in row[3:8])
            has_head = re.fullmatch("[0-9]{1,9}", number) and 0 < int(number) <= len(rows)
            head = first + int(number) - 1 if has_head else None
            yield WordSyntax(pos, tag, features, head, relation)
        first += len(rows)


def _from_doc(doc: Doc) -> Iterator[WordSyntax]:
    """Describe the tokens that are not whitespace. A word under whitespace gets the head above."""
    words = {token: word for word, token in enumerate(Words(doc).tokens)}
    for token in map(doc.__getitem__, words):
        head = next((words[above.i] for above in token.ancestors if above.i in words), None)
        relation = "root" if token.dep_ and head is None else token.dep_
        yield WordSyntax(token.pos_, token.tag_, str(token.morph), head, relation, token.ent_type_)
