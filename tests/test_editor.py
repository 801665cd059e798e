"""What a user meets in an editor."""

import inspect
import re
from importlib.metadata import version

import pytest

import spacy_edu
from spacy_edu import EduError

FUNCTIONS = [f for n in spacy_edu.__all__ if inspect.isfunction(f := getattr(spacy_edu, n))]
METHODS = [f for n, f in vars(spacy_edu.EduSegmenter).items() if not n.startswith("_")]


def test_the_names_are_listed_and_the_version_is_the_installed_one():
    assert set(dir(spacy_edu)) == {*spacy_edu.__all__, "__version__"}
    assert spacy_edu.__version__ == version("spacy-edu")


@pytest.mark.parametrize("function", [*FUNCTIONS, spacy_edu.EduSegmenter.initialize])
def test_a_docstring_names_each_parameter(function):
    words = set(re.findall(r"\w+", function.__doc__))
    assert set(inspect.signature(function).parameters) - {"self"} <= words


def test_each_setting_and_method_is_described(nlp):
    for setting in nlp.get_factory_meta("edu_segmenter").default_config:
        assert f"{setting}: " in spacy_edu.EduSegmenter.__doc__
    assert all(method.__doc__ for method in METHODS)


def test_a_string_in_place_of_a_doc_says_what_to_pass(nlp):
    with pytest.raises(EduError, match="Pass a Doc"):
        nlp.get_pipe("edu_segmenter")("hello")
