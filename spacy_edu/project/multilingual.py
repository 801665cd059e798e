"""Trains the multilingual family: one encoder, and for each corpus a boundary head and a CRF."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import sub
from pathlib import Path
from random import Random

from ..data.document import Document, Presets, indices_from
from ..data.passage import Passage
from ..edu.passes import Featuriser
from ..edu.settings import WORDS, FeatureRules, FeatureSettings, FitSettings
from ..edu.stage import EduFinder
from ..edu.syntax.analyser import SyntaxAnalyser
from ..edu.syntax.sources import NO_SYNTAX
from ..encoding.encoder import Encoder
from ..errors import result_of
from ..evaluation.measures import Confusion
from ..models.family import Family
from ..models.model import Method, Model
from ..models.stages import Hardware, load_syntax_analyser
from ..spacy_doc.blank import blank_pipeline
from ..spacy_doc.tokenising import word_splitter
from ..storage.folders import read_folder, write_folder
from ..training.crfs import GoldPassage, fit_crfs
from ..training.curriculum import Curriculum, interleaved
from ..training.loop import checkpoint_beside, train_network
from ..training.recipe import new_network
from ..training.reserve import reserved_names
from ..training.saving import network_to_files
from ..training.untagged import sentence_starts, untagged_sentences
from .disrpt import ListedCorpus, corpora_in, read_documents
from .encoder import read_recipe

_RESERVED_SHARE = 0.1
_FEATURISER = Featuriser(
    FeatureSettings(WORDS, global_features=False), {}, None, FeatureRules(value_beside_evidence=0.1)
)


def train_encoder(config: Path, folder: Path, output: Path) -> None:
    """Train the shared encoder on the corpora in `folder`, with a boundary head for each."""
    recipe, corpora = read_recipe(config), [c for c in corpora_in(config) if c.epochs]
    network = new_network(recipe, [], heads=[corpus.name for corpus in corpora])
    by_corpus, learnt = [], set[str]()
    for head, corpus in enumerate(corpora):
        golds = _golds(folder, corpus, "train")
        reserved = reserved_names({gold.fingerprint for gold in golds}, _RESERVED_SHARE)
        golds = [gold for gold in golds if gold.fingerprint not in reserved]
        learnt.update(gold.fingerprint for gold in golds)
        tokenise = word_splitter(blank_pipeline(corpus.language, splits=True))
        curriculum = Curriculum(recipe, network.tokenizer, tokenise, head)
        documents, epochs = list(map(untagged_sentences, golds)), recipe.epochs * corpus.epochs
        by_corpus.append(list(curriculum.epochs(documents, epochs, Random(recipe.seed))))
        print(f"{corpus.name}: {len(by_corpus[-1])} batches, from {len(golds)} documents")
    with checkpoint_beside(output, recipe, corpora, sorted(learnt)) as checkpoint:
        train_network(network, interleaved(*by_corpus), recipe, checkpoint, print)
        write_folder(output, network_to_files(network, recipe.adapted_encoder(), learnt))


def fit_family(config: Path, folder: Path, encoder_folder: Path, output: Path) -> None:
    """Fit a CRF for each head, and write the family.

    The corpora with no training choose the fallback, which serves every language without a member.
    """
    encoder, corpora = Encoder.from_files(read_folder(encoder_folder)), corpora_in(config)
    untrained_dev_sets = [_golds(folder, corpus, "dev") for corpus in corpora if not corpus.epochs]
    models, transfer = {}, {}
    for corpus in (c for c in corpora if c.epochs):
        method = Method("auto", True, syntax=NO_SYNTAX, guidelines=corpus.name)
        analyser = _analyser(encoder, method)
        golds = list(map(_with_sentences, _golds(folder, corpus, "train")))
        segmenter = fit_crfs(golds, _FEATURISER, FitSettings(), analyser, encoder)
        models[corpus.name] = Model(
            corpus.language, segmenter, encoder, None, encoder.rules, method
        )
        finder = EduFinder(method.layout, analyser, segmenter)
        dev_f1, *figures = (
            _f1(finder, dev) for dev in (_golds(folder, corpus, "dev"), *untrained_dev_sets)
        )
        transfer[corpus.name] = figures
        print(f"{corpus.name}: dev F1 {dev_f1:.1f}; untrained", *(f"{f:.1f}" for f in figures))
    languages = {name: model.language for name, model in models.items()}
    members = {name: model.to_files() for name, model in models.items()}
    Family(languages, safest_member(transfer)).write(output, encoder, members)


def safest_member(scores: Mapping[str, Sequence[float]]) -> str:
    """Name the member that is least far behind the best one, on the corpus where it trails most.

    `scores` has each member's F1 on the same corpora. A user's language may resemble any of them.
    """
    best = [max(column) for column in zip(*scores.values(), strict=True)]
    return min(scores, key=lambda name: max(map(sub, best, scores[name]), default=0))


def _analyser(encoder: Encoder, method: Method) -> SyntaxAnalyser:
    return load_syntax_analyser(
        encoder, None, encoder.rules, method, Hardware(), gives_evidence=True, benepar_language=""
    )


def _golds(folder: Path, corpus: ListedCorpus, split: str) -> list[GoldPassage]:
    return list(map(_gold, read_documents(folder / corpus.name / f"{split}.spacy")))


def _gold(document: Document) -> GoldPassage:
    passage = Passage.of(document)
    starts = [start for start, _ in passage.words]
    edu_starts = indices_from(starts, (edu.start for edu in document.require_edus()))
    return GoldPassage(passage, edu_starts, [""] * len(starts))


def _with_sentences(gold: GoldPassage) -> GoldPassage:
    """Mark a document's sentence starts, so that the encoder does not predict them."""
    starts = set(sentence_starts(gold))
    marks = [word in starts for word in range(len(gold.passage.words))]
    return replace(gold, passage=replace(gold.passage, sentence_starts=marks))


def _f1(finder: EduFinder, golds: Sequence[GoldPassage]) -> float:
    """Give the F1 of all boundaries, in percent, with the corpus's own sentences."""
    documents = (
        Document("", p.text, tokens=list(p.words), presets=Presets(p.sentence_starts, {}))
        for p in (gold.passage for gold in golds)
    )
    counts = (
        Confusion.of(gold.edu_starts, {word for s in found.sentences for word in s.edu_starts})
        for gold, found in zip(golds, map(result_of, finder(documents)), strict=True)
    )
    return 100 * sum(counts, Confusion()).prf()[2]
