"""A teacher's doubts, mixed into the gold boundaries that a smaller encoder learns."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from tqdm import tqdm

from ..network import WindowParser
from ..windows import read_paragraph
from .examples import GoldSentence
from .recipe import Recipe


def with_teacher_labels(
    documents: Sequence[Sequence[GoldSentence]], teacher: WindowParser, recipe: Recipe
) -> list[list[GoldSentence]]:
    return [_softened(document, teacher, recipe) for document in tqdm(documents, "Teacher")]


def _softened(
    document: Sequence[GoldSentence], teacher: WindowParser, recipe: Recipe
) -> list[GoldSentence]:
    words = [word for sentence in document for word in sentence.words]
    starts = [i == 0 for sentence in document for i in range(len(sentence.words))]
    with torch.no_grad():
        log_odds = [score for s in read_paragraph(teacher, words, starts) for score in s.evidence]
    opinions = torch.tensor(log_odds).sigmoid().split([len(s.words) for s in document])
    softened = []
    for sentence, opinion in zip(document, opinions, strict=True):
        mixed = torch.lerp(torch.tensor(sentence.edu_starts), opinion, recipe.teacher_share)
        softened.append(replace(sentence, edu_starts=(1.0, *mixed[1:].tolist())))
    return softened
