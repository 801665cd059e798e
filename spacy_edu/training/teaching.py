"""A teacher's soft labels for plain text, and the folder that holds them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..data.block import Block
from ..data.passage import Passage
from ..data.syntax_tree import Constituent, SyntaxTree
from ..encoding.threads import in_threads
from ..engine import Engine
from ..errors import EduError
from ..layout.choice import blocks_of
from ..segmenter.crf import probability
from ..storage.atomic import write_atomically
from .sentences import TrainingSentence

Sentences = list[TrainingSentence]
INDEX, VERSION = "index.json", 1


def taught_documents(teacher: Engine, passages: Sequence[Passage]) -> list[Sentences]:
    """The words that the layout reads, with the teacher's sentences, trees and probabilities."""

    def read_blocks(passage: Passage) -> list[tuple[Passage, Block]]:
        blocks = blocks_of(passage, teacher.layout(passage.text))
        return [(passage, block) for block in blocks if block.is_read]

    taught = in_threads(
        lambda own: list(_taught(teacher, *own)),
        map(read_blocks, passages),
        lambda own: len(own[1].words),
    )
    return [[sentence for block in blocks for sentence in block] for blocks in taught]


def _taught(teacher: Engine, passage: Passage, block: Block) -> Iterator[TrainingSentence]:
    spaces = list(map(partial(_is_spaced, passage), block.sources, block.sources[1:]))
    spaces.append(True)
    for start, end, stretches in teacher.analyser.sentences(block):
        parsed = teacher.analyser.parsed(block, range(start, end), stretches)
        sentence_starts = [probability(s) for own in stretches for s in own.sentence_evidence]
        opening = probability(stretches[0].evidence[0])
        if not start or block.sentence_starts[start]:
            opening = sentence_starts[0] = 1.0
        edu_starts = [opening, *teacher.segmenter(parsed).probabilities]
        for position, is_forced in parsed.constraints.items():
            sentence_starts[position] *= is_forced
        yield TrainingSentence(
            parsed.words,
            tuple(spaces[start:end]),
            parsed.tree,
            tuple(round(own, 4) for own in edu_starts),
            tuple(round(own, 4) for own in sentence_starts),
            opens_paragraph=not start,
        )


def _is_spaced(passage: Passage, word: int, following: int) -> bool:
    gap = passage.text[passage.words[word][1] : passage.words[following][0]]
    return any(map(str.isspace, gap))


@dataclass(frozen=True)
class Lessons:
    """A folder of model-labelled documents. Its index is written last, and names its shards."""

    folder: Path
    shards: Sequence[str]
    # The fingerprints of the gold documents that the teacher's encoder learnt from.
    learnt_documents: Sequence[str]

    @classmethod
    def at(cls, folder: Path) -> "Lessons":
        try:
            index = json.loads((folder / INDEX).read_bytes())
            if index["version"] != VERSION:
                raise ValueError(f"version {index['version']}")
            return cls(folder, index["shards"], index["learnt_documents"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise EduError(
                f"{folder} holds no finished labels ({error}). Run: spacy project run teach"
            ) from error

    def finish(self) -> None:
        index = {"shards": self.shards, "learnt_documents": self.learnt_documents}
        write_atomically(self.folder / INDEX, json.dumps({"version": VERSION, **index}).encode())

    def documents(self) -> Iterator[Sentences]:
        for shard in self.shards:
            yield from read_shard(self.folder / shard)


def write_shard(path: Path, documents: Sequence[Sentences]) -> None:
    def row(own: TrainingSentence) -> list[object]:
        columns = own.words, own.spaces, own.tree.tags, own.edu_starts, own.sentence_starts
        return [*columns, own.tree.phrases, own.opens_paragraph]

    write_atomically(path, json.dumps([list(map(row, own)) for own in documents]).encode())


def read_shard(path: Path) -> Iterator[Sentences]:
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
