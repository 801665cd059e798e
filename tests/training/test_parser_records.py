"""What a trained discourse parser records: all that it learnt from, and its calibration."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from helpers import SAMPLE

from spacy_edu import EduError, read
from spacy_edu.data.discourse import DiscourseTree
from spacy_edu.encoding.encoder import fingerprint
from spacy_edu.models.resolve import load_encoder, load_parser
from spacy_edu.models.rst_model import PARSER_SETTINGS, RstModel, load_discourse_parser
from spacy_edu.models.terms import obstacle_to_commercial_use
from spacy_edu.rst.binary import Split, tree_from_splits
from spacy_edu.rst.confidence import Calibration
from spacy_edu.spacy_doc.blank import OffsetTokenizer
from spacy_edu.storage.model_files import as_json
from spacy_edu.training.rst_examples import rst_examples
from spacy_edu.training.rst_fitting import RstRecipe, fit_discourse_parser
from spacy_edu.training.rst_scores import calibrated

TOKENISE = OffsetTokenizer("en", splits=True)
FIRST, SECOND, *_ = read(SAMPLE / "rst" / "lisp_nary")


def trained(start, document):
    examples = rst_examples([document], TOKENISE)
    return fit_discourse_parser(examples, start, "en", RstRecipe(1, 1e-4), None, print)


@pytest.fixture(scope="module")
def parser():
    return trained(load_encoder("shallow"), FIRST)


def with_calibration(model, record):
    settings = json.loads(model.stored.files[PARSER_SETTINGS]) | {"calibration": record}
    files = {**model.stored.files, PARSER_SETTINGS: as_json(settings)}
    return RstModel.from_files(replace(model.stored, files=files))


def test_a_parser_records_its_start_and_its_documents(parser):
    start = load_encoder("shallow").ancestry
    assert parser.ancestry.documents == {**start.documents, fingerprint([FIRST.text]): FIRST.name}
    assert parser.ancestry.texts == start.texts
    assert not obstacle_to_commercial_use(parser.ancestry)
    further = trained(parser, replace(SECOND, name="GUM_fiction_moon"))
    assert further.ancestry.documents.keys() > parser.ancestry.documents.keys()
    assert "non-commercial genres" in obstacle_to_commercial_use(further.ancestry)


def test_a_commercial_parser_is_calibrated_on_no_non_commercial_document(parser):
    assert calibrated(parser, [SECOND], TOKENISE).calibration != Calibration()
    barred = replace(SECOND, name="GUM_fiction_moon")
    assert calibrated(parser, [barred], TOKENISE).calibration == Calibration()


def test_calibration_finds_how_often_overconfident_scores_are_right():
    rng, pairs = Random(0), []
    found, other = (tree_from_splits([Split(0, 1, 2, "NS", r)], 2) for r in ("causal", "purpose"))
    for _ in range(3000):
        log_odds = rng.uniform(-3, 5)
        score, truth = (1 / (1 + np.exp(-odds)) for odds in (log_odds, 0.5 * log_odds - 1))
        # The nucleus is right in either tree, so it is given a score that says so.
        scored = DiscourseTree(found.nodes, (None, 0.999, score))
        pairs.append((scored, found if rng.random() < truth else other))
    fitted = Calibration.fitted(pairs)
    assert (fitted.slope, fitted.satellite) == pytest.approx((0.5, -1), abs=0.15)


def test_a_calibration_changes_only_the_scores_and_a_parser_without_one_keeps_its_own():
    (example,), model = rst_examples([FIRST], TOKENISE), load_parser("default")
    plain, same, lower = (
        load_discourse_parser(with_calibration(model, record), None)(example.units)
        for record in (None, Calibration()._asdict(), Calibration(1, -1, -1, -1)._asdict())
    )
    assert plain == same and plain.nodes == lower.nodes
    assert all(lower.score(i) < plain.score(i) for i in range(1, len(plain.nodes)))


@pytest.mark.parametrize("record", [{"slope": "steep"}, {"width": 1}, {"slope": "nan"}, 3])
def test_a_damaged_calibration_is_refused(parser, record):
    with pytest.raises(EduError, match="parser"):
        with_calibration(parser, record)
