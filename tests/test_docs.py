"""Every example in the docs runs. In Python, a whole-line comment is what should be printed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLE

from spacy_edu.cli.main import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Blocks marked `console` install the package or need GUM, and are left to CI and test_project.py.
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def run_shell(script):
    for line in script.splitlines():
        if line.startswith("spacy-edu ") and not set("|>") & set(line):
            assert main(shlex.split(line)[1:]) == 0, line
        else:
            path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
            subprocess.run(line, shell=True, check=True, env=os.environ | {"PATH": path})


def case_of(page):
    downloads = page.name == "languages.md"
    return pytest.param(page, id=page.name, marks=[pytest.mark.slow] * downloads)


@pytest.mark.parametrize("page", [case_of(p) for p in PAGES if BLOCK.search(p.read_text("utf-8"))])
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(SAMPLE, tmp_path / "assets" / "sample")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        capsys.readouterr()
        if language == "sh":
            run_shell(code)
        else:
            exec(code, names)
            assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", code, re.MULTILINE)


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "spacy_edu/weights/README.md"], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
