"""Cuts a block into sentences, and gives each its constituency tree and the encoder's scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...data.passage import Block, ParsedSentence
from ...data.syntax_tree import SyntaxTree
from ...encoding.reader import Reader
from ...encoding.rules import ReadingRules
from ...encoding.windows import Stretch, read_paragraph
from .sources import SyntaxSource, no_syntax


@dataclass(frozen=True)
class SyntaxAnalyser:
    """Turns a block's words into the `ParsedSentence`s that the CRFs segment.

    `reader` is the running encoder, if the model has one. `syntax` makes the constituency trees.
    """

    reader: Reader | None
    syntax: SyntaxSource
    rules: ReadingRules
    # If false, the encoder runs only on blocks whose sentence starts are not all given.
    always_reads: bool
    # torch spreads its work over the cores itself, so the caller then sends one block at a time.
    runs_on_torch: bool
    # The index of the encoder's boundary head to use.
    head: int
    # Whether each sentence gets the encoder's vectors, for a later stage.
    keeps_vectors: bool = False

    def __call__(
        self, block: Block, tree: SyntaxTree | None
    ) -> Iterator[tuple[int, ParsedSentence]]:
        """Yield each sentence of a block, after the index of its first word.

        `tree` is a constituency tree of the whole passage, if the caller has one. A block that the
        model skips, such as code, comes out as one sentence with a flat tree.
        """
        if not block.is_read:
            yield 0, ParsedSentence(tuple(block.words), no_syntax(block.words))
            return
        for start, end, stretches in self.sentences(block):
            yield start, self.parsed(block, range(start, end), stretches, tree)

    def parsed(
        self,
        block: Block,
        extent: range,
        stretches: Sequence[Stretch],
        tree: SyntaxTree | None = None,
    ) -> ParsedSentence:
        """Build the sentence that covers the words `extent` of a block.

        If the caller's `tree` lacks tags, its phrases are kept and the model supplies the tags.
        """
        start, end, decided = extent.start, extent.stop, block.edu_starts
        words = tuple(block.words[start:end])
        given = _given_tree(tree, block.sources[start:end]) if tree else None
        sentence_tree = given if given and all(given.tags) else self.syntax(words, stretches)
        if given:
            sentence_tree = replace(given, tags=sentence_tree.tags)
        evidence = tuple(score for stretch in stretches for score in stretch.evidence)
        constraints = {w - start: decided[w] for w in extent[1:] if w in decided}
        for_sentences = tuple(score for stretch in stretches for score in stretch.sentence_evidence)
        vectors = None
        if self.keeps_vectors and stretches:
            vectors = np.concatenate([stretch.vectors for stretch in stretches], dtype=np.float16)
        return ParsedSentence(
            words, sentence_tree, evidence or None, constraints, for_sentences, vectors
        )

    def sentence_starts(self, block: Block) -> list[int]:
        """Give the index of each word of the block that starts a sentence."""
        return [start for start, _, _ in self.sentences(block)]

    def sentences(self, block: Block) -> Iterator[tuple[int, int, list[Stretch]]]:
        """Yield each sentence's start and end among the block's words, and its encoder scores."""
        given = [True, *block.sentence_starts[1:]]
        for word, is_forced in block.edu_starts.items():
            if not is_forced:  # the model may not start a sentence where no EDU may start
                given[word] = bool(given[word])
        if self.reader is None:
            given = _with_punctuation_rule(block, given, set(self.rules.full_stops))
        if self.reader is None or (None not in given and not self.always_reads):
            starts = [word for word, is_start in enumerate(given) if is_start]
            yield from ((start, stop, []) for start, stop in pairwise([*starts, len(given)]))
            return
        start = stop = 0
        parts: list[Stretch] = []
        for stretch in read_paragraph(self.reader, block, given, self.head):
            if stretch.starts_sentence and parts:
                yield start, stop, parts
                start, parts = stop, []
            parts.append(stretch)
            stop += len(stretch.evidence)
        yield start, stop, parts


def _given_tree(tree: SyntaxTree, sources: Sequence[int]) -> SyntaxTree:
    """Cut the caller's tree down to the words that are read. `sources` are their indices."""
    part = tree.part(sources[0], sources[-1] + 1)
    return part.select([source - sources[0] for source in sources])


def _with_punctuation_rule(
    block: Block, given: Sequence[bool | None], full_stops: set[str]
) -> list[bool | None]:
    """Start a sentence at each word after a full stop, for a model with no sentence head."""
    starts, has_ended = list(given), False
    for i, word in enumerate(block.words):
        if has_ended and any(map(str.isalnum, word)):
            start, has_ended = block.moves.get(i, i), False
            starts[start] = starts[start] is not False
        has_ended = has_ended or word in full_stops
    return starts
