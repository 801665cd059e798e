"""Trains the connective finder's network on the vectors of an encoder, which stays as it is."""

import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from ..connectives.candidates import (
    ArgumentInputs,
    Candidate,
    Indices,
    Lexicon,
    Phrase,
    Section,
    SenseInputs,
    sections,
)
from ..connectives.encoding import encoded_sentences
from ..connectives.network import ConnectiveNetwork, argument_choices, open_choices, weight_shapes
from ..connectives.stage import PAIRS, ConnectiveTagger
from ..data.ancestry import Ancestry
from ..data.connectives import Connective, Offsets
from ..data.document import Document
from ..encoding.backends import load_onnx_reader
from ..encoding.encoder import Encoder, fingerprint
from ..models.connective_model import ConnectiveModel

Gold = Mapping[Offsets, Connective]
_KNOWN_WORDS, _FEW_USES = 300, 20
# Arguments are taught only if some choice overlaps both of the annotator's by this word F1.
_LEAST_OVERLAP = 0.5
# How much more a choice of arguments counts as right, for each point of that overlap.
_SHARPNESS = 10
# A mark's row is seldom used, so its steps are so many times larger.
_MARK_RATE = 5


@dataclass(frozen=True)
class ConnectiveRecipe:
    """How to train. `temperature` divides the senses' scores at the end, to calibrate them."""

    epochs: int = 4
    learning_rate: float = 2e-3
    weight_decay: float = 0.1
    dropout: float = 0.35
    temperature: float = 1.3
    seed: int = 0


class _Lesson(NamedTuple):
    """What one section teaches.

    senses: for each candidate, the columns of the sense scores that are right.
    connectives: the indices of the candidates whose arguments are taught.
    overlaps: for each of those, how well each choice of arguments fits the annotator's.
    """

    section: Section
    inputs: SenseInputs
    senses: torch.Tensor
    connectives: Indices
    around: ArgumentInputs | None
    overlaps: torch.Tensor


def new_finder(
    encoder: Encoder,
    language: str,
    documents: Sequence[Document],
    recipe: ConnectiveRecipe,
    copies: Sequence[Document] = (),
) -> ConnectiveModel:
    """Train a finder from nothing. `copies` are altered documents, to learn from too."""
    tagger = trained_tagger(corpus_of(encoder, [*documents, *copies]), None, recipe)
    return ConnectiveModel.of_trained(encoder, tagger, language, _ancestry(documents))


def adapted_finder(
    base: ConnectiveModel, documents: Sequence[Document], recipe: ConnectiveRecipe
) -> ConnectiveModel:
    """Train a finder further, in small steps so that it keeps what the documents do not show."""
    recipe = replace(recipe, learning_rate=recipe.learning_rate / 4)
    tagger = trained_tagger(corpus_of(base.encoder, documents), base.tagger, recipe)
    ancestry = base.ancestry | _ancestry(documents)
    return ConnectiveModel.of_trained(base.encoder, tagger, base.language, ancestry)


def _ancestry(documents: Sequence[Document]) -> Ancestry:
    return Ancestry(documents={fingerprint([d.text]): d.name for d in documents})


def corpus_of(encoder: Encoder, documents: Sequence[Document]) -> list[tuple[Section, Gold]]:
    """Encode documents that have tokens, and give each section with its document's connectives."""
    reader, corpus = load_onnx_reader(encoder, None), list[tuple[Section, Gold]]()
    for document in documents:
        gold = {found[:2]: found for found in document.connectives or ()}
        starts = [edu.start for edu in document.edus or ()]
        corpus += ((part, gold) for part in sections(encoded_sentences(reader, document), starts))
    return corpus


def trained_tagger(
    corpus: Sequence[tuple[Section, Gold]], start: ConnectiveTagger | None, recipe: ConnectiveRecipe
) -> ConnectiveTagger:
    """Train a tagger, anew or from `start`, whose phrases and senses it then keeps."""
    generator = torch.Generator().manual_seed(recipe.seed)
    lexicon, senses = _lexicon(corpus, start), _senses(corpus, start)
    lessons = [lesson for pair in corpus if (lesson := _lesson(*pair, lexicon, senses))]
    shapes = weight_shapes(corpus[0][0].sentences[0].vectors.shape[1], lexicon, len(senses))
    weights = {}
    for name, (rows, columns) in shapes.items():
        spread = 0.02 if ".marks." in name else rows**-0.5
        weights[name] = torch.randn(rows, columns, generator=generator) * spread
    weights["sense.marks.prior"] = _priors(lessons, shapes["sense.marks.prior"])
    for name, known in start.network.weights.items() if start else ():
        weights[name][: known.shape[0], : known.shape[1]] = torch.tensor(known)
    dropout = partial(_dropout, np.random.default_rng(recipe.seed), recipe.dropout)
    _fit(ConnectiveNetwork(weights, torch, dropout), lessons, recipe)
    arrays = {name: weight.detach().numpy() for name, weight in weights.items()}
    for name in ("sense.out", "sense.marks.prior"):
        arrays[name] /= recipe.temperature
    return ConnectiveTagger(lexicon, senses, ConnectiveNetwork(arrays), PAIRS)


def _priors(lessons: Sequence[_Lesson], shape: tuple[int, int]) -> torch.Tensor:
    """Start a rare phrase from how often it has each sense, which it would never learn."""
    counts = torch.full(shape, 0.02)
    counts[:, 0] = 0.5
    for lesson in lessons:
        shares = lesson.senses / lesson.senses.sum(1, keepdim=True)
        counts.index_add_(0, torch.from_numpy(lesson.inputs.marks[:, 0]), shares)
    rarity = _FEW_USES / (_FEW_USES + counts[:, 1:].sum(1, keepdim=True))
    return rarity * (counts / counts.max(1, keepdim=True).values).log()


def _dropout(random_: np.random.Generator, share: float, rows: torch.Tensor) -> torch.Tensor:
    """Do as torch's dropout does, with a generator that is ours, and quicker."""
    kept = np.frombuffer(random_.bytes(rows.numel()), np.uint8) >= share * 256
    return rows * torch.from_numpy(kept * np.float32(1 / (1 - share))).view(rows.shape)


def _fit(network: ConnectiveNetwork, lessons: list[_Lesson], recipe: ConnectiveRecipe) -> None:
    weights = {name: weight.requires_grad_() for name, weight in network.weights.items()}
    groups = [
        {
            "params": [weight],
            "lr": recipe.learning_rate * (_MARK_RATE if ".marks." in name else 1),
            # Decay would wear away all that is known of a rare phrase.
            "weight_decay": 0.0 if name.endswith(("prior", "phrase")) else recipe.weight_decay,
        }
        for name, weight in weights.items()
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps, order = recipe.epochs * len(lessons), random.Random(recipe.seed)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(20 * (step + 1) / steps, 1 - step / steps)
    )
    for _ in range(recipe.epochs):
        for lesson in order.sample(lessons, len(lessons)):
            optimiser.zero_grad()
            _loss(network, lesson).backward()
            optimiser.step()
            schedule.step()


def _loss(network: ConnectiveNetwork, lesson: _Lesson) -> torch.Tensor:
    totals = network.totals(torch.from_numpy(lesson.section.vectors()))
    candidates = network.candidates(totals, lesson.inputs)
    scores = functional.log_softmax(network.sense_scores(candidates, lesson.inputs), -1)
    loss = -scores.masked_fill(~lesson.senses, -1e9).logsumexp(-1).sum()
    if lesson.around is not None:
        scores = network.argument_scores(totals, candidates[lesson.connectives], lesson.around)
        scores = functional.log_softmax(scores.masked_fill(lesson.overlaps < 0, -1e9), -1)
        loss = loss - (scores + _SHARPNESS * lesson.overlaps).logsumexp(-1).sum()
    return loss


def _phrases(section: Section, gold: Gold) -> list[Phrase]:
    """List the words of each annotated connective in a section."""
    starts = [start for start, _ in section.offsets]
    inside = (span for span in gold if starts[0] <= span[0] <= starts[-1])
    return [
        tuple(section.words[bisect_left(starts, a) : bisect_left(starts, b)]) for a, b in inside
    ]


def _lexicon(corpus: Sequence[tuple[Section, Gold]], start: ConnectiveTagger | None) -> Lexicon:
    """Collect the annotated phrases, and the commonest words."""
    phrases = sorted({p for pair in corpus for p in _phrases(*pair) if any(map(str.isalpha, p))})
    if start:
        return Lexicon(list(dict.fromkeys([*start.lexicon.phrases, *phrases])), start.lexicon.words)
    counts = Counter(word for section, _ in corpus for word in section.words)
    return Lexicon(phrases, [word for word, _ in counts.most_common(_KNOWN_WORDS)])


def _senses(corpus: Sequence[tuple[Section, Gold]], start: ConnectiveTagger | None) -> list[str]:
    """Collect the annotated senses, less any that is only the start of a fuller one."""
    known = list(start.senses) if start else []
    given = {sense for _, gold in corpus for found in gold.values() for sense in found.senses}
    new = [s for s in given if not any(_covers(s, other) for other in [*known, *given - {s}])]
    return known + sorted(new) or [""]


def _covers(given: str, sense: str) -> bool:
    return f"{sense}.".startswith(f"{given}.")


def _lesson(
    section: Section, gold: Gold, lexicon: Lexicon, senses: Sequence[str]
) -> _Lesson | None:
    if not (candidates := section.candidates(lexicon)):
        return None
    right = np.zeros((len(candidates), 1 + len(senses)), bool)
    overlaps = {}
    for index, candidate in enumerate(candidates):
        span = section.offsets[candidate.first][0], section.offsets[candidate.end - 1][1]
        if (connective := gold.get(span)) is None:
            right[index, 0] = True
            continue
        given = connective.senses
        right[index, 1:] = [not given or any(_covers(g, sense) for g in given) for sense in senses]
        if connective.arguments:
            fits = _overlaps(section, candidate, connective)
            if fits.max() >= _LEAST_OVERLAP:
                overlaps[index] = fits
    return _Lesson(
        section,
        SenseInputs.of(section, candidates, lexicon),
        torch.from_numpy(right),
        np.array(list(overlaps), np.int64),
        ArgumentInputs.of(section, [candidates[i] for i in overlaps]) if overlaps else None,
        torch.from_numpy(np.array(list(overlaps.values()), np.float32)),
    )


def _overlaps(section: Section, candidate: Candidate, gold: Connective) -> NDArray[np.float64]:
    """Give for each choice the lower of its arguments' word F1s, or -1 if it is not open."""
    slots, starts = np.array(section.slots(candidate)), [start for start, _ in section.offsets]
    counted = np.ones(len(starts))
    counted[candidate.first : candidate.end] = 0
    sizes, f1s = np.r_[0, counted.cumsum()], []
    for argument, (first, last) in zip(
        gold.arguments, argument_choices().T.reshape(2, 2, -1), strict=True
    ):
        inside = np.zeros(len(starts))
        for start, end in argument:
            inside[bisect_left(starts, start) : bisect_right(starts, end - 1)] = 1
        shared, a, b = np.r_[0, (inside * counted).cumsum()], slots[first, 0], slots[last, 1]
        f1s.append(2 * (shared[b] - shared[a]) / (sizes[b] - sizes[a] + shared[-1]).clip(1))
    return np.where(open_choices(slots[None])[0], np.minimum(*f1s), -1)
