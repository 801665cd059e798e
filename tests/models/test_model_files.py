"""A damaged or hostile model gets an error that names the file."""

import json
import pickle
import re
import shutil
from dataclasses import replace

import pytest
from helpers import ROOT, TEXT, build, sample_text
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_edu import EduError
from spacy_edu.edu.crf import Crf
from spacy_edu.models.resolve import load_model
from spacy_edu.storage.folders import write_folder
from spacy_edu.storage.model_files import FORMAT_VERSION, ModelFiles, sha256, stored_name

STORED = ROOT / "tests" / "format1" / "pipeline" / "edu_segmenter"
# The small stored model in today's format, which has every kind of file.
FILES = replace(load_model(str(STORED)), version=FORMAT_VERSION).to_files().files


def rewritten(folder, name, content):
    """Write the model with one file changed, and a manifest that matches the change.

    Give a pattern for that file's stored name.
    """
    write_folder(folder, ModelFiles(FILES | {name: content}))
    return re.escape(stored_name(name, sha256(content)))


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.iterdir()))
@pytest.mark.parametrize("damage", ["missing", "cut short", "altered"])
def test_every_damaged_file_is_named(tmp_path, name, damage):
    path = shutil.copytree(STORED, tmp_path / "model") / name
    content = path.read_bytes()
    path.unlink()
    if damage != "missing":
        path.write_bytes(content[:-9] + (b"" if damage == "cut short" else b"x" + content[-8:]))
    with pytest.raises(EduError, match=re.escape(name)):
        load_model(str(path.parent))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "content", [b"", b"[1]", b"\xff" * 99, None], ids=["empty", "list", "noise", "half"]
)
def test_a_file_that_was_wrong_before_it_was_hashed_is_named(tmp_path, name, content):
    content = FILES[name][: len(FILES[name]) // 2] if content is None else content
    with pytest.raises(EduError, match=rewritten(tmp_path / "model", name, content)):
        build(model=str(tmp_path / "model"))(TEXT)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("model.json", {"language": "en.__init__"}),
        ("model.json", {"parser": {"name": 1}}),
        ("segmenter.json", {"features": {"feature_set": "extended.v2"}}),
        ("segmenter.json", {"features": {"from_a_newer_version": True}}),
        ("model.json", {"method": {"layout": "prose"}}),
        ("segmenter.json", {"scoring": "guessing"}),
        ("reading.json", {"window_sizes": [2]}),
        ("reading.json", {"attached_words": "("}),
        ("reading.json", {"sentence_log_odds": "high"}),
        ("encoder.json", {"tags": ["NN"]}),
        ("encoder.json", {"labels": [1]}),
        ("encoder.json", {"config": {"model_type": "bert"}}),
    ],
)
def test_settings_that_do_not_fit_are_refused(tmp_path, name, change):
    content = json.dumps(json.loads(FILES[name]) | change).encode()
    with pytest.raises(EduError, match=rewritten(tmp_path, name, content)):
        build(model=str(tmp_path))(TEXT)


@pytest.mark.parametrize("change", [{"vocab": {"left": 826}}, {"unk_token": "[ABSENT]"}])
def test_a_tokenizer_that_does_not_fit_is_refused(tmp_path, change):
    definition = json.loads(FILES["tokenizer.json"])
    model = definition["model"]
    model |= change | {"vocab": model["vocab"] | change.get("vocab", {})}
    name = rewritten(tmp_path, "tokenizer.json", json.dumps(definition).encode())
    with pytest.raises(EduError, match=name):
        build(model=str(tmp_path))(TEXT)


@settings(max_examples=300)
@given(st.integers(0, len(FILES["pass1.crfsuite"]) - 1), st.integers(1, 255))
def test_no_changed_byte_of_a_crf_crashes_crfsuite(place, change):
    data = bytearray(FILES["pass1.crfsuite"])
    data[place] ^= change
    try:
        crf = Crf(bytes(data))
    except ValueError:
        return
    assert len(crf.label([dict.fromkeys([*crf.weights, "new"], 0.01)] * 2, {}).is_boundary) == 2


class Payload:
    """An object that creates a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_loading_runs_no_code_from_the_folder(tmp_path, t5_folder):
    proof = tmp_path / "code ran"
    script = f"open({str(proof)!r}, 'w')"
    hooks = {"auto_map": dict.fromkeys(("AutoConfig", "AutoModel"), "mine.Mine")}
    for name in FILES:
        rewritten(tmp_path / "pickled", name, pickle.dumps(Payload(proof)))
        with pytest.raises(EduError):
            build(model=str(tmp_path / "pickled"))(TEXT)

    settings = json.loads(FILES["encoder.json"])
    settings["config"] |= hooks
    rewritten(tmp_path / "hooked", "encoder.json", json.dumps(settings).encode())
    assert "auto_map" not in load_model(str(tmp_path / "hooked")).encoder.settings["config"]

    parser = shutil.copytree(t5_folder, tmp_path / "parser")
    (parser / "mine.py").write_text(script)
    (parser / "tokenizer_config.json").write_text(json.dumps(hooks))
    with pytest.raises(EduError, match="asks to run code"):
        build(parser=str(parser))(TEXT)
    assert not proof.exists()


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("reading.json", lambda rules: rules.update(window_sizes=[48, 224])),
        ("reading.json", lambda rules: rules.update(sentence_log_odds=-20.0)),
        ("reading.json", lambda rules: rules["spelling"].update(longest_word=2)),
        ("segmenter.json", lambda stored: stored["rules"].update(value_beside_evidence=1.0)),
    ],
)
def test_a_model_runs_by_the_rules_in_its_files(nlp, tmp_path, name, change):
    def scores(pipeline):
        doc = pipeline(sample_text().replace("\n\n", " ")[:900])
        return doc.spans["edu"].attrs["scores"]

    files = load_model("default").to_files().files
    content = json.loads(files[name])
    change(content)
    write_folder(tmp_path, ModelFiles(files | {name: json.dumps(content).encode()}))
    assert scores(build(model=str(tmp_path))) != scores(nlp)


def test_a_fault_of_ours_is_not_blamed_on_the_model(monkeypatch):
    def mistyped(data):
        raise NameError("weigths")

    monkeypatch.setattr("spacy_edu.edu.crf.read_weights", mistyped)
    with pytest.raises(NameError):
        load_model(str(STORED))
