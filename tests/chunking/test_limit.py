"""No chunk passes its limit, whatever the script and however length is measured."""

import base64
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_edu
from spacy_edu import Document, EduError, split

pytestmark = pytest.mark.filterwarnings("ignore:.*is not English")
THAI = "วันนี้ฝนตกหนักมากเราจึงอยู่บ้านและอ่านหนังสือ"
LONG_TOKENS = {
    "Thai": THAI * 20,
    "base64": "The logo follows.\n\n" + base64.b64encode(b"spacy-edu" * 100).decode(),
    "a table's rule": f"| item | price |\n|{'-' * 150}|{'-' * 150}|\n| roll | 1 |",
    "code": f"```\n        {'x' * 300}\n```",
    "a heading": f"# {'Ferry' * 60}\n\nIt left.",
    "accents": "e" + "\u0301" * 300,
}
LENGTHS = [
    len,
    lambda text: len(text.encode()),
    lambda text: len(text.split()),
    lambda text: len(text) // 3 + 2,
    lambda text: len(text) * (1 + sum(map(ord, text)) % 3),  # a part may be longer than the whole
]
RUNS = [THAI, "ຝົນຕົກ", "ភ្លៀងធ្លាក់", "渡轮晚点了", "बारिश", "👩‍👩‍👧", "a/b_", "QUJD", "-", "We left. "]
GAPS = ["", " ", "\n", "\n\n", "\n\n# ", "\n\n    ", "|", "`"]
runs = st.tuples(st.sampled_from(RUNS) | st.text(max_size=5), st.integers(1, 25))
texts = st.lists(st.tuples(runs, st.sampled_from(GAPS)), max_size=4).map(
    lambda parts: "".join(run * count + gap for (run, count), gap in parts)
)


@pytest.fixture(scope="module")
def fast():
    return spacy_edu.load("fast")


def visible(*parts):
    return "".join("".join(parts).split())


@pytest.mark.parametrize("text", LONG_TOKENS.values(), ids=LONG_TOKENS)
def test_a_long_token_is_cut(fast, text):
    for chunks in split(text, 100), spacy_edu.chunks(fast(text), 100):
        assert max(len(chunk.text) for chunk in chunks) <= 100
        assert visible(*(chunk.text for chunk in chunks)) == visible(text)
        assert len(chunks) <= len(text) / 100 + 4


@settings(max_examples=60)
@given(texts, st.sampled_from(LENGTHS), st.integers(4, 120), st.booleans(), st.booleans())
def test_every_chunk_fits_and_nothing_is_lost(text, length, limit, context, overlaps):
    chunks = split(text, limit, length=length, context=context, overlap=overlaps * limit / 3)
    assert all(length(chunk.text_with_context or chunk.text) <= limit for chunk in chunks)
    covered = {at for chunk in chunks for at in range(chunk.start_char, chunk.end_char)}
    assert all(at in covered or character.isspace() for at, character in enumerate(text))


@pytest.mark.parametrize("limit", [7, 40, 100])
def test_a_letter_keeps_its_vowel_signs(limit):
    chunks = split(THAI * 30, limit)
    assert not any(unicodedata.category(chunk.text[0]) == "Mn" for chunk in chunks)


def test_an_address_is_cut_after_a_mark():
    chunks = split("https://example.org/ferries/timetables/winter/weekdays/mornings", 30)
    assert len(chunks) == 3 and all(chunk.text[-1] in "/." for chunk in chunks[:-1])


def test_a_given_token_may_hold_spaces():
    chunks = split(Document("", "New York City", tokens=[(0, 13)]), 5)
    assert [chunk.text for chunk in chunks] == ["New", "York", "City"]


def test_a_doc_is_left_alone_and_its_chunks_keep_their_headings(fast):
    doc = fast(f"# Logo\n\n{'QUJD' * 30}")
    count, chunks = len(doc), spacy_edu.chunks(doc, 50)
    assert [chunk._.headings for chunk in chunks] == [["Logo"]] * 3 and len(doc) == count
    assert spacy_edu.chunks(doc, 120)[0].doc is doc


def test_a_limit_that_no_character_fits_is_refused():
    with pytest.raises(EduError, match=r"'渡' at offset 3 .* Allow longer chunks"):
        split("ab 渡", 2, length=lambda text: len(text.encode()))
