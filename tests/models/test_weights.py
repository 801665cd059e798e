"""The shipped weights: equal content is stored once, and joins back into the released files."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest
import safetensors.numpy
import spacy
from helpers import EDUS, TEXT, build, edus
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu import EduError
from spacy_edu.models.resolve import SHIPPED
from spacy_edu.project import ship
from spacy_edu.storage.folders import read_folder, write_folder, write_folder_in_parts
from spacy_edu.storage.model_files import ModelFiles, file_hash, sha256
from spacy_edu.storage.parts import LARGE_TENSOR, listed_parts

# A digest of the hashes in each folder's manifest, as released. Only retraining may change one.
RELEASED = {
    "accurate": "c11f262822e416b1",
    "connectives/default": "602ea9ac9800b5b5",
    "default": "a019ae985e00e3fe",
    "encoders/base": "0696a282c7614d00",
    "encoders/compact": "c8c982728b6e5c95",
    "encoders/compact_all": "c7c599580be398d2",
    "encoders/shallow": "d36b648231948a68",
    "fast": "6b3dea385cfc7830",
    "multilingual": "450292a638b987a5",
    "multilingual/deu.rst.pcc": "6f763ced52ea48e7",
    "multilingual/eng.erst.gum": "ae0e8ccb548719de",
    "multilingual/eng.sdrt.stac": "2c39caf9dd4195e4",
    "multilingual/fas.rst.prstc": "555b7852a64ad7ac",
    "multilingual/fra.sdrt.annodis": "2d32987c425bba4f",
    "multilingual/rus.rst.rrg": "24c468d946ae2988",
    "multilingual/rus.rst.rrt": "21b1bf7a3e96c2c7",
    "multilingual/zho.rst.gcdt": "3abfdcf508699a90",
    "paper": "a537e83aef25b408",
    "parsers/accurate": "24208fb5747dedcd",
    "parsers/default": "f296ff63749ba48a",
    "parsers/multilingual": "3f5b5a60762e6d63",
    "parsers/multilingual/deu.rst.pcc": "7f6c8c0cb9445fea",
    "parsers/multilingual/eng.erst.gum": "e346d62c20275caa",
    "parsers/multilingual/fas.rst.prstc": "13d6fcffcb8e4dae",
    "parsers/multilingual/rus.rst.rrg": "19e97216fdeb786e",
    "parsers/multilingual/zho.rst.gcdt": "1f6b63f5194638a9",
}
FOLDERS = sorted(path.parent for path in SHIPPED.rglob("manifest.json"))
PARTS = sorted((SHIPPED / "parts").iterdir())


def digest_of_manifest(folder):
    """Hash a manifest's hashes, except that of a discourse parser's settings."""
    hashes = json.loads((folder / "manifest.json").read_bytes())["sha256"]
    hashes.pop("parser.json", None)
    return sha256(json.dumps(hashes, sort_keys=True).encode())[:16]


def test_each_shipped_folder_gives_the_released_files():
    digests = {path.relative_to(SHIPPED).as_posix(): digest_of_manifest(path) for path in FOLDERS}
    assert digests == RELEASED
    for folder in FOLDERS:
        hashes = {name: sha256(content) for name, content in read_folder(folder).files.items()}
        assert hashes == json.loads((folder / "manifest.json").read_bytes())["sha256"]


def test_no_file_and_no_large_tensor_is_stored_twice():
    stored = Counter(file_hash(path) for path in SHIPPED.rglob("*") if path.is_file())
    assert set(stored.values()) == {1}
    for folder in FOLDERS:
        tensor_files = read_folder(folder, wanted=lambda name: name.endswith(".safetensors"))
        for content in tensor_files.files.values():
            for tensor in safetensors.numpy.load(content).values():
                assert tensor.nbytes < LARGE_TENSOR or sha256(tensor.tobytes()) in stored


def test_every_part_is_used_and_the_weights_are_only_data():
    used = {path for folder in FOLDERS for paths in listed_parts(folder).values() for path in paths}
    assert used == {path.resolve() for path in PARTS}
    others = {path.name for path in SHIPPED.rglob("*") if path.is_file() and path not in PARTS}
    assert others == {"README.md", "manifest.json", "parts.json"}


@pytest.mark.parametrize(
    ("name", "megabytes"),
    [
        ("encoders/compact", 40),
        ("encoders/base", 15),
        ("multilingual", 20),
        ("parsers/multilingual", 20),
    ],
)
def test_the_shipped_encoders_stay_small(name, megabytes):
    assert 1e6 < sum(map(len, read_folder(SHIPPED / name).files.values())) <= megabytes * 1e6


def test_a_saved_pipeline_holds_whole_files(tmp_path):
    build(model="fast").to_disk(tmp_path)
    assert not list(tmp_path.rglob("parts*"))
    assert read_folder(tmp_path / "edu_segmenter").files == read_folder(SHIPPED / "fast").files
    assert edus(spacy.load(tmp_path)(TEXT)) == EDUS


@given(st.lists(st.sampled_from([0, 1, LARGE_TENSOR - 1, LARGE_TENSOR]), max_size=4), st.binary())
def test_any_files_join_back_from_their_parts(tmp_path_factory, sizes, other_content):
    weights = tmp_path_factory.mktemp("weights")
    tensors = {f"tensor{number}": np.ones(size, np.int8) for number, size in enumerate(sizes)}
    files = {"a.safetensors": safetensors.numpy.save(tensors, {"a": "b"}), "b.json": other_content}
    write_folder_in_parts(weights / "model", ModelFiles(files), weights / "parts")
    assert read_folder(weights / "model").files == files


@pytest.fixture
def small_model(tmp_path):
    """The folder of a model that has one file, in one part."""
    write_folder_in_parts(tmp_path / "model", ModelFiles({"a.json": b"[1]"}), tmp_path / "parts")
    return tmp_path / "model"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "has format version 2.*Upgrade"),
        ({"format": "other"}, "is not a spacy-edu list of parts"),
        ({"store": "/etc"}, "is damaged"),
        ({"files": {"a.json": ["../model/manifest.json"]}}, "is damaged"),
        ({"files": {"a.json": 1}}, "is damaged"),
    ],
)
def test_a_bad_list_of_parts_is_named(small_model, change, message):
    path = small_model / "parts.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(EduError, match=rf"parts\.json {message}"):
        read_folder(small_model)


def test_an_altered_or_missing_part_is_refused(small_model):
    (part,) = listed_parts(small_model)["a.json"]
    part.write_bytes(b"[2]")
    with pytest.raises(EduError, match=r"a\.json of .*model is cut short or altered"):
        read_folder(small_model)
    part.unlink()
    with pytest.raises(EduError, match=f"{part.name} is missing"):
        read_folder(small_model)


def test_shipping_replaces_a_model_and_drops_the_parts_that_nothing_uses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    weights = shutil.copytree(SHIPPED, tmp_path / ship.WEIGHTS)
    parser = read_folder(SHIPPED / "parsers" / "accurate").files
    changed = {**parser, "parser.json": parser["parser.json"] + b"\n"}
    write_folder(tmp_path / "trained", ModelFiles(changed))
    for name in ("default", "accurate"):
        ship.ship_parser("trained", name)
        assert read_folder(weights / "parsers" / name).files == changed
    ship.ship("compact", "compact_all")
    ship.ship("default", "paper")
    ship.ship(str(SHIPPED / "multilingual"), "multilingual")

    folders = [path.parent for path in weights.rglob("manifest.json")]
    used = {path for folder in folders for paths in listed_parts(folder).values() for path in paths}
    assert used == {path.resolve() for path in (weights / "parts").iterdir()}
    assert len(folders) == len(FOLDERS) and len(used) < len(PARTS)
    assert read_folder(weights / "paper").files == read_folder(SHIPPED / "default").files
