"""What the release of format 1 stored still opens, whole. Never change tests/format1."""

import lzma
import pickle
from pathlib import Path

import pytest
import spacy
import srsly
from helpers import ROOT, build, edus
from spacy.tokens import DocBin

import spacy_edu

# A saved pipeline with a tiny adapted model, and a Doc that it segmented.
FORMAT_1 = ROOT / "tests" / "format1"


@pytest.mark.filterwarnings(r"ignore:\[W095\]")  # saved by another version of spaCy
def test_a_pipeline_of_format_1_gives_its_stored_result_and_saves_whole():
    nlp = spacy.load(FORMAT_1 / "pipeline")
    (stored,) = DocBin().from_disk(FORMAT_1 / "doc.spacy").get_docs(nlp.vocab)
    doc = stored.copy()
    del doc.spans["edu"]
    assert edus(nlp(doc)) == edus(stored)
    scores = stored.spans["edu"].attrs["scores"]
    assert doc.spans["edu"].attrs["scores"] == pytest.approx(scores, abs=0.02)
    files = srsly.msgpack_loads(nlp.get_pipe("edu_segmenter").to_bytes())
    originals = (FORMAT_1 / "pipeline" / "edu_segmenter").iterdir()
    assert sorted(files.values()) == sorted(path.read_bytes() for path in originals)


def test_a_doc_of_format_1_opens_whole(nlp):
    (doc,) = DocBin().from_disk(FORMAT_1 / "doc.spacy").get_docs(nlp.vocab)
    assert doc.spans["edu"].attrs["edu_format"] == 1
    assert (doc[1]._.is_edu_start, doc[2]._.edu.text) == (True, "reached the market early")
    (document,) = spacy_edu.read(FORMAT_1 / "doc.spacy")
    assert (document.name, document.fields) == ("SAMPLE_story_market", {"year": 2026})
    assert len(document.trees) == len(document.sentence_starts) == 5
    assert len(document.edus) == 11
    assert document.edus[2] == pytest.approx((28, 57, 0.6726), abs=1e-4)


def unpickled(name):
    return pickle.loads(lzma.decompress((FORMAT_1 / f"{name}.pickle.xz").read_bytes()))


@pytest.mark.filterwarnings(r"ignore:\[W095\]")
@pytest.mark.parametrize("way", ["pickle", "pickled again", "folder", "model", "bytes"])
def test_format_1_gives_the_released_result_however_it_is_loaded(way):
    saved = spacy.load(FORMAT_1 / "pipeline")
    nlp = {
        "pickle": lambda: unpickled("pipeline"),
        "pickled again": lambda: pickle.loads(pickle.dumps(unpickled("pipeline"))),
        "folder": lambda: saved,
        "model": lambda: build(model=str(FORMAT_1 / "pipeline")),
        "bytes": lambda: build().from_bytes(saved.to_bytes()),
    }[way]()
    expected = srsly.read_json(FORMAT_1 / "result.json")
    (document,) = spacy_edu.segment(nlp, expected["text"])
    assert [list(edu) for edu in document.edus] == [
        pytest.approx(edu, abs=0.02) for edu in expected["edus"]
    ]
    ours, theirs = (each.get_pipe("edu_segmenter").to_bytes() for each in (nlp, saved))
    assert srsly.msgpack_loads(ours) == srsly.msgpack_loads(theirs)


@pytest.mark.filterwarnings(r"ignore:\[W095\]")
def test_format_1_is_read_as_prose_with_spacys_tokens_unless_asked(cli):
    text, folder = "Is it free?Please bring:\n- a `warm\n\ncoat`\n- socks", FORMAT_1 / "pipeline"
    expected = edus(doc := build(model=str(folder), layout="prose")(text))
    for nlp in (spacy.load(folder), unpickled("pipeline"), spacy_edu.load(folder)):
        found = nlp(text)
        assert (edus(found), len(found)) == (expected, len(doc))
        assert set(found.spans["edu"].attrs["blocks"]) == {"paragraph"}
    Path("a.txt").write_text(text)
    lines = cli("segment", "a.txt", "--model", folder)[1].splitlines()
    assert lines == [" ".join(edu.split()) for edu in expected]
    asked = spacy_edu.load(folder, layout="auto")(text)
    assert asked.spans["edu"].attrs["blocks"][-1] == "item"


def test_a_pickled_document_opens_whole(tmp_path):
    document = unpickled("document")
    assert (document.name, document.fields) == ("SAMPLE_story_market", {"year": 2026})
    assert type(document.edus[0]) is spacy_edu.Edu and len(document.edus[0]) == 3
    spacy_edu.write(document, tmp_path / "a.conllu")
    assert (tmp_path / "a.conllu").read_bytes() == (FORMAT_1 / "document.conllu").read_bytes()
