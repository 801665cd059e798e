"""The model that is named is the one that runs. Where none is named, the language picks."""

from pathlib import Path

import dask.bag
import pytest
import spacy
from helpers import ROOT, TEXT, build

import spacy_edu
from spacy_edu import EduError
from spacy_edu.integrations.langchain import EduTextSplitter
from spacy_edu.integrations.llama_index import EduNodeParser
from spacy_edu.models.resolve import Task, resolve, resolve_both
from spacy_edu.models.settings import RstSettings, Settings


def through_llama_index(model, lang):
    from llama_index.core import Document

    EduNodeParser(model=model, lang=lang).get_nodes_from_documents([Document(text=TEXT)])


ENTRIES = {
    "component": lambda model, lang: build(spacy.blank(lang), model=model),
    "load": lambda model, lang: spacy_edu.load(model, lang=lang),
    "split": lambda model, lang: spacy_edu.split(TEXT, 500, model=model, lang=lang),
    "bag": lambda model, lang: spacy_edu.segment_bag(
        dask.bag.from_sequence([TEXT]), model=model, lang=lang
    ),
    "langchain": lambda model, lang: EduTextSplitter(model=model, lang=lang),
    "llama-index": through_llama_index,
}


@pytest.mark.parametrize(
    ("language", "picked"),
    [
        ("en", ["default", "fast", "default"]),
        ("xx", ["default", "fast", "default"]),
        ("de", ["multilingual"] * 3),
        ("sw", ["multilingual"] * 3),
    ],
)
def test_the_language_picks_where_no_model_is_named(language, picked):
    tasks = Task.SEGMENT, Task.CHUNK, Task.PARSE
    assert [resolve(None, language, task).name for task in tasks] == picked


@pytest.mark.parametrize("task", [Task.SEGMENT, Task.CHUNK])
@pytest.mark.parametrize("name", ["default", "fast", "paper", "accurate", "multilingual"])
def test_a_named_model_is_chosen_for_every_task(name, task):
    assert resolve(name, "en", task).name == name


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize("name", ["default", "fast"])
def test_every_entry_refuses_a_named_model_for_another_language(entry, name):
    with pytest.raises(EduError, match=f"'{name}' is for the language 'en'.*Name \"multilingual\""):
        ENTRIES[entry](name, "de")


@pytest.mark.parametrize("command", [["segment"], ["parse"], ["chunk", "--max-length", 9]])
def test_every_command_refuses_a_named_model_for_another_language(cli, command):
    Path("a.txt").write_text("Wir gingen, weil es regnete.")
    code, output, errors = cli(*command, "a.txt", "--model", "fast", "--lang", "de")
    assert code != 0 and not output and "'fast' is for the language 'en'" in errors


def test_a_named_parser_is_refused_for_another_language():
    with pytest.raises(EduError, match="discourse parser 'default' is for the language 'en'"):
        spacy.blank("de").add_pipe("rst_parser", config={"model": "default"})


def test_in_a_run_of_many_languages_a_named_model_takes_only_its_own(cli):
    Path("a.csv").write_text("text,lang\nWe left.,en\nWir gingen.,de\n")
    options = "--model", "fast", "--lang-column", "lang", "--keep-going"
    code, output, errors = cli("segment", "a.csv", *options)
    assert (code, output.strip()) == (1, "We left.") and "'fast' is for the language" in errors


@pytest.mark.parametrize(
    ("segmenter", "language", "parser"),
    [
        (None, "en", "default"),
        ("fast", "en", "default"),
        ("accurate", "en", "accurate"),
        (None, "de", "multilingual"),
    ],
)
def test_a_segmenter_gets_the_parser_that_goes_with_it(segmenter, language, parser):
    assert resolve_both(Settings(segmenter), RstSettings(), language)[1].name == parser


def test_a_saved_model_keeps_its_name_only_while_that_means_the_same_weights(nlp, tmp_path):
    def named_by(pipeline):
        return next(spacy_edu.segment(pipeline, TEXT)).model

    nlp.to_disk(tmp_path)
    assert named_by(spacy.load(tmp_path)) == "default"
    assert named_by(build().from_bytes(nlp.to_bytes())) == "default"
    assert named_by(build().from_bytes(build(model="fast").to_bytes())) == "custom"


def test_a_saved_pipeline_runs_its_own_model_whatever_its_config_names(tmp_path):
    """Up to 0.3, the config of a German pipeline said "default", and it held another model."""
    nlp = spacy_edu.load(ROOT / "tests" / "format2" / "member", lang="de")
    nlp.to_disk(tmp_path)
    config = nlp.config
    config["components"]["edu_segmenter"]["model"] = "default"
    config.to_disk(tmp_path / "config.cfg")
    saved = spacy.load(tmp_path).get_pipe("edu_segmenter")
    assert saved.to_bytes() == nlp.get_pipe("edu_segmenter").to_bytes()
