"""What a pipeline does with an odd Doc or setting, in threads, and after a fork."""

import os
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from helpers import EDUS, TEXT, build, edus, python, sample_text
from spacy.util import ignore_error

from spacy_edu import EduError, EduWarning
from spacy_edu.spacy_doc.keys import TREES_KEY

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture
def batch_with_an_odd_doc():
    nlp = build(parser="doc")
    docs = [nlp.make_doc("Shops close") for _ in range(4)]
    for doc, tree in zip(docs, ["(S (NNS Shops) (VBP close))"] * 4, strict=True):
        doc.user_data[TREES_KEY] = [tree]
    docs[2].user_data[TREES_KEY] = ["(S (NNS Shops))"]
    return nlp, docs


def test_the_error_handler_gets_just_the_odd_doc(batch_with_an_odd_doc):
    nlp, docs = batch_with_an_odd_doc
    calls = []
    nlp.set_error_handler(lambda *arguments: calls.append(arguments))
    assert list(nlp.pipe(docs)) == [docs[0], docs[1], docs[3]]
    assert ["edu" in doc.spans for doc in docs] == [True, True, False, True]
    ((name, component, failed, error),) = calls
    assert (name, component, failed) == ("edu_segmenter", nlp.get_pipe(name), [docs[2]])
    assert isinstance(error, EduError)
    nlp.set_error_handler(ignore_error)
    assert nlp(docs[2]) is docs[2]


def test_without_a_handler_the_docs_before_the_odd_one_come_out_first(batch_with_an_odd_doc):
    nlp, docs = batch_with_an_odd_doc
    found = []
    with pytest.raises(EduError, match="stored trees have 1"):
        found.extend(nlp.pipe(docs))
    assert found == docs[:2]


def test_a_text_that_the_tokenizer_refuses_costs_the_earlier_ones_nothing(nlp):
    found = []
    with pytest.raises(UnicodeError):
        found.extend(nlp.pipe([TEXT, "\ud800"]))
    assert list(map(edus, found)) == [EDUS]


@pytest.mark.parametrize("model", ["default", "paper"])
def test_eight_threads_on_a_new_pipeline_get_the_results_of_one(model):
    def run(nlp, texts):
        return [(edus(doc), doc.spans["edu"].attrs) for doc in nlp.pipe(texts)]

    paragraphs, shared = sample_text().split("\n\n"), build(model=model)
    batches = [paragraphs[i % 8 :: 8] for i in range(16)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda texts: run(shared, texts), batches))
    alone = build(model=model)
    assert found == [run(alone, texts) for texts in batches[:8]] * 2


@posix_only
@pytest.mark.slow
def test_paper_runs_in_a_child_after_a_bare_fork():
    code = f"""
import os, signal, spacy
nlp = spacy.blank("en")
nlp.add_pipe("edu_segmenter", config={{"model": "paper"}})
nlp({sample_text()[:400]!r})
if not os.fork():
    signal.alarm(120)
    doc = nlp({TEXT!r})
    print(len(doc.spans["edu"]), flush=True)
    os._exit(0)
os.wait()
"""
    assert python("-c", code).stdout.strip() == "3"


def test_a_split_span_and_an_ignored_model_get_warnings(nlp, cli):
    keeping = build(keep_together=["kept"])
    doc = keeping.make_doc("One\n\nTwo")
    doc.spans["kept"] = [doc[:]]
    with pytest.warns(EduWarning, match="split before 'Two'"):
        keeping(doc)
    nlp.to_disk("saved")
    with pytest.warns(EduWarning, match="model='paper' has no effect"):
        spacy.load("saved", config={"components.edu_segmenter.model": "paper"})
    with warnings.catch_warnings():
        warnings.simplefilter("error", EduWarning)
        spacy.load("saved", config={"components.edu_segmenter.threshold": 0.5})
