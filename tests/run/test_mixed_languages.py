"""One run over documents in many languages, and the codes by which languages are named."""

import json
import sys
from pathlib import Path

import pytest
import srsly
from helpers import EDUS, TEXT
from hypothesis import given
from hypothesis import strategies as st
from texts import LONG_GERMAN, UNITS

import spacy_edu
from spacy_edu import EduError, EduWarning
from spacy_edu.data.detecting import detected_language, language_identifier
from spacy_edu.encoding.backends import load_onnx_reader
from spacy_edu.integrations.langchain import EduTextSplitter
from spacy_edu.spacy_doc.blank import language_code

EXPECTED = {"en": EDUS} | {code: [unit.strip() for unit in UNITS[code]] for code in UNITS}
TEXTS = {"en": TEXT} | {code: "".join(units) for code, units in UNITS.items()}


def records_in(output):
    return list(map(json.loads, output.splitlines()))


@pytest.mark.parametrize(
    ("given_code", "code"),
    [("pt-BR", "pt"), ("zh-cn", "zh"), ("zh_Hant_TW", "zh"), ("EN", "en"), ("no", "nb")],
)
def test_a_regional_code_means_its_language(given_code, code):
    assert language_code(given_code) == code


def test_a_regional_code_is_accepted_everywhere(cli):
    Path("a.txt").write_text(TEXT)
    assert cli("segment", "a.txt", "--lang", "en-GB")[1].split("\n")[: len(EDUS)] == EDUS
    assert spacy_edu.load(lang="en_US").lang == "en"
    assert spacy_edu.split(TEXT, 40, lang="en-AU") == spacy_edu.split(TEXT, 40)
    assert spacy_edu.to_doc(spacy_edu.Document("", "Olá.", language="pt-BR")).lang_ == "pt"


@pytest.mark.parametrize("code", TEXTS)
def test_a_texts_language_is_found(code):
    assert detected_language(TEXTS[code]) == code


def test_code_and_a_foreign_opening_do_not_decide_the_language():
    code = "```\nfor item in items:\n    print(the_name_of(item))\n```\n" * 9
    assert detected_language(f"{code}\n{TEXTS['de']}") == "de"
    assert detected_language(f"{TEXT * 12}\n\n{LONG_GERMAN * 30}") == "de"


@pytest.mark.parametrize("text", ["", " ", "OK", "Hi!", "3.14", "?!", "Table 2", "\ud800"])
def test_a_text_that_shows_no_language_is_taken_for_english(text):
    assert detected_language(text) == "en"


@given(st.text(max_size=80))
def test_any_text_gets_a_code(text):
    assert detected_language(text).isalpha()


def test_a_missing_extra_says_what_to_install(monkeypatch, cli):
    language_identifier.cache_clear()
    monkeypatch.setitem(sys.modules, "py3langid.langid", None)
    Path("a.txt").write_text(TEXT)
    code, _, errors = cli("segment", "a.txt", "--lang", "auto")
    assert code == 1 and 'pip install ".[languages]"' in errors


def test_what_needs_one_language_refuses_auto(cli):
    with pytest.raises(EduError, match="A pipeline has one language"):
        spacy_edu.load(lang="auto")
    assert "auto is for segment, chunk and parse" in cli("explain", "Hi.", "--lang", "auto")[2]


def test_a_record_that_names_no_language_is_reported_or_gets_that_of_lang(cli):
    rows = [{"text": TEXT, "locale": locale} for locale in ("en-GB", "", "British English")]
    srsly.write_jsonl("a.jsonl", rows)
    arguments = "segment", "a.jsonl", "--lang-column", "locale", "--to", "jsonl", "--keep-going"
    code, output, errors = cli(*arguments)
    assert code and len(records_in(output)) == 1
    assert "line 2: the field 'locale' holds ''" in errors and "'British English'" in errors
    code, output, errors = cli(*arguments, "--lang", "auto")
    assert [(r["locale"], r["language"]) for r in records_in(output)] == [
        ("en-GB", "en"),
        ("", "en"),
    ]
    assert "'lang' is missing" in cli("segment", "a.jsonl", "--lang-column", "lang")[2]


def test_a_users_field_named_language_is_kept(cli):
    srsly.write_jsonl("a.jsonl", [{"text": TEXT, "language": name} for name in ("plain", "en")])
    first, second = records_in(cli("chunk", "a.jsonl", "--lang", "auto")[1])
    assert (first["language"], first["input_language"]) == ("en", "plain")
    assert second["language"] == "en" and "input_language" not in second


@pytest.mark.slow
@pytest.mark.parametrize("how", [["--lang", "auto"], ["--lang-column", "code", "--jobs", "2"]])
def test_each_record_gets_its_languages_units_and_the_encoder_loads_once(cli, how):
    codes = [*TEXTS, *TEXTS]
    srsly.write_jsonl("a.jsonl", [{"text": TEXTS[code], "code": code.upper()} for code in codes])
    load_onnx_reader.cache_clear()
    code, output, errors = cli("segment", "a.jsonl", "--to", "jsonl", *how)
    assert (code, errors) == (0, "") and load_onnx_reader.cache_info().misses <= 2
    found = [(r["language"], [edu["text"] for edu in r["edus"]]) for r in records_in(output)]
    assert found == [(code, EXPECTED[code]) for code in codes]


@pytest.mark.slow
def test_split_and_the_integrations_find_the_language():
    for code in ("en", "de", "zh"):
        size = max(map(len, EXPECTED[code]))
        chunks = spacy_edu.split(TEXTS[code], size, lang="auto")
        named = spacy_edu.split(TEXTS[code], size, lang=code)
        assert chunks == [chunk._replace(language=code) for chunk in named]
    documents = EduTextSplitter(1000, lang="auto").create_documents([TEXTS["fr"], TEXT])
    assert [document.metadata["language"] for document in documents] == ["fr", "en"]


@pytest.mark.slow
def test_a_language_that_spacy_lacks_is_cut_by_general_rules():
    welsh = (
        "Arhoson ni gartref oherwydd ei bod hi'n bwrw glaw drwy'r dydd. Daeth ymwelwyr gyda'r nos."
    )
    with pytest.warns(EduWarning, match="no tokenizer for the language 'cy'"):
        chunks = spacy_edu.split(welsh, 70, lang="auto")
    assert [chunk.text[-1] for chunk in chunks] == [".", "."] and chunks[0].language == "cy"
