"""Running without torch, transformers or benepar, and without a trace on the machine."""

import os
import re

import pytest
from helpers import EDUS, ROOT, SAMPLE, SLIM, TEXT, python


@pytest.mark.parametrize("model", ["default", pytest.param("accurate", marks=pytest.mark.slow)])
def test_a_model_segments_parses_explains_saves_and_loads(tmp_path, model):
    code = f"""{SLIM}
import spacy, spacy_edu
nlp = spacy.blank("en")
nlp.add_pipe("edu_segmenter", config={{"model": {model!r}}})
nlp.to_disk({str(tmp_path)!r})
nlp = spacy.load({str(tmp_path)!r})
doc, segmenter = nlp({TEXT!r}), nlp.get_pipe("edu_segmenter")
print(*doc.spans["edu"], segmenter.parse(doc)[0][:2], segmenter.explain(doc)[0]["token"], sep="\\n")
print(set(absent) & set(sys.modules))
"""
    done = python("-c", code)
    assert (done.stdout.splitlines(), done.stderr) == ([*EDUS, "(S", "3", "set()"], "")


def test_the_fast_model_segments():
    code = f"""{SLIM}
import spacy_edu
print(*spacy_edu.load("fast")({TEXT!r})._.edus, sep="\\n")
"""
    assert python("-c", code).stdout.splitlines() == EDUS


@pytest.mark.slow
def test_adapting_works_and_what_needs_torch_says_what_to_install(tmp_path):
    code = f"""{SLIM}
from spacy_edu.cli.main import main
corpus = {str(SAMPLE / "dep" / "*_story_*")!r}
for arguments in ("train --output mine", "segment --model paper", "segment --parser benepar_en3"):
    print("code", main([*arguments.split(), corpus]))
"""
    done = python("-c", code, cwd=tmp_path)
    assert re.findall(r"code (\d)", done.stdout) == ["0", "1", "1"]
    assert done.stderr.count("Run: pip install torch transformers benepar") == 2


def test_torchs_thread_count_limits_us():
    code = """
import torch
from spacy_edu.encoding.threads import thread_count
torch.set_num_threads(1)
print(thread_count())
"""
    assert python("-c", code).stdout.strip() == "1"


@pytest.mark.parametrize("users_value", [None, "true"])
def test_telemetry_is_off_before_the_runtime_loads_unless_the_user_chose(tmp_path, users_value):
    code = """
import os, sys, spacy
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(watch)
nlp = spacy.blank("en")
nlp.add_pipe("edu_segmenter")
nlp("We left.")
"""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    environment |= {"HOME": str(tmp_path)} | (
        {"ORT_DISABLE_TELEMETRY": users_value} if users_value else {}
    )
    assert python("-c", code, env=environment).stdout.split() == [users_value or "1"]
    assert users_value or not list(tmp_path.iterdir())


def test_the_slim_requirements_are_the_declared_ones_but_three():
    from importlib.metadata import requires

    from packaging.requirements import Requirement

    declared = {
        needed for needed in map(Requirement, requires("spacy-edu")) if needed.marker is None
    }
    slim = set(
        map(Requirement, (ROOT / "configs/slim-requirements.txt").read_text().splitlines()[1:])
    )
    assert {needed.name for needed in declared ^ slim} == {"torch", "transformers", "benepar"}
