"""Penn Treebank trees: as a document of their own, or as the parses of another."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..data.brackets import read_brackets, write_brackets
from ..data.document import Document
from ..data.originals import Originals
from ..data.spelling import ESCAPED_BRACKETS
from ..errors import EduError
from .source import Source

_HEADER_LINE = re.compile(r"^\*x\*.*$", re.MULTILINE)
_NEXT_WORD = re.compile(r"\S")
_QUOTES = "\"'`‘’“”"


def read(source: Source) -> Iterator[Document]:
    words: list[str] = []
    tokens, sentence_starts, trees = [], [], []
    offset = 0
    content = _HEADER_LINE.sub("", source.text().removesuffix("\x1a"))
    for sentence, tree in read_brackets(content, source.place):
        sentence_starts.append(offset)
        trees.append(write_brackets(sentence, tree))
        for word in sentence:
            tokens.append((offset, offset + len(word)))
            offset += len(word) + 1
        words += sentence
    yield Document(source.name, " ".join(words), None, tokens, sentence_starts, trees=trees)


def with_trees(document: Document, parsed: Document) -> Document:
    """The document with the trees, and with their words and sentences unless it has its own."""
    if parsed.trees is None or parsed.tokens is None:
        raise EduError(f"{parsed.place} holds no trees. Use Penn Treebank files (.ptb or .mrg).")
    if document.tokens is not None and len(document.tokens) == len(parsed.tokens):
        first_words = set(parsed.sentence_starts or ())
        pairs = zip(document.tokens, parsed.tokens, strict=True)
        starts = [own[0] for own, theirs in pairs if theirs[0] in first_words]
        return replace(document, trees=parsed.trees, sentence_starts=starts)
    tokens, starts, trees = [], [], []
    offset = 0
    for words, tree in read_brackets("\n".join(parsed.trees), parsed.place):
        kept = []
        for i, word in enumerate(words):
            span = _next_span(document.text, offset, word)
            if span is not None:
                kept.append(i)
                tokens.append(span)
                offset = span[1]
            # Treebanks add a full stop after a sentence's last abbreviation.
            elif any(map(str.isalnum, word)):
                raise _mismatch(document, parsed, offset, repr(word))
        if kept:
            starts.append(tokens[-len(kept)][0])
            trees.append(write_brackets([words[i] for i in kept], tree.select(kept)))
    if document.text[offset:].strip():
        raise _mismatch(document, parsed, offset, "no more words")
    return replace(
        document,
        tokens=tokens,
        sentence_starts=starts,
        trees=trees,
        lemmas=None,
        originals=Originals(),
    )


def _next_span(text: str, offset: int, word: str) -> tuple[int, int] | None:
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


def _mismatch(document: Document, parsed: Document, offset: int, found: str) -> EduError:
    return EduError(
        f"{parsed.place} has {found} where {document.place} has "
        f"{document.text[offset : offset + 40].strip()!r}. The trees must be of the same text."
    )
