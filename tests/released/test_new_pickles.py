"""A pickle names only public classes, so that no later move of a module can break it."""

import io
import pickle

import pytest
from helpers import SAMPLE, TEXT

import spacy_edu
from spacy_edu import EduError
from spacy_edu.data import pickling
from spacy_edu.integrations.langchain import EduTextSplitter
from spacy_edu.integrations.llama_index import EduNodeParser

PUBLIC = {
    *(("spacy_edu", name) for name in spacy_edu.__all__),
    ("spacy_edu.integrations.langchain", "EduTextSplitter"),
    ("spacy_edu.integrations.llama_index", "EduNodeParser"),
}


def our_names_in(pickled):
    names = set()

    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            names.add((module, name))
            return super().find_class(module, name)

    Watching(io.BytesIO(pickled)).load()
    return {name for name in names if name[0].startswith("spacy_edu")}


OBJECTS = {
    "pipeline": lambda nlp: nlp,
    "doc": lambda nlp: [nlp(TEXT), EduError("no text")],
    "document": lambda nlp: next(spacy_edu.segment(nlp, "# Trip\n\nWe **left** as it rained.")),
    "tree": lambda nlp: next(spacy_edu.segment(nlp, TEXT)).rst_tree,
    "corpus files": lambda nlp: list(spacy_edu.read(SAMPLE / "dep")),
    "chunks": lambda nlp: spacy_edu.split(TEXT, 30),
    "reader": lambda nlp: spacy_edu.Corpus(SAMPLE / "dep"),
    "splitters": lambda nlp: [EduTextSplitter(50), EduNodeParser()],
}


@pytest.mark.parametrize("kind", OBJECTS)
def test_a_pickle_names_only_public_classes(parsing, kind):
    names = our_names_in(pickle.dumps(OBJECTS[kind](parsing)))
    assert names and names <= PUBLIC


@pytest.mark.parametrize("kind", ["document", "tree", "corpus files", "chunks", "reader"])
def test_a_record_comes_back_equal(parsing, kind):
    record = OBJECTS[kind](parsing)
    assert pickle.loads(pickle.dumps(record)) == record


@pytest.mark.parametrize("kind", ["pipeline", "document", "reader", "splitters"])
def test_the_pickle_of_a_later_release_is_refused_with_the_fix(parsing, kind, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(pickling, "PICKLE_VERSION", pickling.PICKLE_VERSION + 1)
        pickled = pickle.dumps(OBJECTS[kind](parsing))
    with pytest.raises(EduError, match="Upgrade spacy-edu"):
        pickle.loads(pickled)
