"""merge, the input of the DPLP discourse parser: a line a word, with its EDU's number last."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise

from ...data.document import Document
from ..sink import Sink
from .word_syntax import sentence_edges, word_syntax


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write a line for each word, and a blank line after each sentence."""
    for document in documents:
        tokens, syntax = document.tokens_or_words(), word_syntax(document)
        edu_starts = [edu.start for edu in document.require_edus()]
        for sentence, (first, end) in enumerate(pairwise(sentence_edges(document, syntax))):
            for i, word in enumerate(syntax[first:end], start=first):
                form = "_".join(document.text[slice(*tokens[i])].split())
                lemma = "_".join(word.lemma.split()) or form.lower()
                columns = [sentence, i - first + 1, form, lemma, word.tag or "_"]
                columns += [word.relation or "_", word.head_from(first), word.entity or "O"]
                columns += [word.brackets or "_", bisect_right(edu_starts, tokens[i][0])]
                sink.line("\t".join(map(str, columns)))
            sink.line()
