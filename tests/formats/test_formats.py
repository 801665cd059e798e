"""Each format against a small file of its kind, and through a round trip."""

import csv
import json
import warnings
from xml.etree import ElementTree

import pytest
import spacy
from helpers import EDUS, SAMPLE, TEXT, read_one, units
from spacy.tokens import DocBin

from benchmarks.reading import FILES
from spacy_edu import Document, EduError, EduWarning, read, segment, write
from spacy_edu.data.document import edus_from_starts

ROUND_TRIP = ["edus", "jsonl", "csv", "tsv", "rs3", "conllu", "tok", "spacy"]
CONLLU = """# sent_id = 1
# newdoc id = shop
# text = We can't stay because it's late.
1	We	we	PRON	PRP	_	4	nsubj	_	Discourse=ROOT:1:0|Entity=(1)
2-3	can't	_	_	_	_	_	_	_	_
2	ca	can	AUX	MD	_	4	aux	_	_
3	n't	not	PART	RB	_	4	advmod	_	_
4	stay	stay	VERB	VB	_	0	root	_	MSeg=B-seg
4.1	stay	stay	VERB	VB	_	_	_	4:conj	CopyOf=4
5	because	because	SCONJ	IN	_	8	mark	_	Discourse=causal-cause:2->1:0
6	it	it	PRON	PRP	_	8	nsubj	_	SpaceAfter=No
7	's	be	AUX	VBZ	_	8	cop	_	_
8	late	late	ADJ	JJ	_	4	advcl	_	SpaceAfter=No
9	.	.	PUNCT	.	_	4	punct	_	_

"""
DIS = """( Root (span 1 3)
  ( Nucleus (span 1 2) (rel2par span)
    ( Nucleus (leaf 1) (rel2par span) (text _!Sales fell  (a little_!) )//TT_ERR
    ( Satellite (leaf 2) (rel2par reason) (text _!because it
 rained).<P>_!) )
  )
  ( Satellite (leaf 3) (rel2par comment) (text _!"Odd," he said :-)_!) )
)
"""


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def rs3(*segments, header=""):
    return f"{header}<rst><header/><body>\n{chr(10).join(segments)}\n</body></rst>"


def without_spaces(document):
    return ["".join(unit.split()) for unit in units(document)]


@pytest.mark.parametrize("extension", ROUND_TRIP)
def test_a_format_is_found_by_its_content(nlp, tmp_path, extension):
    write(nlp(TEXT), tmp_path / "file.data", format=extension)
    document = read_one(tmp_path / "file.data", format="edus" if extension == "edus" else None)
    assert without_spaces(document) == ["".join(edu.split()) for edu in EDUS]


def test_offsets_count_decoded_characters_with_line_ends_kept(nlp, tmp_path):
    text = "Café 😀\r\n\r\nWe left\r\nbecause it rained. We ran."
    write(segment(nlp, read(saved(tmp_path, "a.txt", "\ufeff" + text))), tmp_path / "a.jsonl")
    record = json.loads((tmp_path / "a.jsonl").read_bytes())
    assert (record["id"], record["text"]) == ("a", text)
    keys = ("start_char", "end_char", "text", "sentence", "paragraph")
    assert [tuple(edu[key] for key in keys) for edu in record["edus"]] == [
        (0, 6, "Café 😀", 0, 0),
        (10, 17, "We left", 1, 1),
        (19, 37, "because it rained.", 1, 1),
        (38, 45, "We ran.", 2, 1),
    ]


def test_json_records_keep_their_other_fields(nlp, tmp_path):
    records = [{"n": 10**30, "tags": ["é"], "text": TEXT}, {"text": None}, {"text": "a \ud800"}]
    path = saved(tmp_path, "in.jsonl", "\n".join(map(json.dumps, records)))
    write(segment(nlp, read(path)), tmp_path / "out.jsonl")
    full, empty, broken = map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())
    assert [edu["text"] for edu in full.pop("edus")] == EDUS
    assert full == records[0] | {"source": path.as_posix(), "model": "default"}
    assert (empty["edus"], broken["text"]) == ([], "a \ufffd")


def test_a_table_gets_a_row_an_edu_with_its_other_columns(nlp, tmp_path):
    content = f'score,body,note\n-5,"{TEXT}",=1+1\n4,,\n3,=SUM(A1),"two\nlines"\n'
    write(segment(nlp, read(saved(tmp_path, "in.csv", content), column="body")), tmp_path / "o.csv")
    with (tmp_path / "o.csv").open(newline="", encoding="utf-8") as file:
        rows = [(r["row"], r["text"], r["input_score"], r["note"]) for r in csv.DictReader(file)]
    assert rows == [*(("1", e, "-5", "'=1+1") for e in EDUS), ("3", "'=SUM(A1)", "3", "two\nlines")]


def test_conllu_gives_words_sentences_and_edus(tmp_path):
    document = read_one(saved(tmp_path, "a.conllu", CONLLU))
    assert (document.name, units(document)) == ("shop", ["We can't stay", "because it's late."])
    assert [document.text[start:end] for start, end in document.tokens[:3]] == ["We", "ca", "n't"]
    write(document, tmp_path / "b.conllu")
    assert (tmp_path / "b.conllu").read_text("utf-8") == CONLLU


@pytest.mark.parametrize(
    ("old", "begins", "continues"),
    [("Discourse=", "Seg=B-seg", "|Seg=O"), ("BeginSeg=Yes|X=", "BeginSeg=Yes", "")],
)
def test_segmenting_conllu_replaces_only_the_labels(nlp, tmp_path, old, begins, continues):
    content = CONLLU.replace("Discourse=", old).replace("MSeg=B-seg", f"{old}wrong|MSeg=stay")
    write(segment(nlp, read(saved(tmp_path, "a.conllu", content))), tmp_path / "b.conllu")
    lines = (tmp_path / "b.conllu").read_text("utf-8").splitlines()
    assert [x.split("\t")[:9] for x in lines] == [x.split("\t")[:9] for x in content.splitlines()]
    misc = {line.split("\t")[0]: line.split("\t")[9] for line in lines[3:-1]}
    assert [word for word in misc if begins in misc[word].split("|")] == ["1", "5"]
    assert "Entity=(1)" in misc["1"] and misc["4"].endswith(f"MSeg=stay{continues}")
    assert (misc["2-3"], misc["4.1"]) == ("_", "CopyOf=4")
    assert "Discourse=" not in "".join(lines)


def test_dis_is_read_despite_its_blemishes(tmp_path):
    document = read_one(saved(tmp_path, "wsj_0001.out.dis", DIS))
    assert document.name == "wsj_0001"
    assert units(document) == ["Sales fell (a little", "because it rained).", '"Odd," he said :-)']
    assert [edu["paragraph"] for edu in document.edu_records()] == [0, 0, 1]


def test_rs3_follows_the_file_unless_its_tree_shows_that_it_was_shuffled(tmp_path):
    def units_of(*segments):
        return units(read_one(saved(tmp_path, "a.rs3", rs3(*segments))))

    split_later = ['<segment id="3">A & B</segment>', '<segment id="1">c</segment>']
    assert units_of(*split_later) == ["A & B", "c"]
    a, b = '<segment id="1" parent="2">a</segment>', '<segment id="2">b</segment>'
    c = '<segment id="3">c</segment>'
    assert units_of(a, c, b) == ["a", "b", "c"]


def test_rst2dep_reads_our_rs3(tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from rst2dep.classes import read_rst

    text = "Use <b> & </segment> if you must."
    write(Document("a", text, edus_from_starts(text, [21])), tmp_path / "a.rs3")
    relations = {}
    nodes = read_rst((tmp_path / "a.rs3").read_text("utf-8"), relations, as_text=True)
    assert [node.text for node in nodes.values()] == ["Use <b> & </segment>", "if you must."]
    assert (relations["elaboration_r"], relations["joint_m"]) == ("rst", "multinuc")


def test_rs3_takes_the_relations_of_a_list_or_of_another_file(nlp, tmp_path):
    listed = saved(tmp_path, "mine.rel", "cause&effect\trst\n\nlist multinuc\n")
    write(nlp(TEXT), tmp_path / "a.rs3", relations=listed)
    write(nlp(TEXT), tmp_path / "b.rs3", relations=tmp_path / "a.rs3")
    found = [
        tuple(rel.attrib.values()) for rel in ElementTree.parse(tmp_path / "b.rs3").iter("rel")
    ]
    assert found == [("cause&effect", "rst"), ("list", "multinuc")]


def test_trees_give_a_corpus_its_words_and_sentences(tmp_path):
    trees = """( (S (`` ``) (NP (PRP We)) (VP (VBD left) (NP (DT the) (NNP U.S.))) (. .)) )
    ( (S (NP (PRP I)) (VP (VBD did) (RB n't)) (. .)) )"""
    saved(tmp_path, "wsj_1.mrg", trees)
    path = saved(tmp_path, "wsj_1.out.edus", "\"We left the U.S.\nI didn't.\n")
    document = read_one(path, trees=tmp_path)
    words = [document.text[start:end] for start, end in document.tokens]
    assert words == ['"', "We", "left", "the", "U.S.", "I", "did", "n't", "."]
    assert (document.sentence_starts, len(document.trees)) == ([0, 18], 2)
    with pytest.raises(EduError, match=r"wsj_1\.mrg has 'left' where .* has 'kept"):
        read_one(saved(tmp_path, "wsj_1.edus", '"We kept it'), trees=tmp_path)


def test_a_docbin_keeps_its_other_annotations(nlp, tmp_path):
    doc = nlp.make_doc(TEXT)
    doc.ents = [spacy.tokens.Span(doc, 0, 1, "PERSON")]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    write(segment(nlp, read(tmp_path / "a.spacy")), tmp_path / "b.spacy")
    (found,) = DocBin().from_disk(tmp_path / "b.spacy").get_docs(nlp.vocab)
    assert (found.ents[0].label_, [edu.text for edu in found.spans["edu"]]) == ("PERSON", EDUS)


def test_merge_has_dplps_ten_columns(cli, tmp_path):
    code, output, _ = cli("segment", saved(tmp_path, "a.txt", TEXT), "--to", "merge")
    first, second = (
        [line.split("\t") for line in s.splitlines()] for s in output.split("\n\n")[:2]
    )
    assert first[0] == [
        "0",
        "1",
        "She",
        "she",
        "PRP",
        "_",
        "0",
        "O",
        "(ROOT (S (NP (PRP She))",
        "1",
    ]
    assert (code, first[3][9], second[0][:2], second[0][9]) == (0, "2", ["1", "1"], "3")
    tree = "".join(row[8] for row in first)
    assert tree.count("(") == tree.count(")")


def test_a_folder_gives_each_document_once(tmp_path):
    for name in ("wsj_1.out", "wsj_1.out.edus", "notes.bin", ".hidden.txt", "wsj_2.OUT.EDUS"):
        saved(tmp_path, name, "We left.\n")
    with pytest.warns(EduWarning, match=r"passed over 2 file.*1 \.bin.*1 \.edus"):
        assert [document.name for document in read(tmp_path)] == ["wsj_1", "wsj_2"]
    assert len(list(read(SAMPLE / "dep" / "*_news_*"))) == 3


def test_masked_documents_are_left_out_or_refused(tmp_path):
    masked = "# newdoc id = hidden\n" + "".join(
        f"{i}\t___{chr(9) + '_':s}" + "\t_" * 7 + "\n" for i in (1, 2, 3)
    )
    with pytest.warns(EduWarning, match="line 16: the words are masked"):
        assert read_one(saved(tmp_path, "a.conllu", CONLLU + masked)).name == "shop"
    with pytest.raises(EduError, match=r"b\.tok, line 1: the words are masked"):
        read_one(saved(tmp_path, "b.tok", masked))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conllu", CONLLU.replace("\tMD", ""), "line 6: expected 10 columns"),
        ("a.conllu", CONLLU.replace("\n6\t", "\n7\t"), "line 11: word 7 follows word 5"),
        ("a.dis", DIS[: DIS.index("  ( Satellite (leaf 3")], "line 5: .* 2 of its 3 leaves"),
        ("a.dis", DIS.replace("little_!", "little"), "line 3: leaf 1 has no"),
        ("a.rs3", rs3("<segment>a</segmnt>"), "line 2: broken XML"),
        ("a.rs3", rs3("<segment>&a;</segment>", header='<!DOCTYPE r [<!ENTITY a "b">]>'), "&a;"),
        ("a.rs3", rs3("<segment>&a;</segment>", header='<!DOCTYPE r SYSTEM "a.dtd">'), "&a;"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2: broken JSON"),
        ("a.jsonl", '{"body": "a"}', "line 1: .*fields are: body.*--column"),
        ("a.jsonl", '{"text": 3}', "line 1: 'text' must be a string"),
        ("a.jsonl", '{"text": "a", "edus": [{"start_char": 0, "end_char": 9}]}', "EDU 1 does not"),
        ("a.csv", "id,body\n1,a\n", "no column named 'text'.*'id', 'body'.*--column"),
        ("a.csv", "id,text\n1,a\n2,a, b\n", "line 3: the row has 3 cells"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: the row is broken"),
        ("a.csv", "text,text\na,b\n", "line 1: two columns"),
        ("a.spacy", "not one", "is no whole DocBin"),
        ("a.txt", '{"a" is no JSON}', "looked like jsonl.*--from txt"),
        ("a.csv", "%PDF-1.7", "is a PDF file"),
    ],
)
def test_a_broken_file_is_reported_with_its_place_and_cause(tmp_path, name, content, message):
    with pytest.raises(EduError, match=f"{name}.*{message}"):
        list(read(saved(tmp_path, name, content)))


def test_changes_to_a_segmented_document_count(nlp, tmp_path):
    (document,) = segment(nlp, TEXT)
    document.name, document.fields = "mine", {"large": 10**30}
    write(document, tmp_path / "a.spacy")
    found = read_one(tmp_path / "a.spacy")
    assert (found.name, found.fields) == ("mine", {"large": str(10**30)})
    document.text, document.tokens, document.sentence_starts = "Hello", None, None
    assert [units(again) for again in segment(nlp, document)] == [["Hello"]]
    with pytest.raises(EduError, match="takes Documents or strings"):
        list(segment(nlp, [nlp(TEXT)]))


@pytest.mark.parametrize("shape", FILES)
def test_files_that_invite_slow_reading_are_read_right(tmp_path, shape):
    name, content, expected = FILES[shape](2000)
    assert read_one(saved(tmp_path, name, content)).text == expected
