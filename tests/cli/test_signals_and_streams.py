"""How a command ends after Ctrl-C, a kill, a closed stream or a full disk."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from helpers import sample_text

from spacy_edu.data.progress import progress
from spacy_edu.storage.folders import read_folder
from spacy_edu.terminal import run_reporting_errors

pytestmark = pytest.mark.usefixtures("cli")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


COMMAND = [sys.executable, "-m", "spacy_edu"]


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


def shell(line):
    command = line.replace("spacy-edu", f'"{sys.executable}" -m spacy_edu')
    return subprocess.run(command, shell=True, capture_output=True, text=True, timeout=300)


@posix_only
@pytest.mark.slow
def test_redirected_input_is_an_input():
    Path("s.csv").write_text("text\nHello\n")
    for line in ("- --from csv -o s.csv < s.csv", "s.csv >> s.csv"):
        assert "input" in shell(f"spacy-edu segment {line}").stderr
    assert Path("s.csv").read_text() == "text\nHello\n"


@posix_only
@pytest.mark.slow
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
@pytest.mark.slow
def test_a_closed_stream_gets_a_message_only_if_it_is_needed():
    Path("a.edus").write_text("unit\n")
    for arguments, message in (("a.edus --to edus >&-", "output"), ("- --to edus <&-", "input")):
        done = shell(f"spacy-edu convert {arguments}")
        assert done.returncode == 1 and f"error: Standard {message} is closed" in done.stderr
    assert shell("spacy-edu convert a.edus -o b.edus >&- 2>&-").returncode == 0
    assert Path("b.edus").read_text() == "unit\n"
