"""Runs the encoder over a segmented document, when the segmenter has not handed on its vectors."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..data.document import Document
from ..data.encoded import EncodedSentence
from ..data.passage import Block, Passage
from ..encoding.reader import Reader
from ..encoding.threads import in_threads
from ..encoding.windows import Stretch, read_paragraph
from ..layout.blocks import blocks_of
from ..layout.structure import AUTO, with_earlier_structure


def encoded_sentences(reader: Reader, document: Document) -> list[EncodedSentence]:
    """Encode a document that has tokens, in the windows that the segmenter would use."""
    document = with_earlier_structure(replace(document, presets=None), AUTO)
    passage = Passage.of(document)
    blocks = [block for block in blocks_of(document, passage) if block.is_read]
    (by_block,) = in_threads(partial(_sentences, reader, passage), [blocks], lambda b: len(b.words))
    return [sentence for sentences in by_block for sentence in sentences]


def _sentences(reader: Reader, passage: Passage, block: Block) -> list[EncodedSentence]:
    by_sentence: list[list[Stretch]] = []
    for stretch in read_paragraph(reader, block, block.sentence_starts, head=0):
        if stretch.starts_sentence:
            by_sentence.append([])
        by_sentence[-1].append(stretch)
    sentences, first = [], 0
    for stretches in by_sentence:
        vectors = np.concatenate([stretch.vectors for stretch in stretches], dtype=np.float16)
        sentences.append(passage.encoded(block, first, vectors))
        first += len(vectors)
    return sentences
