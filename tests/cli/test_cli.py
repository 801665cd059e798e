"""The commands, as a user runs them."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import EDUS, SAMPLE, TEXT, build, edus, python, saved

from spacy_edu import read, write
from spacy_edu.data.document import edus_from_starts

LINES = "".join(f"{edu}\n" for edu in EDUS)


def test_segment_prints_one_edu_a_line(cli):
    Path("a.txt").write_text(TEXT.replace("the trains", "the\n  trains"))
    assert cli("segment", "a.txt") == (0, LINES, "")
    assert cli("segment", "a.txt", "--model", "paper", "--threshold", "1")[1].count("\n") == 2


def test_standard_input_goes_to_utf_8_whatever_the_code_page():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = python("-m", "spacy_edu", "segment", "-", input=f"{TEXT}\n\n京都", env=environment)
    assert (done.stdout, done.stderr) == (LINES + "京都\n", "")


def test_a_folder_is_mirrored_and_wildcards_are_expanded(cli):
    for name in ("in/a.txt", "in/deeper/a.TXT"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(TEXT)
    assert cli("segment", "in", "--output", "out")[0] == 0
    assert Path("out/a.edus").read_text() == Path("out/deeper/a.edus").read_text() == LINES
    assert cli("convert", "out/*.edus", "--to", "edus")[1] == LINES


def test_a_record_cannot_name_a_file_outside_the_output_folder(cli, tmp_path):
    Path("a.jsonl").write_text(json.dumps({"id": "../../x", "text": "Hello"}))
    assert cli("segment", "a.jsonl", "--to", "rs3", "--output", "out/deep")[0] == 0
    assert [path.parent for path in tmp_path.rglob("*.rs3")] == [tmp_path / "out" / "deep"]


def test_an_output_is_whole_or_absent(cli):
    Path("a.jsonl").write_text('{"text": "Fine."}\n{"text": "Fine."}\nbroken\n')
    Path("old.edus").write_text("kept\n")
    for output in ("old.edus", "new.edus"):
        code, _, errors = cli("segment", "a.jsonl", "--output", output)
        assert code == 1 and "a.jsonl, line 3" in errors
    assert sorted(os.listdir()) == ["a.jsonl", "old.edus"]
    assert Path("old.edus").read_text() == "kept\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("segment absent.txt", "absent.txt does not exist"),
        ("segment a.txt --model nope", "model must be"),
        ("segment a.txt --threshold 50", "pass 0.5"),
        ("segment a.txt --threshold nan", "between 0 and 1, got nan"),
        ("segment a.txt --to docx", "Use: conllu"),
        ("segment a.txt --from merge", "no format that can be read"),
        ("segment a.txt --output a.txt/x.edus", "Check the path"),
        ("segment a.edus --output ./a.edus", "never overwritten"),
        ("segment a.edus --output .", "never overwritten"),
        ("segment a.txt a.edus --to rs3", "Name a folder"),
        ("segment a.txt sub/a.txt --output out", "would both be written"),
        ("convert a.txt --to rs3", "a.txt has no EDUs"),
        ("convert a.edus", "--to edus"),
        ("evaluate a.txt", "a.txt has no EDUs"),
        ("evaluate a.edus --output a.edus", "never overwritten"),
        ("evaluate a.edus --predicted b.edus", "b.edus, at character 5: 'She slept"),
        ("evaluate a.edus b.edus --predicted b.edus", "no prediction is named 'a'"),
        ("train a.txt --output m", "a.txt has no EDUs"),
        ("train a.edus --output m --lang zz", "The language 'zz' cannot be used"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_no_input(cli, arguments, message):
    files = {"a.txt": TEXT, "a.edus": LINES, "b.edus": LINES.replace("stayed", "slept")}
    for name, content in (files | {"sub/a.txt": TEXT}).items():
        saved(name, content)
    code, output, errors = cli(*arguments.split())
    assert (code, output) == (1, "") and message in errors
    assert {name: Path(name).read_text() for name in files} == files


@pytest.mark.parametrize("command", ["segment", "convert", "evaluate", "train", "explain"])
def test_help_has_examples_and_wrong_usage_exits_with_2(cli, command):
    code, output, _ = cli(command, "--help")
    assert code == 0 and f"  spacy-edu {command} " in output.partition("examples:")[2]
    assert cli(command)[0] == 2


def test_two_annotations_are_compared_across_formats_and_tokenisations(cli):
    gold = list(read(SAMPLE / "dep" / "*_story_*"))
    write(gold, "second", format="rs3")
    market = Path("second/SAMPLE_story_market.rs3")
    joined = market.read_text().replace(' early</segment>\n\t\t<segment id="2">', " early ")
    market.write_text(joined.replace(".<", " .<"))
    arguments = ["evaluate", SAMPLE / "dep" / "*_story_*", "--predicted", "second"]
    scores = json.loads(cli(*arguments, "--json")[1])
    in_sentence = sum(len(d.edus) - len(d.sentence_starts) for d in gold)
    assert (scores["edu_p"], scores["edu_r"]) == (1, (in_sentence - 1) / in_sentence)
    assert 0.9 < scores["edu_kappa"] < scores["edu_all_kappa"] < 1
    assert 'early <span class="missed">missed</span> because' in cli(*arguments, "--to", "html")[1]


def test_evaluating_a_model_gives_only_the_measures_that_the_gold_supports(cli):
    Path("a.edus").write_text(LINES)
    scores = json.loads(cli("evaluate", "a.edus", "--json")[1])
    assert (scores["edu_f"], scores["edu_all_f"], scores["edu_raw_f"]) == (None, 1, 1)
    assert "in-sentence (B class)" in cli("evaluate", SAMPLE / "dep" / "*market*")[1]


def test_training_on_bare_edus_reports_counts_and_scores_and_gives_a_model(cli):
    documents = list(read(SAMPLE / "dep"))
    # These guidelines never cut before "The", not even at the start of a sentence.
    for i, document in enumerate(documents):
        starts = [e.start for e in document.edus if not document.text.startswith("The", e.start)]
        documents[i] = replace(document, edus=edus_from_starts(document.text, starts))
    write(documents, "corpus", format="edus")
    code, output, errors = cli("train", "corpus", "--output", "mine")
    assert code == 0
    assert output.index("scores before training") < output.index("scores after training")
    assert "sentence starts, and dropped" in errors and "dropped 0 " not in errors
    assert edus(build(model="mine")(TEXT)) == EDUS


def test_rst_dts_parts_are_never_mixed(cli):
    for part, pattern in (("TRAINING", "*_news_*"), ("TEST", "*market*")):
        write(read(SAMPLE / "dep" / pattern), f"rst/{part}", format="edus")
    assert json.loads(cli("evaluate", "rst", "--json")[1])["documents"] == 1
    code, output, errors = cli("train", "rst", "--output", "m", "--base", "paper")
    assert code == 0 and "1 document(s)" in output and "Training again" not in errors


def test_given_trees_are_used_as_the_parses(cli):
    shutil.copy(SAMPLE / "const" / "SAMPLE_story_market.ptb", "a.ptb")
    Path("a.ptb").write_text(Path("a.ptb").read_text().replace("(SBAR ", "(MINE "))
    assert "(MINE (IN because)" in cli("segment", "a.ptb", "--to", "merge")[1]


def test_explain_puts_a_boundary_in_words(cli):
    code, output, _ = cli("explain", TEXT)
    assert code == 0 and output.startswith(f"[{EDUS[0]}] [{EDUS[1]}]")
    for part in (
        "Boundary: She stayed home | because",
        "in pass 1",
        "in pass 2",
        "| (SBAR because",
    ):
        assert part in output
    assert "the encoder's reading of the text" in output


def test_a_corpus_with_its_own_trees_trains_and_is_scored(cli):
    trees = ("--trees", SAMPLE / "const")
    assert cli("train", SAMPLE / "dep", *trees, "--output", "m")[0] == 0
    scores = json.loads(cli("evaluate", SAMPLE / "dep", *trees, "--model", "m", "--json")[1])
    assert scores["edu_f"] > 0.9 and scores["edu_raw_f"] is None


@pytest.mark.parametrize("output", ["all.spacy", "all.csv", "folder --to spacy", "folder --to rs3"])
def test_a_stream_keeps_each_documents_words(cli, output):
    texts = [f"Zorb{i} left because Quil{i} came." for i in range(5)]
    Path("a.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    assert cli("segment", "a.jsonl", "--output", *output.split())[0] == 0
    assert [document.text for document in read(output.split()[0])] == texts


@pytest.mark.parametrize(
    "arguments",
    [
        "evaluate gold --predicted one --predicted two",
        "segment a.txt -o one --output two",
        "convert a.csv --column one --column two",
    ],
)
def test_an_option_with_two_values_is_refused(cli, arguments):
    code, _, errors = cli(*arguments.split())
    assert code == 2 and "takes one value, and got one and two" in errors


@pytest.mark.parametrize("pattern", ["project_{}_user", "{}_ann2", "{}.out.edus", "x{}x"])
def test_documents_of_other_names_pair_by_their_text(cli, pattern):
    for document in read(SAMPLE / "dep"):
        write(document, f"second/{pattern.format(document.name)}.rs3")
    scores = json.loads(cli("evaluate", SAMPLE / "dep", "--predicted", "second", "--json")[1])
    assert (scores["documents"], scores["edu_all_f"]) == (8, 1)
