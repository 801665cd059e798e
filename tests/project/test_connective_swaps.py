"""The altered copies that the connective finder also learns from."""

import random
import re

from hypothesis import given
from hypothesis import strategies as st

from spacy_edu import Connective, Document, Edu
from spacy_edu.project.connective_swaps import swapped

TEXT = "We stay if it rains . But they go because it is late ."


def place(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


ROWS = [
    ("if", "We stay", "it rains ."),
    ("But", "We stay", "they go"),
    ("because", "they go", "it is late ."),
]
DOCUMENT = Document(
    "a",
    TEXT,
    [
        Edu(*place(edu))
        for edu in ("We stay", "if it rains .", "But they go", "because it is late .")
    ],
    [word.span() for word in re.finditer(r"\S+", TEXT)],
    [0, TEXT.index("But")],
    connectives=[Connective(*place(c), ("S",), ((place(a),), (place(b),))) for c, a, b in ROWS],
)


@given(st.integers())
def test_only_connectives_change_and_all_offsets_follow(seed):
    copy = swapped(DOCUMENT, random.Random(seed))
    text = copy.text
    assert [text[a:b] for a, b in copy.tokens] == re.findall(r"\w+|\S", text)
    assert " ".join(map(copy.one_line, copy.edus)) == text
    assert copy.sentence_starts == [0, copy.connectives[1].start]
    for found, (old, *arguments) in zip(copy.connectives, ROWS, strict=True):
        assert [text[slice(*parts[0])] for parts in found.arguments] == arguments
        assert (text[found.start : found.end] == old) == (found.sense == "S")


def test_the_stand_ins_vary():
    assert len({swapped(DOCUMENT, random.Random(seed)).text for seed in range(30)}) > 15
