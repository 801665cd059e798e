"""The wrapper around CRFsuite: fixed labels, exact probabilities, pickling and threads."""

import gc
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import crfsuite_probability

from spacy_edu.edu.crf import Crf, train_crf

CUT, JOIN, UNSURE = {"cut": 1.0}, {"join": 1.0}, {"unsure": 1.0}


def fit(chains, c1=0.0):
    return train_crf(chains, c1=c1, c2=0.1, max_iterations=50, on_step=lambda: None)


@pytest.fixture(scope="module")
def crf():
    """Train a CRF whose labels alternate where the features say nothing."""
    chains = [([CUT, UNSURE], [True, False]), ([JOIN, UNSURE], [False, True])]
    return fit(chains * 5)


def test_a_decided_label_holds_and_moves_its_neighbours(crf):
    assert crf.label([CUT, UNSURE], {}).is_boundary == [True, False]
    assert crf.label([CUT, UNSURE], {0: False}).is_boundary == [False, True]


def test_marginals_under_a_constraint_are_the_exact_conditionals(crf):
    chain = [CUT, UNSURE]
    joint = {second: crfsuite_probability(crf, chain, ["C", second]) for second in "BC"}
    conditional = joint["B"] / sum(joint.values())
    assert crf.label(chain, {0: False}).probabilities == pytest.approx([0, conditional])


def test_a_long_run_of_constraints_does_not_overflow(crf):
    labelling = crf.label([JOIN] * 5000, dict.fromkeys(range(4999), True))
    assert all(labelling.is_boundary[:4999])
    assert all(map(math.isfinite, labelling.probabilities))


def test_constraints_survive_a_heavy_penalty_and_no_training_data():
    assert fit([], c1=50.0).label([CUT, CUT], {0: True, 1: False}).is_boundary == [True, False]


def test_a_weight_is_the_log_odds_that_an_attribute_adds(crf):
    (probability,) = crf.label([CUT], {}).probabilities
    assert crf.weights["cut"] == pytest.approx(math.log(probability / (1 - probability)))
    assert "never seen" not in crf.weights


def test_a_crf_pickles_and_outlives_the_bytes_it_was_given(crf):
    copies = [pickle.loads(pickle.dumps(crf)), Crf(bytes(bytearray(crf.data)))]
    gc.collect()
    assert all(copy.label([CUT, JOIN], {}) == crf.label([CUT, JOIN], {}) for copy in copies)


def test_threads_do_not_disturb_each_other(crf):
    chains = [[CUT, UNSURE, JOIN][i % 3 :] * (200 + i) for i in range(64)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda chain: crf.label(chain, {}), chains))
    assert found == [crf.label(chain, {}) for chain in chains]
