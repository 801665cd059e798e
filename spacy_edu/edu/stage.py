"""The segmenting stage: finds the sentences and EDUs in a document's words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import tee
from typing import Any

from ..data.document import Document
from ..data.passage import Block, ParsedSentence, Passage
from ..data.syntax_tree import SyntaxTree
from ..encoding.threads import in_threads, limit_torch_in_a_worker
from ..errors import EduError, outcome, result_of
from ..layout.blocks import blocks_of
from ..layout.structure import with_structure
from .analysis import Analysis, SegmentedSentence
from .crf import probability
from .passes import Segmenter
from .syntax.analyser import SyntaxAnalyser
from .syntax.sources import no_syntax

# A document with its structure, its words, and its blocks as the model reads them.
_Prepared = tuple[Document, Passage, list[Block]]


@dataclass(frozen=True)
class EduFinder:
    """Runs a model on documents that have tokens. It has no state, so threads may share it.

    layout: the name of the layout that finds a document's blocks.
    analyser: finds a block's sentences, with their constituency trees and the encoder's scores.
    segmenter: the CRFs, which decide the boundaries inside a sentence.
    threshold: cut where a boundary is at least this likely. None takes the best label sequence.
    uses_stored_syntax: take the constituency trees from `document.trees`, and not from the model.
    """

    layout: str
    analyser: SyntaxAnalyser
    segmenter: Segmenter
    threshold: float | None = None
    uses_stored_syntax: bool = False

    def __call__(self, documents: Iterable[Document | Exception]) -> Iterator[Analysis | Exception]:
        """Yield each document's analysis, or its error. An error that comes in is passed on."""
        ahead, behind = tee(outcome(self._prepared, document) for document in documents)
        groups = map(_blocks_with_syntax, ahead)
        run = partial(outcome, lambda job: self.segment(*job))
        if self.analyser.runs_on_torch:
            limit_torch_in_a_worker()  # torch may have been loaded before a fork
            found: Iterator[list[Any]] = (list(map(run, group)) for group in groups)
        else:
            found = in_threads(run, groups, lambda job: len(job[0].words))
        for by_block, prepared in zip(found, behind, strict=True):
            yield outcome(partial(_analysis, prepared), by_block)

    def passage(self, document: Document) -> Passage:
        """Give the document's words, with all that the model is to take as known about them."""
        return Passage.of(document, uses_stored_syntax=self.uses_stored_syntax)

    def _prepared(self, given: Document | Exception) -> _Prepared:
        document = with_structure(result_of(given), self.layout)
        passage = self.passage(document)
        return document, passage, blocks_of(document, passage)

    def segment(self, block: Block, syntax: SyntaxTree | None) -> list[SegmentedSentence]:
        """Segment one block: run the encoder, find sentences and syntax, then run the CRFs.

        `syntax` is the caller's constituency tree over the whole passage, if there is one.
        """
        sentences = []
        for first, parsed in self.analyser(block, syntax):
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
            probabilities = [cuts[0], *labelling.probabilities]
            sentences.append(SegmentedSentence(block, first, parsed, starts, probabilities))
        return sentences

    def _with_one_of_rivals(
        self, block: Block, first: int, parsed: ParsedSentence
    ) -> ParsedSentence:
        """Forbid all but the likeliest of the places to cut in each run of punctuation marks."""
        inside = range(first + 1, first + len(parsed.words))
        contested = [word for word in inside if word in block.rivals] if block.rivals else []
        if not contested:
            return parsed
        odds, constraints = self.segmenter(parsed).probabilities, dict(parsed.constraints)
        for word in contested:
            rivals = block.rivals[word]
            has_sentence_start = not all(rival in inside for rival in rivals)
            if has_sentence_start or word != max(rivals, key=lambda i: odds[i - inside.start]):
                constraints[word - first] = False
        return replace(parsed, constraints=constraints)

    def nbest(self, sentence: SegmentedSentence, n: int) -> list[tuple[list[int], float]]:
        """Give a sentence's n likeliest segmentations, each with its probability.

        A segmentation is a list of indices of the passage's words: the first word of each EDU,
        and last the word after the sentence.
        """
        return [
            ([sentence.opening(p) for p, cuts in enumerate([True, *labels, True]) if cuts], odds)
            for labels, odds in self.segmenter.last_chain(sentence.parsed).nbest(n)
        ]

    def nbest_records(self, analysis: Analysis, n: int) -> list[list[dict[str, Any]]]:
        """Describe each sentence's n likeliest segmentations, as JSON Lines has them."""

        def record(edges: list[int], probability: float) -> dict[str, Any]:
            edus = [
                {"start_char": start, "end_char": end, "text": analysis.passage.text[start:end]}
                for start, end in analysis.offsets(edges)
            ]
            return {"probability": float(f"{probability:.4g}"), "edus": edus}

        return [[record(*found) for found in self.nbest(s, n)] for s in analysis.sentences]

    def require_syntax(self, purpose: str, model_name: str) -> None:
        """Raise an error if the model makes no constituency trees, which `purpose` needs."""
        if self.analyser.syntax is no_syntax and not self.uses_stored_syntax:
            raise EduError(
                f"{purpose} needs trees, and the model {model_name!r} makes none. Use the "
                '"default" model, or name a benepar model in the parser setting.'
            )


def _blocks_with_syntax(prepared: _Prepared | Exception) -> list[tuple[Block, SyntaxTree | None]]:
    if isinstance(prepared, Exception):
        return []
    _, passage, blocks = prepared
    return [(block, passage.tree) for block in blocks]


def _analysis(
    prepared: _Prepared | Exception, by_block: Sequence[list[SegmentedSentence] | Exception]
) -> Analysis:
    document, passage, _ = result_of(prepared)
    sentences = [sentence for block in by_block for sentence in result_of(block)]
    return Analysis(document, passage, sentences)
