"""The text splitter for LangChain and the node parser for LlamaIndex."""

import pickle
import sys

import pytest
import spacy
from langchain_core.documents import Document as LangChainDocument
from llama_index.core import Document
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.ingestion.pipeline import get_transformation_hash
from llama_index.core.schema import MetadataMode
from spacy.tokens import Doc
from texts import FARES, GUIDE, HEADER, PLANS

import spacy_edu
from spacy_edu import EduError, EduWarning, split
from spacy_edu.integrations.langchain import EduTextSplitter
from spacy_edu.integrations.llama_index import EduNodeParser

SHOP = (
    f"# Shop\n\nWelcome.\n\n{PLANS.replace('# ', '## ')}\n\n## Setup\n\n"
    "```sh\n" + "make all\n\n# not a heading\nmake test\n" * 6 + "```"
)


def test_langchain_gets_the_chunks_with_their_places():
    splitter, expected = EduTextSplitter(chunk_size=58, add_start_index=True), split(GUIDE, 58)
    assert splitter.split_text(GUIDE) == [chunk.text for chunk in expected]
    found = splitter.transform_documents([LangChainDocument(GUIDE, metadata={"source": "a"})])
    assert [document.metadata for document in found] == [
        {"source": "a", "headings": " > ".join(chunk.headings), "start_index": chunk.start_char}
        for chunk in expected
    ]


def test_llamaindex_gets_linked_nodes_with_exact_offsets():
    document = Document(text=GUIDE, metadata={"source": "a"})
    parser = EduNodeParser(chunk_size=100, length=len)
    nodes = IngestionPipeline(transformations=[parser]).run(documents=[document])
    assert all(GUIDE[node.start_char_idx : node.end_char_idx] == node.text for node in nodes)
    assert " ".join(node.text for node in nodes).split() == GUIDE.split()
    assert nodes[-1].metadata == {"source": "a", "headings": "Guide > Use"}
    assert nodes[0].next_node.node_id == nodes[1].node_id and nodes[0].ref_doc_id == document.id_
    parser = EduNodeParser(chunk_size=8, include_metadata=False)
    again = parser([Document(text="It rained. " * 4)])
    assert [node.start_char_idx for node in again] == [0, 22]


@pytest.mark.parametrize("context", [False, True])
@pytest.mark.parametrize("size", [45, 70, 120, 200])
def test_a_node_fits_as_it_is_embedded_and_as_a_language_model_gets_it(size, context):
    metadata = {"file": "a.md", "owner": "the crew"}
    document = Document(text=f"{GUIDE}\n{FARES}", metadata=metadata)
    document.excluded_embed_metadata_keys = ["owner"]
    nodes = EduNodeParser(chunk_size=size, length=len, context=context)([document])
    for mode in (MetadataMode.EMBED, MetadataMode.LLM):
        assert max(len(node.get_content(mode)) for node in nodes) <= size
    assert nodes[-1].metadata["headings"] == "Ferry > Fares"
    assert document.excluded_embed_metadata_keys == ["owner"]
    if size >= 120:
        assert nodes[-1].get_content(MetadataMode.EMBED).count("Ferry > Fares") == 1
        assert not context or HEADER in nodes[-1].text


def test_metadata_that_leaves_no_room_is_an_error():
    with pytest.raises(EduError, match="leaves no room in a chunk_size of 20"):
        EduNodeParser(chunk_size=20, length=len)([Document(text="Hi.", metadata={"a": "b" * 30})])


def test_langchain_can_embed_the_context():
    last = EduTextSplitter(110, context=True).create_documents([FARES])[-1]
    expected = split(FARES, 110, context=True)[-1]
    assert last.page_content == expected.text_with_context
    assert last.page_content[last.metadata["context_length"] :] == expected.text


@pytest.mark.parametrize("context", [False, True])
@pytest.mark.parametrize("parent_size", [90, 130, 1000])
def test_children_get_the_headings_that_they_have_in_the_whole_text(parent_size, context):
    expected = {
        "Welcome.": "Shop",
        "No refunds.": "Shop > Plans > Free",
        "30 days.": "Shop > Plans > Pro",
        "make test": "Shop > Setup",
    }
    parents = EduTextSplitter(parent_size, context=context).create_documents([SHOP])
    children = EduTextSplitter(40, join_sections=False).split_documents(parents)
    nodes = EduNodeParser(chunk_size=parent_size, length=len, context=context)(
        [Document(text=SHOP)]
    )
    nodes = EduNodeParser(chunk_size=75, length=len, join_sections=False)(nodes)
    for found in (
        [(child.page_content, child.metadata["headings"]) for child in children],
        [(node.text, node.metadata["headings"]) for node in nodes],
    ):
        for words, headings in expected.items():
            assert {titles for text, titles in found if words in text} == {headings}


@pytest.mark.parametrize("value", ["my label", ["a", "list"]])
def test_a_users_value_for_headings_is_kept(value):
    documents = EduTextSplitter(40).create_documents([PLANS], [{"headings": value}])
    nodes = EduNodeParser(chunk_size=60, length=len)(
        [Document(text=PLANS, metadata={"headings": value})]
    )
    assert all(item.metadata["headings"] == value for item in [*documents, *nodes])


def test_the_node_parser_uses_or_refuses_every_argument():
    document = Document(text="One two.\n\nThree four.\n\nFive six.")
    parser = EduNodeParser(chunk_size=2, tokenizer=str.split, include_metadata=False)
    assert [node.text for node in parser([document])] == document.text.split("\n\n")
    with pytest.raises(EduError, match="is for the language 'en'"):
        EduNodeParser(model="paper", lang="de")([document])
    with pytest.raises(ValueError, match="chunk_sise"):
        EduNodeParser(chunk_sise=5)
    with pytest.raises(ValueError, match="Pass only one"):
        EduNodeParser(length=len, tokenizer=str.split)


def test_a_lambda_reaches_other_processes_and_the_cache_key():
    def parser_for(width):
        return EduNodeParser(chunk_size=30, length=lambda text: len(text) / width)

    parser, documents = parser_for(2), [Document(text=GUIDE)]
    sent = pickle.loads(pickle.dumps(parser))
    assert sent.length("four") == parser.length("four") == 2
    assert [node.text for node in sent(documents)] == [node.text for node in parser(documents)]
    parsers = parser, sent, parser_for(2), parser_for(3), EduNodeParser(chunk_size=30)
    keys = [get_transformation_hash(documents, each) for each in parsers]
    assert len(set(keys[:3])) == 1 and len(set(keys)) == 3


def test_a_parser_that_is_stored_as_json_says_that_it_lost_its_function():
    assert EduNodeParser.from_json(EduNodeParser(chunk_size=9, lang="de").to_json()).lang == "de"
    with pytest.warns(EduWarning, match="stored without its length function"):
        EduNodeParser.from_dict(EduNodeParser(length=len).to_dict())


@pytest.mark.parametrize("change", [str, str.lower])
def test_a_users_tokenizer_need_not_keep_the_text(change):
    nlp = spacy.blank("en")
    nlp.add_pipe("edu_segmenter", config={"model": "fast"})
    tokenizer = nlp.tokenizer
    nlp.tokenizer = lambda text: Doc(
        nlp.vocab, [change(token.text) for token in tokenizer(text) if not token.is_space]
    )
    found = EduTextSplitter(58, nlp=nlp, add_start_index=True).create_documents([GUIDE])
    assert [(d.page_content, d.metadata["start_index"]) for d in found] == [
        (chunk.text, chunk.start_char) for chunk in split(GUIDE, 58)
    ]
    assert found[-1].metadata["headings"] == "Guide > Use"
    with pytest.raises(EduError, match="either nlp or those"):
        EduTextSplitter(nlp=nlp, lang="de")


@pytest.mark.parametrize(
    ("module", "library", "extra"),
    [
        ("langchain", "langchain_text_splitters", "langchain"),
        ("llama_index", "llama_index.core.node_parser", "llama-index"),
    ],
)
def test_a_missing_extra_says_what_to_install(monkeypatch, module, library, extra):
    name = f"{spacy_edu.__name__}.integrations.{module}"
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, name, raising=False)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        __import__(name)
