"""Training, scoring and exporting an encoder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import spacy
from thinc.api import Config

from ..data.ancestry import Ancestry
from ..data.document import Document, indices_from
from ..data.syntax_tree import read_brackets
from ..encoding.backends import load_network, load_onnx_reader
from ..encoding.encoder import Encoder, fingerprint
from ..errors import EduError
from ..formats.files.finding import find_files
from ..formats.files.inputs import ReadOptions, read_files
from ..models.resolve import load_encoder
from ..models.terms import require_commercial_use
from ..spacy_doc.tokenising import word_splitter
from ..storage.folders import write_folder
from ..training.curriculum import Curriculum, Documents
from ..training.hard_cases import HardCases
from ..training.loop import checkpoint_beside, train_network
from ..training.precision import products_in_bfloat16
from ..training.recipe import Recipe, new_network
from ..training.reserve import reserved_names
from ..training.saving import export_benepar, network_to_files
from ..training.scores import encoder_scores
from ..training.sentences import TrainingSentence
from ..training.teaching import TeacherLabels

_SAMPLED_SENTENCES = 130


@dataclass(frozen=True)
class Distillation:
    """The options for training a student: an encoder that learns from a teacher's labels too."""

    # The folder that the teach step wrote.
    lessons: Path | None = None
    # The name or folder of a trained encoder whose weights the student starts from.
    start: str | None = None
    # A file of hard cases.
    hard_cases: Path | None = None
    # Whether to refuse a teacher or a start that learnt from any document outside this corpus, and
    # any source that is known to be non-commercial.
    commercial_only: bool = False

    def check(self, name: object, ancestry: Ancestry, corpus: set[str], dev: set[str]) -> None:
        """Refuse a teacher or a start that learnt from documents which the student may not see.

        `corpus` and `dev` hold the fingerprints of the student's training set and dev set.
        """
        others = ancestry.documents.keys() - corpus
        if faulty := others if self.commercial_only else others & dev:
            raise EduError(
                f"{name} learnt from {len(faulty)} documents that are in dev, or left out for "
                "their licence. Train it again on this corpus."
            )


def train(config: Path, train_path: Path, dev_path: Path, output: Path, **options: Any) -> None:
    """Train an encoder by the recipe in `config`, save it in `output`, and print its dev scores.

    `options` are those of `Distillation`.
    """
    distillation = Distillation(**options)
    recipe = read_recipe(config)
    named, held_out = gold_documents(train_path), list(gold_documents(dev_path).values())
    documents = _unreserved(named, train_path) if recipe.reserves_documents else [*named.values()]
    dev = [sentence for document in held_out for sentence in document]
    names = {_fingerprint(document): name for name, document in named.items()}
    learnt = set(map(_fingerprint, documents))
    start = load_encoder(distillation.start) if distillation.start else None
    labels_folder = distillation.lessons
    labels = TeacherLabels.at(labels_folder) if labels_folder else None
    # The reserved documents are named too, as the CRFs will record only their fingerprints.
    ancestry = Ancestry(frozenset({Path(recipe.pretrained).name}), names)
    for name, source in ((distillation.start, start), (f"The teacher of {labels_folder}", labels)):
        if source:
            distillation.check(name, source.ancestry, set(names), set(map(_fingerprint, held_out)))
            ancestry |= source.ancestry
    hard_cases: Documents = []
    if distillation.hard_cases:
        cases = HardCases.read(distillation.hard_cases, recipe.hard_case_weight)
        hard_cases, ancestry = [[case] for case in cases.sentences], ancestry | cases.ancestry
    if distillation.commercial_only:
        require_commercial_use(str(output), ancestry)
    if start:
        _check_start(distillation.start, start, reserved=names.keys() - learnt)
        learnt |= start.learnt_documents

    network = new_network(recipe, list(chain.from_iterable(documents)), start)
    curriculum = Curriculum(recipe, network.tokenizer, word_splitter(spacy.blank("en")))
    teacher_labelled = list(labels.documents()) if labels else []
    sources = sorted(learnt), start and start.sha256, labels and labels.shards
    sample = dev[:: max(1, len(dev) // _SAMPLED_SENTENCES)]

    def report(stage: str) -> None:
        with products_in_bfloat16(is_wanted=recipe.bfloat16):
            scores = encoder_scores(network, sample, has_chart=recipe.has_chart)
        print(f"\n{stage}, dev sample: {scores}", flush=True)

    with checkpoint_beside(output, recipe, sources, hard_cases) as checkpoint:
        batches = curriculum.batches(documents, teacher_labelled, hard_cases)
        train_network(network, batches, recipe, checkpoint, report)
        if not recipe.has_chart:
            network.drop_syntax()
        write_folder(output, network_to_files(network, recipe.adapted_encoder(), learnt, ancestry))
    score(str(output), dev_path)


def _check_start(name: object, start: Encoder, reserved: set[str]) -> None:
    if seen := start.learnt_documents & reserved:
        raise EduError(
            f"{name} learnt from {len(seen)} documents that are reserved for the CRFs. Train it "
            "again on this corpus."
        )


def read_recipe(config: Path) -> Recipe:
    """Read the [encoder] section of a config."""
    try:
        return Recipe(**Config().from_disk(config)["encoder"])
    except (KeyError, TypeError) as error:
        raise EduError(f"{config}: {error}. See configs/encoder_compact.cfg.") from error


def _fingerprint(document: Sequence[TrainingSentence]) -> str:
    return fingerprint([word for sentence in document for word in sentence.words])


def _unreserved(named: Mapping[str, Sequence[TrainingSentence]], path: Path) -> Documents:
    """Give the documents to train on: all but those that are reserved for the CRFs."""
    reserved = reserved_names(named)
    documents = [named[name] for name in sorted(named) if name not in reserved]
    if not documents:
        raise EduError(f"{path} has too few documents to reserve some. Add more.")
    print(f"Training on {len(documents)} documents, with {len(reserved)} reserved for the CRFs")
    return documents


def score(name: str, corpus: Path) -> None:
    """Print an encoder's scores on a corpus that has constituency trees."""
    sentences = [sentence for document in gold_documents(corpus).values() for sentence in document]
    encoder = load_encoder(name)
    scores = encoder_scores(load_onnx_reader(encoder, None), sentences, has_chart=encoder.has_chart)
    print(f"{name}, on {corpus}: {scores}")


def export(name: str, output: Path) -> None:
    """Write an encoder as an ordinary benepar model."""
    if not (encoder := load_encoder(name)).has_chart:
        raise EduError(f'{name} has no chart, so it is no parser. Export "compact".')
    export_benepar(load_network(encoder, None), output)
    print(f"Exported {name} as a benepar model to {output}")


def gold_documents(path: Path) -> dict[str, list[TrainingSentence]]:
    """Read the sentences of each document in a corpus, by the document's name."""
    documents = read_files(find_files([path], annotated=True), ReadOptions())
    return {document.name: gold_sentences(document) for _, document in documents}


def gold_sentences(document: Document) -> list[TrainingSentence]:
    """Make a training sentence of each of a document's constituency trees."""
    if document.trees is None or document.tokens is None:
        raise EduError(f"{document.place} has no trees. Convert the corpus with --trees PATH.")
    tokens, text = document.tokens, document.text
    starts = [start for start, _ in tokens]
    edu_starts = indices_from(starts, (edu.start for edu in document.require_edus()))
    paragraph_starts = indices_from(starts, document.paragraph_starts())
    sentences = []
    first = 0
    for _, tree in read_brackets("\n".join(document.trees), document.place):
        indices = range(first, first + len(tree.tags))
        sentences.append(
            TrainingSentence(
                words=tuple(text[slice(*tokens[i])] for i in indices),
                spaces=tuple(starts[i + 1 : i + 2] != [tokens[i][1]] for i in indices),
                tree=tree,
                edu_starts=tuple(i in edu_starts for i in indices),
                sentence_starts=tuple(i == first for i in indices),
                opens_paragraph=first in paragraph_starts,
            )
        )
        first = indices.stop
    return sentences
