"""The README's column for commercial use, checked against what the shipped files record."""

import re

import pytest
from helpers import ROOT

from spacy_edu.data.ancestry import UNRECORDED
from spacy_edu.models.resolve import MULTILINGUAL, SHIPPED, SHIPPED_ENCODERS, load_parser, resolve

# Each of these lists what is allowed, so that a new source fails until its terms are checked.
GENRES = "academic bio conversation court interview news speech textbook vlog voyage".split()
PRETRAINED = {"all-MiniLM-L12-v2", "roberta-base", "roberta-large"}
TEXTS = {
    *"biomedical fiction meetings mixed news speeches technical".split(),
    *"clinical contracts dialogue howto letters maths reference verse hard-cases".split(),
    *(f"markdown-{kind}" for kind in ("guides", "policies", "programming")),
}
_ROW = re.compile(r"^\| `(\w+)` \|.*\| (yes|no) \|$", re.MULTILINE)
MARKS = dict(_ROW.findall((ROOT / "README.md").read_text("utf-8")))
COMMERCIAL = [name for name, mark in MARKS.items() if mark == "yes"]


def doubtful_sources(name):
    """List all that a shipped model learnt from and that is not known to allow commercial use."""
    ancestry = resolve(name, "en").segmenter().ancestry
    allowed = tuple(f"GUM_{genre}_" for genre in GENRES)
    documents = {document or UNRECORDED for document in ancestry.documents.values()}
    return {
        *(document for document in documents if not document.startswith(allowed)),
        *(ancestry.pretrained - PRETRAINED),
        *(ancestry.texts - TEXTS),
    }


def test_the_readme_marks_every_model():
    assert MARKS.keys() == {*SHIPPED_ENCODERS, MULTILINGUAL} and "fast" in COMMERCIAL


@pytest.mark.parametrize("name", MARKS)
def test_a_model_is_marked_for_commercial_use_just_if_all_its_sources_allow_that(name):
    assert (not doubtful_sources(name)) == (name in COMMERCIAL), doubtful_sources(name)


@pytest.mark.parametrize("name", COMMERCIAL)
def test_the_record_covers_the_teachers_the_encoder_and_the_crfs(name):
    model = resolve(name).segmenter()
    ancestry = model.ancestry
    assert "roberta-large" in ancestry.pretrained and ancestry.texts
    assert model.encoder.learnt_documents < model.fitted_documents == ancestry.documents.keys()


@pytest.mark.parametrize("name", COMMERCIAL)
def test_the_card_names_each_source(name):
    ancestry, card = resolve(name).segmenter().ancestry, (SHIPPED / "README.md").read_text("utf-8")
    genres = {document.split("_")[1] for document in ancestry.documents.values()}
    sources = ancestry.pretrained | ancestry.texts | genres
    assert [source for source in sources if f"{source}`" not in card] == []


def test_the_default_parser_learnt_from_just_the_default_segmenters_sources():
    assert load_parser("default").ancestry == resolve("default").segmenter().ancestry
