"""What version 0.3.0 added to format 2 still opens, whole. Never change tests/format2_additions."""

import lzma
import pickle
import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from helpers import ROOT
from spacy.tokens import DocBin

import spacy_edu

STORED = ROOT / "tests" / "format2_additions"
RESULT = srsly.read_json(STORED / "result.json")
SEGMENTER, PARSERS = STORED / "weights" / "segmenter", STORED / "weights" / "parsers"

pytestmark = pytest.mark.filterwarnings(r"ignore:\[W095\]")  # saved by another version of spaCy


def unpickled(name):
    return pickle.loads(lzma.decompress((STORED / f"{name}.pickle.xz").read_bytes()))


def plain(value):
    return srsly.json_loads(srsly.json_dumps(value))


def scored_nodes(document, tmp_path):
    spacy_edu.write(document, tmp_path / "nodes.jsonl")
    (record,) = srsly.read_jsonl(tmp_path / "nodes.jsonl")
    keys = "start", "end", "nuclearity", "relation", "score"
    return [[node[key] for key in keys] for node in record["rst_tree"]["nodes"]]


def with_parser(nlp):
    nlp.add_pipe("rst_parser", config={"model": str(PARSERS)})
    return nlp


def from_folders():
    return with_parser(spacy_edu.load(SEGMENTER, lang="de"))


def saved_and_loaded(folder):
    from_folders().to_disk(folder)
    return spacy.load(folder)


@pytest.mark.parametrize("way", ["folders", "saved", "pickle", "pickled again"])
def test_shared_parts_and_a_family_of_parsers_give_the_released_result(way, tmp_path):
    nlp = {
        "folders": from_folders,
        "saved": lambda: saved_and_loaded(tmp_path / "pipeline"),
        "pickle": lambda: with_parser(unpickled("pipeline")),
        "pickled again": lambda: pickle.loads(pickle.dumps(with_parser(unpickled("pipeline")))),
    }[way]()
    (document,) = spacy_edu.segment(nlp, RESULT["text"])
    assert plain(document.edus) == RESULT["parts"]["edus"]
    expected = [pytest.approx(node, abs=0.02) for node in RESULT["parts"]["tree"]]
    assert scored_nodes(document, tmp_path) == expected


@pytest.mark.parametrize("name", ["trees.jsonl", "trees.spacy", "pickle", "pickled again"])
def test_documents_keep_their_scored_trees_blocks_and_times(name, tmp_path):
    documents = {
        "pickle": lambda: unpickled("documents")[:2],
        "pickled again": lambda: pickle.loads(pickle.dumps(unpickled("documents")))[:2],
    }.get(name, lambda: list(spacy_edu.read(STORED / name)))()
    for document, expected in zip(documents, RESULT["documents"], strict=True):
        assert document.text == expected["text"]
        assert document.edu_records() == [pytest.approx(e, abs=1e-4) for e in expected["edus"]]
        assert scored_nodes(document, tmp_path) == list(map(pytest.approx, expected["tree"]))
        assert plain(document.blocks) == expected["blocks"]


def test_a_doc_without_edus_keeps_its_structure(ready):
    documents = spacy_edu.read(STORED / "structure.spacy")
    found = [plain({"blocks": d.blocks, "origins": d.origins or []}) for d in documents]
    assert found == RESULT["structure"]
    doc = next(DocBin().from_disk(STORED / "structure.spacy").get_docs(ready.vocab))
    assert ready(doc)._.edus[-1]._.headings == ["Harbour", "Bring"]


def test_the_other_pickled_objects_open():
    others = unpickled("others")
    assert plain(others["chunks"]) == RESULT["chunks"]
    assert [list(node) for node in others["tree"].nodes] == [
        node[:4] for node in RESULT["documents"][0]["tree"]
    ]
    assert type(others["error"]) is spacy_edu.EduError and str(others["error"]) == "no text"
    assert others["corpus"] == spacy_edu.Corpus(Path("trees.jsonl"), raw_text=True)
    assert others["splitters"][0].split_text("We left.") == ["We left."]


def test_a_component_that_was_pickled_before_its_first_use_lets_the_language_pick():
    english, german = unpickled("unloaded_components")
    segmenter, parser = english
    doc = parser(segmenter(spacy.blank("en")("We left because it rained.")))
    assert [node.span.text for node in doc._.rst_tree.children] == ["We left", "because it rained."]
    assert [part._engine.choice.name for part in german] == ["multilingual"] * 2


def test_a_stored_node_parser_lets_the_language_pick():
    from spacy_edu.integrations.llama_index import EduNodeParser

    stored = {"chunk_size": 64, "model": "fast", "lang": "de", "sample_lengths": None}
    assert EduNodeParser.from_dict(stored).model is None
    assert EduNodeParser.from_dict(EduNodeParser(model="fast").to_dict()).model == "fast"


def test_an_output_folder_still_tells_our_files_from_corrected_ones(cli):
    for folder in ("texts", "output"):
        shutil.copytree(STORED / folder, folder)
    corrected = Path("output/notice.dis").read_text().replace("a coat", "a dry coat")
    Path("output/notice.dis").write_text(corrected)
    Path("texts/talk.srt").write_text(Path("texts/talk.srt").read_text().replace("dark", "late"))
    _, _, messages = cli("parse", "texts", "--output", "output/", "--to", "dis")
    assert "talk.dis" not in messages and "late" in Path("output/talk.dis").read_text()
    assert "notice.dis" in messages
    assert corrected in [path.read_text() for path in Path("output").rglob("notice*.dis")]
