"""All that the segmenting stage finds in a document, word by word."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..data.document import Document, Edu, FoundEdus
from ..data.encoded import EncodedSentence
from ..data.kinds import BlockStart
from ..data.passage import OPENS_BLOCK, OPENS_EDU, Block, ParsedSentence, Passage
from ..data.syntax_tree import write_brackets

# The Penn Treebank's tag for punctuation that belongs to no sentence.
UNREAD_TAG = "NFP"


@dataclass(frozen=True)
class SegmentedSentence:
    """One sentence with its EDUs.

    block: the block that the sentence lies in.
    first: the index of its first word among the block's words.
    parsed: its words, constituency tree and encoder scores.
    edu_starts: maps each word of the passage that opens an EDU to that boundary's probability.
    probabilities: for each of the sentence's words, how likely it is to open an EDU.
    """

    block: Block
    first: int
    parsed: ParsedSentence
    edu_starts: dict[int, float]
    probabilities: Sequence[float]

    def opening(self, position: int) -> int:
        """Give the passage's word at which an EDU starts, if the sentence is cut at `position`."""
        return self.block.opening(self.first + position)

    def brackets(self, passage: Passage) -> str:
        """Write the constituency tree in brackets, over all the sentence's tokens.

        A token that the model did not read, such as markup, goes into a neighbour's phrase.
        """
        count, tree = len(self.parsed.words), self.parsed.tree
        extent = range(self.opening(0), self.opening(count))
        sources = self.block.sources[self.first : self.first + count] if self.block.is_read else []
        if list(sources) != list(extent):
            openings = self.block.openings[self.first : self.first + count]
            read_as = {source: word for word, source in reversed(list(enumerate(sources)))}
            nearest = [read_as.get(token, bisect_right(openings, token) - 1) for token in extent]
            tags = (tree.tags[read_as[i]] if i in read_as else UNREAD_TAG for i in extent)
            tree = replace(tree.select(nearest), tags=tuple(tags))
        return write_brackets(passage.spellings(extent), tree)


@dataclass(frozen=True)
class Analysis:
    """A document as it went into the model, its words, and the sentences that were found."""

    document: Document
    passage: Passage
    sentences: list[SegmentedSentence]

    def segmented(self) -> Document:
        """Give the document with the EDUs, sentences and blocks that were found."""
        return self.document.with_edus(self.found_edus())

    def found_edus(self, *, with_syntax: bool = False) -> FoundEdus:
        """Give what was found, by character offsets. `with_syntax` adds the constituency trees."""
        words = self.passage.words
        scores = {word: score for s in self.sentences for word, score in s.edu_starts.items()}
        edus = zip(self.offsets([*scores, len(words)]), scores.values(), strict=True)
        sentences = (s for s in self.sentences if s.first or s.block.opens != OPENS_EDU)
        blocks = (s.block for s in self.sentences if not s.first and s.block.opens == OPENS_BLOCK)
        return FoundEdus(
            [Edu(start, end, score) for (start, end), score in edus],
            list(words),
            [words[sentence.opening(0)][0] for sentence in sentences],
            [BlockStart(words[b.extent.start][0], b.kind, b.headings) for b in blocks],
            self.document.markup,
            self.syntax_trees() if with_syntax else None,
        )

    def encoded(self) -> list[EncodedSentence] | None:
        """Give the encoder's vectors for each sentence that is read, if they were all kept."""
        read = [sentence for sentence in self.sentences if sentence.block.is_read]
        if any(sentence.parsed.vectors is None for sentence in read):
            return None
        return [self.passage.encoded(s.block, s.first, s.parsed.vectors) for s in read]

    def offsets(self, edges: Iterable[int]) -> list[tuple[int, int]]:
        """Give the character offsets of the stretch from each of these words up to the next."""
        words = self.passage.words
        return [(words[first][0], words[end - 1][1]) for first, end in pairwise(edges)]

    def syntax_trees(self) -> list[str]:
        """Give each sentence's constituency tree, in brackets."""
        return [sentence.brackets(self.passage) for sentence in self.sentences]
