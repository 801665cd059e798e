"""`spacy_edu.load`, its tokenizer and the attributes."""

import pickle

import pytest
import spacy
from helpers import EDUS, TEXT, edus
from hypothesis import given
from hypothesis import strategies as st

import spacy_edu
from spacy_edu import EduError

GLUED = "Is it free?Please ask."


@pytest.mark.parametrize(
    "tokens",
    [
        *("free ? Please", "2031 . Members", "years . 7", "out , — and", "it ! but"),
        *("is n't ! Come", "late ; we", "[ do n't ] ( https://example.org/a ) ,"),
        *("https://example.org/a?B=1,c", "Ann.Lee@example.org", "v1.2.3-rc1", "3.11.7", "3.5"),
        *("my-notes.Txt", "src/main.py", "README.md", "report.Final.pdf", "C:\\a\\b.txt"),
        *("os.path.join", "1,000", "Ph.D.", "10:30", "--force", "( notes.txt ) ."),
    ],
)
def test_glued_words_part_and_names_stay_whole(ready, tokens):
    assert [token.text for token in ready.make_doc(tokens.replace(" ", ""))] == tokens.split()


@given(st.text() | st.lists(st.sampled_from([*"?!.,—`|*<>[]() \n", "ab", "Cd", "7"])).map("".join))
def test_the_text_stays_as_it_was(ready, text):
    assert ready.make_doc(text).text == text


def test_it_has_the_guards(ready):
    assert ready("a \ud800 b").text == "a \ufffd b"
    assert len(ready.make_doc("(" * 1200 + "a" * 1200)) == 1203
    assert len(ready.make_doc("a " * 600_000)) == 600_000


def test_norms_and_a_users_special_cases_survive_the_cuts():
    nlp = spacy_edu.load()
    nlp.tokenizer.add_special_case("gimme", [{"ORTH": "gim", "NORM": "give"}, {"ORTH": "me"}])
    assert [token.norm_ for token in nlp.make_doc("No!gimme")] == ["no", "!", "give", "me"]


def test_it_is_restored_however_it_was_stored(ready, tmp_path):
    ready.to_disk(tmp_path)
    copies = [
        spacy.load(tmp_path),
        pickle.loads(pickle.dumps(ready)),
        spacy_edu.load().from_bytes(ready.to_bytes()),
    ]
    for nlp in copies:
        assert edus(nlp(GLUED)) == ["Is it free?", "Please ask."]
        assert len(nlp.make_doc("src/main.py")) == 1 and nlp.max_length == ready.max_length
    docs = list(ready.pipe([GLUED, "# A\n\nB c."], n_process=2))
    assert len(docs[0]._.edus) == 2 and docs[1]._.edus[1]._.headings == ["A"]


def test_add_pipe_leaves_a_users_tokens(nlp):
    assert [token.text for token in nlp(GLUED)] == ["Is", "it", "free?Please", "ask", "."]


def test_load_takes_the_settings_and_names_a_wrong_one():
    doc = spacy_edu.load("paper", spans_key="units")(TEXT)
    assert edus(doc, "units") == [edu.text for edu in doc._.edus] == EDUS
    with pytest.raises(EduError, match="Did you mean threshold"):
        spacy_edu.load(treshold=0.5)
    with pytest.raises(EduError, match="The language 'qq' cannot be used"):
        spacy_edu.load(lang="qq")


def test_the_attributes(ready):
    assert [edu.text for edu in ready(TEXT)._.edus] == EDUS  # the Doc stays alive
    doc = ready(TEXT)
    assert [edu._.edu_score for edu in doc._.edus] == doc.spans["edu"].attrs["scores"]
    assert doc[1:3]._.edu_score is None and ready.make_doc(TEXT)._.edus == []
