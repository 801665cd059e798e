"""The workflows of project.yml and the wheel, each run outside the checkout."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest
import spacy
import srsly
import torch
from helpers import (
    EDUS,
    OFFLINE,
    ROOT,
    SAMPLE,
    TEXT,
    assert_guarantees,
    python,
    run_project,
    tiny_recipe,
)

import spacy_edu
from spacy_edu import EduError, read, write
from spacy_edu.encoding.backends import load_network
from spacy_edu.models.resolve import load_encoder, load_model, resolve
from spacy_edu.project import disrpt, encoder, gum, multilingual, ship
from spacy_edu.terminal import unquoted
from spacy_edu.training import loop


@pytest.fixture
def repository(tmp_path):
    """Make the sample a tagged git repository, with later changes that the tag must not see."""
    folder = shutil.copytree(SAMPLE, tmp_path / "repository")
    with (folder / "splits.md").open("a") as splits:
        splits.write("* GUM_reddit_masked\n\n## test2\n\n* GENTLE_other_corpus\n")
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (
        "init -q",
        "add .",
        "commit -qm a",
        "tag V11.1.0",
        "rm -rq dep",
        "commit -qm b",
    ):
        subprocess.run([*git, *command.split()], check=True)
    return folder.as_uri()


@pytest.mark.slow
def test_the_train_workflow_from_git_to_a_package_and_a_shipped_model(
    project, repository, monkeypatch
):
    run_project(project, "train", gum=repository)
    scores = json.loads((project / "metrics" / "default_dev.json").read_text())
    assert scores["documents"] == 1 and scores["edu_f"] > 0.8 and scores["edu_raw_f"] > 0.8
    again = python("-m", "spacy", "project", "run", "train", project, "--vars.gum", repository)
    assert again.stdout.count("nothing changed") == 4

    trained = project / "training" / "default" / "model-best"
    assert_guarantees(spacy.load(trained)(TEXT))
    run_project(project, "package")
    (wheel,) = project.glob("packages/*/dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert any(name.endswith("edu_segmenter/manifest.json") for name in archive.namelist())
        (metadata,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        assert b"Requires-Dist: spacy-edu" in archive.read(metadata).replace(b"_", b"-")

    monkeypatch.chdir(project)
    ship.ship("shallow", "compact")
    with pytest.raises(EduError, match="Ship its encoder first"):
        ship.ship(str(trained), "default")
    ship.ship("compact", "compact")
    ship.ship(str(trained), "default")
    shipped = project / "spacy_edu" / "weights" / "default"
    assert load_model(str(shipped)).to_files() == load_model(str(trained)).to_files()


@pytest.mark.slow
def test_the_rst_dt_workflow_trains_the_papers_design(project):
    for part, pattern in (("TRAINING", "*_[hn]*"), ("TEST", "*_story_*")):
        write(read(SAMPLE / "dep" / pattern), project / "my corpus" / part, format="edus")
    run_project(project, "rst-dt", rst_dt="my corpus", model="paper")
    assert json.loads((project / "metrics" / "rst_dt.json").read_text())["edu_all_f"] > 0.7
    settings = load_model(str(project / "training/rst_dt/model-best")).segmenter.featuriser.settings
    assert settings == load_model("paper").segmenter.featuriser.settings


def test_each_step_gets_the_same_arguments_on_windows():
    from shlex import split

    for command in srsly.read_yaml(ROOT / "project.yml")["commands"]:
        for line in command["script"]:
            assert list(map(unquoted, split(line, posix=False))) == split(line)


def test_every_step_of_the_project_takes_its_arguments_and_every_config_is_used():
    from shlex import split

    from spacy_edu.project.__main__ import STEPS, command_line

    commands = srsly.read_yaml(ROOT / "project.yml")["commands"]
    lines = [split(line) for command in commands for line in command["script"]]
    ours = [command_line().parse_args(line[3:]) for line in lines if line[2] == "spacy_edu.project"]
    assert {arguments.step for arguments in ours} == STEPS.keys()
    named = {word for line in lines for word in line}
    named |= {"configs/rst_parser.cfg", "configs/connective_finder.cfg"}  # for spacy train
    assert {f"configs/{path.name}" for path in ROOT.glob("configs/*.cfg")} <= named


def test_spacy_package_finds_that_a_pipeline_requires_us(nlp):
    from spacy.cli.package import get_third_party_dependencies

    assert any(name.startswith("spacy-edu") for name in get_third_party_dependencies(nlp.config))


def test_a_failed_fetch_says_how_to_use_a_local_copy(tmp_path):
    with pytest.raises(EduError, match=r"--vars\.gum PATH"):
        gum.fetch((tmp_path / "absent").as_uri(), "V11.1.0", tmp_path / "gum")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_adapt_lets_the_language_pick_its_base(project):
    run_project(project, "adapt")
    adapted = load_model(str(project / "training" / "custom"))
    assert adapted.encoder == load_model("default").encoder and adapted.segmenter.featuriser.adapted


@pytest.mark.slow
def test_a_stopped_training_resumes_to_the_same_weights(project, monkeypatch):
    recipe = tiny_recipe(project)
    recipe.write_text(recipe.read_text().replace("epochs = 12", "epochs = 3"))
    gum.convert(SAMPLE, project)
    paths = (recipe, project / "train.spacy", project / "dev.spacy")
    steps, take_step = [], loop._set_gradients

    def stop_once(*arguments):
        steps.append(None)
        if len(steps) == 5:
            raise KeyboardInterrupt
        take_step(*arguments)

    monkeypatch.setattr(loop, "_set_gradients", stop_once)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", -1)
        encoder.train(*paths, project / "resumed")
    encoder.train(*paths, project / "resumed")
    steps_with_a_stop = len(steps)
    encoder.train(*paths, project / "straight")
    assert steps_with_a_stop == len(steps) - steps_with_a_stop + 1
    straight, resumed = (load_encoder(str(project / name)) for name in ("straight", "resumed"))
    torch.testing.assert_close(*(load_network(e, None).state_dict() for e in (straight, resumed)))


@pytest.mark.slow
def test_a_wheel_segments_text_outside_the_checkout_and_offline(tmp_path):
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path / "site", wheel)
    code = f"""{OFFLINE}
import sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("edu_segmenter")
doc = nlp({TEXT!r})
print(sys.modules["spacy_edu"].__file__, *doc.spans["edu"], sep="\\n")
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    location, *found = python("-c", code, cwd=tmp_path, env=environment).stdout.splitlines()
    assert location.startswith(str(tmp_path)) and found == EDUS


@pytest.mark.slow
def test_the_multilingual_steps_build_a_family_from_corpora_in_disrpts_layout(project, capsys):
    recipe = tiny_recipe(project).read_text().replace("epochs = 12", "epochs = 1")
    corpora = 'deu.rst.pcc = ["de", 1]\nrus.rst.rrt = ["ru", 1]\nnld.rst.nldt = ["nl", 0]\n'
    (project / "configs" / "multilingual.cfg").write_text(
        f"{recipe}has_chart = false\n[corpora]\n{corpora}"
    )
    first, *others = spacy_edu.read(SAMPLE / "dep")
    for name in ("deu.rst.pcc", "rus.rst.rrt", "nld.rst.nldt"):
        for split, documents in (("train", others), ("dev", [first])):
            spacy_edu.write(documents, project / f"disrpt/data/{name}/{name}_{split}.conllu")
    for number, document in enumerate([first, *others]):
        spacy_edu.write(document, project / f"rrt/train.news_{number}_part_0.rs3")
    config, languages = project / "configs/multilingual.cfg", project / "languages"
    disrpt.convert(config, str(project / "disrpt"), str(project / "rrt"), project, languages)
    assert f"7 documents into {languages / 'rus.rst.rrt'}" in capsys.readouterr().out
    multilingual.train_encoder(config, languages, project / "encoder")
    multilingual.fit_family(
        config, languages, project / "encoder", project / "training/multilingual"
    )
    family = str(project / "training" / "multilingual")
    assert resolve(family, "ru").segmenter().method.guidelines == "rus.rst.rrt"
    assert resolve(family, "nl").segmenter().language == "nl"
