"""The windows in which the encoder reads a paragraph."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu.data.passage import Block
from spacy_edu.encoding.backends import load_onnx_reader
from spacy_edu.encoding.pieces import PieceTokenizer
from spacy_edu.encoding.windows import read_paragraph
from spacy_edu.models.resolve import load_encoder

SENTENCE = "We left the old harbour early because the wind had turned and nobody knew why .".split()


class CountingReader:
    """The shallow encoder with another lookahead. It keeps the length of each window in words."""

    def __init__(self, lookahead_words):
        self._reader, self.lengths = load_onnx_reader(load_encoder("shallow"), None), []
        rules = replace(self._reader.tokenizer.rules, lookahead_words=lookahead_words)
        self.tokenizer = PieceTokenizer(self._reader.tokenizer.definition, rules)

    def read(self, window):
        self.lengths.append(len(window))
        return self._reader.read(window)

    def stretches(self, words, given=None):
        self.lengths.clear()
        given = given or [None] * len(words)
        return list(
            read_paragraph(self, Block(range(len(words)), words, [], [], given, {}), given, 0)
        )


WITHOUT, WITH = CountingReader(0), CountingReader(3)


def starts_in(stretches):
    return [s.starts_sentence and not i for s in stretches for i in range(len(s.evidence))]


def test_a_lookahead_reads_few_words_twice_and_finds_the_same_sentences():
    words = SENTENCE * 30
    for reader in (WITHOUT, WITH):
        assert starts_in(reader.stretches(words)) == [word == "We" for word in words]
    assert sum(WITH.lengths) - len(words) == 3 * (len(WITH.lengths) - 1)
    assert sum(WITHOUT.lengths) - len(words) > 8 * (len(WITHOUT.lengths) - 1)


@given(st.lists(st.sampled_from([SENTENCE, SENTENCE[:-1] * 3, ["."], ['"'], ["?"]]), max_size=20))
def test_every_word_is_scored_once_and_known_sentences_give_the_same_windows(parts):
    words = ["So", *(word for part in parts for word in part)]
    found = WITH.stretches(words)
    assert len(starts_in(found)) == len(words)
    lengths, again = list(WITH.lengths), WITH.stretches(words, starts_in(found))
    assert WITH.lengths == lengths
    np.testing.assert_array_equal(*(np.hstack([s.evidence for s in run]) for run in (found, again)))
