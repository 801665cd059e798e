"""import-linter skips the imports under TYPE_CHECKING, and a circle can hide there."""

import ast
from graphlib import TopologicalSorter

import pytest
from helpers import ROOT


def siblings_imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == 1:
            yield from [node.module] if node.module else (alias.name for alias in node.names)


@pytest.mark.parametrize(
    "folder", ["chunking", "data", "encoding", "evaluation", "layout", "rst", "spacy_doc"]
)
def test_a_folders_modules_import_each_other_in_no_circle(folder):
    paths = (ROOT / "spacy_edu" / folder).glob("*.py")
    imports = {path.stem: set(siblings_imported_by(path)) for path in paths}
    assert any(imports.values())
    assert set(TopologicalSorter(imports).static_order()) == set(imports)  # a circle raises
