"""What the release of format 2 stored still opens, whole. Never change tests/format2."""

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

FORMAT_2 = ROOT / "tests" / "format2"
RESULT = srsly.read_json(FORMAT_2 / "result.json")
# The pipeline's segmenter adapts the one in model/, and its parser was trained on the sample.
ADAPTED, PARSER = FORMAT_2 / "pipeline" / "edu_segmenter", FORMAT_2 / "pipeline" / "rst_parser"

pytestmark = pytest.mark.filterwarnings(r"ignore:\[W095\]")  # saved by another version of spaCy


def unpickled(name):
    return pickle.loads(lzma.decompress((FORMAT_2 / f"{name}.pickle.xz").read_bytes()))


def nodes_of(document):
    return [[n.start, n.end, n.nuclearity, n.relation] for n in document.rst_tree.nodes]


def assert_edus(document, expected):
    assert [list(edu) for edu in document.edus] == [pytest.approx(e, abs=0.02) for e in expected]


def assert_saves_its_files(component, folder):
    files = srsly.msgpack_loads(component.to_bytes())
    assert sorted(files.values()) == sorted(path.read_bytes() for path in folder.iterdir())


@pytest.mark.parametrize(
    ("name", "folder", "lang"),
    [
        ("model", FORMAT_2 / "model", "en"),
        ("adapted", ADAPTED, "en"),
        ("member", FORMAT_2 / "member", "de"),
    ],
)
def test_a_model_gives_the_released_result_and_saves_whole(name, folder, lang):
    nlp = spacy_edu.load(folder, lang=lang)
    (document,) = spacy_edu.segment(nlp, RESULT["text"])
    assert_edus(document, RESULT["edus"][name])
    assert_saves_its_files(nlp.get_pipe("edu_segmenter"), folder)


@pytest.mark.parametrize(("lang", "name"), [("en", "family"), ("de", "member")])
def test_a_family_chooses_its_member_by_the_language(lang, name):
    (document,) = spacy_edu.segment(spacy_edu.load(FORMAT_2 / "family", lang=lang), RESULT["text"])
    assert_edus(document, RESULT["edus"][name])


@pytest.mark.parametrize("way", ["folder", "pickle", "pickled again", "models", "bytes"])
def test_a_pipeline_with_a_parser_gives_the_released_tree_however_it_is_loaded(way):
    saved = spacy.load(FORMAT_2 / "pipeline")

    def from_model_folders():
        nlp = spacy_edu.load(ADAPTED)
        nlp.add_pipe("rst_parser", config={"model": str(PARSER)})
        return nlp

    nlp = {
        "folder": lambda: saved,
        "pickle": lambda: unpickled("pipeline"),
        "pickled again": lambda: pickle.loads(pickle.dumps(unpickled("pipeline"))),
        "models": from_model_folders,
        "bytes": lambda: spacy.util.load_model_from_config(saved.config).from_bytes(
            saved.to_bytes()
        ),
    }[way]()
    (document,) = spacy_edu.segment(nlp, RESULT["text"])
    assert_edus(document, RESULT["edus"]["adapted"])
    assert nodes_of(document) == RESULT["tree"]
    assert_saves_its_files(nlp.get_pipe("rst_parser"), PARSER)


@pytest.mark.parametrize("name", ["trees.spacy", "trees.jsonl", "document.pickle.xz"])
def test_a_document_with_a_tree_opens_whole(name):
    is_pickle = name.endswith(".xz")
    document = unpickled("document") if is_pickle else list(spacy_edu.read(FORMAT_2 / name))[-1]
    assert document.text == (FORMAT_2 / "texts" / "trip.md").read_text()
    assert_edus(document, RESULT["trip"]["edus"])
    assert nodes_of(document) == RESULT["trip"]["tree"]
    kinds = ["heading", *["paragraph"] * 4, "heading", *["item"] * 3, "code"]
    assert [record["block"] for record in document.edu_records()] == kinds


def test_a_stored_doc_keeps_its_tree_headings_and_chunks(nlp):
    (doc,) = DocBin().from_disk(FORMAT_2 / "trees.spacy").get_docs(nlp.vocab)
    assert [node.relation for node in doc._.rst_tree.children] == ["joint-other"] * 2
    chunks = [[chunk.text, chunk._.headings] for chunk in spacy_edu.chunks(doc, 110)]
    assert chunks == RESULT["trip"]["chunks"]


def test_pickled_splitters_still_split():
    from llama_index.core import Document

    splitter, node_parser = unpickled("splitters")
    text = (FORMAT_2 / "texts" / "trip.md").read_text()
    assert splitter.split_text(text) == [chunk for chunk, _ in RESULT["trip"]["chunks"]]
    nodes = node_parser.get_nodes_from_documents([Document(text=text)])
    assert len(nodes) > 1 and " ".join(node.text for node in nodes).split() == text.split()


def test_an_output_folder_still_tells_our_files_from_corrected_ones(cli):
    for folder in ("texts", "output"):
        shutil.copytree(FORMAT_2 / folder, folder)
    corrected = Path("output/trip.rs3").read_text().replace("a warm coat", "a dry coat")
    Path("output/trip.rs3").write_text(corrected)
    Path("texts/lamp.txt").write_text("The lamp is lit, because it is dark.")
    _, _, messages = cli("parse", "texts", "--output", "output/", "--to", "rs3")
    assert "lamp.rs3" not in messages and "The lamp is lit" in Path("output/lamp.rs3").read_text()
    assert "trip.rs3" in messages
    assert corrected in [path.read_text() for path in Path("output").rglob("trip*.rs3")]
