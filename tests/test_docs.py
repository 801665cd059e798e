"""The manual's examples run, its links lead somewhere, and it names all that is public.

In a Python example, a whole-line comment is what should be printed.
"""

import argparse
import importlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from helpers import ROOT, SAMPLE

import spacy_edu
from benchmarks.publish import MANUAL_PAGES, publish
from spacy_edu.cli.main import command_line, main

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


def anchors(page):
    """Give the anchors that GitHub makes of a page's headings."""
    prose = re.sub("^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall("^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(path, anchor):
    return path.exists() and (not anchor or anchor in anchors(path))


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "spacy_edu/weights/README.md"], ids=lambda p: str(p.relative_to(ROOT))
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    assert [
        (target, anchor)
        for target, anchor in links
        if not leads_somewhere(page.parent / target if target else page, anchor)
    ] == []


def test_the_pages_that_the_code_names_exist():
    files = [ROOT / "project.yml", *(ROOT / "configs").glob("*.*")]
    files += [*(ROOT / "spacy_edu").rglob("*.py"), *(ROOT / "benchmarks").rglob("*.py")]
    assert [
        (file.name, page, anchor)
        for file in files
        for page, anchor in re.findall(r"\b(docs/\w+\.md)#?([\w-]*)", file.read_text("utf-8"))
        if not leads_somewhere(ROOT / page, anchor)
    ] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_manual_names_every_public_name_setting_and_flag():
    (commands,) = (a for a in command_line()._actions if isinstance(a, argparse._SubParsersAction))
    names = {*spacy_edu.__all__, *commands.choices}
    for command in commands.choices.values():
        names |= command._option_string_actions.keys() - {"-h"}
    for factory in ("edu_segmenter", "rst_parser", "connective_finder"):
        names |= spacy.blank("en").get_factory_meta(factory).default_config.keys()
    manual = " ".join(page.read_text("utf-8") for page in PAGES)
    code = " ".join(re.findall("```.*?```|`.*?`", manual, re.DOTALL))
    assert names - set(re.findall(r"[\w-]+", code)) == set()


@pytest.mark.parametrize(("name", "page"), MANUAL_PAGES.items())
def test_the_published_figures_are_those_of_their_data(name, page, tmp_path):
    run = Path(name).stem
    results = json.loads((ROOT / "docs" / f"{run}.json").read_text("utf-8"))
    generator = importlib.import_module(f"benchmarks.{run}.page")
    (tmp_path / name).write_text(generator.results_page(results), "utf-8")
    docs = tmp_path / "docs"
    docs.mkdir()
    shutil.copy(ROOT / "docs" / page, docs)
    publish(tmp_path / name, docs)
    assert (docs / page).read_text("utf-8") == (ROOT / "docs" / page).read_text("utf-8")
