"""Puts the faults of real text into clean sentences, so that the encoder learns to bear them.

Each kind of damage keeps the sentence's labels on the right words.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from ..data.stops import STOPS
from .sentences import Tokenise, TrainingSentence

Damage = Callable[[TrainingSentence, Random], TrainingSentence]
# The share of training windows that get each kind of damage.
DAMAGED_SHARE = 0.05
# A word's replacement: each new word, its tag, and whether a space follows it.
_Parts = list[tuple[str, str, bool]]
_PUNCTUATION = re.compile(rf"[{STOPS},;:…—–\"“”]+|--+")
_EMOJI = [chr(code) for code in (*range(0x1F600, 0x1F645), *range(0x1F440, 0x1F450), 0x2764)]


def without_punctuation(sentence: TrainingSentence, rng: Random) -> TrainingSentence:
    return _without_marks(sentence, 0)


def without_last_mark(sentence: TrainingSentence, rng: Random) -> TrainingSentence:
    return _without_marks(sentence, len(sentence.words) - 1)


def in_lower_case(sentence: TrainingSentence, rng: Random) -> TrainingSentence:
    return replace(sentence, words=tuple(word.lower() for word in sentence.words))


def with_abbreviations(sentence: TrainingSentence, rng: Random) -> TrainingSentence:
    """Abbreviate some long nouns and adjectives, with a full stop that becomes its own token."""
    words, tags, changes = sentence.words, sentence.tree.tags, {}
    for i, word in enumerate(words[:-2]):
        if len(word) > 7 and word.isalpha() and tags[i][:2] in ("NN", "JJ") and rng.random() < 0.25:
            short = word[: rng.randint(3, 5)]
            changes[i] = [(short, tags[i], False), (".", tags[i], sentence.spaces[i])]
    return _rewritten(sentence, changes)


def with_emoji(sentence: TrainingSentence, rng: Random) -> TrainingSentence:
    """Put emoji at the end of some EDUs, after the full stop or in place of it."""
    changes = {}
    for i in _unit_ends(sentence):
        if rng.random() < 0.3:
            emoji = [(rng.choice(_EMOJI), "NFP", True)] * rng.choice((1, 1, 2))
            is_replaced = sentence.words[i] == "." and rng.random() < 0.6
            changes[i] = emoji if is_replaced else [_kept(sentence, i, space=True), *emoji]
    return _rewritten(sentence, changes)


def with_footnote_numbers(sentence: TrainingSentence, rng: Random) -> TrainingSentence:
    """Put a number after some marks, as footnote numbers appear in text taken from a PDF."""
    changes = {
        i: [_kept(sentence, i, space=rng.random() < 0.3), (str(rng.randint(1, 99)), "CD", True)]
        for i, (before, word) in enumerate(pairwise(sentence.words), start=1)
        if word in (".", ",", ";") and before.isalpha() and rng.random() < 0.25
    }
    return _rewritten(sentence, changes)


def with_line_end_hyphens(sentence: TrainingSentence, rng: Random) -> TrainingSentence:
    """Break some long words in two with a hyphen, as at the end of a printed line."""
    changes = {}
    for i, (word, tag) in enumerate(zip(sentence.words, sentence.tree.tags, strict=True)):
        if len(word) > 5 and word.isalpha() and rng.random() < 0.15:
            cut = rng.randint(2, len(word) - 3)
            changes[i] = [(f"{word[:cut]}-", tag, True), (word[cut:], tag, sentence.spaces[i])]
    return _rewritten(sentence, changes)


def with_glued_marks(sentence: TrainingSentence, rng: Random) -> TrainingSentence:
    """Remove the space after some full stops and commas. The tokens stay separate."""
    spaces = tuple(
        space and not (word in (*STOPS, ",") and rng.random() < 0.5)
        for word, space in zip(sentence.words, sentence.spaces, strict=True)
    )
    return replace(sentence, spaces=spaces)


DAMAGES: dict[str, Damage] = {
    "no punctuation": without_punctuation,
    "no last mark": without_last_mark,
    "lower case": in_lower_case,
    "glued sentences": with_glued_marks,
    "odd abbreviations": with_abbreviations,
    "emoji": with_emoji,
    "footnote numbers": with_footnote_numbers,
    "line-end hyphens": with_line_end_hyphens,
}


def as_tokenised(window: Sequence[TrainingSentence], tokenise: Tokenise) -> list[TrainingSentence]:
    """Tokenise the sentences again, as a user's tokenizer would.

    A token that runs over the end of a sentence, such as "end.Next", goes with the earlier
    sentence.
    """
    sentences = [sentence.retokenised(tokenise) for sentence in window]
    for i in range(1, len(sentences)):
        before, current = sentences[i - 1 : i + 1]
        if window[i - 1].spaces[-1] or min(len(before.words), len(current.words)) < 3:
            continue
        if len(glued := tokenise("".join([*before.words[-2:], current.words[0]]))) == 1:
            kept = range(len(before.words) - 1)
            sentences[i - 1] = before.respelt([*before.words[:-2], *glued], kept)
            sentences[i] = current.keeping(range(1, len(current.words)))
    return sentences


def _without_marks(sentence: TrainingSentence, first: int) -> TrainingSentence:
    """Remove the punctuation from the word `first` on, unless no word would be left."""
    words = sentence.words
    kept = [i for i, word in enumerate(words) if i < first or not _PUNCTUATION.fullmatch(word)]
    if len(kept) in (0, len(words)):
        return sentence
    spaces = (sentence.spaces[i] or following > i + 1 for i, following in pairwise(kept))
    return replace(sentence.keeping(kept), spaces=(*spaces, True))


def _unit_ends(sentence: TrainingSentence) -> list[int]:
    """Give the index of each EDU's last word, if a space follows that word."""
    following = enumerate([*sentence.edu_starts[1:], 1.0])
    return [i for i, start in following if start > 0.5 and sentence.spaces[i]]


def _kept(sentence: TrainingSentence, word: int, *, space: bool) -> tuple[str, str, bool]:
    return sentence.words[word], sentence.tree.tags[word], space


def _rewritten(sentence: TrainingSentence, changes: Mapping[int, _Parts]) -> TrainingSentence:
    """Replace the words at the indices in `changes`, and keep the labels in place."""
    if not changes:
        return sentence
    parts = [
        (i, *part)
        for i, space in enumerate(sentence.spaces)
        for part in changes.get(i) or [_kept(sentence, i, space=space)]
    ]
    sources, words, tags, spaces = zip(*parts, strict=True)
    respelt_sentence = sentence.respelt(words, sources)
    return replace(respelt_sentence, spaces=spaces, tree=replace(respelt_sentence.tree, tags=tags))
