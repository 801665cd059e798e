"""Fits a model's CRFs to an annotated corpus."""

import sys
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from ..data.document import Document
from ..data.passage import Block, LabelledSentence, Passage
from ..data.progress import progress
from ..data.spelling import Spelling
from ..edu.fitting import fit_segmenter
from ..edu.lemmas import learn_lemmas
from ..edu.passes import Featuriser, Segmenter
from ..edu.settings import WORDS, FitSettings
from ..edu.syntax.analyser import SyntaxAnalyser
from ..encoding.encoder import Encoder, fingerprint
from ..encoding.threads import sharing_torch_threads, thread_count
from ..errors import EduError
from ..layout.blocks import blocks_of
from ..layout.structure import PROSE, with_structure


@dataclass(frozen=True)
class GoldPassage:
    """A document's words, with its gold EDU starts."""

    passage: Passage
    # The indices of the words that start an EDU, and each word's lemma or "".
    edu_starts: set[int]
    lemmas: Sequence[str]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.passage.spellings())


def fit_crfs(
    corpus: Sequence[GoldPassage],
    featuriser: Featuriser,
    fit: FitSettings,
    analyser: SyntaxAnalyser,
    encoder: Encoder | None,
) -> Segmenter:
    """Give the corpus constituency trees and evidence, and fit both passes to it.

    A new model also learns its lemma table here. An adapted model keeps that of its base model.
    """
    if encoder and featuriser.settings.evidence and featuriser.settings.feature_set == WORDS:
        # The encoder's training documents get no evidence. With only words as features, they would
        # teach little and would skew the transitions, so they are left out.
        unseen = [gold for gold in corpus if gold.fingerprint not in encoder.learnt_documents]
        corpus = unseen or corpus
    examples = [
        example
        for document in labelled_sentences(corpus, analyser, encoder)
        for example in document
    ]
    if not any(example.boundaries for example in examples):
        raise EduError(
            "Every EDU in the training data is a whole sentence, so there is nothing to learn. "
            "Add documents in which sentences are cut into several EDUs."
        )
    if featuriser.settings.evidence and all(e.sentence.evidence is None for e in examples):
        raise EduError(
            "The encoder was trained on all of these documents, so its evidence cannot be "
            "weighed on them. Add other documents, or set evidence to false."
        )
    if featuriser.adapted:
        lemmas = featuriser.adapted.featuriser.lemmas
    else:
        lemmas = corpus_lemmas(corpus, examples, featuriser.rules.spelling)
    return fit_segmenter(examples, replace(featuriser, lemmas=lemmas), fit)


def labelled_sentences(
    corpus: Sequence[GoldPassage], analyser: SyntaxAnalyser, encoder: Encoder | None
) -> list[list[LabelledSentence]]:
    """Give each document's sentences, with their constituency trees and gold boundaries.

    Documents are read as prose, so that no layout rule forbids a gold boundary. The documents that
    `encoder` was trained on get no evidence.
    """
    counts: Counter[str] = Counter()
    blocks = [
        [
            _with_sentences(block, gold.edu_starts, analyser, counts)
            for block in _paragraphs(gold.passage)
        ]
        for gold in progress(corpus, "Sentences")
    ]
    if counts["predicted"]:
        print(
            f"Predicted {counts['predicted']} sentence starts, and dropped {counts['dropped']} "
            "of them that fell inside a gold EDU.",
            file=sys.stderr,
        )
    learnt = encoder.learnt_documents if encoder else frozenset()
    with sharing_torch_threads(thread_count()) as pool:
        labelled = pool.map(partial(_labelled, analyser, learnt), corpus, blocks)
        return list(progress(labelled, "Parsing", total=len(corpus), unit="doc"))


def _paragraphs(passage: Passage) -> list[Block]:
    document = with_structure(Document("", passage.text), PROSE)
    return blocks_of(document, replace(passage, edu_starts={}))


def _labelled(
    analyser: SyntaxAnalyser, learnt: Collection[str], gold: GoldPassage, blocks: Sequence[Block]
) -> list[LabelledSentence]:
    """Analyse one document's blocks, and mark the gold boundaries in each sentence."""
    # An encoder is nearly perfect on its training documents, so a CRF would learn to copy it.
    is_learnt = gold.fingerprint in learnt
    examples = []
    for block in blocks:
        for first, sentence in analyser(block, gold.passage.tree):
            positions = range(1, len(sentence.words))
            cuts = frozenset(p for p in positions if block.opening(first + p) in gold.edu_starts)
            as_seen = replace(sentence, evidence=None) if is_learnt else sentence
            examples.append(LabelledSentence(as_seen, cuts))
    return examples


def _with_sentences(
    block: Block, edu_starts: set[int], analyser: SyntaxAnalyser, counts: Counter[str]
) -> Block:
    """Predict the sentence starts that are not given, but none inside a gold EDU."""
    if None not in block.sentence_starts[1:]:
        return block
    given = {0, *(word for word, is_start in enumerate(block.sentence_starts) if is_start)}
    predicted = set(analyser.sentence_starts(block)) - given
    kept = {word for word in predicted if block.opening(word) in edu_starts}
    counts.update(predicted=len(predicted), dropped=len(predicted - kept))
    starts = given | kept
    return replace(block, sentence_starts=[word in starts for word in range(len(block.words))])


def corpus_lemmas(
    corpus: Sequence[GoldPassage], examples: Sequence[LabelledSentence], spelling: Spelling
) -> dict[str, str]:
    """Learn a lemma table from the corpus's lemmas and the tags of the analysed sentences."""
    words = (word for example in examples for word in example.sentence.words)
    tags = (tag for example in examples for tag in example.sentence.tree.tags)
    lemmas = (lemma for gold in corpus for lemma in gold.lemmas)
    entries = zip(words, tags, lemmas, strict=True)
    return learn_lemmas((entry for entry in entries if entry[2]), spelling)
