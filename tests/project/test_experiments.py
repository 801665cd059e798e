"""The experiments on the sample corpus, and their measures on cases that can be counted."""

import json
import shutil
from dataclasses import astuple

import pytest
from helpers import ROOT, SAMPLE

from benchmarks.experiments.__main__ import main
from benchmarks.experiments.corpus_splits import parsed_split
from benchmarks.experiments.reranker import oracle
from benchmarks.experiments.rst_parseval import rst_parseval
from benchmarks.experiments.schedule import run_experiments
from benchmarks.experiments.systems import Design, System
from benchmarks.experiments.workspace import Workspace
from benchmarks.pages import GENERATED
from benchmarks.publish import publish
from benchmarks.resampling import difference, f1_interval
from spacy_edu import read
from spacy_edu.edu.fitting import fit_segmenter
from spacy_edu.evaluation.measures import Confusion
from spacy_edu.project import gum, rst
from spacy_edu.rst.binary import Split

# Three EDUs of two words each. The first two make one sentence.
GOLD = [Split(0, 4, 6, "NN", "joint"), Split(0, 2, 4, "NS", "causal")]
SENTENCES = [0, 4]


def counts(*predicted):
    """Give the numbers of found, spurious and missed nodes, for each measure."""
    return {key: astuple(c)[:3] for key, c in rst_parseval(GOLD, predicted, SENTENCES).items()}


def test_labels_count_only_in_their_own_measures():
    found = counts((0, 4, 6, "NS", "joint"), (0, 2, 4, "NS", "purpose"))
    assert found["text span"] == (4, 0, 0)
    assert found["text nuclearity"] == (3, 1, 1)  # C became a satellite
    assert found["text relation"] == (2, 2, 2)  # B's changed, and AB's is now "span"
    assert found["intra span"] == found["multi span"] == (2, 0, 0)  # A and B; AB and C


def test_a_unit_counts_at_the_level_where_it_is_joined():
    found = counts((0, 2, 6, "NS", "causal"), (2, 4, 6, "NN", "joint"))
    assert (found["intra span"], found["multi span"]) == ((0, 0, 2), (1, 3, 1))
    assert found["text span"] == (3, 1, 1)


def test_trees_over_other_edus_are_aligned_by_words():
    assert counts(GOLD[0])["text relation"] == (2, 0, 2)
    assert counts(GOLD[0], (0, 1, 4, "NS", "causal"))["text span"] == (2, 2, 2)


def test_randomisation_gives_the_chance_that_can_be_counted():
    better, worse = [Confusion(9, 1, 1)] * 4, [Confusion(8, 2, 2)] * 4
    # Of the 16 ways to swap four documents, two give so large a difference.
    assert difference(better, worse) == pytest.approx({"difference": 10, "p": 2 / 16}, abs=0.01)
    assert difference(better, better)["p"] == 1
    assert f1_interval(better[:1] + worse[:1]) == (80, 90)


def test_an_oracle_sees_only_the_first_candidates():
    candidates = [[([False, False], 0.6), ([False, True], 0.3), ([True, True], 0.1)]]
    found = [oracle([[True, True]], candidates, n)[0] for n in (1, 2, 3)]
    assert found == [labels for labels, _ in candidates[0]]


@pytest.mark.slow
def test_the_experiments_run_on_the_sample_resume_and_are_published(tmp_path):
    gum.convert(SAMPLE, tmp_path)
    rst.convert_gum(SAMPLE, tmp_path, tmp_path / "trees")
    corpus = [tmp_path / "trees" / f"{split}.spacy" for split in ("train", "dev", "test")]
    output = tmp_path / "experiments"
    options = zip(("train", "dev", "test", "output"), [*corpus, output], strict=True)
    main([f"--{name}={path}" for name, path in options])
    results = json.loads((output / "experiments.json").read_text())
    assert results["corpus"]["test"] == [1, 5, 11, 6]
    assert len(results["ablations"]) == 12 and len(results["parsers"]) == 3
    assert results["ablations"]["CRF"]["test"]["B"][2] > 50
    assert {sum(table.values()) for table in results["errors"].values()} == {
        sum(len(d.tokens) - 5 for d in read(SAMPLE / "dep" / "*market*"))
    }
    assert results["propagation"]["segmentations"]["gold"]["text span"]["f1"] > 60
    assert (output / "experiments.png").read_bytes().startswith(b"\x89PNG")
    assert "Both weaker models are wrong" in (output / "sentences.txt").read_text()

    workspace = Workspace(*corpus, output)
    steps = {path: path.read_bytes() for path in workspace.steps.rglob("*.*")}
    lost = list(workspace.steps.glob("SVM-on-paper/*"))
    shutil.rmtree(lost[0].parent)
    kept = {path: path.stat().st_mtime_ns for path in steps if path not in lost}
    run_experiments(workspace, jobs=1)
    assert {path: path.read_bytes() for path in steps} == steps
    assert {path: path.stat().st_mtime_ns for path in kept} == kept

    # The experiments' model is the product's, to the byte.
    system = System(workspace, Design(syntax_source="default"))
    train = parsed_split(workspace, "default", "train").sentences
    product = fit_segmenter(train, system.featuriser, Design(syntax_source="default").fit)
    assert (
        steps[workspace.steps / "CRF-on-default/pass2-out-of-fold.crfsuite"] == product.second.data
    )

    shutil.copy(ROOT / "docs" / "accuracy.md", tmp_path)
    publish(output / "experiments.md", tmp_path)
    page = (tmp_path / "accuracy.md").read_text("utf-8")
    written, _, generated = page.partition(f"{GENERATED}\n\n")
    assert written.startswith("# ") and "| CRF |" in generated
    assert (output / "experiments.md").read_text("utf-8").startswith(generated)


@pytest.mark.slow
def test_the_experiments_run_on_rst_dts_layout_without_dev_sentences_or_syntax(tmp_path):
    for path in (SAMPLE / "rst" / "lisp_nary").iterdir():
        part = tmp_path / "my corpus" / ("TEST" if "market" in path.name else "TRAINING")
        part.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, part / f"{path.stem}.out.dis")
    rst.convert_rst_dt(tmp_path / "my corpus", tmp_path)
    splits = (f"--{split}={tmp_path / split}.spacy" for split in ("train", "test"))
    main([*splits, f"--output={tmp_path}", "--jobs=1"])
    results = json.loads((tmp_path / "experiments.json").read_text())
    assert [counts[0] for counts in results["corpus"].values()] == [6, 1, 1]
    assert list(results["parsers"]) == ["paper", "accurate"]
