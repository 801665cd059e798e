"""The measures of a segmentation, as `nlp.evaluate` gives them."""

import pytest
import spacy
from helpers import build, sample_examples
from spacy.tokens import Doc
from spacy.training import Example

from spacy_edu.evaluation.measures import Confusion


def annotated(vocab, marked):
    """Make a Doc from a text in which | opens an EDU and || a sentence."""
    words, edu_starts, sent_starts = [], [], []
    for word in marked.split():
        edu_starts += [len(words)] * word.startswith("|")
        sent_starts.append(word.startswith("||"))
        words.append(word.lstrip("|"))
    doc = Doc(vocab, words=words, sent_starts=sent_starts)
    ends = [*edu_starts[1:], len(doc)]
    doc.spans["edu"] = [doc[start:end] for start, end in zip(edu_starts, ends, strict=True)]
    return doc


def score(gold, predicted):
    vocab = spacy.blank("en").vocab
    scorer = spacy.registry.scorers.get("spacy_edu.Scorer.v1")()
    return scorer([Example(annotated(vocab, predicted), annotated(vocab, gold))])


def test_every_measure_on_a_case_small_enough_to_count():
    # Eight candidates: d is found, b missed, h and i spurious, and c, e, g and j rightly left.
    scores = score("||a |b c |d e ||f g h i j", "||a b c |d e ||f g |h |i j")
    expected = {
        "edu": (1 / 3, 1 / 2, 2 / 5),
        "edu_c": (4 / 5, 4 / 6, 8 / 11),
        "edu_macro": ((1 / 3 + 4 / 5) / 2, (1 / 2 + 4 / 6) / 2, (2 / 5 + 8 / 11) / 2),
        "edu_all": (3 / 5, 3 / 4, 6 / 9),
        "spans_edu": (1 / 5, 1 / 4, 2 / 9),
    }
    assert scores == pytest.approx(
        {
            f"{n}_{x}": v
            for n, values in expected.items()
            for x, v in zip("prf", values, strict=True)
        }
    )


def test_tokenisation_does_not_matter():
    scores = score("||do n't go |if tired", "||don't go |if tir ed")
    assert scores["edu_f"] == scores["edu_all_f"] == scores["spans_edu_f"] == 1


def test_kappa():
    assert Confusion(found=20, spurious=10, missed=5, rejected=15).kappa() == pytest.approx(0.4)


def test_unannotated_examples_have_no_score(nlp):
    assert nlp.evaluate([Example.from_dict(nlp.make_doc("No EDUs here."), {})])["edu_f"] is None


@pytest.mark.parametrize("model", ["default", "paper"])
def test_the_shipped_models_do_well_on_the_sample(model):
    nlp = build(model=model)
    assert nlp.evaluate(sample_examples(nlp))["edu_f"] > 0.85
