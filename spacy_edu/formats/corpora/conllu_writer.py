"""Writing CoNLL-U and DISRPT's .tok."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ...data.document import Document, indices_from, is_masked
from ...data.originals import ConlluSentence
from ..sink import Sink
from .conllu_reader import ID, MISC, NEW_DOCUMENT, NO_SENTENCES, start_label

_EDU_LABEL = re.compile("(Discourse|BeginSeg|Seg)=", re.IGNORECASE)


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write the documents as CoNLL-U."""
    _write(documents, sink, "conllu")


def write_tok(documents: Iterable[Document], sink: Sink) -> None:
    """Write the documents as DISRPT's .tok."""
    _write(documents, sink, "tok")


def _write(documents: Iterable[Document], sink: Sink, format_name: str) -> None:
    """Write each document's rows as they were read, or else new ones, with its EDUs marked."""
    for number, document in enumerate(documents):
        kept = document.originals.conllu if format_name == "conllu" else document.originals.tok
        blocks = list(kept) or list(_new_blocks(document, format_name))
        # Files without this comment would run together.
        if number and not any(NEW_DOCUMENT.match(c) for block in blocks for c in block.comments):
            sink.line(_opening(document))
        for block in blocks if kept and is_masked(document) else _labelled(blocks, document):
            for line in (*block.comments, *map("\t".join, block.rows), ""):
                sink.line(line)


def _opening(document: Document) -> str:
    name = " ".join(document.name.split())
    return f"# newdoc id = {name}" if name else "# newdoc"


def _new_blocks(document: Document, format_name: str) -> Iterator[ConlluSentence]:
    """Make a document's rows, with no EDU labels yet: a block a sentence, or one for .tok."""
    tokens = document.tokens_or_words()
    starts = [start for start, _ in tokens]
    paragraphs = indices_from(starts, document.paragraph_starts())
    sentences = paragraphs | indices_from(starts, document.sentence_starts or ())
    is_conllu = format_name == "conllu"
    name, comments = "_".join(document.name.split()), [_opening(document)]
    if is_conllu and document.sentence_starts is None:
        comments.append(NO_SENTENCES)
    edges = sorted({0, len(tokens), *(sentences if is_conllu else ())})
    for number, (first, end) in enumerate(pairwise(edges), start=1):
        if is_conllu:
            text = " ".join(document.text[tokens[first][0] : tokens[end - 1][1]].split())
            comments += ["# newpar"] * (first in paragraphs)
            comments += [f"# sent_id = {name}-{number}", f"# text = {text}"]
        rows = []
        for i in range(first, end):
            word = " ".join(document.text[slice(*tokens[i])].split())
            lemma = document.lemmas[i] if is_conllu and document.lemmas else ""
            is_attached = is_conllu and starts[i + 1 : i + 2] == [tokens[i][1]]
            misc = "SpaceAfter=No" if is_attached else "_"
            rows.append([str(i - first + 1), word, " ".join(lemma.split()) or "_", *"______", misc])
        yield ConlluSentence(0, comments, rows)
        comments = []


def _labelled(blocks: list[ConlluSentence], document: Document) -> Iterator[ConlluSentence]:
    """Mark the document's EDUs in the blocks, in the style of DISRPT label that the blocks had.

    Blocks that already hold exactly these EDUs, as an annotator's, are left unchanged.
    """
    edus = document.require_edus()
    starts = [start for start, _ in document.tokens_or_words()]
    first_words = indices_from(starts, (edu.start for edu in edus))
    old_labels = [row[MISC] for block in blocks for row in block.words()]
    label = start_label(blocks)
    old_first_words = {i for i, misc in enumerate(old_labels) if label.search(misc)}
    if old_first_words == first_words and all(edu.score is None for edu in edus):
        yield from blocks
        return
    is_old_style = any("BeginSeg=" in misc for misc in old_labels)
    begins, continues = (["BeginSeg=Yes"], []) if is_old_style else (["Seg=B-seg"], ["Seg=O"])
    word = 0
    for block in blocks:
        rows = []
        for row in block.rows:
            items = [item for item in row[MISC].split("|") if item != "_"]
            kept = [item for item in items if not _EDU_LABEL.match(item)]
            if row[ID].isdecimal():
                kept += begins if word in first_words else continues
                word += 1
            elif kept != items:
                kept += continues
            rows.append([*row[:MISC], "|".join(kept) or "_"])
        yield ConlluSentence(block.line, block.comments, rows)
