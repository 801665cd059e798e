"""The discourse parser under spaCy's own tools: `nlp.evaluate`, `spacy train` and `spacy.load`."""

import json
import lzma
import pickle

import pytest
import spacy
from helpers import ROOT, SAMPLE, python
from spacy.cli.train import train
from spacy.tokens import DocBin

import spacy_edu
from spacy_edu import EduError, EduWarning
from spacy_edu.data.discourse import DiscourseTree
from spacy_edu.models.resolve import load_parser
from spacy_edu.models.rst_model import PARSER_WEIGHTS, parser_files
from spacy_edu.pipeline.corpus import Corpus
from spacy_edu.spacy_doc.details import relations_in, set_tree, tree_in
from spacy_edu.storage.folders import write_folder

TREES = SAMPLE / "rst" / "lisp_nary"
MEASURES = "span", "nuclearity", "relation", "full"
RAIN = "We left because it rained."


def with_parser(nlp, **config):
    nlp.add_pipe("rst_parser", config=config)
    return nlp


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    """Give what `spacy-edu evaluate --json` says of the sample's trees."""
    from spacy_edu.cli.main import main

    path = tmp_path_factory.mktemp("scores") / "scores.json"
    assert main(["evaluate", str(TREES), "--json", "--output", str(path)]) == 0
    return json.loads(path.read_text())


def test_a_parser_alone_is_scored_over_gold_edus_as_the_command_does(reported):
    nlp = with_parser(spacy.blank("en"))
    scores = nlp.evaluate(list(Corpus(TREES)(nlp)))
    assert {name: scores[f"rst_{name}"] for name in MEASURES} == pytest.approx(
        reported["rst"]["all"], abs=1e-3
    )
    assert 0 < scores["rst_per_type"]["causal"]["f"] <= 1


def test_after_a_segmenter_it_is_scored_from_raw_text(reported):
    nlp = with_parser(spacy_edu.load())
    scores = nlp.evaluate(list(Corpus(TREES, raw_text=True)(nlp)))
    assert {name: scores[f"rst_{name}"] for name in MEASURES} == pytest.approx(
        reported["rst_raw"]["all"], abs=1e-3
    )
    assert scores["edu_f"] > 0.8


def test_a_gold_tree_never_reaches_the_parser_through_the_corpus(reported):
    nlp = with_parser(spacy.blank("en"), keep_tree=True)
    score = nlp.evaluate(list(Corpus(TREES)(nlp)))["rst_full"]
    assert score == pytest.approx(reported["rst"]["all"]["full"], abs=1e-3) and score < 1


def test_examples_without_trees_score_none_and_train_nothing():
    nlp = with_parser(spacy.blank("en"))
    examples, before = list(Corpus(SAMPLE / "dep")(nlp)), nlp.get_pipe("rst_parser").to_bytes()
    assert [nlp.evaluate(examples[:1])[f"rst_{name}"] for name in MEASURES] == [None] * 4
    nlp.initialize()
    with pytest.warns(EduWarning, match="rst_parser is not trained"):
        nlp.initialize(lambda: examples)
    assert nlp.get_pipe("rst_parser").to_bytes() == before


def test_a_released_pickle_is_scored_too():
    pickled = (ROOT / "tests" / "format2" / "pipeline.pickle.xz").read_bytes()
    nlp = pickle.loads(lzma.decompress(pickled))
    assert 0 < nlp.evaluate(list(Corpus(TREES)(nlp)))["rst_span"] < 1


@pytest.mark.parametrize("setting", [{"epochs": 0}, {"learning_rate": 5}])
def test_a_bad_training_setting_is_named(setting):
    nlp = with_parser(spacy.blank("en"))
    with pytest.raises(EduError, match=f"{next(iter(setting))} must lie"):
        nlp.get_pipe("rst_parser").initialize(lambda: Corpus(TREES)(nlp), **setting)


@pytest.mark.slow
def test_spacy_train_fits_the_parser_to_another_inventory(tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    for path in TREES.iterdir():
        (corpus / path.name).write_text(path.read_text().replace("causal-cause", "why"))
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    overrides["initialize.components.rst_parser.epochs"] = 12
    train(ROOT / "configs" / "rst_parser.cfg", tmp_path / "out", overrides=overrides)
    nlp = spacy.load(tmp_path / "out" / "model-best")
    assert nlp.meta["performance"]["rst_full"] > 0.5
    doc = nlp(RAIN)
    assert doc._.rst_tree.children[1].relation == "why"
    (binned,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    inventory = relations_in(binned.spans["edu"])
    assert ("why", "rst") in inventory and ("causal-cause", "rst") not in inventory
    assert len(inventory) > 5


def test_loading_with_another_model_setting_warns(tmp_path, recwarn):
    with_parser(spacy.blank("en")).to_disk(tmp_path)
    spacy.load(tmp_path, config={"components.rst_parser.keep_tree": True})
    assert not [warning for warning in recwarn if warning.category is EduWarning]
    with pytest.warns(EduWarning, match="model='accurate' has no effect"):
        spacy.load(tmp_path, config={"components.rst_parser.model": "accurate"})


def test_rs3_declares_every_relation_that_a_trained_parser_knows(tmp_path):
    shipped = load_parser("default")
    labels = [(nuclearity, f"my-{name}") for nuclearity, name in shipped.labels]
    weights = shipped.stored.files[PARSER_WEIGHTS]
    write_folder(tmp_path / "mine", parser_files(shipped.stored, labels, weights, "en"))
    nlp = with_parser(spacy_edu.load("fast"), model=str(tmp_path / "mine"))
    doc = nlp(RAIN)
    spacy_edu.write(doc, tmp_path / "a.spacy")
    sources = doc, spacy_edu.read(tmp_path / "a.spacy"), spacy_edu.segment(nlp, RAIN)
    for number, source in enumerate(sources):
        spacy_edu.write(source, tmp_path / f"{number}.rs3")
        (document,) = spacy_edu.read(tmp_path / f"{number}.rs3")
        names = {name for name, _ in document.originals.relations}
        assert names == {name for _, name in labels}


def test_parsing_a_docbin_again_adds_the_scores_that_it_lacked(cli):
    doc = with_parser(spacy_edu.load("fast"))(RAIN)
    set_tree(doc.spans["edu"], DiscourseTree(tree_in(doc.spans["edu"]).nodes))
    DocBin(docs=[doc]).to_disk("old.spacy")
    assert cli("parse", "old.spacy", "--output", "new.spacy")[0] == 0
    assert next(spacy_edu.read("new.spacy")).rst_tree.scores


def test_a_file_gives_its_tree_in_a_program_that_makes_no_pipeline():
    script = "import sys, spacy_edu as e; print(e.to_doc(next(e.read(sys.argv[1])))._.rst_tree)"
    assert python("-c", script, TREES).stdout.startswith("<RstNode root")


def test_the_parser_lists_its_relations(parsing):
    doc = parsing("We bought rolls, although we wanted bread.")
    used = {node.relation for node in doc._.rst_tree.walk() if node.nuclearity == "satellite"}
    assert used and used <= set(parsing.get_pipe("rst_parser").labels)
    assert used <= set(parsing.pipe_labels["rst_parser"])
