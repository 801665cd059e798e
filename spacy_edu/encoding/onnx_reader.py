"""Runs the encoder on ONNX Runtime in int8, one window at a time. This is the fast path."""

import os
from collections.abc import Sequence

import numpy as np

from .onnx_graph import Graph, span_graph, window_graph
from .reader import Reading, span_indices
from .weights import PRETRAINED, EncoderWeights, Floats

# Otherwise the import looks up Microsoft's hosts, and writes to the user's cache folder.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as _state

# The errors that ONNX Runtime raises for a graph whose parts do not fit together.
GRAPH_ERRORS = (_state.Fail, _state.InvalidArgument, _state.InvalidGraph, _state.RuntimeException)
# The longest sentence has 25,000 spans. Scoring them all at once would take over 100 MB a thread.
_SPANS_AT_ONCE = 1024


class WindowSession:
    """Looks up the embeddings of a window's pieces, and runs an ONNX graph on them.

    It starts no threads, so it keeps working after a fork.
    """

    def __init__(self, encoder: EncoderWeights, graph: bytes) -> None:
        self._tokenizer, self._session = encoder.tokenizer, session_for(graph)
        self._embeddings = encoder.rows_of(f"{PRETRAINED}embeddings.word_embeddings.weight")
        positions, kinds = (
            encoder.weight(f"{PRETRAINED}embeddings.{table}_embeddings.weight")
            for table in ("position", "token_type")
        )
        # RoBERTa counts positions from after its padding token.
        first = 0 if encoder.config["model_type"] == "bert" else encoder.config["pad_token_id"] + 1
        self._positions = positions[first:] + kinds[0]

    def __call__(self, window: Sequence[list[int]]) -> list[Floats]:
        ids, words = self._tokenizer.marked(window)
        pieces = self._embeddings(ids) + self._positions[: len(ids)]
        inputs = {"pieces": pieces[None], "words": np.array(words, np.int64)}
        return list(self._session.run(None, inputs))


class OnnxReader:
    """A `Reader` on ONNX Runtime. Threads may share it."""

    def __init__(self, encoder: EncoderWeights, graph: type[Graph] = Graph) -> None:
        self.tokenizer, self.tags, self.labels = encoder.tokenizer, encoder.tags, encoder.labels
        self.heads = encoder.heads
        self._window = WindowSession(encoder, window_graph(graph(encoder)))
        if self.labels:
            self._spans = session_for(span_graph(graph(encoder)))

    def read(self, window: Sequence[list[int]]) -> Reading:
        return Reading(*self._window(window))

    def label_scores(self, fenceposts: Floats) -> Floats:
        starts, ends = span_indices(len(fenceposts) - 1)
        parts = (slice(i, i + _SPANS_AT_ONCE) for i in range(0, len(starts), _SPANS_AT_ONCE))
        inputs = ({"fenceposts": fenceposts, "starts": starts[p], "ends": ends[p]} for p in parts)
        return np.concatenate([self._spans.run(None, spans)[0] for spans in inputs])


def session_for(graph: bytes) -> onnxruntime.InferenceSession:
    """Load a graph, to run on one CPU thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every length that it meets
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
