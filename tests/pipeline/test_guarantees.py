"""What holds for every Doc, over any characters, tokens, sentence starts and constraints."""

import re
from itertools import pairwise

import pytest
import spacy
from helpers import assert_guarantees, build
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

import spacy_edu

prose = st.sampled_from("We left because it rained , and She said . ( ) ?".split())
whitespace = st.sampled_from(
    ["\n", "\n\n", " ", "\t", "\r\n", "\r\n \r\n", "\xa0", "\u2029", "\x1c"]
)
words = (
    prose
    | whitespace
    | st.sampled_from(["\u200b", "\0", "[SEP]"])
    | st.text(min_size=1, max_size=5)
)
maybe = st.sampled_from([None, None, None, True, False])
# A token is its text, whether a space follows, `is_sent_start` and `is_edu_start`.
token_lists = st.lists(st.tuples(words, st.booleans(), maybe, maybe), max_size=16)
texts = st.text() | st.lists(words | st.just(" "), max_size=30).map("".join)


def doc_of(nlp, tokens):
    doc = Doc(nlp.vocab, words=[t[0] for t in tokens], spaces=[t[1] for t in tokens])
    for token, (_, _, is_sent_start, is_edu_start) in zip(doc, tokens, strict=True):
        token.is_sent_start, token._.is_edu_start = is_sent_start, is_edu_start
    return doc


def result(doc):
    return [(edu.start, edu.end) for edu in doc.spans["edu"]], doc.spans["edu"].attrs["scores"]


def decided_by_others(doc, together=range(0), *, keeps_sentences=True):
    """Give the strongest decision for each word whose boundary is not the model's to decide."""
    visible = [token.i for token in doc if not token.is_space]
    decided = dict.fromkeys(visible[:1], True)
    for before, word in pairwise(visible):
        since, gap = doc[before + 1 : word + 1], doc[before + 1 : word].text
        is_blank = "\u2029" in gap or len(re.findall("\r{0,2}\n|[\r\x85\u2028]", gap)) > 1
        is_given = keeps_sentences and any(token.is_sent_start for token in since)
        if is_blank or is_given or any(token._.is_edu_start for token in since):
            decided[word] = True
        elif doc[word]._.is_edu_start is False or (before in together and word in together):
            decided[word] = False
    return decided


def assert_decided(doc, decided):
    scores = dict(zip((e.start for e in doc.spans["edu"]), result(doc)[1], strict=True))
    assert {word: scores.get(word) for word in decided} == {
        word: 1.0 if is_boundary else None for word, is_boundary in decided.items()
    }


@pytest.fixture(scope="module", params=[None, 0.0, 1.0])
def strict_nlp(request):
    return build(threshold=request.param, layout="prose", keep_together=["kept"])


@pytest.fixture(scope="module")
def finds_sentences():
    return build(sentences="model")


@given(texts)
def test_any_text_is_covered_and_unchanged(each_nlp, text):
    doc = each_nlp(text)
    assert doc.text == text
    assert_guarantees(doc)
    assert_decided(doc, decided_by_others(each_nlp.make_doc(text)))
    assert "".join(sentence.text_with_ws for sentence in doc.sents) == text
    for token in doc:
        inside = [edu for edu in doc.spans["edu"] if edu.start <= token.i < edu.end]
        assert ([token._.edu] if token._.edu else []) == inside


@given(token_lists)
def test_any_tokens_and_presets_are_covered_and_obeyed(each_nlp, tokens):
    doc = doc_of(each_nlp, tokens)
    decided = decided_by_others(doc)
    assert_guarantees(each_nlp(doc))
    assert_decided(doc, decided)


@given(token_lists, st.integers(0, 16), st.integers(0, 16))
def test_the_strongest_decides_at_any_threshold(strict_nlp, tokens, start, end):
    doc = doc_of(strict_nlp, tokens)
    kept = doc[start:end]
    doc.spans["kept"] = [kept]
    decided = decided_by_others(doc, range(kept.start, kept.end))
    assert_guarantees(strict_nlp(doc))
    assert_decided(doc, decided)


@given(token_lists)
def test_given_sentence_starts_are_kept_and_the_rest_filled_in(nlp, tokens):
    doc = doc_of(nlp, tokens)
    before = [token.is_sent_start for token in doc]
    for token, preset in zip(nlp(doc), before, strict=True):
        assert (
            token.is_sent_start == preset if preset is not None else token.is_sent_start is not None
        )


@given(token_lists)
def test_with_the_models_sentences_nothing_else_changes(finds_sentences, tokens):
    doc = doc_of(finds_sentences, tokens)
    for token in doc:
        token.tag_, token.lemma_ = "MINE", "mine"
    doc.ents = [Span(doc, 0, 1, "THING")] if tokens else []
    before, user_data = doc.to_json(), dict(doc.user_data)
    assert_decided(finds_sentences(doc), decided_by_others(doc, keeps_sentences=False))
    del doc.spans["edu"]
    assert (doc.to_json(), doc.user_data) == (before, user_data)


@given(token_lists)
def test_bytes_and_docbins_carry_the_result(nlp, tokens):
    doc = nlp(doc_of(nlp, tokens))
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (from_bin,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    for copy in (from_bin, Doc(nlp.vocab).from_bytes(doc.to_bytes())):
        assert result(copy) == result(doc)


@given(st.lists(token_lists, max_size=4), st.integers(1, 4))
def test_a_result_depends_on_nothing_but_its_text(each_nlp, batch, batch_size):
    alone = [result(each_nlp(doc_of(each_nlp, tokens))) for tokens in batch]
    docs = [doc_of(each_nlp, tokens) for tokens in reversed(batch)]
    assert list(map(result, each_nlp.pipe(docs, batch_size=batch_size)))[::-1] == alone
    assert [result(each_nlp(doc))[0] for doc in reversed(docs)] == [spans for spans, _ in alone]


@given(st.lists(st.tuples(prose, st.sampled_from([" ", "\n", "\r\n", "  \n "])), max_size=25))
def test_in_prose_a_single_line_break_changes_nothing(each_in_prose, parts):
    wrapped = each_in_prose("".join(word + gap for word, gap in parts))
    plain = each_in_prose(" ".join(word for word, _ in parts))
    assert [e.text.split() for e in wrapped.spans["edu"]] == [
        e.text.split() for e in plain.spans["edu"]
    ]
    assert result(wrapped)[1] == result(plain)[1]


@given(st.text(st.characters(categories=["Cs"]) | st.characters() | st.sampled_from(" \n.a")))
def test_a_document_may_hold_what_spacy_cannot(nlp, text):
    (document,) = spacy_edu.segment(nlp, [spacy_edu.Document("name", text)])
    units = [text[start:end] for start, end, _ in document.edus]
    assert document.text == text and all(unit == unit.strip() != "" for unit in units)
    assert "".join("".join(units).split()) == "".join(text.split())


@given(st.lists(st.tuples(prose | whitespace, st.booleans()), max_size=12))
def test_after_a_sentencizer_that_makes_sentences_of_whitespace(nlp, tokens):
    doc = spacy.pipeline.Sentencizer()(doc_of(nlp, [(*token, None, None) for token in tokens]))
    for token in doc[1:]:
        token.is_sent_start = token.is_sent_start or token.is_space or doc[token.i - 1].is_space
    decided = decided_by_others(doc)
    assert_guarantees(nlp(doc))
    assert_decided(doc, decided)
