"""A user can tell whether a company may use a model, and can insist on it."""

import pickle
from pathlib import Path

import dask.bag
import pytest
import spacy
from helpers import ROOT, TEXT, build, sample_examples

import spacy_edu
from spacy_edu import EduError
from spacy_edu.integrations.langchain import EduTextSplitter
from spacy_edu.integrations.llama_index import EduNodeParser

REFUSAL = "'accurate' is not for commercial use, as it .* non-commercial"


def commercial_use(nlp, name="edu_segmenter"):
    return nlp.get_pipe(name).commercial_use


def through_llama_index(**settings):
    from llama_index.core import Document

    EduNodeParser(**settings).get_nodes_from_documents([Document(text=TEXT)])


ENTRIES = {
    "component": build,
    "load": spacy_edu.load,
    "parser": lambda **settings: spacy.blank("en").add_pipe("rst_parser", config=settings),
    "split": lambda **settings: spacy_edu.split(TEXT, 500, **settings),
    "bag": lambda **settings: spacy_edu.segment_bag(dask.bag.from_sequence([TEXT]), **settings),
    "langchain": EduTextSplitter,
    "llama-index": through_llama_index,
}


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", pytest.fail)


@pytest.mark.parametrize("entry", ENTRIES)
def test_every_entry_refuses_a_non_commercial_model_and_says_why(entry):
    with pytest.raises(EduError, match=REFUSAL):
        ENTRIES[entry](model="accurate", commercial_only=True)


@pytest.mark.parametrize("command", [["segment"], ["parse"], ["chunk", "--max-length", 900]])
def test_every_command_refuses_a_non_commercial_model(cli, command):
    Path("a.txt").write_text(TEXT)
    code, output, errors = cli(*command, "a.txt", "--model", "accurate", "--commercial-only")
    assert code != 0 and not output and "'accurate' is not for commercial use" in errors


def test_the_model_that_a_language_picks_is_refused_too():
    with pytest.raises(EduError, match="'multilingual' is not for commercial use"):
        spacy_edu.load(lang="de", commercial_only=True)


def test_insisting_holds_for_components_that_are_added_later():
    nlp = spacy_edu.load("fast", commercial_only=True)
    with pytest.raises(EduError, match=REFUSAL):
        nlp.add_pipe("rst_parser", config={"model": "accurate"})


def test_a_splitter_refuses_a_pipeline_with_a_non_commercial_model():
    with pytest.raises(EduError, match="'edu_segmenter' is not for commercial use"):
        EduTextSplitter(nlp=build(model="accurate"), commercial_only=True)


@pytest.mark.parametrize(("name", "is_allowed"), [("fast", True), ("accurate", False)])
def test_a_saved_or_pickled_model_keeps_its_terms(name, is_allowed, tmp_path):
    nlp = build(model=name)
    nlp.to_disk(tmp_path)
    copies = nlp, spacy.load(tmp_path), build(model=str(tmp_path)), pickle.loads(pickle.dumps(nlp))
    assert list(map(commercial_use, copies)) == [is_allowed] * 4


def test_a_saved_pipeline_is_refused_as_it_loads(tmp_path):
    build(model="accurate").to_disk(tmp_path)
    with pytest.raises(EduError, match="not for commercial use"):
        spacy.load(tmp_path, config={"components.edu_segmenter.commercial_only": True})


def test_a_model_that_is_adapted_to_the_users_corpus_keeps_its_terms():
    nlp = build(model="fast", commercial_only=True)
    nlp.get_pipe("edu_segmenter").initialize(lambda: sample_examples(nlp))
    assert commercial_use(nlp)


@pytest.mark.filterwarnings(r"ignore:\[W095\]")
def test_a_model_that_does_not_record_its_ancestry_is_not_called_commercial():
    assert not commercial_use(spacy.load(ROOT / "tests" / "format1" / "pipeline"))
