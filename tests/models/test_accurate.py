"""The "accurate" model. The tests marked slow download its encoder, roberta-base."""

import os
import pickle
import re

import pytest
from helpers import EDUS, HARD_INPUTS, TEXT, assert_guarantees, build, edus, python

from spacy_edu import EduError
from spacy_edu.encoding.hub import checked_weights, pretrained_file


@pytest.fixture(scope="module")
def accurate():
    return build(model="accurate")


@pytest.mark.slow
def test_it_segments_and_pickles(accurate):
    assert edus(accurate(TEXT)) == edus(pickle.loads(pickle.dumps(accurate))(TEXT)) == EDUS
    assert edus(accurate(TEXT.upper().replace("WEREN'T", "WERE NOT")))[0] == EDUS[0].upper()


@pytest.mark.slow
def test_hard_inputs_meet_the_guarantees(accurate):
    for doc in accurate.pipe(row["text"][:1500] for row in HARD_INPUTS):
        assert_guarantees(doc)


@pytest.mark.slow
def test_offline_it_says_what_to_fetch_and_then_reads_that_folder(tmp_path):
    code = f"""
import spacy
for folder in (None, {str(tmp_path)!r}):
    nlp = spacy.blank("en")
    nlp.add_pipe("edu_segmenter", config={{"model": "accurate", "encoder_path": folder}})
    try:
        doc = nlp({TEXT!r})
        print(doc.spans["edu"][1])
    except ValueError as error:
        print(error)
"""
    weights = pretrained_file("FacebookAI/roberta-base", "model.safetensors")
    (tmp_path / "model.safetensors").symlink_to(weights)
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    message, edu = python("-c", code, env=offline).stdout.splitlines()
    assert re.search(r"roberta-base/resolve/[0-9a-f]{40}/model\.safetensors.*encoder_path", message)
    assert edu == EDUS[1]


def test_the_advice_for_a_damaged_download_names_the_content_behind_the_link(tmp_path, monkeypatch):
    (tmp_path / "blob").write_bytes(b"damaged")
    (tmp_path / "link").symlink_to(tmp_path / "blob")
    monkeypatch.setattr(
        "huggingface_hub.try_to_load_from_cache", lambda *_, **__: f"{tmp_path}/link"
    )
    with pytest.raises(EduError, match=re.escape(f"Delete {tmp_path / 'blob'}, and")):
        checked_weights("FacebookAI/roberta-base", "0" * 64, None)


def test_another_encoder_is_refused(tmp_path):
    with pytest.raises(EduError, match=r"model\.safetensors is missing\. Download https"):
        build(model="accurate", encoder_path=str(tmp_path))(TEXT)
    (tmp_path / "model.safetensors").write_bytes(b"other weights")
    with pytest.raises(EduError, match="is not the FacebookAI/roberta-base that this model"):
        build(model="accurate", encoder_path=str(tmp_path))(TEXT)
