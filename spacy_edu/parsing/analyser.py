"""From a passage's words to its parsed sentences."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise

import torch

from ..errors import EduError
from ..sentence import ParsedSentence, Passage
from ..tree import Tree
from .network import WindowParser
from .outside import ExportedParser
from .sentences import parse_with_network
from .windows import Stretch, read_paragraph, tree_of

_FULL_STOPS = frozenset(".!?。！？؟।")


@dataclass(frozen=True)
class Analyser:
    """Trees come from the passage if it has them, else from `outside`, else from `network`."""

    network: WindowParser | None
    outside: ExportedParser | None
    # Without evidence there is no need for windows, and benepar parses each sentence by itself.
    gives_evidence: bool

    def __call__(self, passage: Passage) -> list[ParsedSentence]:
        sentences = []
        with torch.no_grad():
            for start, end, stretches in self._sentences(passage):
                words = tuple(passage.words[start:end])
                given = passage.tree.part(start, end) if passage.tree else None
                tree = given if given and all(given.tags) else self._tree(words, stretches)
                if given:
                    tree = replace(given, tags=tree.tags)
                evidence = tuple(score for stretch in stretches for score in stretch.evidence)
                sentences.append(ParsedSentence(words, tree, evidence or None))
        return sentences

    def each(self, passages: Sequence[Passage]) -> Iterator[list[ParsedSentence]]:
        """A passage to a core: a window's matrices are too small to share between cores."""
        cores = torch.get_num_threads()
        pool = ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,))
        try:
            yield from pool.map(self, passages)
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(cores)

    def sentence_starts(self, passage: Passage) -> list[int]:
        with torch.no_grad():
            return [start for start, _, _ in self._sentences(passage)]

    def _sentences(self, passage: Passage) -> Iterator[tuple[int, int, list[Stretch]]]:
        _use_one_thread_in_a_worker()
        for first, end in pairwise([*passage.paragraph_starts, len(passage.words)]):
            given = [True, *passage.sentence_starts[first + 1 : end]]
            if self.network is None:
                given = _with_punctuation_rule(passage.words[first:end], given)
            if self.network is None or (None not in given and not self.gives_evidence):
                starts = [i for i, is_start in enumerate(given, first) if is_start]
                yield from ((start, stop, []) for start, stop in pairwise([*starts, end]))
                continue
            start = stop = first
            parts: list[Stretch] = []
            for stretch in read_paragraph(self.network, passage.words[first:end], given):
                if stretch.starts_sentence and parts:
                    yield start, stop, parts
                    start, parts = stop, []
                parts.append(stretch)
                stop += len(stretch.evidence)
            yield start, stop, parts

    def _tree(self, words: Sequence[str], stretches: Sequence[Stretch]) -> Tree:
        if self.outside is not None:
            return self.outside.tree(words)
        if self.network is None:
            raise EduError("This model has no parser of its own. Name one in the parser setting.")
        if self.gives_evidence:
            return Tree.joined([tree_of(self.network, stretch) for stretch in stretches])
        return parse_with_network(self.network, words)


def _with_punctuation_rule(words: Sequence[str], given: Sequence[bool | None]) -> list[bool | None]:
    """For a language without a trained sentence head: a word after a full stop starts one."""
    starts, has_ended = list(given), False
    for i, word in enumerate(words):
        if has_ended and any(map(str.isalnum, word)):
            starts[i], has_ended = starts[i] is not False, False
        has_ended = has_ended or word in _FULL_STOPS
    return starts


def _use_one_thread_in_a_worker() -> None:
    """torch's thread pool hangs after a fork, and each worker of `n_process` has one core."""
    if multiprocessing.parent_process() is not None and torch.get_num_threads() > 1:
        torch.set_num_threads(1)
