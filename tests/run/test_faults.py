"""Odd documents, full disks, signals and threads."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from helpers import EDUS, TEXT, build, edus, python, sample_text
from spacy.util import ignore_error

from spacy_edu import EduError
from spacy_edu.data.progress import progress
from spacy_edu.spacy_doc.keys import TREES_KEY
from spacy_edu.storage.folders import read_folder, write_folder
from spacy_edu.storage.model_files import ModelFiles
from spacy_edu.terminal import run_reporting_errors

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
COMMAND = [sys.executable, "-m", "spacy_edu"]


@pytest.fixture
def batch_with_an_odd_doc():
    nlp = build(parser="doc")
    docs = [nlp.make_doc("Shops close") for _ in range(4)]
    for doc, tree in zip(docs, ["(S (NNS Shops) (VBP close))"] * 4, strict=True):
        doc.user_data[TREES_KEY] = [tree]
    docs[2].user_data[TREES_KEY] = ["(S (NNS Shops))"]
    return nlp, docs


def test_the_error_handler_gets_just_the_odd_doc(batch_with_an_odd_doc):
    nlp, docs = batch_with_an_odd_doc
    calls = []
    nlp.set_error_handler(lambda *arguments: calls.append(arguments))
    assert list(nlp.pipe(docs)) == [docs[0], docs[1], docs[3]]
    assert ["edu" in doc.spans for doc in docs] == [True, True, False, True]
    ((name, component, failed, error),) = calls
    assert (name, component, failed) == ("edu_segmenter", nlp.get_pipe(name), [docs[2]])
    assert isinstance(error, EduError)
    nlp.set_error_handler(ignore_error)
    assert nlp(docs[2]) is docs[2]


def test_without_a_handler_the_docs_before_the_odd_one_come_out_first(batch_with_an_odd_doc):
    nlp, docs = batch_with_an_odd_doc
    found = []
    with pytest.raises(EduError, match="stored trees have 1"):
        found.extend(nlp.pipe(docs))
    assert found == docs[:2]


def test_a_text_that_the_tokenizer_refuses_costs_the_earlier_ones_nothing(nlp):
    found = []
    with pytest.raises(UnicodeError):
        found.extend(nlp.pipe([TEXT, "\ud800"]))
    assert list(map(edus, found)) == [EDUS]


@pytest.mark.parametrize("model", ["default", "paper"])
def test_eight_threads_on_a_new_pipeline_get_the_results_of_one(model):
    def run(nlp, texts):
        return [(edus(doc), doc.spans["edu"].attrs) for doc in nlp.pipe(texts)]

    paragraphs, shared = sample_text().split("\n\n"), build(model=model)
    batches = [paragraphs[i % 8 :: 8] for i in range(16)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda texts: run(shared, texts), batches))
    alone = build(model=model)
    assert found == [run(alone, texts) for texts in batches[:8]] * 2


def started(*arguments, **options):
    """The command on a long input, once it is well under way."""
    Path("long.jsonl").write_text(f"{json.dumps({'text': sample_text()})}\n" * 2000)
    Path("old.edus").write_text("kept\n")
    command = [*COMMAND, "segment", "long.jsonl", "--output", "old.edus", *arguments]
    process = psutil.Popen(command, stderr=subprocess.PIPE, **options)
    while not any(path.stat().st_size for path in Path().glob(".*.partial")):
        assert process.poll() is None
        time.sleep(0.05)
    return process


@posix_only
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.slow
def test_ctrl_c_ends_quietly_and_keeps_the_old_output(cli, jobs):
    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process = started("--jobs", jobs, preexec_fn=as_in_a_terminal)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate(timeout=120)[1], process.returncode) == (b"", 130)
    assert sorted(os.listdir()) == ["long.jsonl", "old.edus"]
    assert Path("old.edus").read_text() == "kept\n"


@posix_only
@pytest.mark.slow
def test_a_kill_keeps_the_old_output_and_leaves_no_worker(cli):
    process = started("--jobs", "2")
    assert len(process.children()) >= 2
    process.kill()
    process.communicate(timeout=60)  # the pipe closes only when every worker has ended
    assert Path("old.edus").read_text() == "kept\n"


@posix_only
def test_a_closed_pipe_ends_quietly(cli):
    Path("a.edus").write_text("A unit\n" * 100_000)
    command = [*COMMAND, "convert", "a.edus", "--to", "edus"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix_only
def test_a_full_disk_keeps_the_old_output_and_the_old_model(cli, nlp, model_folder):
    import resource

    Path("a.edus").write_text("A unit\n" * 20_000)
    Path("old.jsonl").write_text("kept\n")
    old_model, limits = read_folder(model_folder), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limits[1]))
    try:
        code, _, errors = cli("convert", "a.edus", "--output", "old.jsonl")
        with pytest.raises(OSError, match="too large"):
            nlp.get_pipe("edu_segmenter").to_disk(model_folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert code == 1 and "old.jsonl" in errors and "disk" in errors
    assert Path("old.jsonl").read_text() == "kept\n"
    assert read_folder(model_folder) == old_model
    assert not list(Path().rglob("*.partial"))


@pytest.mark.parametrize("step", range(1, 7))
def test_a_kill_at_any_step_of_saving_leaves_a_whole_model(tmp_path, step):
    old, new = {"a.bin": b"old", "b.bin": b"old b"}, {"a.bin": b"new", "b.bin": b"new b"}
    write_folder(tmp_path, ModelFiles(old))
    code = f"""
import os, pathlib, sys
from spacy_edu.storage.folders import ModelFiles, write_folder
steps = []
def die(event, arguments):
    steps.extend([event] * (event in ("os.rename", "os.remove") and os.path.exists(arguments[0])))
    if len(steps) == {step}: os._exit(9)
sys.addaudithook(die)
write_folder(pathlib.Path({str(tmp_path)!r}), ModelFiles({new!r}))
"""
    # Three renames, the last of them the manifest's, and then two old files are removed.
    assert subprocess.run([sys.executable, "-c", code]).returncode == (9 if step < 6 else 0)
    assert read_folder(tmp_path).files == (old if step <= 3 else new)


@posix_only
@pytest.mark.slow
def test_ctrl_c_ends_workers_in_the_middle_of_a_shard_and_a_second_does_no_harm(cli):
    for name in "ab":  # each is many minutes of work
        Path(f"{name}.txt").write_text(sample_text().replace("\n", " ") * 500)
    command = [*COMMAND, "segment", "a.txt", "b.txt", "--jobs", "2", "--model", "paper"]
    process = psutil.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while sum(child.cpu_times().user > 1 for child in process.children()) < 2:
        time.sleep(0.05)
    for _ in range(2):
        os.killpg(process.pid, signal.SIGINT)
        time.sleep(0.05)
    assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


@posix_only
@pytest.mark.slow
def test_paper_runs_in_a_child_after_a_bare_fork():
    code = f"""
import os, signal, spacy
nlp = spacy.blank("en")
nlp.add_pipe("edu_segmenter", config={{"model": "paper"}})
nlp({sample_text()[:400]!r})
if not os.fork():
    signal.alarm(120)
    doc = nlp({TEXT!r})
    print(len(doc.spans["edu"]), flush=True)
    os._exit(0)
os.wait()
"""
    assert python("-c", code).stdout.strip() == "3"


def test_a_log_gets_no_progress_bar(capsys):
    assert list(progress(range(3), "Working", delay=0, mininterval=0)) == [0, 1, 2]
    assert capsys.readouterr().err == ""


def test_on_windows_a_closed_pipe_is_quiet_and_quotes_are_dropped(monkeypatch, capsys):
    def write_to_a_closed_pipe():
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("spacy_edu.terminal.IS_WINDOWS", True)
    monkeypatch.setattr(sys, "argv", ["spacy-edu", '"my corpus"'])
    assert (run_reporting_errors(write_to_a_closed_pipe), capsys.readouterr().err) == (141, "")
    assert sys.argv[1] == "my corpus"
