"""Clauses from a live stream: the guarantees, Markdown, lengths, threads and the command."""

import io
import json
import os
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
import regex
from helpers import EDUS, HARD_INPUTS, SLIM, TEXT
from hypothesis import given
from hypothesis import strategies as st

import spacy_edu
from spacy_edu import EduError, EduStream, EduWarning
from spacy_edu.streaming import scanner

pytestmark = pytest.mark.filterwarnings("ignore::spacy_edu.EduWarning")

WHOLE = [
    "3.14",
    "1,000.50",
    "don't",
    "https://a.example/b?c=1,2&d=北京",
    "me@a.example",
    "３．１４",
]
WHOLE += ["👩‍👩‍👧‍👦", "🇩🇪", "1️⃣", "cafe\u0301", "か\u3099"]
PARTS = [
    *WHOLE,
    *("We left", "because it rained.", "and then,", "Dr.", "yesterday.", "Why?", "—", "(if so)"),
    *("\n", "\n\n", "\r\n", "\t", "\u2029", "\x1c", "\ud83d", "\u200d", "\0", "下雨了，我们走。"),
    *(
        "\n- ",
        "\n1. ",
        "\n# ",
        "\n> ",
        "\n```\n",
        "\n~~~py\n",
        "\n| a | b |",
        "`",
        "**",
        "$$",
        "$x",
    ),
]
TEXTS = st.lists(st.sampled_from(PARTS) | st.just(" "), max_size=25).map("".join)
SPACED_TEXTS = st.lists(st.sampled_from(PARTS), max_size=20).map(" ".join)
LENGTHS = st.sampled_from(
    [{}, {"max_length": 1}, {"max_length": 20}, {"min_length": 15, "max_length": 42}]
)
FENCE = "```python\n# We left because it rained. It was late.\n\nx = f(a, b)\n```"
LONG = (
    "The ferry to the northern islands is cancelled until further notice because a pump in the "
    "engine room has failed, and the company expects to have it repaired by the end of next week."
)


def streamed(pieces, **settings):
    stream = EduStream(**settings)
    return [chunk for piece in pieces for chunk in stream.feed(piece)] + stream.flush()


def texts(text, **settings):
    """Feed a text character by character, and give its chunks' texts."""
    return [chunk.text for chunk in streamed(text, **settings)]


def assert_holds_all(text, chunks):
    edges = [0, *(edge for c in chunks for edge in (c.start_char, c.end_char)), len(text)]
    assert edges == sorted(edges)
    assert not "".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)).strip()
    assert all(
        c.text and c.text == c.text.strip() == text[c.start_char : c.end_char] for c in chunks
    )


# The guarantees.


@given(TEXTS, LENGTHS, st.lists(st.integers(0, 200)))
def test_the_chunks_hold_the_text_however_it_was_split(text, lengths, cuts):
    chunks = streamed([text], **lengths)
    assert_holds_all(text, chunks)
    assert streamed(text, **lengths) == chunks
    pieces = (text[a:b] for a, b in pairwise([0, *sorted(cuts), None]))
    assert streamed(pieces, **lengths) == chunks


@given(TEXTS, TEXTS, LENGTHS)
def test_a_released_chunk_is_final_whatever_follows(text, more, lengths):
    released = EduStream(**lengths).feed(text)
    assert streamed([text + more], **lengths)[: len(released)] == released


@given(SPACED_TEXTS, LENGTHS)
def test_a_word_number_address_or_emoji_is_never_cut(text, lengths):
    chunks = streamed(text, **lengths)
    for whole in WHOLE:
        assert sum(chunk.text.count(whole) for chunk in chunks) == text.count(whole)
    for chunk in chunks:
        assert not re.fullmatch("[a-z]{2}", text[chunk.end_char - 1 : chunk.end_char + 1])


@given(st.text("北京か\u3099。\u200d👩🏽🇩🇪\ufe0fกำัa—", max_size=20))
def test_a_cut_between_characters_never_parts_what_a_reader_sees_as_one(text):
    edges = {character.end() for character in regex.finditer(r"\X", text)}
    assert {chunk.end_char for chunk in streamed(text, max_length=1)} <= edges


def test_the_hard_inputs_are_held_whole():
    for text in (row["text"][:300] for row in HARD_INPUTS):
        assert_holds_all(text, streamed([text]))


@pytest.mark.parametrize(
    "text",
    [
        *("a", " ", "\n", "\u0301", "these ", "- some item\n", "| one | two |\n", "下雨了"),
        *("```\n¦x = 1\n", "```\n¦x ", "See `¦longer "),  # only what follows ¦ is repeated
    ],
)
def test_what_an_endless_stream_keeps_does_not_grow(text, monkeypatch):
    limits = (
        "scanner.LONGEST_RUN stream.LONGEST_RUN stream.LONGEST_UNIT boundaries._MOST_FOR_LAYOUT"
    )
    for name in limits.split():
        monkeypatch.setattr(f"spacy_edu.streaming.{name}", 30)
    monkeypatch.setattr("spacy_edu.streaming.boundaries._LONGEST_WORD", 20)
    opening, _, repeated = text.rpartition("¦")
    stream, chunks, sizes = EduStream(), [], []
    pieces = [opening, *[repeated * (15 if len(repeated) == 1 else 3)] * 40]
    for piece in pieces:
        chunks += stream.feed(piece)
        kept = stream._pending, vars(stream._scanner), vars(stream._finder) | {"_engine": None}
        sizes.append(len(pickle.dumps(kept)))
    assert max(sizes[20:]) < 1.2 * max(sizes[:20])
    assert_holds_all("".join(pieces), chunks + stream.flush())


@pytest.mark.parametrize("run", ["a", " ", "🇩🇪", "e\u0301"])
def test_an_endless_run_is_cut_at_the_same_places_however_it_comes(run):
    text = f"We left {run * (scanner.LONGEST_RUN // len(run) + 50)} because it rained."
    chunks = streamed([text], min_length=20)
    assert streamed((text[i : i + 7] for i in range(0, len(text), 7)), min_length=20) == chunks
    assert_holds_all(text, chunks)
    assert sum(chunk.text.count(run) for chunk in chunks) == text.count(run) or run == " "


# What it finds, and when.


def test_a_clause_is_released_before_its_sentence_ends():
    stream = EduStream()
    assert stream.feed("She stayed") == []
    (first,) = stream.feed(" home because the trains were ")
    assert first == spacy_edu.Chunk("She stayed home", 0, 15, [])
    assert [c.text for c in stream.feed("not running. ")] == [
        "because the trains were not running."
    ]
    assert stream.flush() == []


def test_a_stream_takes_the_next_text_like_a_new_one():
    stream = EduStream()
    stream.feed("```\nunclosed")
    assert [chunk.text for chunk in stream.flush()] == ["```\nunclosed"]
    assert stream.feed(TEXT) + stream.flush() == streamed(TEXT)
    assert texts(TEXT) == texts(TEXT, model="default") == EDUS


@pytest.mark.parametrize("ending", ["# Day trip\n", "Dear all\n\n", "Is it free?\n", f"{FENCE}\n"])
def test_what_has_plainly_ended_does_not_wait_for_the_next_word(ending):
    assert [chunk.text for chunk in EduStream().feed(ending)] == [ending.strip()]


@pytest.mark.parametrize(
    "whole",
    [
        "Dr. Smith",
        "approx. 5 people",
        "`make all, then test if you can`",
        "$a, b \\text{ because it is} = c$",
        '(https://a.example "We left, because it rained")',
    ],
)
def test_abbreviations_and_inline_markup_are_not_cut(whole):
    text = f"We all agreed to ask {'[them]' * whole.startswith('(')}{whole} before we left."
    assert any(whole in chunk for chunk in texts(text))


def test_a_language_models_markdown():
    blocks = ["## Set-up", "1. **Get the code**", "2. Run this:", FENCE.replace("\n", "\n   ")]
    blocks += ["- Done! 😊", "| Name | We left because it rained |\n|---|---|", "| a | b, if so |"]
    text = "{}\n\n{}\n{}\n   {}\n{}\n\n{}\n{}".format(*blocks)
    assert texts(text) == blocks
    assert texts(text.replace("\n", "\r\n")) == [b.replace("\n", "\r\n") for b in blocks]


@pytest.mark.parametrize(
    "fence", [FENCE, "````\n```\nWe left. It rained.\n```\n````", "~~~\na\n~~~"]
)
def test_a_fence_is_a_chunk_of_its_own(fence):
    assert texts(f"Run:\n{fence}\nDone.", min_length=100) == ["Run:", fence, "Done."]


def test_a_fence_that_is_too_long_is_cut_between_lines():
    lines = {line for chunk in texts(FENCE, max_length=45) for line in chunk.splitlines()}
    assert lines - {""} == set(FENCE.splitlines()) - {""}


def test_a_stray_backtick_holds_nothing_up_after_its_line():
    assert EDUS[0] in [chunk.text for chunk in EduStream().feed(f"It`s late.\n{TEXT}")]


def test_wrapped_lines_change_nothing():
    wrapped = re.sub(r"(.{55,70}) ", "\\1\n", LONG)
    assert [" ".join(chunk.split()) for chunk in texts(wrapped)] == texts(LONG)


def test_a_recognisers_words_without_punctuation():
    released = EduStream().feed("we stayed at home because it was raining and we had no car ")
    assert released[0].text == "we stayed at home"


def test_captions_fit_and_do_not_end_with_an_article():
    stream, captions = EduStream(max_length=42), []
    for word in re.finditer(r"\S+ ?", LONG):
        captions += stream.feed(word[0])
        assert word.start() - (captions[-1].end_char if captions else 0) <= 44
    captions += stream.flush()
    assert all(len(c.text) <= 42 and not c.text.endswith((" the", " a")) for c in captions)


def test_short_units_are_joined():
    assert texts(TEXT, min_length=20) == [f"{EDUS[0]} {EDUS[1]}", EDUS[2]]


def test_a_script_without_spaces_is_released_as_it_comes():
    text = "今天下雨了。我们没有去公园，而是留在家里看了一整天的电视。明天再去吧。"
    assert next(iter(EduStream().feed(text[:12]))).text == "今天下雨了。"
    assert all(len(c) <= 10 and c[0] not in "，。" for c in texts(text, max_length=10))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "units"),
    [
        (
            "de",
            ["Wir blieben am 3. Mai zu Hause,", "weil es z.B. in Bonn regnete.", "Das war gut."],
        ),
        ("zh", ["因为今天下了3.5小时的雨，", "所以我们没有去公园。", "明天再去吧。"]),
    ],
)
def test_other_languages(lang, units):
    assert texts((" " * (lang != "zh")).join(units), lang=lang) == units


# Using it.


def test_streams_in_threads_share_a_model_and_do_not_disturb_each_other():
    inputs = [TEXT, LONG, FENCE, TEXT.lower()] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(streamed, inputs)) == list(map(streamed, inputs))
    assert EduStream()._engine is EduStream(max_length=42)._engine


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_length": -1}, "min_length must be"),
        ({"max_length": 0}, "max_length must be"),
        ({"min_length": 50, "max_length": 42}, r"at least min_length \(50\)"),
        ({"lang": "auto"}, "Name it"),
        ({"model": "fast", "lang": "de"}, "is for the language 'en'"),
        ({"model": "paper", "commercial_only": True}, "commercial"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(EduError, match=message):
        EduStream(**settings)


@pytest.mark.parametrize("piece", [None, b"home"])
def test_a_piece_that_is_no_string_is_refused_and_loses_nothing(piece):
    stream = EduStream()
    stream.feed("She stayed")
    with pytest.raises(EduError, match="feed takes a string"):
        stream.feed(piece)
    assert stream.flush()[0].text == "She stayed"


def test_an_english_stream_warns_of_another_language():
    spacy_edu.splitting.chunking_engine.cache_clear()
    with pytest.warns(EduWarning, match="is not English"):
        streamed(["Wir sind nicht in den Park gegangen, weil es auf dem Weg regnete. " * 7])


def test_the_command_prints_from_an_open_pipe_and_needs_no_torch():
    code = f"{SLIM}\nfrom spacy_edu.cli.main import main\nsys.exit(main())"
    command = [sys.executable, "-c", code, "segment", "-", "--stream"]
    data = "Zoë stayed home because the trains were late at the café. Bye".encode()
    middle = data.rindex(b"\xa9")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        os.write(process.stdin.fileno(), data[:middle])
        assert process.stdout.readline().decode() == "Zoë stayed home\n"
        rest, _ = process.communicate(data[middle:])
    assert rest.decode().splitlines() == ["because the trains were late at the café.", "Bye"]
    assert process.returncode == 0


@pytest.fixture
def piped(cli, monkeypatch):
    def run(data, *options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return cli("segment", "-", "--stream", *options)

    return run


def test_the_command_writes_json_lines_from_any_encoding(piped):
    _, output, _ = piped(TEXT.encode("utf-16"), "--encoding", "utf-16", "--to", "jsonl")
    assert list(map(json.loads, output.splitlines())) == [
        {"start_char": c.start_char, "end_char": c.end_char, "text": c.text} for c in streamed(TEXT)
    ]


def test_the_command_prints_all_that_came_before_a_bad_byte(piped):
    code, output, errors = piped(b"The caf\xe9 is shut.")
    assert (code, output) == (1, "The caf\n") and "--encoding" in errors


@pytest.mark.parametrize("options", ["--nbest 2", "-o out.txt", "--to rs3", "--jobs 2", "--force"])
def test_the_command_refuses_what_a_stream_cannot_do(piped, options):
    code, output, errors = piped(b"We left.", *options.split())
    assert (code, output) == (1, "") and "--stream" in errors
