"""From a passage's words to its parsed sentences."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..errors import EduError
from ..sentence import ParsedSentence, Passage
from ..tree import Tree
from .reader import Reader
from .threads import sharing_torch_threads, thread_count
from .windows import Stretch, read_paragraph, tree_of

_FULL_STOPS = frozenset(".!?。！？؟।")


@dataclass(frozen=True)
class Analyser:
    """Trees come from the passage if it has them, else from `parse`, else from the windows."""

    reader: Reader | None
    parse: Callable[[Sequence[str]], Tree] | None
    # Without evidence, windows are read only to find sentences.
    gives_evidence: bool
    # torch spreads each product over the cores itself, so it takes one paragraph at a time.
    runs_on_torch: bool

    def __call__(self, passage: Passage, paragraph: range) -> Iterator[ParsedSentence]:
        for start, end, stretches in self._sentences(passage, paragraph):
            words = tuple(passage.words[start:end])
            given = passage.tree.part(start, end) if passage.tree else None
            tree = given if given and all(given.tags) else self._tree(words, stretches)
            if given:
                tree = replace(given, tags=tree.tags)
            evidence = tuple(score for stretch in stretches for score in stretch.evidence)
            yield ParsedSentence(words, tree, evidence or None)

    def each(self, passages: Sequence[Passage]) -> Iterator[list[ParsedSentence]]:
        """For training, a passage to a core."""

        def whole(passage: Passage) -> list[ParsedSentence]:
            return [sentence for part in passage.paragraphs() for sentence in self(passage, part)]

        with sharing_torch_threads(thread_count()) as pool:
            yield from pool.map(whole, passages)

    def sentence_starts(self, passage: Passage) -> list[int]:
        return [s for part in passage.paragraphs() for s, _, _ in self._sentences(passage, part)]

    def _sentences(
        self, passage: Passage, paragraph: range
    ) -> Iterator[tuple[int, int, list[Stretch]]]:
        first, end = paragraph.start, paragraph.stop
        given = [True, *passage.sentence_starts[first + 1 : end]]
        if self.reader is None:
            given = _with_punctuation_rule(passage.words[first:end], given)
        if self.reader is None or (None not in given and not self.gives_evidence):
            starts = [i for i, is_start in enumerate(given, first) if is_start]
            yield from ((start, stop, []) for start, stop in pairwise([*starts, end]))
            return
        start = stop = first
        parts: list[Stretch] = []
        for stretch in read_paragraph(self.reader, passage.words[first:end], given):
            if stretch.starts_sentence and parts:
                yield start, stop, parts
                start, parts = stop, []
            parts.append(stretch)
            stop += len(stretch.evidence)
        yield start, stop, parts

    def _tree(self, words: Sequence[str], stretches: Sequence[Stretch]) -> Tree:
        if self.parse is not None:
            return self.parse(words)
        if self.reader is None:
            raise EduError("This model has no parser of its own. Name one in the parser setting.")
        return Tree.joined([tree_of(self.reader, stretch) for stretch in stretches])


def _with_punctuation_rule(words: Sequence[str], given: Sequence[bool | None]) -> list[bool | None]:
    """For a language without a trained sentence head: a word after a full stop starts one."""
    starts, has_ended = list(given), False
    for i, word in enumerate(words):
        if has_ended and any(map(str.isalnum, word)):
            starts[i], has_ended = starts[i] is not False, False
        has_ended = has_ended or word in _FULL_STOPS
    return starts
