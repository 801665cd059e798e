"""A model or a file is saved whole or not at all."""

import os
import stat
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import pytest

from spacy_edu import EduError
from spacy_edu.edu.crf import train_crf
from spacy_edu.storage.atomic import write_atomically
from spacy_edu.storage.folders import read_folder, write_folder
from spacy_edu.storage.model_files import ModelFiles

pytestmark = pytest.mark.usefixtures("cli")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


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
