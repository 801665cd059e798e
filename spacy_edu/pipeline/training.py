"""From annotated Docs to a model."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from spacy.tokens import Doc
from tqdm import tqdm

from ..encoder import Encoder, fingerprint
from ..errors import EduError
from ..model import Model, load_model
from ..segmenter.fitting import fit_segmenter
from ..segmenter.lemmas import learn_lemmas
from ..segmenter.passes import Featuriser
from ..segmenter.settings import FeatureSettings, FitSettings
from ..sentence import LabelledSentence, ParsedSentence, Passage
from .runtime import Runtime
from .words import Words

if TYPE_CHECKING:
    from ..parsing.analyser import Analyser


@dataclass(frozen=True)
class TrainingPlan:
    features: FeatureSettings
    fit: FitSettings
    # Whether to build on the component's model, rather than only borrow its encoder.
    adapt: bool
    encoder: Encoder | None


def is_placeholder(docs: Sequence[Doc]) -> bool:
    """Whether this is what spaCy passes when `initialize` is given no examples."""
    return len(docs) == 1 and not docs[0].spans and [t.text for t in docs[0]] == ["x", "y", "z"]


def train_model(docs: Sequence[Doc], plan: TrainingPlan, runtime: Runtime) -> Model:
    corpus = [words for words in map(Words, docs) if len(words)]
    _require_edus(corpus, runtime.settings.spans_key)
    if plan.adapt and plan.encoder is not None:
        raise EduError("An adapted model keeps its encoder. To change it, set adapt to false.")
    base = runtime.model if plan.adapt else None
    encoder = base.encoder if base else plan.encoder or _borrowed_encoder(runtime)
    parser = runtime.outside_parser(base.parser if base else None)
    features = replace(plan.features, evidence=plan.features.evidence and encoder is not None)
    featuriser = Featuriser(features, {}, base.segmenter if base else None)
    analyser = runtime.new_analyser(encoder, parser, featuriser.needs_evidence)

    examples = labelled_sentences(corpus, runtime, analyser, encoder)
    if not any(example.boundaries for example in examples):
        raise EduError(
            "Every EDU in the training data is a whole sentence, so there is nothing to learn. "
            "Add documents in which sentences are cut into several EDUs."
        )
    if features.evidence and all(example.sentence.evidence is None for example in examples):
        raise EduError(
            "The encoder was trained on all of these documents, so its evidence cannot be "
            "weighed on them. Add other documents, or set evidence to false."
        )
    lemmas = base.segmenter.featuriser.lemmas if base else corpus_lemmas(corpus, examples)
    segmenter = fit_segmenter(examples, replace(featuriser, lemmas=lemmas), plan.fit)
    return Model(base.language if base else runtime.language, segmenter, encoder, parser)


def _require_edus(corpus: Sequence[Words], key: str) -> None:
    bare = [number for number, words in enumerate(corpus, 1) if not words.doc.spans.get(key)]
    if bare or not corpus:
        which = f"Training document {bare[0]}" if len(bare) < len(corpus) else "The training data"
        raise EduError(
            f"{which} has no EDUs in doc.spans[{key!r}]. Put them there, or convert annotated "
            "files with `spacy-edu convert FILES --to spacy`. Read them with the "
            "spacy_edu.Corpus.v1 reader: spaCy's max_length and --gold-preproc drop spans."
        )


def _borrowed_encoder(runtime: Runtime) -> Encoder | None:
    model = load_model(runtime.settings.model)
    if model.language == runtime.language:
        return model.encoder
    if runtime.settings.parser in ("auto", "builtin"):
        raise EduError(
            f"The built-in parser is for {model.language!r} only. To train for "
            f"{runtime.language!r}, set parser (--parser) to a benepar model for that language."
        )
    return None


def labelled_sentences(
    corpus: Sequence[Words], runtime: Runtime, analyser: "Analyser", encoder: Encoder | None
) -> list[LabelledSentence]:
    gold = [_edu_starts(words, runtime.settings.spans_key) for words in corpus]
    counts: Counter[str] = Counter()
    passages = [
        _with_sentences(runtime.passage(words), edu_starts, analyser, counts)
        for words, edu_starts in zip(tqdm(corpus, "Sentences", delay=2), gold, strict=True)
    ]
    if counts["predicted"]:
        print(
            f"Predicted {counts['predicted']} sentence starts, and dropped {counts['dropped']} "
            "of them that fell inside a gold EDU.",
            file=sys.stderr,
        )
    parsed = tqdm(analyser.each(passages), "Parsing", len(corpus), unit="doc", mininterval=2)
    examples: list[LabelledSentence] = []
    for sentences, passage, edu_starts in zip(parsed, passages, gold, strict=True):
        # An encoder is nearly perfect on what it has learnt, and a CRF would merely copy it.
        if encoder is not None and fingerprint(passage.words) in encoder.learnt_documents:
            sentences = [replace(sentence, evidence=None) for sentence in sentences]
        examples += _labelled(sentences, edu_starts)
    return examples


def _edu_starts(words: Words, key: str) -> set[int]:
    """Words that no EDU covers count as a unit of their own."""
    return {
        words.at_or_after(edge) for edu in words.doc.spans[key] for edge in (edu.start, edu.end)
    }


def _labelled(sentences: Sequence[ParsedSentence], starts: set[int]) -> Iterator[LabelledSentence]:
    first = 0
    for sentence in sentences:
        positions = range(1, len(sentence.words))
        yield LabelledSentence(sentence, frozenset(p for p in positions if first + p in starts))
        first += len(sentence.words)


def _with_sentences(
    passage: Passage, edu_starts: set[int], analyser: "Analyser", counts: Counter[str]
) -> Passage:
    """Predict the sentence starts that are not given, but none inside a gold EDU."""
    if None not in passage.sentence_starts:
        return passage
    given = {word for word, is_start in enumerate(passage.sentence_starts) if is_start}
    predicted = set(analyser.sentence_starts(passage)) - given - set(passage.paragraph_starts)
    counts.update(predicted=len(predicted), dropped=len(predicted - edu_starts))
    kept = given | (predicted & edu_starts)
    return replace(passage, sentence_starts=[word in kept for word in range(len(passage.words))])


def corpus_lemmas(corpus: Sequence[Words], examples: Sequence[LabelledSentence]) -> dict[str, str]:
    tokens = (words.doc[i] for words in corpus for i in words.tokens)
    tags = (tag for example in examples for tag in example.sentence.tree.tags)
    return learn_lemmas(
        (token.text, tag, token.lemma_)
        for token, tag in zip(tokens, tags, strict=True)
        if token.lemma_
    )
