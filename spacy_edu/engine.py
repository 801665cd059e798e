"""The flow from words to EDUs. Every way of running a model goes through here, once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from .data.block import Block
from .data.brackets import write_brackets
from .data.passage import Passage
from .data.sentence import ParsedSentence
from .data.tree import Tree
from .encoding.threads import in_threads, limit_torch_in_a_worker
from .errors import outcome, result_of
from .layout.choice import Layout
from .segmenter.crf import probability
from .segmenter.passes import Segmenter
from .syntax.analyser import Analyser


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

    def brackets(self) -> str:
        return write_brackets(self.parsed.words, self.parsed.tree)


@dataclass(frozen=True)
class Analysis:
    """All that the engine found in a passage."""

    sentences: list[SegmentedSentence]

    @property
    def sentence_starts(self) -> list[int]:
        return [sentence.opening(0) for sentence in self.sentences]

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

    def __call__(self, passages: Sequence[Passage | Exception]) -> list[Analysis | Exception]:
        """Each passage's analysis, or its error. An error that comes in is passed on."""
        by_passage = [p if isinstance(p, Exception) else outcome(self._parts, p) for p in passages]
        parts = [part for own in by_passage if isinstance(own, list) for part in own]
        run = partial(outcome, lambda part: self.segment(*part))
        if self.analyser.runs_on_torch:
            limit_torch_in_a_worker()  # it may have been loaded before a fork
            found = iter(list(map(run, parts)))
        else:
            found = iter(in_threads(run, parts, lambda part: len(part[0].words)))
        return [
            own if isinstance(own, Exception) else outcome(_joined, list(islice(found, len(own))))
            for own in by_passage
        ]

    def _parts(self, passage: Passage) -> list[tuple[Block, Tree | None]]:
        return [(block, passage.tree) for block in self.layout(passage)]

    def segment(self, block: Block, tree: Tree | None) -> list[SegmentedSentence]:
        """One block: encoder, sentences and syntax, then the CRFs' two passes."""
        sentences = []
        for first, parsed in self.analyser(block, tree):
            is_given = not first or block.sentence_starts[first] or first in block.edu_starts
            cuts = {0: 1.0 if is_given or not parsed.evidence else probability(parsed.evidence[0])}
            labelling = self.segmenter(parsed)
            for position, is_boundary in enumerate(labelling.decisions(self.threshold), start=1):
                if parsed.constraints.get(position):
                    cuts[position] = 1.0
                elif is_boundary and position not in parsed.constraints:
                    cuts[position] = labelling.probabilities[position - 1]
            starts = {block.opening(first + position): score for position, score in cuts.items()}
            sentences.append(SegmentedSentence(block, first, parsed, starts))
        return sentences

    def nbest(self, sentence: SegmentedSentence, n: int) -> list[tuple[list[int], float]]:
        """A sentence's likeliest cuts: its EDUs' edges in the passage, and the probability."""
        return [
            ([sentence.opening(p) for p, cuts in enumerate([True, *labels, True]) if cuts], odds)
            for labels, odds in self.segmenter.last_chain(sentence.parsed).nbest(n)
        ]


def _joined(blocks: Sequence[list[SegmentedSentence] | Exception]) -> Analysis:
    return Analysis([sentence for block in blocks for sentence in result_of(block)])
