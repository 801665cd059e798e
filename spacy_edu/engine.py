"""The flow from words to EDUs. Every way of running a model goes through here, once."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import tee
from typing import Any

from .data.block import OPENS_BLOCK, OPENS_EDU, OPENS_SENTENCE, Block
from .data.brackets import write_brackets
from .data.kinds import BlockStart
from .data.passage import Passage
from .data.sentence import ParsedSentence
from .data.syntax_tree import SyntaxTree
from .encoding.threads import in_threads, limit_torch_in_a_worker
from .errors import outcome, result_of
from .layout.choice import Layout, blocks_of
from .segmenter.crf import probability
from .segmenter.passes import Segmenter
from .syntax.analyser import Analyser

# The Penn Treebank's tag for punctuation that belongs to no sentence.
UNREAD_TAG = "NFP"


@dataclass(frozen=True)
class SegmentedSentence:
    """`first` counts the block's words, and `edu_starts` the passage's, with each one's score."""

    block: Block
    first: int
    parsed: ParsedSentence
    edu_starts: dict[int, float]

    def opening(self, position: int) -> int:
        """The passage's word at which a unit starts that is cut at this position."""
        return self.block.opening(self.first + position)

    def brackets(self, passage: Passage) -> str:
        """The tree over all the sentence's words. One that was not read goes with a neighbour."""
        count, tree = len(self.parsed.words), self.parsed.tree
        extent = range(self.opening(0), self.opening(count))
        sources = self.block.sources[self.first : self.first + count] if self.block.is_read else []
        if list(sources) != list(extent):
            openings = self.block.openings[self.first : self.first + count]
            own = {source: word for word, source in reversed(list(enumerate(sources)))}
            nearest = [own.get(token, bisect_right(openings, token) - 1) for token in extent]
            tags = (tree.tags[own[token]] if token in own else UNREAD_TAG for token in extent)
            tree = replace(tree.select(nearest), tags=tuple(tags))
        return write_brackets(passage.spellings(extent), tree)


@dataclass(frozen=True)
class Analysis:
    """All that the engine found in a passage."""

    passage: Passage
    sentences: list[SegmentedSentence]

    @property
    def openings(self) -> dict[int, str]:
        """For each word that starts an EDU, the largest thing that it opens."""
        opens = dict.fromkeys(self.edu_starts, OPENS_EDU)
        return opens | {
            s.opening(0): OPENS_SENTENCE if s.first else s.block.opens for s in self.sentences
        }

    @property
    def sentence_starts(self) -> list[int]:
        return [s.opening(0) for s in self.sentences if s.first or s.block.opens != OPENS_EDU]

    @property
    def blocks(self) -> list[BlockStart]:
        """Their starts count words."""
        blocks = (sentence.block for sentence in self.sentences if not sentence.first)
        return [
            BlockStart(b.extent.start, b.kind, b.headings) for b in blocks if b.opens == OPENS_BLOCK
        ]

    def trees(self) -> list[str]:
        return [sentence.brackets(self.passage) for sentence in self.sentences]

    @property
    def edu_starts(self) -> dict[int, float]:
        return {word: score for own in self.sentences for word, score in own.edu_starts.items()}


@dataclass(frozen=True)
class Engine:
    """Holds no Doc and no state, so threads may share it."""

    layout: Layout
    analyser: Analyser
    segmenter: Segmenter
    threshold: float | None

    def __call__(self, passages: Iterable[Passage | Exception]) -> Iterator[Analysis | Exception]:
        """Each passage's analysis, or its error. An error that comes in is passed on."""
        laid_out, again = tee((passage, outcome(self._parts, passage)) for passage in passages)
        groups = ([] if isinstance(parts, Exception) else parts for _, parts in laid_out)
        run = partial(outcome, lambda part: self.segment(*part))
        if self.analyser.runs_on_torch:
            limit_torch_in_a_worker()  # it may have been loaded before a fork
            found: Iterator[list[Any]] = (list(map(run, group)) for group in groups)
        else:
            found = in_threads(run, groups, lambda part: len(part[0].words))
        for blocks, (passage, parts) in zip(found, again, strict=True):
            if isinstance(parts, Exception):
                yield parts
            else:
                yield outcome(partial(_joined, passage), blocks)

    def _parts(self, given: Passage | Exception) -> list[tuple[Block, SyntaxTree | None]]:
        passage = result_of(given)
        return [(block, passage.tree) for block in blocks_of(passage, self.layout(passage.text))]

    def segment(self, block: Block, tree: SyntaxTree | None) -> list[SegmentedSentence]:
        """One block: encoder, sentences and syntax, then the CRFs' two passes."""
        sentences = []
        for first, parsed in self.analyser(block, tree):
            is_given = not first or block.sentence_starts[first] or first in block.edu_starts
            cuts = {0: 1.0 if is_given or not parsed.evidence else probability(parsed.evidence[0])}
            parsed = self._with_one_of_rivals(block, first, parsed)
            labelling = self.segmenter(parsed)
            for position, is_boundary in enumerate(labelling.decisions(self.threshold), start=1):
                if parsed.constraints.get(position):
                    cuts[position] = 1.0
                elif is_boundary and position not in parsed.constraints:
                    cuts[position] = labelling.probabilities[position - 1]
            starts = {block.opening(first + position): score for position, score in cuts.items()}
            sentences.append(SegmentedSentence(block, first, parsed, starts))
        return sentences

    def _with_one_of_rivals(
        self, block: Block, first: int, parsed: ParsedSentence
    ) -> ParsedSentence:
        """Of the places to cut in one run of marks, leave open only the likeliest."""
        inside = range(first + 1, first + len(parsed.words))
        contested = [word for word in inside if word in block.rivals] if block.rivals else []
        if not contested:
            return parsed
        odds, constraints = self.segmenter(parsed).probabilities, dict(parsed.constraints)
        for word in contested:
            rivals = block.rivals[word]
            has_sentence_start = not all(rival in inside for rival in rivals)
            if has_sentence_start or word != max(rivals, key=lambda own: odds[own - inside.start]):
                constraints[word - first] = False
        return replace(parsed, constraints=constraints)

    def nbest(self, sentence: SegmentedSentence, n: int) -> list[tuple[list[int], float]]:
        """A sentence's likeliest cuts: its EDUs' edges in the passage, and the probability."""
        return [
            ([sentence.opening(p) for p, cuts in enumerate([True, *labels, True]) if cuts], odds)
            for labels, odds in self.segmenter.last_chain(sentence.parsed).nbest(n)
        ]


def _joined(
    passage: Passage | Exception, blocks: Sequence[list[SegmentedSentence] | Exception]
) -> Analysis:
    return Analysis(result_of(passage), [own for block in blocks for own in result_of(block)])
