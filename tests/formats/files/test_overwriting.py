"""No run destroys what a user cannot make again."""

import io
import os
import random
import re
import shutil
import sys
import warnings
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest
from helpers import EDUS, SAMPLE, TEXT, read_one, units

from spacy_edu import Document, EduError, EduWarning, read, write
from spacy_edu.data.document import edus_from_starts
from spacy_edu.formats.catalogue import WRITABLE

LINES = "".join(f"{edu}\n" for edu in EDUS)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and links")


@pytest.fixture(autouse=True)
def corpus(cli):
    Path("c").mkdir()
    for name in "ab":
        Path(f"c/{name}.txt").write_text(TEXT)


def correct(path):
    """Edit a file as an annotator would, and give its new text."""
    Path(path).write_text(Path(path).read_text().replace("She", "Corrected"))
    return Path(path).read_text()


def set_aside(folder="."):
    """Give the texts of the files that were set aside anywhere under the folder."""
    copies = Path(folder).glob("**/.spacy-edu/replaced/**/*.*")
    return sorted(path.read_text() for path in copies)


def annotated(path, text=LINES):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


@pytest.mark.parametrize("arguments", ["c -o c", "c/*.txt -o c/", "c/a.txt -o c"])
def test_a_file_among_the_inputs_is_kept_or_with_force_set_aside(cli, arguments):
    Path("c/a.rs3").write_text("mine")
    code, _, errors = cli("segment", *arguments.split(), "--to", "rs3")
    assert code == 1 and "a.rs3 lies among the inputs" in errors
    assert Path("c/a.rs3").read_text() == "mine"
    assert cli("segment", *arguments.split(), "--to", "rs3", "--force")[0] == 0
    assert (set_aside(), units(read_one("c/a.rs3"))) == (["mine"], EDUS)


@pytest.mark.parametrize("output", ["out", "c", "c/out"])
def test_a_rerun_keeps_a_correction_or_with_force_sets_it_aside(cli, output):
    arguments = ("segment", "c", "--to", "rs3", "-o", output, "--model", "fast")
    assert cli(*arguments) == cli(*arguments) == (0, "", "")
    corrected = correct(f"{output}/a.rs3")
    Path("c/b.txt").write_text("A new text.")
    code, _, errors = cli(*arguments)
    assert code == 1 and "a.rs3 was changed" in errors and "--force" in errors
    assert Path(f"{output}/a.rs3").read_text() == corrected
    assert (read_one(f"{output}/b.rs3").text, set_aside()) == ("A new text.", [])
    assert cli(*arguments, "--force")[0] == 0 and units(read_one(f"{output}/a.rs3")) == EDUS
    assert set_aside() == [corrected]


@pytest.mark.parametrize("folder", [False, True])
@pytest.mark.parametrize("extension", [name for name in WRITABLE if name != "spacy"])
def test_one_rule_holds_for_every_format_in_a_named_file_and_in_a_folder(cli, extension, folder):
    file = Path(f"out/a.{extension}")
    arguments = ("convert", "a.edus", "--to", extension, "-o", "out" if folder else file)
    annotated(file, "mine")
    annotated("a.edus", "She left\n")
    code, _, errors = cli(*arguments)
    assert code == 0 and Path(errors.split()[-1]).read_text() == "mine"
    annotated("a.edus")
    assert cli(*arguments) == cli(*arguments) == (0, "", "") and "trains" in file.read_text()
    corrected = correct(file)
    code, _, errors = cli(*arguments)
    assert (code, file.read_text()) == (1, corrected) and "--force" in errors
    assert cli(*arguments, "--force")[0] == 0 and "Corrected" not in file.read_text()
    assert set_aside() == sorted(["mine", corrected])


def test_a_named_file_takes_one_output_after_another(cli):
    Path("scratch.jsonl").touch()  # as mktemp leaves it
    for name in ("a.edus", "b.edus"):
        annotated(name)
        assert cli("convert", name, "-o", "scratch.jsonl") == (0, "", "")
    for text in ("One", "Two"):
        write(Document("a", text, edus_from_starts(text, [])), "scratch.jsonl")
    assert (read_one("scratch.jsonl").text, set_aside()) == ("Two", [])


@pytest.mark.parametrize("command", ["segment", "parse --to dis", "chunk --to jsonl", "evaluate"])
def test_a_wildcard_after_output_replaces_none_of_its_matches(cli, command):
    """The shell makes `-o c/*.txt` into `-o c/a.txt c/b.txt`."""
    code, _, errors = cli(*command.split(), "-o", "c/a.txt", "c/b.txt")
    assert (code, Path("c/a.txt").read_text()) == (1, TEXT) and "a.txt lies among" in errors


def test_a_wildcard_after_output_destroys_no_earlier_output(cli):
    for name in "ab":
        annotated(f"{name}.edus", name)
        cli("convert", f"{name}.edus", "-o", f"out/{name}.jsonl")
    earlier = Path("out/a.jsonl").read_text()
    cli("convert", "-o", "out/a.jsonl", "out/b.jsonl")
    assert set_aside() == [earlier]


@posix_only
@pytest.mark.parametrize("output", ["out/a.edus", "out", "out --force", "out/a.edus --force"])
def test_the_file_behind_a_link_is_kept_unless_it_is_our_output(cli, output):
    annotated("diary.txt", "mine")
    Path("out").mkdir()
    Path("out/a.edus").symlink_to("../diary.txt")
    arguments = ("convert", "a.edus", "--to", "edus", "-o", *output.split())
    annotated("a.edus")
    code, _, errors = cli(*arguments)
    assert (code, Path("diary.txt").read_text()) == (1, "mine") and "is a link to" in errors
    Path("diary.txt").unlink()
    for text in ("One\n", "Two\n"):
        annotated("a.edus", text)
        assert cli(*arguments) == (0, "", "") and Path("diary.txt").read_text() == text


def test_a_hard_link_keeps_its_other_name_whole(cli):
    annotated("diary.txt", "mine")
    os.link("diary.txt", "a.edus")
    annotated("in/a.edus")
    assert cli("convert", "in/a.edus", "-o", "a.edus")[0] == 0
    assert Path("diary.txt").read_text() == "mine"


@pytest.mark.parametrize("force", [[], ["--force"]])
@pytest.mark.parametrize("name", ["edus", "rs3"])
def test_a_file_that_we_never_wrote_is_set_aside(cli, name, force):
    annotated("in/sub/a.edus")
    annotated(f"out/sub/a.{name}", "mine")
    code, _, errors = cli("convert", "in", "--to", name, "-o", "out", *force)
    assert (code, set_aside()) == (0, ["mine"]) and errors.endswith(f"sub{os.sep}a.{name}\n")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("convert gold --to rs3", "segment c --to rs3"),
        ("segment c/a.txt --to jsonl", "chunk c/a.txt"),
        ("convert gold --to rs3", "segment gold --to rs3"),
    ],
)
def test_the_output_of_another_input_or_command_is_set_aside(cli, first, second):
    annotated("gold/a.edus", TEXT.replace(" home", "\nhome"))
    cli(*first.split(), "-o", "out")
    (earlier,) = (path.read_text() for path in Path("out").glob("a.*"))
    code, _, errors = cli(*second.split(), "-o", "out")
    assert (code, set_aside()) == (0, [earlier]) and "set aside" in errors


def test_standard_input_is_never_known_to_be_the_same_input(cli, monkeypatch):
    for text in ("One", "One", "Two"):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        assert cli("convert", "-", "--from", "edus", "--to", "edus", "-o", "out")[0] == 0
    assert (set_aside(), Path("out/stdin.edus").read_text()) == (["One\n"], "Two\n")


def test_write_follows_the_same_rule():
    for text in ("She left\n", LINES):
        annotated("a.edus", text)
        write(read("a.edus"), "out", format="rs3")
    assert set_aside() == []
    corrected = correct("out/a.rs3")
    with pytest.raises(EduError, match="was changed"):
        write(read("a.edus"), "out", format="rs3")
    with pytest.warns(EduWarning, match="set aside"):
        write(read("a.edus"), "out", format="rs3", force=True)
    assert (set_aside(), units(read_one("out/a.rs3"))) == ([corrected], EDUS)
    for text in ("One", "Two"):  # these come from no file
        with pytest.warns(EduWarning, match="set aside"):
            write(Document("a", text, edus_from_starts(text, [])), "out", format="rs3")
    assert len(set_aside()) == 3


def test_a_ledger_in_a_subfolder_does_not_hide_the_one_above(cli):
    annotated("in/sub/a.edus")
    annotated("b.edus")
    cli("convert", "in", "--to", "rs3", "-o", "out")
    cli("convert", "b.edus", "--to", "rs3", "-o", "out/sub")
    annotated("in/sub/a.edus", "She left\n")
    assert cli("convert", "in/sub", "--to", "rs3", "-o", "out/sub") == (0, "", "")
    assert cli("convert", "in", "--to", "rs3", "-o", "out") == (0, "", "")
    correct("out/sub/a.rs3")
    assert "was changed" in cli("convert", "in/sub", "--to", "rs3", "-o", "out/sub")[2]


@pytest.mark.parametrize("output", ["old.jsonl", "out/"])
@pytest.mark.parametrize(("name", "content"), [("r.csv", "text\nOne"), ("r.jsonl", '{"text":"A"}')])
def test_a_run_that_reads_nothing_leaves_the_earlier_output(cli, output, name, content):
    Path(name).write_text(content)
    arguments = ("segment", name, "--to", "jsonl", "-o", output, "--keep-going")
    cli(*arguments)
    before = {path: path.read_text() for path in Path().rglob("*.jsonl")}
    assert cli(*arguments, "--column", "txet")[0] == 1
    assert {path: path.read_text() for path in Path().rglob("*.jsonl")} == before


def test_parse_warns_when_it_replaces_an_annotators_tree(cli):
    annotated("a.edus")
    assert cli("parse", "a.edus", "-o", "a.rs3") == (0, "", "")
    code, _, errors = cli("parse", "a.rs3", "-o", "b.rs3")
    assert code == 0 and "a.rs3: its discourse tree is replaced" in errors


@pytest.mark.parametrize("inputs", ["c/*.rs3", "c"])
def test_a_corrected_output_is_read_as_input(cli, inputs):
    cli("segment", "c", "--to", "rs3", "-o", "c")
    correct("c/a.rs3")
    assert cli("convert", inputs, "--to", "edus", "-o", "c")[0] == 0
    assert Path("c/a.edus").read_text().startswith("Corrected") and Path("c/b.edus").exists()
    assert "is an input" in cli("convert", "c/*.rs3", "--to", "rs3", "-o", "c")[2]


@pytest.mark.parametrize("with_its_input", [False, True])
def test_a_moved_output_folder_still_knows_its_inputs(cli, with_its_input):
    for name in "ab":
        annotated(f"in/{name}.edus")
    cli("convert", "in", "--to", "rs3", "-o", "out")
    for folder in ("out", "in")[: 1 + with_its_input]:
        shutil.move(folder, f"far/away/{folder}")
    changed = Path("far/away/in/a.edus" if with_its_input else "in/a.edus")
    changed.write_text("She left\n")
    assert cli("convert", changed, "--to", "rs3", "-o", "far/away/out") == (0, "", "")
    assert read_one("far/away/out/a.rs3").text == "She left"


@pytest.mark.parametrize("seed", range(6))
def test_no_sequence_of_commands_and_edits_destroys_a_protected_file(cli, seed):
    """An input's text names the input, and so does its output. A user's edit says "edited"."""
    choice = random.Random(seed).choice
    inputs = ["in/a.edus", "in/b.edus", "in/sub/a.edus", "gold/a.edus"]
    for name in inputs:
        annotated(name, f"from:{name}\nstep 0\n")

    def files():
        return {path: path.read_text() for path in Path().rglob("*.*") if path.is_file()}

    def input_of(content):
        return "edited" not in content and re.search(r"from:[a-z/]+", content)[0]

    def run(source, target, format_name, force):
        if choice([True, True, False]):
            options = ["--from", "edus", "--to", format_name, *["--force"] * force]
            return cli("convert", source, "-o", target, *options)[2]
        with warnings.catch_warnings(record=True) as said, suppress(EduError):
            warnings.simplefilter("always")
            write(read(source, format="edus"), target, format=format_name, force=force)
        return " ".join(str(warning.message) for warning in said)

    for step in range(1, 40):
        folder, format_name = choice(["out", "out/sub", "in"]), choice(["rs3", "rs3", "jsonl"])
        file = Path(folder, f"{choice('ab')}.{format_name}")
        action = choice(["folder"] * 6 + ["named", "edit", "edit", "new text", "lose ledger"])
        if action == "edit":
            annotated(file, f"{file.read_text() if file.exists() else ''}edited {step}")
        elif action == "new text":
            annotated(name := choice(inputs), f"from:{name}\nstep {step}\n")
        elif action == "lose ledger":
            Path(folder, ".spacy-edu/written.jsonl").unlink(missing_ok=True)
        else:
            source = choice(inputs if action == "named" else ["in", "gold", "in/sub", *inputs])
            before = {path: text for path, text in files().items() if path.name != "written.jsonl"}
            target = file if action == "named" else folder
            messages = run(source, target, format_name, choice([False, True]))
            after = files()
            for path, content in before.items():
                if after[path] == content:
                    continue
                is_redone = input_of(content) and input_of(content) == input_of(after[path])
                if not (is_redone or (path == target and "edited" not in content)):
                    assert content in set_aside() and path.name in messages, (step, path)


@pytest.mark.parametrize("arguments", ["-o out/a.edus", "-o out", "-o out --force"])
def test_a_read_only_file_is_kept(cli, arguments):
    cli("segment", "c/a.txt", "-o", "out")
    Path("out/a.edus").chmod(0o444)
    Path("c/a.txt").write_text("Other")
    code, _, errors = cli("segment", "c/a.txt", *arguments.split())
    assert code == 1 and "read-only" in errors and Path("out/a.edus").read_text() == LINES


def test_trees_and_another_programs_manifest_are_kept(cli):
    tree = Path(shutil.copy(SAMPLE / "const/SAMPLE_story_market.ptb", "."))
    gold = SAMPLE / "dep/SAMPLE_story_market.conllu"
    assert "is an input" in cli("convert", gold, "--trees", tree, "--to", "edus", "-o", tree)[2]
    Path("c/manifest.json").write_text('{"name": "an extension"}')
    assert "never overwritten" in cli("train", gold, "-o", "c")[2]


def test_a_rerun_names_the_outputs_of_inputs_and_records_that_are_gone(cli):
    Path("c/r.jsonl").write_text('{"id": "x", "text": "One"}\n{"id": "y", "text": "Two"}')
    cli("segment", "c", "-o", "out")
    assert cli("segment", "c/a.txt", "-o", "out") == (0, "", "")
    Path("c/b.txt").unlink()
    Path("c/r.jsonl").write_text('{"id": "x", "text": "One"}')
    code, _, errors = cli("segment", "c", "-o", "out")
    assert code == 0 and "2 output(s) whose input is gone: b.edus, y.edus" in errors


@pytest.mark.parametrize(
    ("inputs", "output"), [*product(["c", "c/**/*.*"], ["c/out/", "c/"]), ("c", "c/all.jsonl")]
)
def test_a_rerun_does_not_read_its_own_output(cli, inputs, output):
    for _ in range(3):
        assert cli("segment", inputs, "--to", "jsonl", "-o", output) == (0, "", "")
    outputs = [path for path in Path("c").rglob("*.jsonl") if ".spacy-edu" not in path.parts]
    assert sum(len(path.read_text().splitlines()) for path in outputs) == 2
