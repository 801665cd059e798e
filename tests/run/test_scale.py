"""Several processes, and a real Dask cluster on loopback."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from unittest.mock import patch

import dask.bag
import pytest
from distributed import Client, LocalCluster
from helpers import EDUS, SAMPLE, TEXT, build, sample_examples, sample_text, units
from hypothesis import given
from hypothesis import strategies as st

import spacy_edu
from spacy_edu import Document, EduError, EduWarning
from spacy_edu.run import runners, workers
from spacy_edu.run.job import Job
from spacy_edu.spacy_doc import blank

PARAGRAPHS = sample_text().split("\n\n")


@pytest.fixture(scope="module")
def cluster():
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "60s"}),
        LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            memory_limit=0,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(runners, "SHARD_CHARACTERS", 600)


def write_corpus(files=3, records=12):
    Path("in").mkdir()
    for file in range(files):
        texts = (f"Zorb{file}x{i} came. {PARAGRAPHS[i % len(PARAGRAPHS)]}" for i in range(records))
        lines = (json.dumps({"id": f"{file}-{i}", "text": text}) for i, text in enumerate(texts))
        Path(f"in/{file}.jsonl").write_text("\n".join(lines) + "\n")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def on(cluster, *arguments):
    return (
        "segment",
        "in",
        "--to",
        "jsonl",
        "--output",
        "out",
        "--scheduler",
        cluster.scheduler.address,
        *arguments,
    )


def shard_counts(errors):
    words = errors.partition("Segmented ")[2].replace(".", " ").split()
    return int(words[0]), int(words[4])


@pytest.mark.slow
def test_jobs_give_the_output_of_one_process(cli):
    write_corpus()
    spacy_edu.write(spacy_edu.read(SAMPLE / "dep"), "in/docs.spacy")
    for jobs in (1, 2):
        arguments = ("--nbest", 2, "--output", f"out{jobs}", "--jobs", jobs)
        assert cli("segment", "in", *arguments)[0] == 0
    assert contents("out1") == contents("out2") and len(contents("out1")) == 4


@pytest.mark.slow
def test_a_worker_killed_mid_run_loses_and_doubles_nothing(cli, cluster):
    write_corpus(records=60)
    assert cli("segment", "in", "--to", "jsonl", "--output", "alone")[0] == 0
    victim, shards_at_the_kill = next(iter(cluster.run(os.getpid).values())), []

    def kill_once_a_shard_is_done():
        deadline = time.monotonic() + 200
        while not list(Path("out").glob(".shards/[!.]*")) and time.monotonic() < deadline:
            time.sleep(0.005)
        os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
        shards_at_the_kill.extend(Path("out").glob(".shards/*"))

    killer = threading.Thread(target=kill_once_a_shard_is_done)
    killer.start()
    code, _, errors = cli(*on(cluster))
    killer.join()
    assert code == 0 and 0 < len(shards_at_the_kill) < shard_counts(errors)[0]
    assert contents("out") == contents("alone")
    cluster.wait_for_workers(2, timeout=120)
    assert victim not in cluster.run(os.getpid).values()


@pytest.mark.slow
def test_a_rerun_skips_what_is_finished_and_notices_changes(cli, cluster):
    write_corpus()
    build().get_pipe("edu_segmenter").to_disk("mine")
    arguments = on(cluster, "--model", Path("mine").resolve())
    total, _ = shard_counts(cli(*arguments)[2])
    first = contents("out")
    Path("out/0.jsonl").unlink()
    damaged, lost, *_ = Path("out/.shards").iterdir()
    damaged.write_bytes(damaged.read_bytes()[:-4])
    lost.unlink()
    assert shard_counts(cli(*arguments)[2]) == (2, total - 2) and contents("out") == first

    Path("in/1.jsonl").write_text(Path("in/1.jsonl").read_text().replace("Zorb1x0", "Quil1x0"))
    segmented, reused = shard_counts(cli(*arguments)[2])
    assert segmented in (1, 2) and reused >= total - 2
    total = segmented + reused
    assert b"Quil" in contents("out")["1.jsonl"] and len(contents("out/.shards")) == total
    assert shard_counts(cli(*arguments, "--threshold", 0.9)[2]) == (total, 0)
    # The same name, and other weights.
    component = build().get_pipe("edu_segmenter")
    component.initialize(lambda: sample_examples(build()), max_iterations=5)
    component.to_disk("mine")
    assert shard_counts(cli(*arguments, "--threshold", 0.9)[2]) == (total, 0)


def test_chunks_are_made_by_the_workers_and_kept_for_a_rerun(cli, cluster):
    write_corpus(files=2)
    chunk = "chunk", "in", "--max-length", 30, "--unit", "words", "--context"
    assert cli(*chunk, "--output", "alone")[0] == 0
    spread = *chunk, "--output", "out", "--scheduler", cluster.scheduler.address
    total, _ = shard_counts(cli(*spread)[2])
    assert shard_counts(cli(*spread)[2]) == (0, total) and contents("out") == contents("alone")
    assert shard_counts(cli(*spread, "--overlap", 5)[2]) == (total, 0)


def test_a_worker_loads_the_model_once(cli, cluster):
    def loads():
        from spacy_edu.run.workers import _engine_here

        return _engine_here.cache_info().misses

    write_corpus()
    before = cluster.run(loads)
    assert shard_counts(cli(*on(cluster, "--threshold", 0.4))[2])[0] > 6
    assert max(count - before[name] for name, count in cluster.run(loads).items()) == 1


def test_a_bad_record_is_placed_and_stops_nothing(cli, cluster):
    write_corpus(files=2)
    assert cli("segment", "in", "--to", "jsonl", "--output", "clean")[0] == 0
    lines = Path("in/0.jsonl").read_text().splitlines()
    Path("in/0.jsonl").write_text("\n".join([*lines[:2], "{broken", '{"text": 5}', *lines[2:]]))
    Path("in/00.txt").write_bytes(b"%PDF-1.7")
    code, _, errors = cli(*on(cluster))
    assert code == 1 and contents("out") == contents("clean")
    for part in ("0.jsonl, line 3", "0.jsonl, line 4", "00.txt", "3 error(s)"):
        assert part in errors


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,Hello\n2,too,many\n3,"bro"ken\n4,Goodbye\n'),
        (
            "a.conllu",
            "".join(
                f"# newdoc\n1\t{word}" + "\t_" * columns + "\n\n"
                for word, columns in (("Hello", 8), ("Few", 2), ("Many", 9), ("Goodbye", 8))
            ),
        ),
    ],
)
def test_keep_going_passes_over_a_bad_row_or_document(cli, name, content):
    Path(name).write_text(content)
    code, output, errors = cli("segment", name, "--keep-going")
    assert (code, output.split()) == (1, ["Hello", "Goodbye"])
    assert errors.count(f"{name}, line") == 2


@pytest.mark.parametrize("broken", ['2,"Unclosed', '2,"He said "no"\nand left, angry"'])
def test_keep_going_invents_no_row_after_a_stray_quotation_mark(cli, broken):
    Path("a.csv").write_text(f"n,text\n0,too,many\n1,Hello\n{broken}\n3,Goodbye\n")
    code, output, errors = cli("segment", "a.csv", "--keep-going", "--to", "csv")
    assert code == 1 and [line[:13] for line in output.splitlines()[1:]] == ["a-2,2,0,Hello"]
    assert "line 4" in errors and "All after its first 1 document(s) is left out" in errors


def test_keep_going_passes_over_a_second_document_of_one_name(cli):
    records = ({"id": name, "text": text} for name, text in zip("aab", "xyz", strict=True))
    Path("in.jsonl").write_text("\n".join(map(json.dumps, records)))
    code, _, errors = cli("segment", "in.jsonl", "--keep-going", "--output", "out")
    assert code == 1 and "in.jsonl, line 2: Two documents" in errors
    assert contents("out") == {"a.edus": b"x\n", "b.edus": b"z\n"}


def test_shards_that_were_started_before_a_fault_still_come_out():
    def shards():
        yield from (["a"], ["b", "c"])
        raise EduError("unreadable")

    runner, found = runners.InProcess(lambda requests: [{"is": r} for r in requests]), []
    runner.lookahead = lambda: 4
    with pytest.raises(EduError, match="unreadable"):
        found.extend(runners.replies_in_order(shards(), str.upper, runner))
    assert found == [(letter, {"is": letter.upper()}) for letter in "abc"]


def test_a_text_that_fails_in_a_shard_costs_the_others_nothing(cli, monkeypatch):
    def choke(nlp, text, tokenise=blank.token_offsets):
        return tokenise(nlp, text) if text != "Odd" else 1 / 0

    monkeypatch.setattr(blank, "token_offsets", choke)
    Path("a.jsonl").write_text("".join(f'{{"text": "{t}"}}\n' for t in ("One", "Odd", "Two")))
    code, output, errors = cli("segment", "a.jsonl", "--keep-going")
    assert (code, output.split()) == (1, ["One", "Two"])
    assert "a.jsonl, line 2: ZeroDivisionError" in errors


def test_a_worker_with_another_model_refuses():
    job = Job()
    with pytest.raises(EduError, match="same ones"):
        workers._answer_elsewhere(job, "another model's identity", [])


def test_a_bag_is_segmented_on_the_cluster_and_by_threads(cluster):
    items = [TEXT, {"id": "b", "text": TEXT, "year": 1}, Document("c", TEXT), {"txt": TEXT}] * 9
    bag = spacy_edu.segment_bag(dask.bag.from_sequence(items, npartitions=3))
    found = bag.compute(scheduler=cluster)
    assert [units(document) for document in found[:3]] == [EDUS] * 3
    assert (found[1].name, found[1].fields) == ("b", {"id": "b", "year": 1})
    assert found[3].edus is None and "of its partition: expected" in found[3].fields["error"]
    with pytest.warns(EduWarning, match="expected a string"):
        assert bag.compute(scheduler="threads") == found


def test_mistakes_say_what_to_do(cli, monkeypatch):
    Path("a.txt").write_text(TEXT)
    assert "--output DIR/" in cli("segment", "a.txt", "--scheduler", "tcp://127.0.0.1:1")[2]
    assert "1 or more" in cli("segment", "a.txt", "--jobs", 0)[2]
    arguments = ("segment", "a.txt", "--output", "out", "--scheduler", "nonsense://127.0.0.1:1")
    assert "No Dask scheduler answers" in cli(*arguments)[2]
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "spacy_edu.run.cluster")
    assert 'pip install ".[dask]"' in cli(*arguments)[2]
    with pytest.raises(EduError, match="takes a Dask bag"):
        spacy_edu.segment_bag([TEXT])


@pytest.mark.parametrize("arguments", [("--nbest", 3), ("--to", "merge")])
def test_each_word_is_encoded_once(cli, nlp, arguments):
    Path("a.txt").write_text(TEXT)
    reader = nlp.get_pipe("edu_segmenter")._engine.finder.analyser.reader
    with patch.object(type(reader), "read", autospec=True, side_effect=type(reader).read) as read:
        assert cli("segment", "a.txt", *arguments)[0] == 0
    assert [len(call.args[1]) for call in read.call_args_list].count(len(nlp.make_doc(TEXT))) == 1


@given(st.integers(0, 50), st.text(max_size=900))
def test_an_edit_or_an_insertion_moves_few_shards(place, text):
    before = [f"{n} {PARAGRAPHS[n % len(PARAGRAPHS)][:150]}" for n in range(300)]
    for after in ([*before[:place], text, *before[place + skip :]] for skip in (0, 1)):
        old, new = (set(map(tuple, runners.stable_shards(texts, str))) for texts in (before, after))
        assert len(old) > 50 and len(new - old) <= 3


def test_a_killed_scheduler_is_named_as_such(cli):
    write_corpus()
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--host", "127.0.0.1"]
    command += ["--port", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([*command, "--scheduler-file", "s.json"]) as scheduler:
        while not (Path("s.json").exists() and Path("s.json").read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address, start = json.loads(Path("s.json").read_text())["address"], Client.submit

        def submit_and_kill(*arguments, **options):
            future = start(*arguments, **options)
            scheduler.kill()
            scheduler.wait()
            return future

        with (
            patch.object(Client, "submit", submit_and_kill),
            dask.config.set({"distributed.comm.timeouts.connect": "3s"}),
        ):
            code, _, errors = cli("segment", "in", "-o", "out", "--scheduler", address)
        scheduler.kill()
    assert code == 1 and f"The scheduler at {address} was lost" in errors and "disk" not in errors
