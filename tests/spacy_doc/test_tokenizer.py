"""`spacy_edu.load`, its tokenizer and the attributes."""

import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from helpers import EDUS, TEXT, build, edus, units
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

import spacy_edu
from spacy_edu import EduError
from spacy_edu.spacy_doc.blank import blank_pipeline
from spacy_edu.spacy_doc.tokenising import GuardedTokenizer, token_offsets

GLUED = "Is it free?Please ask."
JAPANESE = "雨が降ったので、試合は中止になりました。"
# Each turns a text into words that do not spell it.
CARELESS = {
    "collapses whitespace": str.split,
    "changes case and width": lambda text: unicodedata.normalize("NFKC", text).lower().split(),
    "drops marks": lambda text: [word for word in text.split() if word.isalnum()],
    "rewrites words": lambda text: text.replace('"', " `` ").replace("n't", " not").split(),
    "adds words": lambda text: ["<s>", *text.split(), "</s>"],
}


def careless_tokenizer(vocab, name):
    """Make a tokenizer that changes the text, and annotates its tokens as the Korean one does."""

    def tokenise(text):
        words = CARELESS[name](text)
        tags, morphs = [word.upper() for word in words], ["Case=Nom"] * len(words)
        user_data = {"full_tags": tags}
        return Doc(vocab, words, tags=tags, lemmas=words, morphs=morphs, user_data=user_data)

    return tokenise


@pytest.mark.parametrize(
    "tokens",
    [
        *("free ? Please", "2031 . Members", "years . 7", "out , — and", "it ! but"),
        *("is n't ! Come", "late ; we", "[ do n't ] ( https://example.org/a ) ,"),
        *("https://example.org/a?B=1,c", "Ann.Lee@example.org", "v1.2.3-rc1", "3.11.7", "3.5"),
        *("my-notes.Txt", "src/main.py", "README.md", "report.Final.pdf", "C:\\a\\b.txt"),
        *("os.path.join", "1,000", "Ph.D.", "10:30", "--force", "( notes.txt ) ."),
        *("است . فردا ؟ من", "गई । बच्चे ! माँ", "tarde . ¿ Dónde ? ¡ No", "дождь . Мы", "fin . Él"),
        *(
            "雨停了 。 我们 ， 走",
            "https://example.org/a 。 然后",
            "пример.рф",
            "1，000",
            "बी.जे.पी",
        ),
    ],
)
def test_glued_words_part_and_names_stay_whole(ready, tokens):
    assert [token.text for token in ready.make_doc(tokens.replace(" ", ""))] == tokens.split()


@given(st.text() | st.lists(st.sampled_from([*"?!.,—`|*<>[]() \n", "ab", "Cd", "7"])).map("".join))
def test_the_text_stays_as_it_was(ready, text):
    assert ready.make_doc(text).text == text


@pytest.mark.parametrize("name", CARELESS)
@given(
    st.lists(st.sampled_from([*' \n\t\0"?,ßＡ', "  ", "Ab", "don't", "not", "비가"])).map("".join)
)
def test_the_text_and_offsets_are_right_whatever_the_inner_tokenizer_does(nlp, name, text):
    users = spacy.language.Language(
        nlp.vocab, create_tokenizer=lambda _: careless_tokenizer(nlp.vocab, name)
    )
    doc = GuardedTokenizer(users.tokenizer, splits_glued_words=True)(text)
    assert doc.text == text and len(doc.user_data["full_tags"]) == len(doc)
    offsets = token_offsets(users, text)
    assert "".join(text[start:end] for start, end in offsets) == "".join(text.split())


def test_annotation_survives_the_cuts_and_the_restored_whitespace(nlp):
    inner = careless_tokenizer(nlp.vocab, "collapses whitespace")
    doc = GuardedTokenizer(inner, splits_glued_words=True)(" Is it\n\nfree?Please  ask")
    words = [token for token in doc if not token.is_space]
    assert [token.text for token in words] == ["Is", "it", "free?", "Please", "ask"]
    for token in words:
        assert token.tag_ == token.text.upper() == doc.user_data["full_tags"][token.i]
        assert (token.lemma_, str(token.morph)) == (token.text, "Case=Nom")
    assert not any(token.is_sent_start for token in doc[1:])


@pytest.mark.parametrize("name", CARELESS)
def test_segment_gives_the_texts_offsets_with_a_users_tokenizer(name):
    nlp = build(model="fast")
    nlp.tokenizer = careless_tokenizer(nlp.vocab, name)
    (document,) = spacy_edu.segment(nlp, "  We  stayed\thome\n\n\nShe  left")
    assert units(document) == ["We stayed home", "She left"]


def test_a_word_never_reaches_over_a_line_break(nlp):
    """The Vietnamese tokenizer joins syllables across any whitespace."""
    tokenizer = GuardedTokenizer(lambda text: Doc(nlp.vocab, [text], [False]), False)
    assert [token.text for token in tokenizer("Hà\n\nNội")] == ["Hà", "\n\n", "Nội"]
    assert len(tokenizer("Hà Nội")) == 1


@pytest.mark.parametrize("gap", ["", "\n"])
def test_japanese_of_any_length_keeps_sudachis_tokens_and_tags(gap):
    pytest.importorskip("sudachipy")

    def annotation(doc):
        return [(t.text, t.tag_, t.pos_, t.lemma_, t.norm_, str(t.morph)) for t in doc]

    nlp = blank_pipeline("ja", splits=True)
    text = (JAPANESE + gap) * 900
    assert len(text.encode()) > 49_149
    ours = annotation(nlp(text))
    assert ours == annotation(nlp.tokenizer.inner(JAPANESE + gap)) * 900
    assert len(token_offsets(spacy.blank("ja"), text)) == sum(word != "\n" for word, *_ in ours)


def test_sudachi_takes_characters_that_grow_and_serves_threads():
    pytest.importorskip("sudachipy")
    texts = ["ﷺ " * 2500, *[JAPANESE * 20] * 8]
    with ThreadPoolExecutor(4) as threads:
        assert [doc.text for doc in threads.map(blank_pipeline("ja", splits=True), texts)] == texts


def test_a_long_japanese_clause_in_english_is_one_edu_that_chunks_can_cut(ready):
    clause = "図書館は来月から開館時間を延長することになりました。"
    doc = ready(f"It says:\n\n{clause}")
    assert edus(doc) == ["It says:", clause]
    assert max(len(chunk.text) for chunk in spacy_edu.chunks(doc, 15)) <= 15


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
