"""CoNLL-U, .tok and merge: the formats with a line for each word."""

import re
from pathlib import Path

import pytest
import spacy
from helpers import read_one, units
from spacy.tokens import Doc, DocBin, Span

from spacy_edu import Document, EduWarning, segment, write
from spacy_edu.data.document import edus_from_starts


def parsed_doc(words, heads, deps, **annotation):
    doc = Doc(spacy.blank("en").vocab, words=words, heads=heads, deps=deps.split(), **annotation)
    doc.spans["edu"] = [doc[:]]
    return doc


@pytest.fixture
def dogs():
    doc = parsed_doc(
        ["Dogs", "barked", ".", "Cats", "ran", "off"],
        [1, 1, 1, 4, 4, 4],
        "nsubj ROOT punct nsubj ROOT prt",
        lemmas=["dog", "bark", ".", "cat", "run", "off"],
        pos=["NOUN", "VERB", "PUNCT", "NOUN", "VERB", "ADP"],
        tags=["NNS", "VBD", ".", "NNS", "VBD", "RP"],
        morphs=["Number=Plur", "Tense=Past", "", "Number=Plur", "Tense=Past", ""],
    )
    doc.spans["edu"] = [doc[:3], doc[3:]]
    return doc


def rows_of(path):
    return [line.split("\t") for line in Path(path).read_text("utf-8").splitlines() if "\t" in line]


@pytest.mark.parametrize("route", ["doc", "segment", "docbin", "span"])
def test_conllu_keeps_the_tags_lemmas_and_heads_of_a_doc(cli, nlp, dogs, route):
    write(dogs, "a.spacy")
    if route == "docbin":
        cli("convert", "a.spacy", "-o", "a.conllu")
    else:
        items = {"doc": dogs, "span": dogs[3:], "segment": segment(nlp, read_one("a.spacy"))}
        write(items[route], "a.conllu")
    assert [row[:8] for row in rows_of("a.conllu")[-3:]] == [
        ["1", "Cats", "cat", "NOUN", "NNS", "Number=Plur", "2", "nsubj"],
        ["2", "ran", "run", "VERB", "VBD", "Tense=Past", "0", "root"],
        ["3", "off", "off", "ADP", "RP", "_", "2", "prt"],
    ]


@pytest.mark.parametrize(("extension", "head"), [("conllu", 6), ("merge", 6)])
def test_a_blank_line_parts_no_word_from_its_head(tmp_path, extension, head):
    doc = parsed_doc(["Buy", "\n\n", "eggs", "now"], [0, 0, 1, 0], "ROOT dep obj advmod")
    write(doc, tmp_path / f"a.{extension}")
    assert [row[head] for row in rows_of(tmp_path / f"a.{extension}")] == ["0", "1", "1"]
    if extension == "conllu":
        assert units(read_one(tmp_path / "a.conllu")) == ["Buy eggs now"]
        assert len(read_one(tmp_path / "a.conllu").paragraph_starts()) == 2


def test_sentence_ids_are_unique_whatever_the_documents_are_called(tmp_path):
    text = "We left.\n\nIt rained."
    names = "", "", "a b", "a b"
    write([Document(n, text, edus_from_starts(text, [10])) for n in names], tmp_path / "a.conllu")
    ids = re.findall("# sent_id = (.*)", (tmp_path / "a.conllu").read_text("utf-8"))
    assert (ids[:2], len(set(ids))) == (["doc-1", "doc-2"], 8)


def test_a_docbin_keeps_all_that_it_can_hold_of_a_doc(tmp_path, dogs):
    dogs.ents = [Span(dogs, 0, 1, "ANIMAL")]
    dogs.user_data.update(mine=[1], odd=object())
    with pytest.warns(EduWarning, match="cannot hold the Doc's 'odd'"):
        write(dogs, tmp_path / "a.spacy")
    (found,) = DocBin().from_disk(tmp_path / "a.spacy").get_docs(dogs.vocab)
    assert (found[0].ent_type_, found[0].tag_, found[0].head.i) == ("ANIMAL", "NNS", 1)
    assert list(found.user_data["mine"]) == [1]
    assert set(dogs.user_data) == {"mine", "odd"}


RELS = "doc\tunit1_toks\tunit2_toks\tunit1_txt\tunit2_txt\tdir\n"
PAIR = "walk\t1-2\t3-6\tWe left\tbecause it rained .\t1<2\n"


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.rels", RELS + PAIR, "Name the .conllu or .tok file"),
        ("a.RELS", PAIR, "Name the .conllu or .tok file"),
        ("a.txt", RELS + PAIR, "Name the .conllu or .tok file"),
        ("a.pairs", PAIR + PAIR, "--column.*--from txt"),
    ],
)
def test_a_table_of_relations_is_not_read_as_prose(cli, name, content, advice):
    Path(name).write_text(content)
    code, output, errors = cli("segment", name)
    assert (code, output) == (1, "") and re.search(advice, errors)
