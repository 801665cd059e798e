"""`split`: the cuts of `chunks`, with true headings and context, and with little of the model."""

import json
import pickle
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import pytest
from helpers import SAMPLE, sample_text
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import FARES, HEADER, PLANS, ROWS

import spacy_edu
from spacy_edu import BlockStart, Chunk, Document, EduError, chunks, split
from spacy_edu.chunking.counting import TokenCounter
from spacy_edu.data.document import Origin
from spacy_edu.edu.stage import EduFinder
from spacy_edu.models.resolve import Choice, load_encoder
from spacy_edu.splitting import chunking_engine

CODE = "```py\ndef sail(ship):\n    if ship.is_ready:\n        ship.leave()\n\n\treturn ship\n```"
LONG = "The road was shut because a tree had fallen, so we took the train. It was full."
BLOCKS = [
    *("# Ferry", "## Fares", "## Times, if it runs", "### Winter", "Notes\n=====", "---"),
    *(LONG, "We waited.", "Bring these:", "- a coat, if you have one\n- socks\n  1. dry ones"),
    *(CODE, "    indented(code)\n      more(code)", HEADER + "\n".join(ROWS[:3])),
    f"| a | b |\n|---|---|\n|{LONG}|{LONG}|",
    "> It rained,  \n> so **we left**.Nobody minded `a + b` or $x + y = z$ there.",
    *("<h2>Tickets</h2><p>Buy one before you board.</p><p>Keep it.</p>", "$$\na + b\n$$"),
    *(
        "https://example.org/" + "a" * 70,
        "\ufeffodd\ud800 text\u00a0here",
        "渡轮晚点了，我们等着。",
    ),
]
texts_of_blocks = st.lists(
    st.tuples(st.sampled_from(BLOCKS), st.sampled_from(["\n\n", "\n\n", "\n", "\r\n\r\n ", " "])),
    max_size=8,
).map(lambda pairs: "".join(block + gap for block, gap in pairs))


def words(text):
    return len(text.split())


def texts(found):
    return [chunk.text for chunk in found]


@pytest.fixture(scope="module")
def fast():
    return spacy_edu.load("fast")


@settings(max_examples=80)
@given(
    texts_of_blocks,
    st.sampled_from([(8, len), (30, len), (60, len), (100, len), (250, len), (9, words)]),
    st.sampled_from([0, 0, 0.4]),
    st.booleans(),
    st.booleans(),
)
def test_split_cuts_where_chunks_does_and_loses_nothing(fast, text, measure, share, joins, context):
    limit, length = measure
    options = {"length": length, "overlap": limit * share, "join_sections": joins}
    found, doc = split(text, limit, context=context, **options), fast(text)
    spans = chunks(doc, limit, context=context, **options)
    assert [(c.end_char - len(c.text.lstrip()), c.end_char, c.headings) for c in found] == [
        (span.start_char, span.end_char, span._.headings) for span in spans
    ]
    for chunk in found:
        assert chunk.text == text[chunk.start_char : chunk.end_char]
        embedded = chunk.text_with_context if context else chunk.text
        assert embedded.endswith(chunk.text) and length(embedded) <= limit
    if not share:
        assert "".join("".join(texts(found)).split()) == "".join(text.split())


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(0, 3)), max_size=9), st.integers(20, 200))
def test_headings_hold_for_a_whole_chunk_and_only_whole_sections_share_one(sections, limit):
    text, above, paths, starts = "", {}, {}, []
    for number, (level, sentences) in enumerate(sections):
        above = {rank: title for rank, title in above.items() if rank < level}
        above[level] = f"T{number}"
        starts.append(len(text))
        text += f"{'#' * level} T{number}\n\n"
        for _ in range(sentences):
            paths[len(text)] = list(above.values())
            text += "It rained all day.\n\n"
    for joins in (True, False):
        for chunk in split(text, limit, join_sections=joins):
            inside = {
                tuple(p) for at, p in paths.items() if chunk.start_char <= at < chunk.end_char
            }
            assert all(list(path[: len(chunk.headings)]) == chunk.headings for path in inside)
            if len(inside) > 1:
                assert joins and chunk.start_char in starts
                assert chunk.end_char + 2 in [*starts, len(text)]


def test_short_sections_share_a_chunk_under_the_headings_that_they_share(fast):
    assert split(PLANS, 500) == [Chunk(PLANS, 0, len(PLANS), ["Plans"])]
    assert [span._.headings for span in chunks(fast(PLANS), 500)] == [["Plans"]]
    assert [(c.text, c.headings) for c in split(PLANS, 500, join_sections=False)] == [
        ("# Plans\n\n## Free\n\nNo refunds.", ["Plans", "Free"]),
        ("## Pro\n\nRefunds within 30 days.", ["Plans", "Pro"]),
    ]


def test_a_block_that_fits_is_never_cut_or_encoded():
    text = f"# Trip\n\n{LONG}\n\nWe slept. We ate.\n\n{LONG} We stood."
    with patch.object(
        EduFinder, "segment", autospec=True, side_effect=EduFinder.segment
    ) as segment:
        found = split(text, len(LONG))
    assert [" ".join(call.args[1].words[-2:]) for call in segment.call_args_list] == ["stood ."]
    assert LONG in texts(found)


def test_a_text_with_no_long_prose_reads_no_weights(cli):
    chunking_engine.cache_clear()
    Path("a.md").write_text(f"{FARES}\n\n{CODE}")
    with patch.object(Choice, "segmenter", side_effect=AssertionError):
        assert len(split(Path("a.md").read_text(), 50)) > 4
        assert cli("chunk", "a.md", "--max-length", 50)[0] == 0
        assert texts(split("Es regnet.\n\nWir gehen.", 12, lang="de")) == [
            "Es regnet.",
            "Wir gehen.",
        ]


@pytest.mark.parametrize("limit", range(len(HEADER + ROWS[0]), 130, 7))
def test_a_tables_header_stays_with_its_first_row(limit):
    assert any(HEADER + ROWS[0] in text for text in texts(split(FARES, limit)))


def test_context_has_the_headings_and_the_header_of_a_table_that_began_earlier(fast):
    first, *later = found = split(FARES, 110, context=True)
    assert first.text_with_context == first.text  # it opens with its headings
    assert found[-1].text_with_context == f"Ferry > Fares\n\n{HEADER}{found[-1].text}"
    assert all(chunk.text_with_context.count(HEADER) == 1 for chunk in later)
    spans = chunks(fast(FARES), 110, context=True)
    assert [span._.text_with_context for span in spans] == [c.text_with_context for c in found]
    assert split(FARES, 110)[0].text_with_context is None


def test_context_that_leaves_no_room_loses_its_outer_headings():
    last = split(f"# {'Very ' * 9}long\n\n## Fares\n\nPay. Board. Sit.", 40, context=True)[-1]
    assert last.text_with_context == f"Fares\n\n{last.text}" and len(last.headings) == 2


def test_a_chunk_of_code_keeps_its_first_lines_indentation():
    lines = set(CODE.splitlines())
    found = texts(split(CODE, 26))
    assert "        ship.leave()" in found and all(set(t.splitlines()) <= lines for t in found)
    assert texts(split("Run it, please.\n\n    sail(ship)", 16))[1] == "    sail(ship)"


@pytest.mark.parametrize("formula", ["`a + b - c`", "$a + b - c$", "$$a + b$$", r"\(a + b\)"])
@pytest.mark.parametrize("limit", range(12, 30, 3))
def test_a_formula_that_fits_stays_whole(formula, limit):
    found = texts(split(f"The very long sum of {formula} in the old red book", limit))
    assert any(formula in text for text in found)


def test_overlap_repeats_whole_blocks_or_the_edus_of_a_long_one():
    text = "It rained. We hid.\n\nThe sun came out.\n\nGood.\n\nWe walked all the way home."
    assert texts(split(text, 35, overlap=12)) == [
        "It rained. We hid.",
        "The sun came out.\n\nGood.",
        "Good.\n\nWe walked all the way home.",
    ]
    pairs = list(pairwise(split(LONG, 60, overlap=30)))
    assert pairs and all(after.start_char < before.end_char for before, after in pairs)


def test_given_blocks_pages_and_times_reach_the_chunks():
    text = "Fares\n\nport\tfare\nOban\t12\nMull\t15\n\nday\thour\nMon\t9\nTue\t10"
    blocks = [BlockStart(0, "heading", level=1), BlockStart(7, "table")]
    origins = [Origin(0, page=1), Origin(text.index("day"), page=2)]
    found = split(Document("", text, blocks=blocks, origins=origins), 26, context=True)
    by_end = {chunk.text[-2:]: (chunk.text_with_context, chunk.page) for chunk in found}
    assert by_end["15"] == ("Fares\n\nport\tfare\nMull\t15", 1)
    assert by_end["10"] == ("Fares\n\nday\thour\nTue\t10", 2)
    (chunk,) = split(Document("", "Hello.", origins=[Origin(0, start_time=1.5)]), 26)
    assert (chunk.page, chunk.start_time) == (None, 1.5)


def test_a_documents_tokens_and_sentences_are_kept_and_its_edus_found_anew(fast):
    document = next(spacy_edu.read(SAMPLE / "dep"))
    (segmented,) = spacy_edu.segment(fast, document)
    assert texts(split(document, 50)) == texts(chunks(spacy_edu.to_doc(segmented), 50))


def test_the_command_writes_context_and_sources(cli):
    for folder in "ab":
        Path("in", folder).mkdir(parents=True)
        Path("in", folder, "README.md").write_text(f"{PLANS}\n\n{sample_text()[:400]}")
    Path("in/c.jsonl").write_text(json.dumps({"text": "Hello.", "source": "a letter"}))
    arguments = "chunk", "in", "--max-length", 30, "--unit", "words", "--context"
    code, output, _ = cli(*arguments, "--no-join-sections")
    assert code == 0
    records = list(map(json.loads, output.splitlines()))
    assert {r["source"] for r in records} == {"in/a/README.md", "in/b/README.md", "a letter"}
    pro = next(record for record in records if record["text"].startswith("## Pro"))
    assert pro["text_with_context"] == f"Plans\n\n{pro['text']}"


def test_a_token_counter_needs_no_file_in_another_process(tmp_path):
    file = tmp_path / "tokenizer.json"
    file.write_bytes(load_encoder("shallow").stored.files["tokenizer.json"])
    counter = TokenCounter.named(str(tmp_path))
    file.unlink()
    sent = pickle.loads(pickle.dumps(counter))
    assert sent("We left.") == 5 and repr(sent) == repr(counter) and len(repr(sent)) < 100


def test_mistakes_show_even_if_the_text_needs_no_model(fast):
    for given_, options, message in [
        (fast("Hi."), {}, "For a Doc, call spacy_edu.chunks"),
        (["Hi."], {}, "one string or Document, got list"),
        ("Hi.", {"model": "fats"}, "model must be"),
        ("Hi.", {"layout": "html"}, "layout must be"),
        ("Hi.", {"model": "paper", "lang": "de"}, "is for the language 'en'"),
    ]:
        with pytest.raises(EduError, match=message):
            split(given_, 10, **options)
    assert split(" \n", 10) == split("", 10) == []


def test_a_chunk_of_japanese_inside_english_starts_with_no_closing_mark():
    text = "It says:\n\n「図書館は来月から開きます。週末も開けます。どうぞ来てください。」\n\nFine."
    assert not [chunk for chunk in split(text, 22) if chunk.text[0] in "。」"]
