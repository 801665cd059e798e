"""The labels that a teacher model gives to plain text, and the folder that stores them.

A student encoder is then trained to reproduce the teacher's probabilities.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ..data.ancestry import Ancestry
from ..data.document import Document
from ..data.passage import ParsedSentence, Passage
from ..data.syntax_tree import Constituent, SyntaxTree
from ..edu.analysis import SegmentedSentence
from ..edu.chain import Chain, Labelling
from ..edu.crf import probability
from ..edu.stage import EduFinder
from ..errors import EduError, result_of
from ..storage.atomic import write_atomically
from .sentences import TrainingSentence

Sentences = list[TrainingSentence]
INDEX, VERSION = "index.json", 2


def by_evidence(temperature: float, sentence: ParsedSentence) -> Labelling:
    """Label a sentence from the encoder's log-odds alone, in place of the CRFs."""
    scores = [score / temperature for score in (sentence.evidence or ())[1:]]
    decided = {position - 1: label for position, label in sentence.constraints.items()}
    return Chain(scores, ((0.0, 0.0), (0.0, 0.0)), decided).labelling()


def label_documents(teacher: EduFinder, documents: Sequence[Document]) -> list[Sentences]:
    """Label tokenised documents with a teacher's sentences, syntax trees and probabilities.

    Blocks that the model skips, such as code, are left out.
    """
    return [
        [_training_sentence(analysis.passage, s) for s in analysis.sentences if s.block.is_read]
        for analysis in map(result_of, teacher(documents))
    ]


def _training_sentence(passage: Passage, sentence: SegmentedSentence) -> TrainingSentence:
    """Turn a sentence that the teacher has segmented into one to train on."""
    block, first, parsed = sentence.block, sentence.first, sentence.parsed
    sources = block.sources[first : first + len(parsed.words) + 1]
    spaces = [*map(partial(_is_spaced, passage), sources, sources[1:]), True]
    sentence_starts = list(map(probability, parsed.sentence_evidence))
    if not first or block.sentence_starts[first]:
        sentence_starts[0] = 1.0
    for position, is_forced in parsed.constraints.items():
        sentence_starts[position] *= is_forced
    return TrainingSentence(
        parsed.words,
        tuple(spaces[: len(parsed.words)]),
        parsed.tree,
        tuple(round(odds, 4) for odds in sentence.probabilities),
        tuple(round(odds, 4) for odds in sentence_starts),
        opens_paragraph=not first,
    )


def _is_spaced(passage: Passage, word: int, following: int) -> bool:
    gap = passage.text[passage.words[word][1] : passage.words[following][0]]
    return any(map(str.isspace, gap))


@dataclass(frozen=True)
class TeacherLabels:
    """A folder of model-labelled documents, in files called shards.

    The folder's index lists the shards. It is written last, so a folder with an index is complete.
    """

    folder: Path
    shards: Sequence[str]
    # What the teachers learnt from, and the text that they labelled.
    ancestry: Ancestry = field(default_factory=Ancestry)

    @classmethod
    def at(cls, folder: Path) -> "TeacherLabels":
        """Read the index of a finished folder."""
        try:
            index = json.loads((folder / INDEX).read_bytes())
            if index["version"] == 1:
                return cls(folder, index["shards"], Ancestry.unrecorded(index["learnt_documents"]))
            if index["version"] != VERSION:
                raise ValueError(f"version {index['version']}")
            return cls(folder, index["shards"], Ancestry.from_record(index["ancestry"]))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise EduError(
                f"{folder} holds no finished labels ({error}). Run: spacy project run teach"
            ) from error

    def finish(self) -> None:
        """Write the index, once all the shards are there."""
        index = {"shards": self.shards, "ancestry": self.ancestry.as_record()}
        write_atomically(self.folder / INDEX, json.dumps({"version": VERSION, **index}).encode())

    def documents(self) -> Iterator[Sentences]:
        for shard in self.shards:
            yield from read_shard(self.folder / shard)


def write_shard(path: Path, documents: Sequence[Sentences]) -> None:
    """Write labelled documents as JSON, with a row for each sentence."""

    def row(sentence: TrainingSentence) -> list[object]:
        columns = (
            sentence.words,
            sentence.spaces,
            sentence.tree.tags,
            sentence.edu_starts,
            sentence.sentence_starts,
        )
        return [*columns, sentence.tree.phrases, sentence.opens_paragraph]

    write_atomically(
        path, json.dumps([list(map(row, document)) for document in documents]).encode()
    )


def read_shard(path: Path) -> Iterator[Sentences]:
    """Yield the sentences of each document in a shard."""
    try:
        for rows in json.loads(path.read_bytes()):
            sentences = []
            for *columns, phrases, opens_paragraph in rows:
                words, spaces, tags, edus, starts = map(tuple, columns)
                tree = SyntaxTree(tags, tuple(map(Constituent._make, phrases)))
                sentences.append(
                    TrainingSentence(words, spaces, tree, edus, starts, opens_paragraph)
                )
            yield sentences
    except (OSError, ValueError, TypeError) as error:
        raise EduError(
            f"{path} is damaged ({error}). Delete it, and run: spacy project run teach"
        ) from error
