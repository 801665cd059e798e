import csv
import json
from itertools import pairwise
from pathlib import Path

import pytest
from helpers import sample_text
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from texts import GUIDE
from tokenizers import Tokenizer

import spacy_edu
from spacy_edu import EduError, chunks
from spacy_edu.models.resolve import load_encoder

LENGTHS = {
    "characters": len,
    "words": lambda text: len(text.split()),
    "rounded": lambda text: len(text) // 4 + 2,
    "squared": lambda text: len(text) ** 2 / 50,
    "erratic": lambda text: len(text) * (1 + sum(map(ord, text)) % 3),
}


def texts(spans):
    return [span.text for span in spans]


@pytest.fixture(scope="module")
def ready():
    return spacy_edu.load("fast")


@pytest.fixture(scope="module")
def guide(ready):
    return ready(GUIDE)


@pytest.fixture(scope="module")
def long_doc(ready):
    return ready(f"{GUIDE}\n{sample_text()[:1500]}\n\nhttps://example.org/{'a' * 150}, (so/so)")


def test_a_section_is_the_best_cut_and_has_its_headings(guide):
    found = chunks(guide, 160)
    assert texts(found) == [
        GUIDE[: GUIDE.index("## Use")].strip(),
        GUIDE[GUIDE.index("## Use") :].strip(),
    ]
    assert [chunk._.headings for chunk in found] == [["Guide", "Install"], ["Guide", "Use"]]
    assert texts(chunks(guide, 1000)) == [GUIDE.strip()]


def test_then_blocks_sentences_and_edus_and_a_heading_stays_with_its_text(guide):
    assert texts(chunks(guide, 58)) == [
        "# Guide\n\n## Install\n\nFetch the archive before you start.",
        "Unpack it in a folder that you own.",
        "```sh\ntar -xf maps.tar\ncd maps\nmake install\n```",
        "## Use\n\nOpen a map. The tool draws it while you wait,",
        "because nothing is cached.",
    ]


def test_code_is_cut_between_lines(guide):
    code = [text for text in texts(chunks(guide, 26)) if "```" in text]
    assert code == ["```sh\ntar -xf maps.tar", "cd maps\nmake install\n```"]


def test_cuts_are_chosen_together(ready):
    doc = ready("It rained. We left because the roof leaked. Nobody minded.")
    # Filling each chunk in turn would end the first after "We left".
    assert texts(chunks(doc, 34)) == [
        "It rained.",
        "We left because the roof leaked.",
        "Nobody minded.",
    ]


@settings(max_examples=120)
@given(st.sampled_from(list(LENGTHS)), st.integers(3, 300), st.sampled_from([0, 0, 0.2, 0.5, 0.99]))
def test_chunks_are_in_order_lose_nothing_and_fit(long_doc, unit, limit, share):
    length, overlap = LENGTHS[unit], int(limit * share)
    found = chunks(long_doc, limit, length=length, overlap=overlap)
    assert found[0].doc.text == long_doc.text
    long_doc, units = found[0].doc, found[0].doc._.edus
    covered = {token.i for chunk in found for token in chunk}
    assert all(token.i in covered or token.is_space for token in long_doc)
    assert all(length(chunk.text) <= limit for chunk in found)
    assert all(chunk.text == chunk.text.strip() for chunk in found)
    starts, ends = {edu.start for edu in units}, {edu.end for edu in units}
    for before, chunk in pairwise(found):
        assert before.start < chunk.start and before.end < chunk.end
        if chunk.start < before.end:
            assert chunk.start in starts and before.end in ends
            assert 0 < overlap >= length(long_doc[chunk.start : before.end].text)
        assert before.end in ends or length(before[-1]._.edu.text) > limit


def test_overlap_repeats_whole_edus(ready):
    doc = ready("It rained. We left. The bus was late. We walked. It was far.")
    assert texts(chunks(doc, 40, overlap=18))[:2] == [
        "It rained. We left. The bus was late.",
        "The bus was late. We walked. It was far.",
    ]


@pytest.mark.parametrize("limit", [50, 5000, 50_000])
def test_the_text_is_measured_only_a_few_times_whatever_the_limit(ready, limit):
    doc = Doc(ready.vocab, words=["Rain", "fell", "."] * 6000)
    doc.spans["edu"] = [doc[i : i + 3] for i in range(0, len(doc), 3)]
    measured = []
    chunks(doc, limit, length=lambda text: measured.append(len(text)) or len(text))
    assert sum(measured) < 8 * len(doc.text)


def test_a_users_own_edus_may_leave_gaps_and_an_empty_text_has_no_chunks(ready):
    doc = ready.make_doc("One two three four five six")
    doc.spans["edu"] = [doc[2:4]]
    assert texts(chunks(doc, 10)) == ["One two", "three four", "five six"]
    assert chunks(ready(" \n"), 10) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_length": 0}, "above 0, got 0"),
        ({"max_length": "9"}, "must be a number"),
        ({"max_length": 9, "overlap": 9}, "less than the greatest length of 9"),
        ({"max_length": 9, "length": str.split}, "from a string to a number"),
    ],
)
def test_bad_arguments_say_what_to_pass(guide, arguments, message):
    with pytest.raises(EduError, match=message):
        chunks(guide, **arguments)


def test_it_needs_a_segmented_doc(ready):
    for given_, name in ((GUIDE, "str"), (ready.make_doc(GUIDE), "a Doc with no EDUs")):
        with pytest.raises(EduError, match=f"got {name}"):
            chunks(given_, 10)


@pytest.mark.parametrize("unit", ["characters", "words", "tokens"])
def test_the_command_gives_the_same_chunks_as_records(cli, guide, unit):
    Path("guide.md").write_text(GUIDE)
    Path("tokenizer.json").write_bytes(load_encoder("compact").stored.files["tokenizer.json"])
    tokenizer = Tokenizer.from_file("tokenizer.json")
    tokenizer.no_padding()
    length = LENGTHS.get(unit, lambda text: len(tokenizer.encode(text)))
    flags = ["--tokenizer", "tokenizer.json"] if unit == "tokens" else ["--unit", unit]
    code, out, _ = cli("chunk", "guide.md", "--max-length", 30, "--overlap", 6, *flags)
    assert code == 0
    assert list(map(json.loads, out.splitlines())) == [
        {"document": "guide", "chunk": index, "text": span.text, "source": "guide.md"}
        | {"start_char": span.start_char, "end_char": span.end_char, "headings": span._.headings}
        | {"model": "fast"}
        for index, span in enumerate(chunks(guide, 30, length=length, overlap=6))
    ]


def test_the_command_keeps_a_records_fields_and_names_what_is_wrong(cli):
    Path("a.jsonl").write_text(json.dumps({"id": "x", "text": "=1 + 1. Yes.", "chunk": 7}))
    assert cli("chunk", "a.jsonl", "--max-length", 8, "-o", "a.csv")[0] == 0
    rows = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert [(row["text"], row["input_chunk"]) for row in rows] == [("'=1 + 1.", "7"), ("Yes.", "7")]
    assert "rs3 cannot hold chunks" in cli("chunk", "a.jsonl", "--to", "rs3")[2]
    assert "cannot be loaded" in cli("chunk", "a.jsonl", "--tokenizer", "a.csv")[2]
