"""No run destroys what a user cannot make again."""

import errno
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from itertools import product
from pathlib import Path

import pytest
from helpers import EDUS, SAMPLE, TEXT, read_one, units

from spacy_edu import EduError, read, segment, write
from spacy_edu.segmenter.crf import train_crf
from spacy_edu.storage.atomic import write_atomically

LINES = "".join(f"{edu}\n" for edu in EDUS)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and links")


@pytest.fixture(autouse=True)
def corpus(cli):
    Path("c").mkdir()
    for name in "ab":
        Path(f"c/{name}.txt").write_text(TEXT)


def shell(line):
    command = line.replace("spacy-edu", f'"{sys.executable}" -m spacy_edu')
    return subprocess.run(command, shell=True, capture_output=True, text=True, timeout=300)


def correct(path):
    Path(path).write_text(Path(path).read_text().replace("She", "Corrected"))


@pytest.mark.parametrize(
    "arguments", ["c -o c", "c -o c --force", "c/*.txt -o c/", "c -o c/a.rs3", "c/a.txt -o c"]
)
def test_a_file_among_the_inputs_is_never_replaced(cli, arguments):
    Path("c/a.rs3").write_text("mine")
    if arguments.endswith(".rs3"):
        Path("c/b.txt").unlink()
    code, _, errors = cli("segment", *arguments.split(), "--to", "rs3")
    assert code == 1 and "a.rs3 lies among the inputs" in errors
    assert Path("c/a.rs3").read_text() == "mine"


@pytest.mark.parametrize("output", ["out", "c", "c/out"])
def test_a_rerun_works_but_keeps_a_correction_unless_forced(cli, output):
    arguments = ("segment", "c", "--to", "rs3", "-o", output)
    assert cli(*arguments) == cli(*arguments) == (0, "", "")
    correct(f"{output}/a.rs3")
    Path("c/b.txt").write_text("A new text.")
    code, _, errors = cli(*arguments)
    assert code == 1 and "a.rs3 was changed" in errors and "--force" in errors
    assert "Corrected" in Path(f"{output}/a.rs3").read_text()
    assert read_one(f"{output}/b.rs3").text == "A new text."
    assert cli("segment", "c/a.txt", "-o", f"{output}/a.rs3")[0] == 1
    assert cli(*arguments, "--force")[0] == 0 and units(read_one(f"{output}/a.rs3")) == EDUS


def test_write_keeps_a_correction_too(nlp):
    (document,) = segment(nlp, read("c/a.txt"))
    write(document, "out", format="rs3")
    correct("out/a.rs3")
    with pytest.raises(EduError, match="was changed"):
        write(document, "out", format="rs3")
    write(document, "out", format="rs3", force=True)
    assert units(read_one("out/a.rs3")) == EDUS


def test_a_folder_with_no_hashes_is_written_again_and_loses_nothing(cli):
    for name in ("edus", "rs3"):
        cli("segment", "c", "--to", name, "-o", name)
        shutil.rmtree(f"{name}/.spacy-edu")
        correct(f"{name}/a.{name}")
    code, _, errors = cli("segment", "c", "-o", "edus")
    (kept,) = Path("edus/.spacy-edu").rglob("*.edus")
    assert code == 0 and str(kept) in errors and "Corrected" in kept.read_text()
    code, _, errors = cli("segment", "c", "--to", "rs3", "-o", "rs3")
    assert code == 1 and "a.rs3 is not known" in errors and "b.rs3" not in errors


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


@posix_only
def test_redirected_input_is_an_input():
    Path("s.csv").write_text("text\nHello\n")
    for line in ("- --from csv -o s.csv < s.csv", "s.csv >> s.csv"):
        assert "input" in shell(f"spacy-edu segment {line}").stderr
    assert Path("s.csv").read_text() == "text\nHello\n"


@posix_only
def test_descriptors_are_written_in_place():
    Path("a.edus").write_text("unit\n")
    Path("log").write_text("old\n")
    Path("link").symlink_to("/dev/stdout")
    convert = "spacy-edu convert a.edus --to edus -o"
    shell(
        f"{convert} /dev/stdout >> log; ({convert} link; {convert} /dev/fd/3; echo end) > new 3>&1"
    )
    assert (Path("log").read_text(), Path("new").read_text()) == (
        "old\nunit\n",
        "unit\nunit\nend\n",
    )


@posix_only
def test_a_closed_stream_gets_a_message_only_if_it_is_needed():
    Path("a.edus").write_text("unit\n")
    for arguments, message in (("a.edus --to edus >&-", "output"), ("- --to edus <&-", "input")):
        done = shell(f"spacy-edu convert {arguments}")
        assert done.returncode == 1 and f"error: Standard {message} is closed" in done.stderr
    assert shell("spacy-edu convert a.edus -o b.edus >&- 2>&-").returncode == 0
    assert Path("b.edus").read_text() == "unit\n"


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


@posix_only
def test_the_folder_is_synced_after_the_rename(monkeypatch):
    synced = []
    monkeypatch.setattr(
        os,
        "fsync",
        lambda d: synced.append((stat.S_ISDIR(os.fstat(d).st_mode), os.path.exists("f"))),
    )
    write_atomically(Path("f"), b"")
    assert synced == [(False, False), (True, True)]


def test_crfsuite_failing_to_save_is_an_error(monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryDirectory", lambda: nullcontext("absent/folder"))
    with pytest.raises(EduError, match=r"could not save.*TMPDIR"):
        train_crf([([{"a": 1.0}], [True])], c1=0, c2=1, max_iterations=2, on_step=lambda: None)


@posix_only
def test_linked_folders_are_read_once_and_what_cannot_be_is_named(cli, monkeypatch):
    for name in ("elsewhere", "c/locked"):
        Path(name).mkdir()
        Path(name, "d.txt").write_text("Linked")
    Path("c/linked").symlink_to("../elsewhere")
    Path("c/back").symlink_to(".")
    Path("c/loop.txt").symlink_to("loop.txt")
    scan = os.scandir  # the tests may run as root, whom no rights stop

    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return scan(path)

    monkeypatch.setattr(os, "scandir", refusing)
    code, output, errors = cli("segment", "c")
    assert (code, output.count("Linked"), output.count(EDUS[0])) == (0, 1, 2)
    assert all(f"c/{name} (" in errors for name in ("locked", "back", "loop.txt"))
    for arguments in (["c/loop.txt"], ["c/a.txt", "-o", "c/loop.txt"]):
        code, _, errors = cli("segment", *arguments)
        assert code == 1 and "loop.txt: Too many levels" in errors
