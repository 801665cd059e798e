"""Penn Treebank files of constituency trees: read as a document, or added to another document."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...data.document import Document
from ...data.originals import Originals
from ...data.spelling import ESCAPED_BRACKETS
from ...data.syntax_tree import read_brackets, write_brackets
from ...errors import EduError
from ..source import Source

_HEADER_LINE = re.compile(r"^\*x\*.*$", re.MULTILINE)
_NEXT_WORD = re.compile(r"\S")
_QUOTES = "\"'`‘’“”"


def read(source: Source) -> Iterator[Document]:
    """Read the file as one document, with its words, sentences and constituency trees."""
    words: list[str] = []
    tokens, sentence_starts, trees = [], [], []
    offset = 0
    content = _HEADER_LINE.sub("", source.text())
    for sentence, tree in read_brackets(content, source.place):
        sentence_starts.append(offset)
        trees.append(write_brackets(sentence, tree))
        for word in sentence:
            tokens.append((offset, offset + len(word)))
            offset += len(word) + 1
        words += sentence
    yield Document(source.name, " ".join(words), None, tokens, sentence_starts, trees=trees)


def with_trees(document: Document, treebank: Document) -> Document:
    """Give the document the constituency trees and sentences of `treebank`, which has its text.

    A document with as many tokens as the trees keeps its tokens. Any other gets the trees' words.
    """
    if treebank.trees is None or treebank.tokens is None:
        raise EduError(f"{treebank.place} holds no trees. Use Penn Treebank files (.ptb or .mrg).")
    if document.tokens is not None and len(document.tokens) == len(treebank.tokens):
        first_words = set(treebank.sentence_starts or ())
        pairs = zip(document.tokens, treebank.tokens, strict=True)
        starts = [token[0] for token, leaf in pairs if leaf[0] in first_words]
        return replace(document, trees=treebank.trees, sentence_starts=starts)
    tokens, starts, trees = [], [], []
    offset = 0
    for words, tree in read_brackets("\n".join(treebank.trees), treebank.place):
        kept = []
        for i, word in enumerate(words):
            span = _next_span(document.text, offset, word)
            if span is not None:
                kept.append(i)
                tokens.append(span)
                offset = span[1]
            # Treebanks add a full stop after a sentence's last abbreviation.
            elif any(map(str.isalnum, word)):
                raise _mismatch(document, treebank, offset, repr(word))
        if kept:
            starts.append(tokens[-len(kept)][0])
            trees.append(write_brackets([words[i] for i in kept], tree.select(kept)))
    if document.text[offset:].strip():
        raise _mismatch(document, treebank, offset, "no more words")
    return replace(
        document,
        tokens=tokens,
        sentence_starts=starts,
        trees=trees,
        lemmas=None,
        originals=Originals(),
    )


def _next_span(text: str, offset: int, word: str) -> tuple[int, int] | None:
    """Find a treebank's word at this offset of the text, in any spelling of quotes and brackets."""
    following = _NEXT_WORD.search(text, offset)
    if following is None:
        return None
    spellings = [word, word.replace("\\", ""), word.replace("'", "’")]
    if word in ESCAPED_BRACKETS.values():
        spellings += "([{" if word in "([{" else ")]}"
    if not word.strip(_QUOTES):
        spellings += _QUOTES
    start = following.start()
    return next(
        ((start, start + len(s)) for s in spellings if s and text.startswith(s, start)), None
    )


def _mismatch(document: Document, treebank: Document, offset: int, found: str) -> EduError:
    return EduError(
        f"{treebank.place} has {found} where {document.place} has "
        f"{document.text[offset : offset + 40].strip()!r}. The trees must be of the same text."
    )
