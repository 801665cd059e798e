"""Other languages: the multilingual model, their punctuation, and English models' warning."""

import inspect
import json
import pickle
from functools import cache
from pathlib import Path

import pytest
import spacy
from helpers import ROOT, SAMPLE, TEXT, assert_guarantees, build, edus, sample_text, units
from hypothesis import given
from hypothesis import strategies as st
from texts import LONG_GERMAN, UNITS

import spacy_edu
from spacy_edu import Document, EduError, EduWarning
from spacy_edu.data.languages import is_plainly_not_english
from spacy_edu.data.passage import Passage
from spacy_edu.layout.blocks import blocks_of
from spacy_edu.layout.structure import with_structure
from spacy_edu.models.resolve import load_model, resolve
from spacy_edu.spacy_doc.tokenising import with_tokens
from spacy_edu.training import segmenter_model
from spacy_edu.training.untagged import usual_spaces

GERMAN = "".join(UNITS["de"])


@cache
def pipeline_for(language):
    return spacy_edu.load(lang=language)


def guidelines_of(nlp):
    return nlp.get_pipe("edu_segmenter")._engine.model.method.guidelines


@pytest.mark.parametrize("language", UNITS)
@pytest.mark.slow
def test_the_same_line_segments_each_language(language):
    doc = build(spacy.blank(language))("".join(UNITS[language]))
    assert edus(doc) == [unit.strip() for unit in UNITS[language]]
    assert len(list(doc.sents)) == 2
    assert_guarantees(doc)


@pytest.mark.slow
def test_a_language_gets_its_own_guidelines_or_those_that_it_names():
    assert guidelines_of(spacy_edu.load(lang="fr")) == "fra.sdrt.annodis"
    assert guidelines_of(spacy_edu.load("multilingual")) == "eng.erst.gum"
    assert guidelines_of(build(spacy.blank("xx"))) == ""
    text = "Hier, le maire, un ancien marin, a ouvert le port."
    french, german = (spacy_edu.load(lang="fr", guidelines=g)(text) for g in (None, "deu.rst.pcc"))
    assert len(french._.edus) > len(german._.edus)
    with pytest.raises(EduError, match=r'guidelines must be "deu\.rst\.pcc".*got \'pcc\''):
        spacy_edu.load(lang="de", guidelines="pcc")
    with pytest.raises(EduError, match='or name "multilingual"'):
        build(model="default", guidelines="deu.rst.pcc")


@pytest.mark.slow
def test_a_saved_pipeline_keeps_its_guidelines_and_results(tmp_path):
    nlp = spacy_edu.load(lang="zh")
    text = "".join(UNITS["zh"])
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert guidelines_of(copy) == "zho.rst.gcdt"
        ours, theirs = copy(text), nlp(text)
        assert ours.spans["edu"].attrs == theirs.spans["edu"].attrs


def test_the_fallback_is_the_member_that_is_never_far_behind():
    from spacy_edu.project.multilingual import safest_member

    assert safest_member({"uneven": [99, 80], "steady": [90, 88], "other": [85, 90]}) == "steady"


def test_the_package_holds_at_most_20_mb_of_it():
    weights = ROOT / "spacy_edu" / "weights"
    files = list((weights / "multilingual").rglob("*.*"))
    listed = "".join(path.read_text("utf-8") for path in files if path.name == "parts.json")
    files += [path for path in (weights / "parts").iterdir() if path.name in listed]
    assert 1e6 < sum(path.stat().st_size for path in files) <= 20e6


@pytest.mark.slow
def test_the_encoder_reads_tokenised_text_as_running_text():
    reader = spacy_edu.load(lang="zh").get_pipe("edu_segmenter")._engine.finder.analyser.reader

    def pieces(words):
        return [piece for word in reader.tokenizer(words) for piece in word]

    assert pieces(["我们", "没有", "出门", "。"]) == pieces(list("我们没有出门。"))
    assert pieces(["„", "Ja", "“", ","]) == pieces(["«", "Ja", "»", ","])
    assert pieces(["می\u200cرویم"]) == pieces(["میرویم"])
    assert pieces(["Haus", ","]) == pieces(["Haus,"])


def test_a_corpus_without_spacing_gets_that_of_running_text():
    for text in ('l\'|eau |(|froide|)|, |"|oui|"|.', "我们|走|了|，|2|天|。", "«|Да|»|!"):
        words = [word.strip() for word in text.split("|")]
        spaced = (
            word + " " * space for word, space in zip(words, usual_spaces(words), strict=True)
        )
        assert "".join(spaced).strip() == text.replace("|", "")


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("de", "Er |rief: |„Halt“, |und |sie |sagte |»nein« |dazu."),
        ("fr", "Il |dit : |« Non », |puis |« oui » |encore !"),
        ("ru", "Он |сказал: |«Нет», |и |ушёл."),
        ("zh", "他|说：|“好。”|她|读|《书》，|走。"),
        ("fa", "چرا؟ |چون، |دیر |شد."),
    ],
)
def test_a_cut_leaves_each_quotation_mark_with_its_words(language, marked):
    text = marked.replace("|", "")
    document = with_structure(with_tokens(spacy.blank(language), Document("", text)), "auto")
    passage = Passage.of(document)
    (block,) = blocks_of(document, passage)
    free = (word for word in range(1, len(block.words)) if word not in block.edu_starts)
    for offset in sorted((passage.words[block.opening(word)][0] for word in free), reverse=True):
        text = f"{text[:offset]}|{text[offset:]}"
    assert text == marked


@pytest.mark.slow
def test_chinese_has_headings_wrapped_lines_and_chunks():
    sentences = "因为今天一直在下雨而且风也很大，所以我们没有出门。晚上朋友来了，大家一起做饭。" * 2
    wrapped = "\n".join(sentences[i : i + 30] for i in range(0, len(sentences), 30))
    doc = spacy_edu.load(lang="zh")(f"周末的天气\n\n{wrapped}")
    attrs = doc.spans["edu"].attrs
    assert attrs["blocks"][0] == "heading" and attrs["opens"].count("block") == 2
    chunks = spacy_edu.chunks(doc, 50)
    assert all(chunk.text[-1] == "。" and chunk._.headings == ["周末的天气"] for chunk in chunks)


@pytest.mark.slow
def test_constraints_hold_in_another_language():
    nlp = spacy_edu.load(lang="de")
    doc = nlp.make_doc(GERMAN)
    doc[5]._.is_edu_start, doc[2]._.is_edu_start = False, True
    assert edus(nlp(doc))[:2] == ["Wir blieben", "zu Hause, weil es den ganzen Tag regnete."]


@pytest.mark.parametrize("name", ["jsonl", "rs3", "conllu", "spacy", "csv"])
@pytest.mark.slow
def test_the_command_takes_a_language_and_chinese_survives_a_format(cli, name):
    Path("a.txt").write_text("".join(UNITS["zh"]), "utf-8")
    assert cli("segment", "a.txt", "--lang", "zh", "--output", f"b.{name}")[0] == 0
    (document,) = spacy_edu.read(f"b.{name}")
    assert (units(document), document.text) == (UNITS["zh"], "".join(UNITS["zh"]))


@pytest.mark.slow
def test_the_page_names_its_language_and_direction(cli):
    Path("a.txt").write_text("".join(UNITS["fa"]), "utf-8")
    assert '<html lang="fa" dir="rtl">' in cli("segment", "a.txt", "--lang=fa", "--to=html")[1]
    assert '<html lang="de" dir="ltr">' in spacy_edu.render(spacy_edu.load(lang="de")(GERMAN))
    code, _, errors = cli("segment", "a.txt", "--lang", "qq")
    assert code == 1 and "'qq' cannot be used" in errors


@pytest.mark.slow
def test_an_english_model_warns_once_of_another_language(cli):
    nlp = build()
    with pytest.warns(EduWarning, match='is not English.*lang="de"') as caught:
        list(nlp.pipe([TEXT, LONG_GERMAN, LONG_GERMAN]))
    assert len(caught) == 1
    Path("a.jsonl").write_text(f"{json.dumps({'text': LONG_GERMAN})}\n" * 2)
    assert cli("segment", "a.jsonl")[2].count("is not English") == 1
    assert not cli("segment", "a.jsonl", "--lang", "de")[2]


def test_only_a_long_text_in_another_language_counts():
    for language in ("ru", "fa", "zh"):
        assert is_plainly_not_english("".join(UNITS[language]) * 20)
    code = [inspect.getsource(json.decoder)[i:].replace(" the ", " ") for i in range(0, 9000, 500)]
    commented = "x = [0] * n  # заполняем нулями весь список\n" * 40
    names = "Ada de Vries, Jan van Dam, Eva la Rue, " * 30
    assert not any(map(is_plainly_not_english, [GERMAN, sample_text(), commented, names, *code]))


@pytest.mark.parametrize(
    "sentence",
    [
        "我们用 Kubernetes 和 Docker Compose 部署服务，再用 Prometheus 监控 **API** 的延迟。",
        "この記事では、TypeScript と React Router で The Lord of the Rings の年表を作ります。",
        "- 详见 [安装说明](https://example.org/docs/get_started)，运行 `pip install x`。\n",
        "이 글에서는 Python 과 PostgreSQL 로 REST API 서버를 만드는 방법을 설명합니다. ",
        "Мы перенесли сервис на Kubernetes и настроили GitHub Actions для сборки. ",
    ],
)
def test_latin_terms_do_not_hide_another_script(sentence):
    assert is_plainly_not_english(sentence * 10)


def test_english_that_quotes_another_script_is_english():
    assert not is_plainly_not_english("The sign says 图书馆今天不开放, and we have to wait. " * 20)


@given(st.text("雨了，。“”«» \nаб؟ب\u200cß'l-2", max_size=60), st.sampled_from(["de", "fa", "zh"]))
@pytest.mark.slow
def test_any_text_gets_the_guarantees(text, language):
    assert_guarantees(pipeline_for(language)(text))


@pytest.mark.slow
def test_training_moves_the_encoder_to_new_guidelines(cli, monkeypatch):
    """Here, every "y" opens a unit."""
    monkeypatch.setattr(segmenter_model, "LEAST_WORDS", 100)
    things = "pan vino queso sal agua arroz aceite miel leche fruta".split()
    for number, thing in enumerate(things):
        lines = (f"Compramos {thing}\ny {other}.\n" for other in things if other != thing)
        Path(f"{'dev' if number == 9 else 'train'}{number}.edus").write_text("".join(lines))
    arguments = ["--base", "multilingual", "--lang", "es", "--dev", "dev9.edus", "--output", "es"]
    code, output, _ = cli("train", "train*.edus", *arguments)
    assert code == 0 and "scores before" in output
    text = "Compramos té y café."
    assert edus(spacy_edu.load(lang="es")(text)) == [text]
    assert edus(spacy_edu.load("es", lang="es")(text)) == ["Compramos té", "y café."]
    assert load_model("es").encoder != resolve("multilingual").segmenter().encoder


@pytest.mark.slow
def test_a_small_corpus_fits_only_the_crfs_and_may_bring_its_trees(cli):
    trees = ["--trees", SAMPLE / "const", "--dev", SAMPLE / "dep" / "*market*"]
    code, _, errors = cli("train", SAMPLE / "dep", *trees, "--base", "multilingual", "-o", "m")
    assert code == 0 and "Only the CRFs" in errors
    model = load_model("m")
    assert model.encoder == resolve("multilingual").segmenter().encoder
    assert any("starts.label" in name for name in model.segmenter.second.weights)
