"""The discourse parser's search and network, each against a slow reference."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from helpers import SAMPLE, read_one
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu.data.relations import relation_class
from spacy_edu.models.resolve import load_parser
from spacy_edu.models.rst_model import load_discourse_parser
from spacy_edu.rst import search
from spacy_edu.rst.network import Scorer
from spacy_edu.rst.parser import subtree_heads
from spacy_edu.rst.search import BareSplit, best_shape, labelled
from spacy_edu.spacy_doc.blank import OffsetTokenizer
from spacy_edu.training.rst_examples import rst_examples

# Where the subtrees start, and where the last one ends.
EDGES = st.sets(st.integers(1, 11), min_size=2, max_size=7).map(lambda ends: [0, *sorted(ends)])


class RandomScorer:
    """Gives every split a random score that stays the same."""

    def __init__(self, seed, spread):
        self.table = np.random.default_rng(seed).normal(0, spread, (12, 12, 12))

    def split_scores(self, starts, middles, ends):
        return self.table[starts, middles, ends]


def every_tree(scorer, edges):
    """List each binary tree over these edges, as the set of its spans and its probability."""
    if len(edges) == 2:
        return [(frozenset(), 1.0)]
    weights = np.exp(scorer.table[edges[0], edges[1:-1], edges[-1]] / search.TEMPERATURE)
    return [
        (left | right | {(edges[0], edges[-1])}, weight / weights.sum() * of_left * of_right)
        for middle, weight in enumerate(weights, 1)
        for left, of_left in every_tree(scorer, edges[: middle + 1])
        for right, of_right in every_tree(scorer, edges[middle:])
    ]


@pytest.mark.parametrize(("least", "slack"), [(0, 1e-9), (search.LEAST_PROBABILITY, 0.03)])
@given(seed=st.integers(0, 10**6), spread=st.sampled_from([0.5, 2, 6]), edges=EDGES)
def test_no_other_tree_expects_more_right_spans(least, slack, seed, spread, edges):
    scorer = RandomScorer(seed, spread)
    trees, probabilities = every_tree(scorer, edges), Counter()
    for spans, probability in trees:
        probabilities.update(dict.fromkeys(spans, probability))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "LEAST_PROBABILITY", least)
        found = {(split.start, split.end): split.of_span for split in best_shape(scorer, edges)}
    expected = {spans: sum(map(probabilities.get, spans)) for spans, _ in trees}
    assert expected[frozenset(found)] >= max(expected.values()) - slack
    assert found == pytest.approx({span: probabilities[span] for span in found}, abs=slack)


@pytest.fixture(scope="module")
def scorers():
    """Give an example, its labels, and its scorers: in numpy and int8, and in torch."""
    from spacy_edu.encoding.backends import load_network
    from spacy_edu.training.rst_fitting import RstNetwork

    model = load_parser("default")
    document = read_one(SAMPLE / "rst" / "lisp_nary" / "SAMPLE_news_bridge.dis")
    (example,) = rst_examples([document], OffsetTokenizer("en", splits=True))
    network = RstNetwork(load_network(model.encoder, None), model.labels, 0).eval()
    network.take_weights(model.weights(), model.labels)
    parser = load_discourse_parser(model, None)
    ours = Scorer(parser.network, parser.edu_vectors(example.units), example.units)
    return example, model.labels, ours, network.scorer(example)


def test_every_split_has_the_score_that_torch_gives_it(scorers):
    example, _, ours, reference = scorers
    splits = np.array(list(combinations(range(len(example.units) + 1), 3))).T
    expected = reference.split_scores(*splits).detach().numpy()
    assert np.ptp(expected) > 3
    assert ours.split_scores(*splits) == pytest.approx(expected, abs=0.4)


def test_the_chosen_labels_and_their_probabilities_are_torchs(scorers):
    """The reference gets each side's head as it does in training, from the finished tree."""
    from spacy_edu.training.rst_fitting import side_heads

    example, labels, ours, reference = scorers
    shape = [BareSplit(*split[:3], 1.0, 1.0) for split in example.splits]
    decisions, _ = labelled(ours, shape, labels, subtree_heads(None, len(example.units)))
    splits = [decision.split for decision in decisions]
    hidden = reference.hidden("label", *np.array([split[:3] for split in splits]).T)
    rows = reference.label_scores(hidden, *np.array(side_heads(splits)).T).softmax(-1).tolist()
    assert len({split[3:] for split in splits}) > 4
    gaps = []
    for (split, _, _, of_nuclearity, of_class), row in zip(decisions, rows, strict=True):
        by_label, by_class, by_nuclearity = (
            dict(zip(labels, row, strict=True)),
            Counter(),
            Counter(),
        )
        for (nuclearity, relation), probability in by_label.items():
            by_class[nuclearity, relation_class(relation)] += probability
            by_nuclearity[nuclearity] += probability
        chosen = split.nuclearity, relation_class(split.relation)
        rivals = [p for (n, r), p in by_label.items() if (n, relation_class(r)) == chosen]
        # int8 may tip a near tie.
        assert by_class[chosen] > max(by_class.values()) - 0.05
        assert by_label[split[3:]] > max(rivals) - 0.05
        gaps += [of_class - by_class[chosen], of_nuclearity - by_nuclearity[split.nuclearity]]
    assert np.abs(gaps).max() < 0.1 and np.abs(gaps).mean() < 0.02
