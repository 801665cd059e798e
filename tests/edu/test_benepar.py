"""Constituency trees from our encoder, a benepar model or a Doc, each checked against benepar."""

import shutil
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
import spacy
import torch
import transformers
from helpers import EDUS, HARD_INPUTS, SAMPLE, TEXT, assert_guarantees, build, edus
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from tiny_benepar import LEARNT_TEXT, NORMALISED_TREE

from spacy_edu import EduError
from spacy_edu.data.syntax_tree import read_brackets
from spacy_edu.edu.syntax.benepar_models import ExportedBeneparParser, load_benepar
from spacy_edu.edu.syntax.chart import best_tree
from spacy_edu.encoding.backends import load_network
from spacy_edu.encoding.benepar_api import ChartParser
from spacy_edu.models.resolve import load_encoder
from spacy_edu.training.saving import export_benepar

pytestmark = [
    pytest.mark.benepar_versions,
    pytest.mark.filterwarnings("ignore:.*torch_struct.*arg_constraints"),
]
needs_benepar_pipe = pytest.mark.skipif(
    not transformers.__version__.startswith("4."), reason="benepar's pipe needs transformers 4"
)
WORDS = "The unhurried ferry left before we arrived .".split()


@pytest.fixture(scope="module")
def network():
    return load_network(load_encoder("compact"), None)


@pytest.fixture(scope="module")
def exported(network, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    export_benepar(network, folder)
    return folder


def syntax_trees(nlp, text):
    doc = nlp(text)
    return nlp.get_pipe("edu_segmenter").parse(doc)


def with_benepar_pipe(folder, **config):
    """Build a pipeline in which benepar's spaCy component runs before the segmenter."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("benepar", config={"model": str(folder)})
    return build(nlp, **config)


def test_a_window_of_one_sentence_equals_benepars_forward_pass(network, exported):
    stock = load_benepar(str(exported))
    assert type(stock).forward is type(network).forward is ChartParser.forward
    example = SimpleNamespace(words=WORDS, space_after=[True] * len(WORDS), tree=None)
    with torch.no_grad():
        spans, tags = stock.forward(stock.pad_encoded([stock.encode(example)]))
        vectors = network.word_vectors([network.tokenizer(WORDS)])[0]
        upper = spans[0][tuple(torch.triu_indices(len(WORDS), len(WORDS)))]
        ours = network.label_scores(network.fenceposts(vectors).numpy())
        np.testing.assert_allclose(ours, upper, atol=1e-3, rtol=0)
        torch.testing.assert_close(network.f_tag(vectors), tags[0], atol=1e-3, rtol=0)


# With the low mean, few spans score above 0, and so they often fit in one tree without a search.
@given(st.integers(1, 9), st.integers(0, 10_000), st.sampled_from([-0.5, -1.8]))
def test_our_decoder_finds_benepars_tree(length, seed, mean):
    from benepar.decode_chart import ChartDecoder

    labels = ["", "NP", "S::VP", "PP"]
    scores = np.random.default_rng(seed).normal(mean, size=(length, length, 4)).astype("float32")
    scores[..., 0] = 0
    decoder = ChartDecoder({label: i for i, label in enumerate(labels)})
    theirs = decoder.tree_from_scores(scores, [("w", "NN")] * length)
    ours = best_tree(scores[np.triu_indices(length)], labels, ["NN"] * length)
    assert ours == next(read_brackets(str(theirs), ""))[1]


def test_the_exported_parser_gives_the_builtin_trees(exported):
    text = " ".join(WORDS)
    with_benepar = build(model="paper", parser=str(exported))
    assert syntax_trees(with_benepar, text) == syntax_trees(build(model="paper"), text)
    assert edus(with_benepar(TEXT)) == EDUS


@pytest.mark.parametrize("model", ["default", "paper"])
def test_a_t5_folder_gives_its_trees_normalised(t5_folder, model):
    assert syntax_trees(build(model=model, parser=str(t5_folder)), LEARNT_TEXT) == [NORMALISED_TREE]


def test_a_downloaded_model_is_found_by_name(t5_folder, tmp_path, monkeypatch):
    shutil.copytree(t5_folder, tmp_path / "models" / "benepar_tiny")
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    assert syntax_trees(build(parser="benepar_tiny"), LEARNT_TEXT) == [NORMALISED_TREE]


def test_a_missing_model_says_how_to_download_it(monkeypatch):
    monkeypatch.setattr("nltk.data.path", [])
    with pytest.raises(EduError, match=r"benepar\.download\('benepar_en3'\)"):
        build(parser="benepar_en3")(TEXT)


def test_text_that_crashes_benepar_is_parsed_all_the_same(t5_folder, exported):
    for folder in (t5_folder, exported):
        nlp = build(model="paper", parser=str(folder))
        for text in [*(row["text"][:3000] for row in HARD_INPUTS), "It ends in \u0301 \ufffd"]:
            doc = nlp.make_doc(text)
            for token in doc[1:]:
                token.is_sent_start = False
            assert_guarantees(nlp(doc))


def test_a_saved_pipeline_notices_another_benepar_model(t5_folder, tmp_path):
    folder = shutil.copytree(t5_folder, tmp_path / "parser")
    build(parser=str(folder)).to_disk(tmp_path / "pipeline")
    assert syntax_trees(spacy.load(tmp_path / "pipeline"), LEARNT_TEXT) == [NORMALISED_TREE]
    # Checkpoints from before transformers 4.31 hold this key.
    weights = torch.load(folder / "benepar_model.bin")
    weights["pretrained_model.embeddings.position_ids"] = torch.arange(3)
    torch.save(weights, folder / "benepar_model.bin")
    assert syntax_trees(build(parser=str(folder)), LEARNT_TEXT) == [NORMALISED_TREE]
    with pytest.raises(EduError, match="is not the one that this model was saved with"):
        spacy.load(tmp_path / "pipeline")(TEXT)


@pytest.mark.slow
def test_a_model_for_another_language_uses_the_benepar_model_that_it_was_given(
    cli, t5_folder, tmp_path
):
    arguments = ["train", SAMPLE / "dep", "--output", "de", "--base", "paper", "--lang", "de"]
    code, _, errors = cli(*arguments)
    assert code == 1 and "--parser" in errors
    assert cli(*arguments, "--parser", t5_folder)[0] == 0
    assert not list((tmp_path / "de").glob("*.safetensors"))
    german = build(spacy.blank("de"), model="de")
    assert syntax_trees(german, LEARNT_TEXT) == [NORMALISED_TREE]
    assert len(list(german("Wir gehen. Es regnet.").sents)) == 2
    with pytest.raises(EduError, match="language 'de'"):
        build(model="de")


def test_parser_doc_needs_constituency_trees_on_the_doc():
    with pytest.raises(EduError, match="Add benepar's pipe before"):
        build(parser="doc")(TEXT)


@needs_benepar_pipe
@pytest.mark.parametrize("parser", ["auto", "doc", "builtin"])
def test_the_parse_that_benepars_pipe_left_is_used(t5_folder, parser):
    trees = syntax_trees(
        with_benepar_pipe(t5_folder, parser=parser), f"{LEARNT_TEXT} {LEARNT_TEXT}"
    )
    assert (trees == [NORMALISED_TREE] * 2) == (parser != "builtin")


@needs_benepar_pipe
@pytest.mark.parametrize("model", ["default", "paper"])
def test_benepars_pipe_runs_our_exported_parser_before_us(exported, model):
    nlp = with_benepar_pipe(exported, model=model, parser="doc")
    assert edus(nlp(TEXT)) == EDUS
    doc = nlp("Getting there\n\nWe left  because it\nrained.")
    assert edus(doc) == ["Getting there", "We left", "because it\nrained."]


@pytest.mark.parametrize(
    ("language", "spaces"),
    [("de", [False, True]), ("zh", [False, False]), ("ar", [True, True]), ("he", [True, True])],
)
@pytest.mark.slow
def test_words_are_spaced_as_a_languages_benepar_model_was_trained(t5_folder, language, spaces):

    nlp = build(spacy.blank(language), parser=str(t5_folder))
    doc = Doc(nlp.vocab, ["yes", ",", "no"], sent_starts=[True, False, False])
    with patch.object(ExportedBeneparParser, "encode", autospec=True) as encode:
        encode.side_effect = ChartParser.encode
        nlp(doc)
    assert encode.call_args.args[1].space_after == [*spaces, False]
