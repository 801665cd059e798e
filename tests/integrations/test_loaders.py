"""The loader for LangChain and the reader for LlamaIndex: from files to chunks."""

import pickle

import pytest
from helpers import saved
from llama_index.core import SimpleDirectoryReader
from llama_index.core.schema import MetadataMode
from reportlab.pdfgen.canvas import Canvas
from texts import FARES, HEADER

from spacy_edu import EduError, EduWarning
from spacy_edu.integrations.langchain import EduLoader
from spacy_edu.integrations.llama_index import EduReader

pytestmark = pytest.mark.usefixtures("cli")
PAGE = "<h1>Ferry</h1><p>It sails at dawn.</p><h2>Fares</h2><p>Pay on board.</p>"
MAIL = "From: ann@example.com\nDate: Mon, 2 Mar 2026 09:30:00 +0000\nSubject: Pump\n\nIt broke.\n"


def from_langchain(path, size=1000, **settings):
    loader = pickle.loads(pickle.dumps(EduLoader(path, size, **settings)))
    return [(document.page_content, document.metadata) for document in loader.load()]


def from_llama_index(path, size=1000, **settings):
    reader = pickle.loads(pickle.dumps(EduReader(size, length=len, **settings)))
    return [(document.text, document.metadata) for document in reader.load_data(path)]


@pytest.fixture(params=[from_langchain, from_llama_index])
def load(request):
    return request.param


def test_a_folder_gives_chunks_with_their_headings_and_their_files_fields(load):
    saved("docs/a.html", PAGE)
    saved("docs/b.csv", "item,price\nroll,1\n")
    saved("docs/c.eml", MAIL)
    with pytest.warns(EduWarning, match=r"b\.csv.*left out"):
        _, fares, (body, mail) = load("docs", join_sections=False)
    place = {"source": "docs/a.html", "headings": "Ferry > Fares", "start_index": 26}
    assert fares == ("Fares\n\nPay on board.", place)
    assert body.endswith("It broke.") and mail["headings"] == "Pump"
    assert mail["sender"] == "ann@example.com" and mail["date"].startswith("2026-03-02")


def test_a_chunk_has_its_page(load):
    canvas = Canvas("a.pdf")
    for line in (
        "The ferry leaves the north pier at dawn.",
        "Tickets are sold on board by the crew.",
    ):
        canvas.drawString(72, 500, line)
        canvas.showPage()
    canvas.save()
    found = [(text.split()[0], metadata["page"]) for text, metadata in load("a.pdf", 60)]
    assert found == [("The", 1), ("Tickets", 2)]


def test_a_rows_columns_are_kept_whatever_their_names_and_lengths(load):
    saved("a.csv", f"body,headings,page,notes\nHello,mine,7,{'x' * 200}\n")
    ((text, metadata),) = load("a.csv", 50, column="body")
    assert (text, metadata["row"], metadata["notes"]) == ("Hello", 1, "x" * 200)
    assert (metadata["input_headings"], metadata["page"]) == ("mine", "7")


def test_context_stands_before_the_text(load):
    text, metadata = load(saved("a.md", FARES), 110, context=True)[-1]
    assert text.startswith("Ferry > Fares") and HEADER in text
    assert FARES[metadata["start_index"] :].strip() == text[metadata["context_length"] :]


def test_commercial_only_refuses_another_model(load):
    assert load(saved("a.txt", "Hello"), commercial_only=True)
    with pytest.raises(EduError, match=r"multilingual.*commercial"):
        load("a.txt", lang="de", commercial_only=True)


@pytest.mark.parametrize("size", [45, 70, 120])
def test_under_a_directory_reader_a_chunk_fits_as_a_model_gets_it(size):
    saved("docs/a.md", FARES)
    extractors = {".md": EduReader(size, length=len)}
    found = SimpleDirectoryReader(
        "docs", file_extractor=extractors, raise_on_error=True
    ).load_data()
    assert " ".join(document.text for document in found).split() == FARES.split()
    assert {"file_name": "a.md", "headings": "Ferry > Fares"}.items() <= found[-1].metadata.items()
    for mode in (MetadataMode.EMBED, MetadataMode.LLM):
        assert max(len(document.get_content(mode)) for document in found) <= size
