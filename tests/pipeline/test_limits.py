"""Extreme texts. `benchmarks/limits.py` measures their time and memory at full size."""

import json
import re
from pathlib import Path
from unittest.mock import patch

import pytest
import spacy
from helpers import EDUS, TEXT, assert_guarantees, read_one
from spacy.tokens import Doc

from benchmarks.limits import SHAPES
from spacy_edu.data.syntax_tree import DEEPEST_TREE
from spacy_edu.spacy_doc.tokenising import LONGEST_RUN, token_offsets


@pytest.mark.parametrize("shape", SHAPES)
def test_the_encoders_work_is_in_proportion_to_the_words(nlp, shape):
    words = SHAPES[shape](2000)
    reader = nlp.get_pipe("edu_segmenter")._engine.finder.analyser.reader
    with patch.object(reader, "read", wraps=reader.read) as read:
        assert_guarantees(nlp(Doc(nlp.vocab, words=words)))
    pieces = [sum(map(len, call.args[0])) for call in read.call_args_list]
    assert max(pieces) <= 224 and sum(pieces) <= 4 * len(words) + 12


def test_the_command_takes_a_file_over_spacys_max_length(cli):
    Path("book.txt").write_text(f"{TEXT}\n\n{' ' * 100_000}" * 11)
    assert Path("book.txt").stat().st_size > spacy.blank("en").max_length
    assert cli("segment", "book.txt")[1].splitlines() == EDUS * 11


@pytest.mark.parametrize("mark", ["(", "'s", "!?", "a"])
def test_the_tokenizer_never_sees_an_endless_run(nlp, mark):
    text = f"We left {mark * 1200} because it rained."
    with patch.object(nlp, "tokenizer", wraps=nlp.tokenizer) as tokenizer:
        offsets = token_offsets(nlp, text)
    runs = [run for call in tokenizer.call_args_list for run in call.args[0].split()]
    assert max(map(len, runs)) == LONGEST_RUN
    assert "".join(text[start:end] for start, end in offsets) == text.replace(" ", "")


@pytest.mark.parametrize("output", ["jsonl", "spacy", "rs3", "csv", "html", "conllu", "merge"])
def test_a_lone_surrogate_stops_no_output(cli, output):
    record = {"id": "a\ud800", "text": "We left \udc00because it rained.", "\ud800": ["\ud800"]}
    Path("a.jsonl").write_text(json.dumps(record))
    assert cli("segment", "a.jsonl", "--output", f"out.{output}") == (0, "", "")
    if output in ("html", "merge"):
        assert re.search("\ufffd.*because.*rained", Path(f"out.{output}").read_text("utf-8"), re.S)
    else:
        assert read_one(f"out.{output}").text.replace(" ", "") == "Weleft\ufffdbecauseitrained."


def test_a_tree_past_the_depth_limit_is_refused_with_its_place(cli):
    for depth, expected in ((DEEPEST_TREE, 0), (DEEPEST_TREE + 1, 1)):
        Path("a.ptb").write_text(f"\n{'(S (NN a) ' * depth}{')' * depth}")
        code, output, errors = cli("segment", "a.ptb")
        assert (code, output.split()) == (expected, [] if expected else ["a"] * depth)
    assert "a.ptb, line 2: the tree is over 1000 levels deep" in errors
