"""Comparing two annotations of discourse trees, by any inventory of relations."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import FERRY, document_with, random_tree

import spacy_edu
from spacy_edu.data.relations import GUM_RELATIONS
from spacy_edu.evaluation.measures import cohen_kappa
from spacy_edu.evaluation.parseval import Labels
from spacy_edu.evaluation.report import Report
from spacy_edu.rst.binary import Split, tree_from_splits

UNITS = ["We left", "as it rained.", "Ann stayed", "to read,", "she said."]
FIRST = "0 2 5 NN list; 0 1 2 NS cause; 2 4 5 NS source; 2 3 4 NS purpose"
SECOND = "0 2 5 NS list; 0 1 2 NS time; 2 3 5 NS purpose; 3 4 5 NS source"


def annotation(splits, texts=UNITS):
    """Make a document from splits, each written as: start, middle, end, nuclearity, relation."""
    fields = (split.split(maxsplit=4) for split in splits.split(";"))
    found = [Split(*map(int, numbers), roles, name) for *numbers, roles, name in fields]
    return document_with(tree_from_splits(found, len(texts)), texts)


def chain(relations):
    """Make a document in which each unit is a satellite of the one before."""
    count = len(relations) + 1
    splits = [Split(edu, edu + 1, count, "NS", name) for edu, name in enumerate(relations)]
    return document_with(tree_from_splits(splits, count))


def report_on(gold, predicted, **settings):
    report = Report(keeps_differences=True, **settings)
    report.add(gold, predicted)
    report.add_trees(gold, predicted)
    return report


@pytest.fixture
def compare(cli):
    """Give a function that compares two folders, whose trees differ in b and agree in a."""
    for folder, splits in (("first", FIRST), ("second", SECOND)):
        Path(folder).mkdir()
        spacy_edu.write(annotation(splits), f"{folder}/b.rs3")
        spacy_edu.write(chain(["cause"]), f"{folder}/a.rs3")
    return lambda *options: cli("evaluate", "first", "--predicted", "second", *options)


def test_every_tree_measure_on_a_case_small_enough_to_count():
    scores = report_on(annotation(FIRST), annotation(SECOND)).scores()
    # The spans 0-5, 0-2 and 2-5 are shared. Only "list" agrees, and not in its nuclearity.
    assert scores["rst"]["all"] == {"span": 0.75, "nuclearity": 0.5, "relation": 0.25, "full": 0}
    assert scores["rst_confusion"] == {
        "cause": {"time": 1},
        "list": {"list": 1},
        "source": {"purpose": 1},
    }
    assert scores["rst_kappa"] == {"shared_spans": 3, "nuclearity": 0, "relation": 0.25}
    # The last unit has another head, and the second another relation.
    assert scores["rst_dependencies"] == pytest.approx({"uas": 0.8, "las": 0.6})


def test_kappa_over_several_labels():
    pairs = {("a", "a"): 10, ("a", "b"): 4, ("b", "b"): 6, ("b", "c"): 2, ("c", "c"): 8}
    by_chance = (14 * 10 + 8 * 10 + 8 * 10) / 30**2
    assert cohen_kappa(pairs) == pytest.approx((0.8 - by_chance) / (1 - by_chance))
    assert (cohen_kappa({}), cohen_kappa({("a", "a"): 3})) == (None, 1)


def test_each_document_gets_its_tree_scores(compare):
    rows = json.loads(compare("--json")[1])["by_document"]
    assert [(row["edu_all_f"], row["rst"]["span"]) for row in rows] == [(1, 1), (1, 0.75)]
    lines = [line.split() for line in compare()[1].splitlines()]
    assert ["b", "75.0", "50.0", "25.0", "0.0", "80.0", "60.0"] in lines
    assert ["1", "cause", "1", ".", ".", ".", "1"] in lines  # the confusion table


def test_the_nodes_that_differ_are_listed_in_every_form(compare):
    scores = json.loads(compare("--json", "--differences")[1])
    nodes = scores["rst_differences"]
    assert scores["differences"] == []
    assert [(n["document"], n["kind"], n["first_edu"], n["last_edu"]) for n in nodes] == [
        ("b", "nuclearity", 1, 5),
        ("b", "relation", 1, 2),
        ("b", "relation", 3, 5),
        ("b", "missed", 3, 4),
        ("b", "spurious", 4, 5),
    ]
    missed = nodes[3]
    assert " ".join(UNITS)[missed["start_char"] : missed["end_char"]] == "Ann stayed to read,"
    assert (missed["gold"]["right"], missed["predicted"]) == ("to read,", None)
    assert (
        "b: units 1-2 [relation]\n"
        "  gold:      cause  N[We left] S[as it rained.]\n"
        "  predicted: time  N[We left] S[as it rained.]\n"
    ) in compare("--differences")[1]
    assert re.findall(r"<th>units (\S+)<br>", compare("--to", "html")[1]) == [
        f"{node['first_edu']}-{node['last_edu']}" for node in nodes
    ]


def test_the_page_shows_texts_and_relations_as_text(cli):
    for name, relation in (("a", '"><script>'), ("b", "<img src=x>")):
        document = annotation(f"0 1 2 NS {relation}", ["<script>x", "</td><img src=y>"])
        spacy_edu.write(document, f"{name}.rs3")
    page = cli("evaluate", "a.rs3", "--predicted", "b.rs3", "--to", "html")[1]
    assert "&lt;script&gt;x" in page and "<script" not in page and "<img" not in page


@given(st.integers(), st.integers(), st.integers(4, 12), st.integers(1, 3))
def test_the_differences_account_for_every_error(gold_seed, other_seed, count, roots):
    gold = document_with(random_tree(gold_seed, count, roots))
    report = report_on(gold, document_with(random_tree(other_seed, count)))
    nodes = [node for _, _, found in report.differences() for node in found]
    full = report.trees.counts().parseval["all", "full"]
    assert sum(node.gold is not None for node in nodes) == full.missed
    assert sum(node.predicted is not None for node in nodes) == full.spurious
    assert report_on(gold, gold).differences() == []


def test_trees_over_different_edus_are_compared_by_their_text():
    finer = annotation("0 2 3 NS cause; 0 1 2 NN list", ["We", "left", "as it rained."])
    report = report_on(annotation("0 1 2 NS cause", UNITS[:2]), finer)
    ((_, boundaries, (node,)),) = report.differences()
    assert (len(boundaries), node.kind, node.units()) == (1, "spurious", "unit 1")
    assert report.scores()["rst"]["all"]["full"] == pytest.approx(2 / 3)


def test_a_models_trees_get_the_same_report(cli):
    scores = json.loads(cli("evaluate", FERRY, "--model", "fast", "--json", "--differences")[1])
    wrong = sum(node["gold"] is not None for node in scores["rst_differences"])
    assert scores["by_document"][0]["rst"]["full"] == pytest.approx(1 - wrong / 11)
    assert scores["rst_labels"] == "gum" and scores["rst_raw_dependencies"]["uas"] > 0


@pytest.mark.parametrize(
    ("gold", "predicted", "inventory", "labels"),
    [
        ("causal-cause my-own joint-list", "", "gum", "causal my-own joint"),
        ("causal joint", "causal-cause joint-list", "gum", "causal joint causal joint"),
        ("elaboration-additional List example-e", "", "rst-dt", "elaboration joint elaboration"),
        (
            "contrast joint",
            "concession temporal-after",
            "rst-dt",
            "contrast joint contrast temporal",
        ),
        ("elaboration-additional claim proof", "", "fine", "elaboration-additional claim proof"),
        ("concession antithesis evaluation-n", "", "fine", "concession antithesis evaluation-n"),
        ("concession", "elaboration-additional mode-means", "fine", ""),
    ],
)
def test_classes_are_those_of_the_gold_inventory(gold, predicted, inventory, labels):
    chosen = Labels().resolved(gold.split(), predicted.split())
    names = f"{gold} {predicted}".split()
    assert chosen.name == inventory
    assert [chosen.by_relation(names)[name] for name in names] == (labels.split() or names)


def test_all_of_gums_relations_make_15_classes():
    names = [name for name, _ in GUM_RELATIONS]
    assert len(set(Labels().resolved(names, names).by_relation(names).values())) == 15


@pytest.mark.parametrize(("choice", "expected"), [("classes", 1), ("rst-dt", 1), ("fine", 0.5)])
def test_labels_chooses_between_classes_and_full_names(cli, choice, expected):
    spacy_edu.write(chain(["elaboration-additional", "purpose"]), "a.dis")
    spacy_edu.write(chain(["elaboration-set-member-e", "Purpose"]), "b.dis")
    out = cli("evaluate", "a.dis", "--predicted", "b.dis", "--labels", choice, "--json")[1]
    assert json.loads(out)["rst"]["all"]["relation"] == expected


def test_an_underscore_matches_a_space():
    scores = report_on(chain(["Volitional cause"]), chain(["volitional_cause"])).scores()
    assert (scores["rst"]["all"]["full"], list(scores["rst_by_relation"])) == (
        1,
        ["volitional cause"],
    )


@pytest.mark.parametrize(
    "content",
    [
        "# mine\ncause  setting\n\nTime setting\n",
        "\ufeffrelation;class\r\ncause;setting\r\ntime;setting\r\n;\r\n",
        '"cause", "the setting"\ntime\tthe setting',
        '{"cause": "setting", "time": "setting"}',
    ],
)
def test_a_file_maps_relations_and_the_rest_are_named(compare, content):
    Path("map.txt").write_bytes(content.encode())
    _, out, errors = compare("--labels", "map.txt", "--json")
    assert json.loads(out)["rst"]["all"]["relation"] == pytest.approx(3 / 5)
    assert "map.txt lacks list, source, purpose." in errors


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "--labels must be classes, fine, gum, rst-dt or a file"),
        ("", "maps no relations"),
        ("cause setting\ntime\n", "line 2: expected two names"),
        ("cause a\nCause b\n", "line 2: 'Cause' has two labels"),
        ('{"setting": ["cause"]}', "no JSON object of names"),
        ('{"cause": ', "broken JSON"),
    ],
)
def test_a_bad_file_of_labels_is_refused(compare, content, cause):
    if content is not None:
        Path("map.txt").write_text(content)
    code, out, errors = compare("--labels", "map.txt")
    assert (code, out) == (1, "") and cause in errors


def test_the_report_does_not_replace_the_file_of_labels(compare):
    Path("map.txt").write_text("cause setting")
    assert compare("--labels", "map.txt", "--output", "map.txt")[0] == 1
    assert Path("map.txt").read_text() == "cause setting"
