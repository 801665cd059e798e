import json
import os
import pickle
import shutil

import pytest
import spacy
from helpers import EDUS, OFFLINE, TEXT, build, edus, python, sample_text
from spacy.tokens import Doc, DocBin

from spacy_edu import EduError
from spacy_edu.storage.folders import read_folder, write_folder
from spacy_edu.storage.model_files import ModelFiles


def result(doc):
    return edus(doc), doc.spans["edu"].attrs["scores"]


def test_a_saved_pipeline_needs_no_model_folder_network_or_home(model_folder, tmp_path):
    nlp = build(model=str(model_folder))
    text = sample_text()[:700]
    expected = result(nlp(text))
    assert expected != result(build()(text))
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(model_folder)
    home = tmp_path / "home"
    home.mkdir(mode=0o555)
    code = f"""{OFFLINE}
import json, spacy
doc = spacy.load({str(tmp_path / "pipeline")!r})({text!r})
print(json.dumps([[edu.text for edu in doc.spans["edu"]], doc.spans["edu"].attrs["scores"]]))
"""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "XDG_"))}
    texts, scores = json.loads(python("-c", code, env=environment | {"HOME": str(home)}).stdout)
    assert texts == expected[0] and scores == pytest.approx(expected[1], abs=1e-4)
    assert not list(home.iterdir())


def test_bytes_and_pickles_carry_the_model(model_folder):
    nlp = build(model=str(model_folder))
    expected = result(nlp(TEXT))
    shutil.rmtree(model_folder)
    restored = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert result(restored(TEXT)) == result(pickle.loads(pickle.dumps(nlp))(TEXT)) == expected


def test_a_saved_pipeline_can_be_named_as_a_model_or_sourced(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    sourcing = spacy.blank("en")
    sourcing.add_pipe("edu_segmenter", source=spacy.load(tmp_path))
    assert result(build(model=str(tmp_path))(TEXT)) == result(sourcing(TEXT)) == result(nlp(TEXT))


@pytest.mark.parametrize(
    ("method", "model"), [("fork", "default"), ("fork", "paper"), ("spawn", "default")]
)
@pytest.mark.slow
def test_two_processes_give_the_results_of_one(tmp_path, method, model):
    script = tmp_path / "run.py"
    script.write_text(f"""
import multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.blank("en")
    nlp.add_pipe("edu_segmenter", config={{"model": {model!r}}})
    texts = {sample_text().split(chr(10) * 2)[:5]!r} + [""]
    alone, shared = ([(str(doc.spans), len(doc.spans["edu"].attrs["scores"])) for doc in docs]
        for docs in (list(nlp.pipe(texts)), nlp.pipe(texts, n_process=2, batch_size=2)))
    print(alone == shared, alone[1][1] > 4)
""")
    assert python(script).stdout.split() == ["True", "True"]


def test_a_doc_keeps_its_edus_and_scores(nlp):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (from_bin,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    for copy in (from_bin, Doc(nlp.vocab).from_bytes(doc.to_bytes())):
        assert result(copy) == result(doc)
        assert copy[3]._.edu.text == EDUS[1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99, "sha256": None}, "format version 99.*Upgrade"),
        ({"format": "other"}, "damaged"),
        ({"sha256": {"../secret": "0" * 64}}, "damaged"),
        ({"sha256": {}}, "no whole model"),
    ],
)
def test_a_wrong_manifest_is_refused(model_folder, change, message):
    path = model_folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(EduError, match=message):
        build(model=str(model_folder))


def test_damaged_bytes_are_refused(nlp):
    data = nlp.get_pipe("edu_segmenter").to_bytes()
    for damaged in (data[:-5], data[:-5] + b"wrong", b""):
        with pytest.raises(EduError, match="Restore the model"):
            build().get_pipe("edu_segmenter").from_bytes(damaged)


def test_saving_over_a_model_is_all_or_nothing(tmp_path, monkeypatch):
    old, new = {"a.bin": b"old", "b.bin": b"old b"}, {"a.bin": b"new", "b.bin": b"new b"}
    old, new = ModelFiles(old, str(tmp_path)), ModelFiles(new, str(tmp_path))
    write_folder(tmp_path, old)
    (tmp_path / "notes.txt").write_text("mine")
    calls = []

    def fill_the_disk(_):
        calls.append(None)
        if len(calls) == 2:
            raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", fill_the_disk)
        write_folder(tmp_path, new)
    assert read_folder(tmp_path) == old
    write_folder(tmp_path, new)
    assert read_folder(tmp_path) == new
    assert sorted(path.name[0] for path in tmp_path.iterdir()) == ["a", "b", "m", "n"]
