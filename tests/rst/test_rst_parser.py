"""The discourse parser, and what users do with its trees."""

import gc
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
from helpers import SAMPLE, TEXT, build, python, read_one, run_project, sample_text
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

import spacy_edu
from spacy_edu import EduError, EduWarning
from spacy_edu.models.resolve import SHIPPED, load_parser
from spacy_edu.rst import parser as parser_module
from spacy_edu.rst import units as gaps
from spacy_edu.rst.binary import Split, tree_from_splits
from spacy_edu.spacy_doc.conversion import document_of
from spacy_edu.spacy_doc.details import set_tree

TREES = SAMPLE / "rst" / "lisp_nary"
RAIN = "We left because it rained."


def nodes(root):
    return [(node.span.text, node.nuclearity, node.relation) for node in root.walk()]


def assert_is_a_tree_of_the_edus(doc):
    """Check that each node's children fit together, and that the leaves are the EDUs."""
    pending, leaves = [doc._.rst_tree], []
    while pending:
        node = pending.pop()
        roles = [(child.nuclearity, child.relation) for child in node.children]
        assert len(roles) != 1 and (len(set(roles)) <= 1 or roles.count(("nucleus", "span")) == 1)
        pending += reversed(node.children)
        leaves += [] if roles else [node.span]
    assert leaves == doc._.edus


def test_the_tree_of_a_sentence_keeps_its_doc_alive(parsing):
    root = parsing(RAIN)._.rst_tree
    gc.collect()
    assert nodes(root) == [
        (RAIN, None, None),
        ("We left", "nucleus", "span"),
        ("because it rained.", "satellite", "causal-cause"),
    ]
    assert parsing(" ")._.rst_tree is None and parsing("Hello.")._.rst_tree.children == []


@given(st.lists(st.sampled_from([RAIN, "# Plans", "- a coat", "```\nx\n```", "?!", "\n", "<b>"])))
def test_any_text_gets_one_tree_over_its_edus(parsing, lines):
    assert_is_a_tree_of_the_edus(parsing("\n".join([*lines, "Bye."])))


@pytest.mark.slow
def test_the_accurate_parser_finds_a_cause_and_a_condition():
    nlp = spacy_edu.load()
    nlp.add_pipe("rst_parser", config={"model": "accurate"})
    roots = [nlp(text)._.rst_tree for text in (RAIN, "If it rains, we will leave.")]
    assert [[node.relation for node in root.children] for root in roots] == [
        ["span", "causal-cause"],
        ["contingency-condition", "span"],
    ]


def test_a_tree_survives_storing_and_processes(parsing):
    doc = parsing(TEXT)
    (binned,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(parsing.vocab)
    copies = [binned, Doc(parsing.vocab).from_bytes(doc.to_bytes()), doc.copy()]
    for copy in (*copies, *parsing.pipe([TEXT] * 2, n_process=2)):
        assert nodes(copy._.rst_tree) == nodes(doc._.rst_tree)


@pytest.mark.slow
def test_a_pipeline_survives_saving_and_runs_without_torch(parsing, tmp_path):
    expected = nodes(parsing(TEXT)._.rst_tree)
    assert nodes(pickle.loads(pickle.dumps(parsing))(TEXT)._.rst_tree) == expected
    parsing.to_disk(tmp_path)
    script = (
        "import sys; sys.modules['torch'] = None; import spacy\n"
        f"print(spacy.load(sys.argv[1])({RAIN!r})._.rst_tree.children[1].relation)"
    )
    assert python("-c", script, tmp_path).stdout.strip() == "causal-cause"


def test_it_takes_the_users_own_edus_and_says_what_it_lacks():
    nlp = spacy.blank("en")
    nlp.add_pipe("rst_parser", config={"spans_key": "mine"})
    doc = nlp.make_doc(RAIN)
    with pytest.raises(EduError, match=r"no EDUs in doc.spans\['mine'\]"):
        nlp(doc)
    doc.spans["mine"] = [doc[2:], doc[:2]]
    assert [node.span for node in nlp(doc)._.rst_tree.children] == [doc[:2], doc[2:]]
    doc.spans["mine"].append(doc[1:3])
    assert doc._.rst_tree is None
    with pytest.raises(EduError, match="overlap at token 1"):
        nlp(doc)
    with pytest.raises(EduError, match="holds no discourse parser"):
        build().add_pipe("rst_parser", config={"model": str(SHIPPED / "encoders" / "shallow")})


def test_segmenting_anew_drops_the_tree_and_says_so(parsing, nlp):
    with pytest.warns(EduWarning, match="tree is dropped"):
        assert nlp(parsing(RAIN))._.rst_tree is None


def test_it_reads_what_the_layout_knows(ready):
    document = document_of(
        ready("# Plans\n\nWe **left** because it rained. It hailed.\n\n- a coat")
    )
    found = gaps.units_of(document)
    assert [(" ".join(unit.words), unit.gap, gaps.KINDS[unit.kind]) for unit in found] == [
        ("Plans", gaps.BEFORE_HEADING, "heading"),
        ("We left", gaps.AFTER_HEADING, "paragraph"),
        ("because it rained .", gaps.IN_SENTENCE, "paragraph"),
        ("It hailed .", gaps.SENTENCE, "paragraph"),
        ("a coat", gaps.BLOCK, "item"),
    ]


def test_a_long_text_is_parsed_in_parts_of_bounded_size(parsing, monkeypatch):
    sizes, best_shape = [], parser_module.best_shape
    monkeypatch.setattr(parser_module, "MOST_EDUS_AT_ONCE", 8)
    monkeypatch.setattr(
        parser_module,
        "best_shape",
        lambda s, e: sizes.append(e[-1]) or best_shape(s, e),
    )
    assert_is_a_tree_of_the_edus(parsing(sample_text()))
    assert len(sizes) > 10 and max(sizes) <= 8


@pytest.fixture
def root(nlp):
    doc = nlp.make_doc("The plan, announced on Friday, failed because nobody read it. We left.")
    doc.spans["edu"] = [doc[:3], doc[3:7], doc[7:8], doc[8:13], doc[13:]]
    splits = [(0, 4, 5, "NS", "result"), (0, 3, 4, "NS", "cause"), (0, 2, 3, "NN", "same-unit")]
    splits = [Split(*split) for split in (*splits, (0, 1, 2, "NS", "attribute"))]
    set_tree(doc.spans["edu"], tree_from_splits(splits, 5))
    return doc._.rst_tree


def test_dependencies_give_each_edus_head(root):
    found = [(head and head.text, relation) for _, head, relation in root.dependencies()]
    relations = ["attribute", "same-unit", "cause", "result"]
    assert found == [(None, None), *(("The plan,", relation) for relation in relations)]
    assert [link.relation for link in root.children[1].dependencies()] == [None]


def test_a_split_unit_is_joined(root):
    texts = ["The plan failed", "announced on Friday,", "because nobody read it.", "We left."]
    assert [unit.text for unit in root.joined_units()] == texts
    assert [edu.text for edu in root.joined_units()[0].edus] == ["The plan,", "failed"]


def test_jupyter_draws_a_tree_with_its_text_as_text(parsing):
    page = parsing("We typed <script> because it rained.")._.rst_tree._repr_html_()
    assert 'class="arc ' in page and "&lt;script&gt;" in page and "<script>" not in page


def test_the_command_writes_the_components_tree_here_or_in_processes(cli, parsing):
    Path("a.txt").write_text(TEXT)
    assert cli("parse", "a.txt", "--output", "a.rs3") == (0, "", "")
    assert read_one("a.rs3").rst_tree == document_of(parsing(TEXT)).rst_tree
    alone, shared = (cli("parse", SAMPLE / "dep", "--to=jsonl", *j) for j in ([], ["--jobs=2"]))
    assert alone == shared and alone[1].count('"rst_tree"') == 8
    assert "cannot hold trees" in cli("parse", "a.txt", "--to", "edus")[2]


def test_the_command_keeps_given_edus_unless_told_not_to(cli):
    Path("a.edus").write_text("We\nleft because it rained.")
    assert cli("parse", "a.edus")[1].count("_!We_!") == 1
    assert cli("parse", "a.edus", "--resegment")[1].count("_!We left_!") == 1


def test_evaluate_scores_trees_over_gold_edus_and_from_raw_text(cli):
    scores = json.loads(cli("evaluate", TREES, "--json")[1])
    assert 0.5 < scores["rst"]["all"]["span"] < 1 and 0.4 < scores["rst_raw"]["all"]["span"] < 1
    assert scores["rst_by_relation"]["causal"]["gold"] > 0


@pytest.mark.slow
def test_train_parser_learns_a_corpus_with_its_own_relations(cli):
    Path("mine").mkdir()
    for path in TREES.iterdir():
        Path("mine", path.name).write_text(path.read_text().replace("causal-cause", "why"))
    code, output, _ = cli("train-parser", "mine", "--dev", "mine", "--epochs", 12, "--output", "p")
    assert code == 0 and "before training" in output and "after training" in output
    Path("a.txt").write_text(RAIN)
    assert "(rel2par why)" in cli("parse", "a.txt", "--rst-model", "p")[1]
    assert "no discourse tree" in cli("train-parser", SAMPLE / "dep", "--output", "q")[2]


@pytest.mark.slow
def test_the_workflows_train_a_parser_on_gum_and_on_rst_dt(project):
    settings = "epochs = 1\nlearning_rate = 0.0001\n"
    for name, start in (("teacher", 'encoder = "shallow"'), ("default", 'start = "default"')):
        (project / f"configs/parser_{name}.cfg").write_text(f"[parser]\n{start}\n{settings}")
    (project / "training" / "teacher").mkdir(parents=True)
    (project / "assets" / "text").mkdir()
    (project / "assets" / "text" / "weather.txt").write_text(RAIN)
    run_project(project, "fetch", gum="assets/sample")
    for step in ("convert-for-weights", "train-tree-teacher", "teach-trees"):
        run_project(project, step)
    assert "Parseval" in run_project(project, "rebuild-parser")
    shipped = load_parser(str(project / "spacy_edu/weights/parsers/default"))
    assert ("NS", "causal-cause") in shipped.labels and shipped.calibration
    assert "weather" in shipped.ancestry.texts
    for part in ("TRAINING", "TEST"):
        shutil.copytree(TREES, project / "mine" / part)
    run_project(project, "rst-dt-parser", rst_dt="mine", rst_model="training/parser_default")
    adapted = load_parser(str(project / "training/parser_rst_dt"))
    assert ("NS", "elaboration") in adapted.labels and adapted.calibration is None
    assert not np.allclose(shipped.weights()["words"], adapted.weights()["words"])
    assert np.allclose(shipped.weights()["words"], adapted.weights()["words"], atol=0.1)
