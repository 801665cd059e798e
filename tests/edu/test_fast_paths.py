"""Each fast path is compared with its reference: CRFsuite's tagger, or benepar's forward pass."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import EDUS, HARD_INPUTS, TEXT, build, edus, parsed_sentences, python, sample_text
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu.data.passage import LabelledSentence
from spacy_edu.edu.crf import Crf
from spacy_edu.edu.fitting import fit_segmenter
from spacy_edu.edu.passes import Featuriser
from spacy_edu.edu.settings import FeatureSettings, FitSettings
from spacy_edu.encoding import onnx_file
from spacy_edu.encoding.backends import load_network
from spacy_edu.encoding.onnx_graph import Graph
from spacy_edu.encoding.onnx_reader import OnnxReader, session_for
from spacy_edu.encoding.reader import span_indices
from spacy_edu.encoding.weights import EncoderWeights
from spacy_edu.evaluation.measures import Confusion
from spacy_edu.models.resolve import load_encoder, load_model

WORDS = "The unhurried ferry left before we arrived , and nobody told us .".split()


class Unrounded(Graph):
    """Our ONNX graph with float32 products, so that it can equal torch's result."""

    product = Graph.exact_product


@pytest.fixture(scope="module")
def sentences(nlp):
    return parsed_sentences(
        nlp, "\n\n".join([sample_text(), *(r["text"][:200] for r in HARD_INPUTS)])
    )


def assert_same_labelling(segmenter, sentence):
    fast, reference = segmenter.last_chain(sentence).labelling(), segmenter.in_full(sentence).final
    assert fast.is_boundary == reference.is_boundary
    assert fast.probabilities == pytest.approx(reference.probabilities, abs=1e-9)


@pytest.mark.parametrize("model", ["default", "paper", "accurate", "fast"])
def test_arrays_score_as_crfsuite_does(sentences, model):
    segmenter = load_model(model).segmenter
    for sentence in sentences:
        assert_same_labelling(segmenter, sentence)


@given(st.data())
def test_arrays_score_as_crfsuite_does_under_any_constraints_and_evidence(nlp, sentences, data):
    sentence = data.draw(st.sampled_from([s for s in sentences if 1 < len(s.words) < 20]))
    size = len(sentence.words)
    constraints = data.draw(st.dictionaries(st.integers(1, size - 1), st.booleans()))
    evidence = data.draw(st.none() | st.tuples(*[st.floats(-30, 30)] * size))
    segmenter = nlp.get_pipe("edu_segmenter")._engine.model.segmenter
    assert_same_labelling(segmenter, replace(sentence, constraints=constraints, evidence=evidence))


@pytest.mark.parametrize("change", [{"pairing": False}, {"global_features": False}, {}])
def test_arrays_score_as_crfsuite_does_for_an_adapted_model_of_any_settings(sentences, change):
    examples = [LabelledSentence(s, frozenset(range(3, len(s.words), 4))) for s in sentences[:30]]
    featuriser = Featuriser(FeatureSettings(**change), {}, load_model("paper").segmenter)
    segmenter = fit_segmenter(examples, featuriser, FitSettings(max_iterations=10))
    for sentence in sentences[25:45]:
        assert_same_labelling(segmenter, sentence)


@pytest.mark.parametrize("name", ["compact", pytest.param("base", marks=pytest.mark.slow)])
def test_the_graph_without_rounding_is_benepars_forward_pass(name):
    encoder = load_encoder(name)
    network = load_network(encoder, None)
    reader = OnnxReader(EncoderWeights(encoder, None), Unrounded)
    window = reader.tokenizer(WORDS * 4)  # more spans than are scored at once
    with torch.no_grad():
        spans, tags = network.forward(network.batch([window]))
    reading = reader.read(window)
    upper = spans[0].numpy()[np.triu_indices(len(window))]
    np.testing.assert_allclose(reader.label_scores(reading.fenceposts), upper, atol=2e-3)
    np.testing.assert_allclose(reading.tag_scores, tags[0, 1:-1], atol=2e-3)
    np.testing.assert_allclose(reading.boundaries, network.read(window).boundaries, atol=2e-3)


def test_the_graph_of_an_encoder_without_a_chart_equals_torch():
    encoder = load_encoder("shallow")
    reader = OnnxReader(EncoderWeights(encoder, None), Unrounded)
    window = reader.tokenizer(WORDS)
    exact = load_network(encoder, None).read(window)
    np.testing.assert_allclose(reader.read(window).boundaries, exact.boundaries, atol=2e-3)


def test_the_largest_int8_products_do_not_overflow():
    graph = Graph(None)
    result = graph.product("rows", np.ones((32, 64), np.float32))
    session = session_for(onnx_file.model(graph.fields, {"rows": "float32"}, [result]))
    np.testing.assert_allclose(
        session.run(None, {"rows": np.ones((8, 64), np.float32)})[0], 64, 0.01
    )


@pytest.mark.parametrize("model", ["default", pytest.param("accurate", marks=pytest.mark.slow)])
def test_int8_moves_few_brackets_and_little_evidence(model):
    fast, exact = build(model=model), build(model=model)
    doc = fast(sample_text()[:2500])
    component = exact.get_pipe("edu_segmenter")
    stored = component._engine.model
    component._use(replace(stored, method=replace(stored.method, backend="torch")).to_files())
    pairs = list(zip(*(parsed_sentences(n, doc) for n in (fast, exact)), strict=True))
    brackets = sum((Confusion.of(a.tree.phrases, b.tree.phrases) for a, b in pairs), Confusion())
    gaps = np.concatenate([np.subtract(a.evidence, b.evidence) for a, b in pairs])
    assert brackets.prf()[2] > 0.97
    assert 0 < np.abs(gaps).mean() < 0.3


@pytest.mark.parametrize("model", ["default", "paper"])
def test_only_the_paper_model_runs_the_references(model, monkeypatch):
    from spacy_edu.encoding.benepar_api import ChartParser

    called = set()
    for owner, name in ((ChartParser, "forward"), (Crf, "label")):

        def spy(*arguments, name=name, method=getattr(owner, name)):  # noqa: B008
            called.add(name)
            return method(*arguments)

        monkeypatch.setattr(owner, name, spy)
    assert edus(build(model=model)(TEXT)) == EDUS
    assert called == ({"forward", "label"} if model == "paper" else set())


def test_the_device_that_spacy_prefers_gets_the_encoder(monkeypatch):
    """torch's "meta" device stands in for a GPU."""
    monkeypatch.setattr("spacy_edu.spacy_doc.blank.get_torch_default_device", lambda: "meta")
    network = build().get_pipe("edu_segmenter")._engine.finder.analyser.reader
    assert {parameter.device.type for parameter in network.parameters()} == {"meta"}
    fenceposts = network.fenceposts(torch.empty(5, 512, device="meta"))
    assert fenceposts.shape == (4, 256)
    spans = (torch.from_numpy(edges).to("meta") for edges in span_indices(3))
    assert network.span_scores(fenceposts, *spans).shape == (6, len(network.labels))


def test_the_default_model_imports_neither_benepar_nor_transformers():
    code = f"""
import sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("edu_segmenter")
nlp({TEXT!r})
print({{"benepar", "transformers", "onnxruntime"}} & set(sys.modules))
"""
    done = python("-c", code)
    assert (done.stdout.strip(), done.stderr) == ("{'onnxruntime'}", "")
