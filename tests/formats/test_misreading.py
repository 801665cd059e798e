"""Files that could be misread or refused, and output that other tools could reject."""

import json
import re
import warnings
from pathlib import Path

import pytest
import spacy
from helpers import SAMPLE, build, read_one, units
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.reading import FILES
from spacy_edu import EduError, EduWarning, read, segment, write

RUSSIAN = "Мы ушли домой, потому что пошёл сильный дождь."
POLISH = "Wyszliśmy wcześniej, ponieważ padał deszcz."


@pytest.fixture(autouse=True)
def in_an_empty_folder(cli):
    pass


def saved(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def conllu(*words, name="d"):
    rows = (f"{i}\t{word}" + "\t_" * 7 + f"\t{misc}" for i, (word, misc) in enumerate(words, 1))
    return "\n".join([f"# newdoc id = {name}", *rows, "", ""])


@pytest.mark.filterwarnings("ignore:.*is read as Windows")
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "utf-16-le"),
        (RUSSIAN, "utf-16-be"),
        (POLISH, "cp1250"),
        ("Don’t go – it costs €5…", "cp1252"),
        ("He cried “CAFÉ” twice at the café.", "cp1252"),
        ("Plain. " * 40_000 + "Then the café closed.", "cp1252"),
        ("Plain. " * 40_000 + "Then the café closed.", "utf-8"),
        ("a" * 65_535 + "é", "utf-8"),
        ("\x1b[31mThe café\x1b[0m\0", "utf-8"),
        ("Dear ~{name~}, 1+AGE-2", "utf-8"),
    ],
    ids=lambda value: value[:12],
)
def test_an_encoding_is_found(text, encoding):
    assert read_one(saved("a.txt", text.encode(encoding))).text == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\x1a\ufeff")))
def test_any_utf_8_reads_as_itself(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(f"A {text}".encode())
    assert read_one(path, format="txt").text == f"A {text}"


def test_a_late_bad_byte_is_placed_on_its_line():
    saved("a.txt", "The café.\n".encode() * 30_000 + b"caf\xe9\n")
    with pytest.raises(EduError, match=r"line 30001: .*--encoding"):
        read_one("a.txt")


@pytest.mark.parametrize("encoding", ["idna", "punycode", "undefined", "rot13", "a\0"])
def test_a_codec_that_is_not_for_files_is_refused(encoding):
    with pytest.raises(EduError, match="no known encoding"):
        read_one(saved("a.txt", "Hello"), encoding=encoding)


@pytest.mark.parametrize(
    "rows",
    [
        "1,text,We left.\n2,image,A dog.",
        "a,image,A dog.\nb,Text,We left.",
        "1,image,A dog.\n\n2,text,We left.",
        "1,text",
    ],
)
def test_a_cell_that_says_text_is_no_header(rows):
    with pytest.raises(EduError, match=r"'id', 'type', 'body'.*--column"):
        list(read(saved("a.csv", f"id,type,body\n{rows}\n")))


def test_stray_quotation_marks_join_no_rows_in_silence():
    texts = ['"Great, he said', "It broke.", 'It is 5"']
    table = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts, 1))
    assert [document.text for document in read(saved("a.tsv", table))] == texts
    assert read_one(saved("b.tsv", 'id\ttext\n1\t"Two\nlines"\n')).text == "Two\nlines"
    with pytest.warns(EduWarning, match="line 2: a quoted cell runs over"):
        read_one(saved("a.csv", table.replace("\t", ",")))


@pytest.mark.parametrize("first", ["[INFO] started", "[1, 2", "[{broken", "{", "[", "[3]"])
def test_a_broken_first_line_costs_only_itself(cli, first):
    saved("a.jsonl", f'{first}\n{{"text": "One"}}\n{{"text": "Two"}}\n')
    code, output, errors = cli("segment", "a.jsonl", "--keep-going")
    assert (code, output.split()) == (1, ["One", "Two"]) and "a.jsonl, line 1" in errors


@pytest.mark.parametrize("extension", ["csv", "conllu"])
def test_two_documents_of_one_name_stay_two(cli, extension):
    for folder in "xy":
        saved(f"{folder}/a.conllu", conllu((folder, "Seg=B-seg")).partition("\n")[2])
    assert cli("convert", "x", "y", "-o", f"o.{extension}")[0] == 0
    found = list(read(f"o.{extension}"))
    assert [document.text for document in found] == ["x", "y"] and found[0].name != found[1].name


@pytest.mark.parametrize("label", ["BeginSeg=Yes", "Seg=B-seg"])
def test_disrpts_label_outranks_gums(label):
    words = ("a", f"{label}|Discourse=x"), ("b", "Discourse=y"), ("c", label)
    assert units(read_one(saved("a.conllu", conllu(*words)))) == ["a b", "c"]


@pytest.mark.parametrize("marks", [("_", "NewPar=Yes"), (r"SpacesAfter=\n\n", "_")])
def test_a_paragraph_may_be_marked_on_a_word(marks):
    assert read_one(saved("a.conllu", conllu(*zip("ab", marks, strict=True)))).text == "a\n\nb"


UNITS = ["We left", "because it rained .", "R & D stayed ."]
DEP = [
    {"id": 0, "parent": -1, "text": "ROOT", "relation": "null"},
    {"id": 2, "parent": 1, "text": "because it rained . <S>\r", "relation": "cause"},
    {"id": 1, "parent": 0, "text": "We left ", "relation": "ROOT"},
    {"id": 3, "parent": 1, "text": "R & D stayed .<S>", "relation": "joint"},
]
MARKED = "We left EDU_BREAK because it rained . <S>\nR & D stayed . EDU_BREAK\n"
RSD = "".join(
    f"{n}\t{unit}\t0\t_\t_\tsid={sentence}\t1\tjoint_m\t_\t_\n"
    for n, unit, sentence in zip((1, 2, 3), UNITS, (1, 1, 2), strict=True)
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.edus", MARKED),
        ("a.txt", MARKED),
        ("a.jsonl", json.dumps({"text": MARKED})),
        ("a.csv", f'id,text\n1,"{MARKED}"'),
        ("a.edu.txt.dep", "\ufeff" + json.dumps({"root": DEP}, indent=1)),
        ("a.txt", json.dumps({"root": DEP})),
        ("a.rsd", RSD),
        ("a.txt", RSD),
    ],
)
def test_marks_and_dependency_formats_give_units_and_sentences(name, content):
    document = read_one(saved(name, content))
    assert (units(document), document.sentence_starts) == (UNITS, [0, 28])


def test_a_dep_file_may_be_conllu_or_broken():
    assert read_one(saved("a.dep", conllu(("Hello", "_")))).text == "Hello"
    for content, message in (('{"root": [', "line 1: broken"), ('{"root": [{}]}', "entry 0")):
        with pytest.raises(EduError, match=message):
            read_one(saved("a.dep", content))


def test_dis_text_loses_its_escapes():
    content = "( Root (leaf 1) (text _!R&amp;D &lt; AT&T &copy_!) )"
    assert read_one(saved("a.dis", content)).text == "R&D < AT&T &copy"


def test_a_stated_format_takes_a_folders_txt_files(cli):
    saved("c/a.txt", "We left\nbecause it rained.\n")
    assert cli("convert", "c", "--from", "edus", "--to", "edus")[1].count("\n") == 2


@pytest.mark.parametrize("pattern", ["project_{}_user", "{}_ann2", "{}.out.edus", "x{}x"])
def test_documents_of_other_names_pair_by_their_text(cli, pattern):
    for document in read(SAMPLE / "dep"):
        write(document, f"second/{pattern.format(document.name)}.rs3")
    scores = json.loads(cli("evaluate", SAMPLE / "dep", "--predicted", "second", "--json")[1])
    assert (scores["documents"], scores["edu_all_f"]) == (8, 1)


def test_long_ids_get_files_of_their_own(cli):
    records = ({"id": "文" * 200 + end, "text": end} for end in "xy")
    assert cli("segment", saved("a.jsonl", "\n".join(map(json.dumps, records))), "-o", "o")[0] == 0
    assert sorted(document.text for document in read("o")) == ["x", "y"]


def test_output_is_strict_json_and_conllu(cli):
    saved("a.jsonl", '{"id": "a b", "text": "NaN", "x": [NaN, 1e999, -Infinity, 1.5]}')
    record = json.loads(cli("segment", "a.jsonl", "--to", "jsonl")[1], parse_constant=pytest.fail)
    assert (record["text"], record["x"]) == ("NaN", [None, None, None, 1.5])
    assert "# sent_id = a_b-1\n" in cli("segment", "a.jsonl", "--to", "conllu")[1]


def test_a_guarded_header_survives_round_trips(cli):
    cli("segment", saved("a.csv", "text,=total\nHello,1\n"), "-o", "b.csv")
    assert cli("convert", "b.csv", "--to", "csv")[1] == Path("b.csv").read_text()
    assert read_one("b.csv").fields == {"=total": "1"}


@pytest.mark.parametrize("command", ["segment", "convert"])
@pytest.mark.parametrize("extension", ["conllu", "tok"])
def test_masked_documents_pass_through_to_disrpts_formats(cli, command, extension):
    masked = conllu(("__", "_"), ("___", "_"), ("_", "_"), name="hidden")
    saved(f"a.{extension}", masked + conllu(("Hello", "Seg=B-seg")))
    code, output, errors = cli(command, f"a.{extension}", "--to", extension)
    assert (code, output) == (0, Path(f"a.{extension}").read_text()) and "own labels" in errors


def test_deep_fields_reach_a_docbin(cli):
    saved("a.jsonl", f'{{"text": "Hello", "deep": {"[" * 600}{"]" * 600}}}')
    assert cli("segment", "a.jsonl", "-o", "a.spacy") == (0, "", "")
    assert len(re.findall(r"[\[(]", str(read_one("a.spacy").fields["deep"]))) == 600


def test_merge_has_the_pipelines_dependencies(web_sm_name):
    nlp, text = build(spacy.load(web_sm_name)), "It rained.\n\nWe  left London."
    for documents in (nlp(text), segment(nlp, text)):
        write(documents, "a.merge")
        rows = [
            line.split("\t") for line in Path("a.merge").read_text().split("\n\n")[1].split("\n")
        ]
        expected = [["nsubj", "2", "O"], ["root", "0", "O"], ["dobj", "2", "GPE"]]
        assert [row[5:8] for row in rows[:3]] == expected


def test_a_split_span_and_an_ignored_model_get_warnings(nlp):
    keeping = build(keep_together=["kept"])
    doc = keeping.make_doc("One\n\nTwo")
    doc.spans["kept"] = [doc[:]]
    with pytest.warns(EduWarning, match="split before 'Two'"):
        keeping(doc)
    nlp.to_disk("saved")
    with pytest.warns(EduWarning, match="model='paper' has no effect"):
        spacy.load("saved", config={"components.edu_segmenter.model": "paper"})
    with warnings.catch_warnings():
        warnings.simplefilter("error", EduWarning)
        spacy.load("saved", config={"components.edu_segmenter.threshold": 0.5})


@pytest.mark.parametrize("shape", FILES)
def test_files_that_invite_slow_reading_are_read_right(shape):
    name, content, expected = FILES[shape](2000)
    assert read_one(saved(name, content)).text == expected


def test_group_names_above_the_header_are_no_header(tmp_path):
    (path := tmp_path / "a.csv").write_text("Details,,Values\nid,text,n\n1,We left.,2\n")
    assert read_one(path).text == "We left."
