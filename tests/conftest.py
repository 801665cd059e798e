import os
import shutil
from pathlib import Path

import pytest
import spacy
from helpers import ROOT, SAMPLE, build, sample_examples
from hypothesis import settings

import spacy_edu
from spacy_edu.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    return build()


@pytest.fixture(scope="session")
def ready():
    return spacy_edu.load()


@pytest.fixture(scope="module")
def parsing():
    nlp = spacy_edu.load()
    nlp.add_pipe("rst_parser")
    return nlp


@pytest.fixture(scope="session")
def finding():
    nlp = spacy_edu.load()
    nlp.add_pipe("connective_finder")
    return nlp


@pytest.fixture(scope="session", params=["default", "paper"])
def each_in_prose(request):
    return build(model=request.param, layout="prose")


@pytest.fixture(scope="session", params=["default", "paper"])
def each_nlp(request):
    return build(model=request.param)


@pytest.fixture(scope="session")
def web_sm_name():
    name = os.environ.get("SPACY_EDU_TEST_PIPELINE", "en_core_web_sm")
    if not (Path(name).is_dir() or spacy.util.is_package(name)):
        if os.environ.get("CI"):
            pytest.fail("CI must provide en_core_web_sm")
        pytest.skip("needs en_core_web_sm: python -m spacy download en_core_web_sm")
    return name


@pytest.fixture(scope="session")
def trained_folder(tmp_path_factory):
    """A model of the paper's design, trained on the sample. Copy it before changing it."""
    nlp = build()
    segmenter = nlp.get_pipe("edu_segmenter")
    segmenter.initialize(
        lambda: sample_examples(nlp), adapt=False, feature_set="table1.v1", evidence=False
    )
    folder = tmp_path_factory.mktemp("trained") / "model"
    segmenter.to_disk(folder)
    return folder


@pytest.fixture
def model_folder(trained_folder, tmp_path):
    return Path(shutil.copytree(trained_folder, tmp_path / "model"))


@pytest.fixture(scope="session")
def t5_folder(tmp_path_factory):
    from tiny_benepar import train_tiny_t5

    return train_tiny_t5(SAMPLE / "const", tmp_path_factory.mktemp("benepar") / "tiny_t5")


@pytest.fixture
def project(tmp_path):
    """What the spaCy project needs, outside the checkout."""
    folder = tmp_path / "my project"
    for part in ("configs", "assets/sample", "spacy_edu/weights/encoders"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "project.yml", folder)
    return folder


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and gives its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return (code, *capsys.readouterr())

    return run
