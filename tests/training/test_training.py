"""Training and adapting a segmenter, and the parts that an encoder's training is made of."""

from dataclasses import replace

import pytest
import spacy
import srsly
import torch
from helpers import EDUS, SAMPLE, TEXT, build, edus, sample_examples
from safetensors.torch import save
from spacy.training import Example

from spacy_edu import EduError, read
from spacy_edu.data.document import edus_from_starts
from spacy_edu.encoding.encoder import Encoder, fingerprint
from spacy_edu.encoding.weights import EncoderWeights
from spacy_edu.models.resolve import load_encoder, load_model
from spacy_edu.pipeline.corpus import example_of
from spacy_edu.storage.folders import write_folder
from spacy_edu.storage.model_files import ModelFiles
from spacy_edu.training.adapter import AdaptedLinear
from spacy_edu.training.loop import checkpoint_beside
from spacy_edu.training.reserve import genre, reserved_names


def trained(examples=None, **settings):
    """Train a pipeline with these `initialize` settings, by default on the sample corpus."""
    nlp = build()
    nlp.config["initialize"]["components"]["edu_segmenter"] = settings
    nlp.initialize(lambda: examples or sample_examples(nlp))
    return nlp


def test_a_bare_initialize_leaves_the_model_alone():
    nlp = build()
    before = nlp.get_pipe("edu_segmenter").to_bytes()
    nlp.initialize()
    assert nlp.get_pipe("edu_segmenter").to_bytes() == before


def test_training_data_without_edus_says_what_to_do():
    nlp = spacy.blank("en")
    bare = Example.from_dict(nlp.make_doc(TEXT), {})
    with pytest.raises(EduError, match=r"training data has no EDUs in doc\.spans\['edu'\]"):
        trained([bare])
    with pytest.raises(EduError, match="Training document 9 has no EDUs"):
        trained([*sample_examples(nlp), bare])


def test_pairing_and_global_features_can_be_switched_off(tmp_path):
    nlp = trained(adapt=False, pairing=False, global_features=False, evidence=False)
    nlp.to_disk(tmp_path)
    segmenter = load_model(str(tmp_path)).segmenter
    assert segmenter.second is None
    assert "left.tag=," not in segmenter.first.weights and segmenter.first.weights["right.tag=IN"]
    assert edus(spacy.load(tmp_path)(TEXT)) == edus(nlp(TEXT))


@pytest.mark.slow
def test_adapting_learns_new_guidelines_and_keeps_the_rest():
    def without_attributions(document):
        starts = [e.start for e in document.edus if not document.text.startswith("that ", e.start)]
        return replace(document, edus=edus_from_starts(document.text, starts))

    blank = spacy.blank("en")
    examples = [example_of(blank, without_attributions(d)) for d in read(SAMPLE / "dep")]
    text = "The mayor said that the road would close because it was unsafe."
    assert len(edus(build()(text))) == 3
    assert edus(trained(examples * 8)(text)) == [
        "The mayor said that the road would close",
        "because it was unsafe.",
    ]


def test_evidence_is_not_weighed_on_documents_that_the_encoder_learnt(tmp_path):
    files = dict(load_encoder("compact").to_files().files)
    learnt = [fingerprint(document.text.split()) for document in read(SAMPLE / "dep")]
    settings = srsly.json_loads(files["encoder.json"]) | {"learnt_documents": learnt}
    write_folder(
        tmp_path, ModelFiles(files | {"encoder.json": srsly.json_dumps(settings).encode()})
    )
    with pytest.raises(EduError, match="trained on all of these documents"):
        trained(adapt=False, encoder=str(tmp_path))


def test_a_model_is_fitted_anew_after_its_encoder_was_replaced(model_folder):
    next(model_folder.glob("encoder-*.safetensors")).unlink()
    config = {"components": {"edu_segmenter": {"factory": "edu_segmenter"}}}
    config["components"]["edu_segmenter"]["model"] = str(model_folder)
    config["nlp"] = {"lang": "en", "pipeline": ["edu_segmenter"]}
    nlp = spacy.util.get_lang_class("en").from_config(config)
    segmenter = nlp.get_pipe("edu_segmenter")
    segmenter.initialize(lambda: sample_examples(nlp), adapt=False, encoder="compact")
    assert edus(nlp(TEXT)) == EDUS


def test_the_value_beside_evidence_is_checked_and_stored(tmp_path):
    with pytest.raises(EduError, match="must lie above 0 and be at most 1, got 40"):
        trained(value_beside_evidence=40)
    trained(adapt=False, value_beside_evidence=1).to_disk(tmp_path)
    assert load_model(str(tmp_path)).segmenter.featuriser.rules.value_beside_evidence == 1


def test_some_of_each_genre_is_reserved_whatever_the_order():
    names = [f"GUM_{kind}_{i}" for kind, n in (("news", 20), ("vlog", 3)) for i in range(n)]
    reserved = reserved_names(names)
    assert sorted(map(genre, reserved)) == ["news", "news", "news", "vlog"]
    assert reserved_names(names[::-1]) == reserved


def test_a_stored_adapter_computes_what_the_trained_one_did():
    torch.manual_seed(0)
    adapted, inputs = AdaptedLinear(torch.nn.Linear(6, 4), 2, None), torch.randn(2, 3, 6)
    torch.nn.init.normal_(adapted.up)
    weights = save({f"layer.{name}": weight for name, weight in adapted.state_dict().items()})
    files = {**load_encoder("compact").to_files().files, "encoder.safetensors": weights}
    stored = EncoderWeights(Encoder.from_files(ModelFiles(files)), None)
    merged = [torch.tensor(stored.weight(f"layer.{name}")) for name in ("weight", "bias")]
    torch.testing.assert_close(adapted(inputs), torch.nn.functional.linear(inputs, *merged))


def test_a_model_may_have_no_syntax_and_says_what_it_lacks(tmp_path):
    trained(adapt=False, syntax="none").to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert edus(nlp(TEXT)) == EDUS
    for method in ("parse", "explain"):
        with pytest.raises(EduError, match=f"{method} needs trees"):
            getattr(nlp.get_pipe("edu_segmenter"), method)(nlp(TEXT))


@pytest.mark.parametrize(("backend", "evidence"), [("onnx", False), ("torch", True)])
def test_the_back_end_is_apart_from_the_evidence(backend, evidence):
    nlp = trained(adapt=False, backend=backend, evidence=evidence)
    assert edus(nlp(TEXT)) == EDUS
    analyser = nlp.get_pipe("edu_segmenter")._engine.finder.analyser
    assert analyser.runs_on_torch == (backend == "torch")


def test_int8_products_give_nearly_the_values_and_gradients_of_float32():

    torch.manual_seed(0)
    frozen, inputs = torch.nn.Linear(64, 32), torch.randn(2, 16, 64)
    inputs[..., 3] *= 30  # a huge feature with small weights, as RoBERTa has
    frozen.weight.data[:, 3] /= 30
    inputs.requires_grad_()
    results = []
    for usual_inputs in (None, inputs.detach()[0]):
        outputs = AdaptedLinear(frozen.requires_grad_(False), 0, usual_inputs)(inputs)
        results.append((outputs, *torch.autograd.grad(outputs.square().sum(), inputs)))
    for exact, rounded in zip(*results, strict=True):
        assert 0 < (exact - rounded).norm() < 0.03 * exact.norm()


def test_a_checkpoint_outlasts_only_a_stopped_run_and_serves_only_that_run(tmp_path):
    output = tmp_path / "new" / "model"
    with pytest.raises(KeyboardInterrupt), checkpoint_beside(output, "recipe") as checkpoint:
        checkpoint.write_text("state")
        raise KeyboardInterrupt
    with checkpoint_beside(output, "another recipe") as checkpoint:
        assert not checkpoint.exists()
    with checkpoint_beside(output, "recipe") as checkpoint:
        assert checkpoint.read_text() == "state"
    with checkpoint_beside(None, "recipe") as checkpoint:
        assert checkpoint is None
    assert not list(output.parent.iterdir())
