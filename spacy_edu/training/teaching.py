"""The labels that a teacher model gives to plain text, and the folder that stores them.

A student encoder is then trained to reproduce the teacher's probabilities. The teacher is slow, so
it labels only the excerpts that the student doubts most.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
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
from ..layout.structure import PROSE
from ..storage.atomic import write_atomically
from .sentences import TrainingSentence, per_word

Sentences = list[TrainingSentence]
INDEX, VERSION = "index.json", 3
# An excerpt ends with the sentence that brings it to this many words, or with its paragraph.
_EXCERPT_WORDS = 20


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


def most_doubted(labelled: Sequence[Sentences], share: float) -> list[Sentences]:
    """Cut a student's labelled documents into excerpts, and give the share that it doubts most."""
    excerpts: list[Sentences] = []
    for sentence in chain.from_iterable(labelled):
        if sentence.opens_paragraph or sum(len(s.words) for s in excerpts[-1]) >= _EXCERPT_WORDS:
            excerpts.append([])
        excerpts[-1].append(sentence)

    def doubt(excerpt: Sentences) -> float:
        return per_word(sum(p * (1 - p) for s in excerpt for p in s.edu_starts), excerpt)

    return sorted(excerpts, key=doubt, reverse=True)[: max(1, round(len(excerpts) * share))]


def relabelled(teacher: EduFinder, excerpts: Sequence[Sentences]) -> list[Sentences]:
    """Replace a student's labels by the teacher's, and record how far the two disagree."""
    taught = label_documents(replace(teacher, layout=PROSE), list(map(as_document, excerpts)))
    results = []
    for before, after in zip(excerpts, taught, strict=True):
        # The two may find different sentences in the same words.
        students = (p for sentence in before for p in sentence.edu_starts)
        errors = [
            sum((p - q) ** 2 for p, q in zip(sentence.edu_starts, students, strict=False))
            for sentence in after
        ]
        results.append(
            [replace(s, disagreement=round(e, 4)) for s, e in zip(after, errors, strict=True)]
        )
    return results


def as_document(excerpt: Sequence[TrainingSentence]) -> Document:
    """Give an excerpt's text and tokens, without its labels."""
    text, tokens = "", []
    for sentence in excerpt:
        for word, space in zip(sentence.words, sentence.spaces, strict=True):
            tokens.append((len(text), len(text) + len(word)))
            text += word + " " * space
    return Document("", text, tokens=tokens)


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
            if index["version"] not in (2, VERSION):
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
        return [*columns, sentence.tree.phrases, sentence.opens_paragraph, sentence.disagreement]

    write_atomically(
        path, json.dumps([list(map(row, document)) for document in documents]).encode()
    )


def read_shard(path: Path) -> Iterator[Sentences]:
    """Yield the sentences of each document in a shard."""
    try:
        for rows in json.loads(path.read_bytes()):
            sentences = []
            for row in rows:
                words, spaces, tags, edus, starts = map(tuple, row[:5])
                tree = SyntaxTree(tags, tuple(map(Constituent._make, row[5])))
                sentence = TrainingSentence(words, spaces, tree, edus, starts, row[6])
                # Versions 1 and 2 have no disagreement.
                sentences.append(replace(sentence, disagreement=sum(row[7:])))
            yield sentences
    except (OSError, ValueError, TypeError, LookupError) as error:
        raise EduError(
            f"{path} is damaged ({error}). Delete it, and run: spacy project run teach"
        ) from error
