"""Training, scoring and exporting an encoder."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import spacy
from thinc.api import Config

from ..data.brackets import read_brackets
from ..data.document import Document, indices_from
from ..encoding.backends import load_network
from ..encoding.encoder import fingerprint
from ..errors import EduError
from ..io.finding import find_files
from ..io.inputs import ReadOptions, read_files
from ..models.catalogue import load_encoder
from ..spacy_doc.tokenising import word_splitter
from ..storage.folders import write_folder
from ..training.checkpoints import checkpoint_beside
from ..training.curriculum import Curriculum, Documents
from ..training.export import export_benepar
from ..training.loop import train_network
from ..training.recipe import Recipe, new_network
from ..training.reserve import reserved_names
from ..training.saving import network_to_files
from ..training.scores import encoder_scores
from ..training.sentences import TrainingSentence
from ..training.teaching import Lessons


@dataclass(frozen=True)
class Schooling:
    """What a student has beside gold: a teacher's labels, and an encoder to start from."""

    lessons: Path | None = None
    start: str | None = None
    # Whether to take as many steps as the labels would give, but on gold.
    is_control: bool = False
    # Whether the teacher and the start may have learnt only from this corpus, for its licences.
    is_confined: bool = False

    def check(self, name: object, theirs: Iterable[str], learnt: set[str], kept: set[str]) -> None:
        """`learnt` and `kept` are the fingerprints of the documents to train on, and not to."""
        others = set(theirs) - learnt
        if faulty := others if self.is_confined else others & kept:
            raise EduError(
                f"{name} learnt from {len(faulty)} documents that are reserved for the CRFs, "
                "in dev, or left out for their licence. Train it again on this corpus."
            )


def train(
    config: Path, train_path: Path, dev_path: Path, output: Path, schooling: Schooling | None = None
) -> None:
    schooling = schooling or Schooling()
    recipe = read_recipe(config)
    documents, reserved = _split(train_path)
    held_out = list(gold_documents(dev_path).values())
    dev = [sentence for document in held_out for sentence in document]
    learnt, kept = _fingerprints(documents), _fingerprints([*reserved, *held_out])
    start = load_encoder(schooling.start) if schooling.start else None
    lessons = Lessons.at(schooling.lessons) if schooling.lessons else None
    for name, own in ((schooling.start, start), (f"The teacher of {schooling.lessons}", lessons)):
        if own:
            schooling.check(name, own.learnt_documents, learnt, kept)
    learnt.update(*(own.learnt_documents for own in (start, lessons) if own))
    if start and not start.has_chart:
        raise EduError(f'{schooling.start} has no chart to start from. Use "compact", say.')

    network = new_network(recipe, [own for document in documents for own in document], start)
    curriculum = Curriculum(recipe, network.tokenizer, word_splitter(spacy.blank("en")))
    taught = list(lessons.documents()) if lessons else []
    sources = sorted(learnt), start and start.sha256, lessons and lessons.shards
    sample_scores = partial(encoder_scores, network, dev[::5], has_chart=recipe.has_chart)
    with checkpoint_beside(output, recipe, sources, schooling.is_control) as checkpoint:
        train_network(
            network,
            curriculum.batches(documents, taught, is_control=schooling.is_control),
            recipe,
            checkpoint,
            lambda stage: print(f"\n{stage}, dev sample: {sample_scores()}", flush=True),
        )
        if not recipe.has_chart:
            network.drop_syntax()
        write_folder(output, network_to_files(network, recipe.adapted_encoder(), learnt))
    score(str(output), dev_path)


def read_recipe(config: Path) -> Recipe:
    try:
        return Recipe(**Config().from_disk(config)["encoder"])
    except (KeyError, TypeError) as error:
        raise EduError(f"{config}: {error}. See configs/encoder_compact.cfg.") from error


def _fingerprints(documents: Documents) -> set[str]:
    return {fingerprint([word for own in document for word in own.words]) for document in documents}


def _split(path: Path) -> tuple[Documents, Documents]:
    """The documents to train on, and those reserved for the CRFs."""
    named = gold_documents(path)
    reserved = reserved_names(named)
    documents = [named[name] for name in sorted(named) if name not in reserved]
    if not documents:
        raise EduError(f"{path} has too few documents to reserve some. Add more.")
    print(f"Training on {len(documents)} documents, with {len(reserved)} reserved for the CRFs")
    return documents, [named[name] for name in reserved]


def score(name: str, corpus: Path) -> None:
    sentences = [sentence for document in gold_documents(corpus).values() for sentence in document]
    encoder = load_encoder(name)
    scores = encoder_scores(load_network(encoder, None), sentences, has_chart=encoder.has_chart)
    print(f"{name}, on {corpus}: {scores}")


def export(name: str, output: Path) -> None:
    if not (encoder := load_encoder(name)).has_chart:
        raise EduError(f'{name} has no chart, so it is no parser. Export "compact".')
    export_benepar(load_network(encoder, None), output)
    print(f"Exported {name} as a benepar model to {output}")


def gold_documents(path: Path) -> dict[str, list[TrainingSentence]]:
    documents = read_files(find_files([path], annotated=True), ReadOptions())
    return {document.name: gold_sentences(document) for _, document in documents}


def gold_sentences(document: Document) -> list[TrainingSentence]:
    if document.trees is None or document.tokens is None:
        raise EduError(f"{document.place} has no trees. Convert the corpus with --trees PATH.")
    tokens, text = document.tokens, document.text
    starts = [start for start, _ in tokens]
    edu_starts = indices_from(starts, (edu.start for edu in document.require_edus()))
    paragraph_starts = indices_from(starts, document.paragraph_starts())
    sentences = []
    first = 0
    for _, tree in read_brackets("\n".join(document.trees), document.place):
        own = range(first, first + len(tree.tags))
        sentences.append(
            TrainingSentence(
                words=tuple(text[slice(*tokens[i])] for i in own),
                spaces=tuple(starts[i + 1 : i + 2] != [tokens[i][1]] for i in own),
                tree=tree,
                edu_starts=tuple(i in edu_starts for i in own),
                sentence_starts=tuple(i == first for i in own),
                opens_paragraph=first in paragraph_starts,
            )
        )
        first = own.stop
    return sentences
