"""The damage that training puts into sentences, which must leave each label on its word."""

import re
from dataclasses import replace
from random import Random
from unittest.mock import patch

import pytest
import spacy
from helpers import SAMPLE
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.damage import damaged
from spacy_edu import read
from spacy_edu.data.syntax_tree import SyntaxTree
from spacy_edu.project.encoder import gold_sentences
from spacy_edu.training.curriculum import training_windows
from spacy_edu.training.damage import DAMAGES, as_tokenised
from spacy_edu.training.recipe import Recipe
from spacy_edu.training.sentences import TrainingSentence

RECIPE = Recipe("", 1, 0, 0, 0)
GOLD = 4 * [s for d in read(SAMPLE / "dep", trees=SAMPLE / "const") for s in gold_sentences(d)]
TOKENIZER = spacy.blank("en").tokenizer


def tokenise(text):
    return [token.text for token in TOKENIZER(text)]


def flat_sentence(*words, last_space=True):
    """Make a sentence of one EDU, with a flat constituency tree."""
    starts = (1.0, *[0.0] * (len(words) - 1))
    spaces = (*(word.isalpha() for word in words[1:]), last_space)
    return TrainingSentence(
        words, spaces, SyntaxTree.normalised("X" * len(words), []), starts, starts, False
    )


def initials(sentence):
    """Check that a sentence's labels line up, and give each EDU's first two letters."""
    assert (
        len(sentence.words)
        == len(sentence.spaces)
        == len(sentence.tree.tags)
        == sentence.tree.phrases[0].end
    )
    assert sentence.sentence_starts == (1, *[0] * (len(sentence.words) - 1))
    return [
        word[:2].lower()
        for word, opens in zip(sentence.words, sentence.edu_starts, strict=True)
        if opens
    ]


@pytest.mark.parametrize(
    ("name", "sign"),
    [
        ("no punctuation", r"^[^.,]+$"),
        ("no last mark", r"^(?=.*,)(?!.*\. )"),
        ("lower case", r"^[^A-Z]+$"),
        ("glued sentences", r"\.[A-Z]"),
        ("odd abbreviations", r"[a-z]\. [a-z]"),
        ("emoji", r"[\U0001f440-\U0001f645]"),
        ("footnote numbers", r"[a-z][.,]\d"),
        ("line-end hyphens", r"[a-z]- [a-z]"),
    ],
)
def test_each_damage_shows_and_moves_no_label(name, sign):
    rng = Random(0)
    changed = [DAMAGES[name](sentence, rng) for sentence in GOLD]
    assert not re.search(sign, "".join(sentence.text for sentence in GOLD))
    assert re.search(sign, "".join(sentence.text for sentence in changed))
    expected = list(map(initials, GOLD))
    assert list(map(initials, changed)) == expected
    document = damaged(GOLD, DAMAGES[name], Random(0))
    found = [document.text[edu.start].lower() for edu in document.edus]
    assert found == [start[0] for starts in expected for start in starts]


@given(st.integers(0, 10_000))
def test_windows_hold_every_sentence_once_with_all_its_boundaries(seed):
    windows = training_windows(GOLD[:15], RECIPE, tokenise, Random(seed))
    whole = [sentence for window in windows for sentence in window if sentence.trains_phrases]
    assert [len(initials(sentence)) for sentence in whole] == [
        sum(sentence.edu_starts) for sentence in GOLD[:15]
    ]


@given(st.integers(0, 10_000))
def test_disguised_windows_keep_their_labels_on_the_same_words(seed):
    (document,) = read(SAMPLE / "dep" / "SAMPLE_howto_bread.conllu", trees=SAMPLE / "const")
    gold = gold_sentences(document)
    # The other kinds respell words, or glue a label's word to the one before it.
    kinds = {name: DAMAGES[name] for name in ("no punctuation", "no last mark", "lower case")}
    with patch.dict(DAMAGES, kinds, clear=True):
        windows = list(training_windows(gold, RECIPE, str.split, Random(seed)))
    whole = [sentence for window in windows for sentence in window if sentence.trains_phrases]

    def openings(sentence):
        assert len(sentence.words) == len(sentence.tree.tags) == sentence.tree.phrases[0].end
        pairs = zip(sentence.words, sentence.edu_starts, strict=True)
        return [word.lower() for word, is_start in pairs if is_start]

    assert list(map(openings, whole)) == list(map(openings, gold))


@given(st.integers(0, 10_000))
def test_a_window_that_is_cut_short_goes_on_from_the_start_of_its_last_edu(seed):
    sentence = max(GOLD, key=lambda sentence: sum(sentence.edu_starts))
    recipe = replace(RECIPE, cut_short_share=1)
    with patch("spacy_edu.training.curriculum._disguised", lambda window, *_: list(window)):
        (head,), (tail,) = training_windows([sentence], recipe, tokenise, Random(seed))
    end, start = len(head.words), len(sentence.words) - len(tail.words)
    assert (head.words, head.edu_starts) == (sentence.words[:end], sentence.edu_starts[:end])
    assert (tail.words, tail.edu_starts) == (sentence.words[start:], sentence.edu_starts[start:])
    assert head.edu_starts[start] and not any(head.edu_starts[start + 1 :])
    assert not head.trains_phrases and not tail.trains_phrases


def test_a_recipe_sets_how_many_windows_lose_their_punctuation():
    def windows_with_stops(share):
        recipe = replace(RECIPE, unpunctuated_share=share)
        windows = training_windows(GOLD, recipe, tokenise, Random(0))
        return sum(window[0].words[-1] == "." for window in windows)

    assert windows_with_stops(1) == 0 < windows_with_stops(0)


def test_a_token_that_glues_two_sentences_goes_with_the_first():
    window = [
        flat_sentence("Is", "it", "free", "?", last_space=False),
        flat_sentence("Please", "ask", "us"),
    ]
    first, second = as_tokenised(window, tokenise)
    assert (first.words, first.edu_starts) == (("Is", "it", "free?Please"), (1, 0, 0))
    assert (second.words, second.sentence_starts) == (("ask", "us"), (1, 0))
