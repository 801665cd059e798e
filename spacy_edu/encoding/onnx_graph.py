"""A WindowNetwork's arithmetic as ONNX graphs, with int8 matrix products.

They are written out here because exporting takes transformers, and seconds, at every start.
"""

from typing import Any

import numpy as np

from . import onnx_file
from .weights import PRETRAINED, EncoderWeights, Floats, composed, quantised

_MODEL_TYPES = ("bert", "roberta", "xlm-roberta")
_HEAD_EPSILON = 1e-5
_WINDOW_INPUTS = {"pieces": "float32", "words": "int64"}


class Graph:
    """Each method adds nodes, and gives the name of their result."""

    def __init__(self, encoder: EncoderWeights) -> None:
        self.encoder = encoder
        self.fields: list[bytes] = []

    def node(self, operator: str, *inputs: Any, **attributes: onnx_file.Attribute) -> str:
        """An input is a result's name, or an array."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"result{len(self.fields)}"
        self.fields.append(onnx_file.node(operator, names, output, attributes))
        return output

    def _constant(self, array: Any) -> str:
        name = f"constant{len(self.fields)}"
        self.fields.append(onnx_file.constant(name, np.atleast_1d(array)))
        return name

    def product(self, rows: str, weight: Floats, bias: Floats | None = None) -> str:
        """The rows' scale is found anew on each run, which is why a run holds one window."""
        # AVX2 adds the products of two neighbours in 16 bits. That cannot overflow if, like each
        # weight, the sum of each such pair is scaled to at most 127.
        pairs = np.add.reduceat(weight, range(0, weight.shape[1], 2), axis=1)
        whole, scales = quantised(weight, np.hstack([weight, pairs]))
        added = [] if bias is None else ["", bias]
        return self.node("com.microsoft.DynamicQuantizeMatMul", rows, whole.T, scales[:, 0], *added)

    def product_by_row(self, rows: str, sizes: str, layer: str) -> str:
        """Each row is scaled by the largest of its `sizes`, so a huge row blurs no other."""
        weight, bias = self.parameters(layer)
        largest = self.node("Max", self.node("ReduceMax", sizes, axes=[-1]), np.float32(1))
        scaled = self.product(self.node("Div", rows, largest), weight)
        return self.node("Add", self.node("Mul", scaled, largest), bias)

    def exact_product(self, rows: str, weight: Floats, bias: Floats | None = None) -> str:
        result = self.node("MatMul", rows, weight.T)
        return result if bias is None else self.node("Add", result, bias)

    def parameters(self, layer: str) -> tuple[Floats, Floats]:
        return self.encoder.weight(f"{layer}.weight"), self.encoder.weight(f"{layer}.bias")

    def norm(self, rows: str, layer: str, epsilon: float) -> str:
        return self.node("LayerNormalization", rows, *self.parameters(layer), epsilon=epsilon)

    def part(self, rows: str, axis: int, start: int, end: int = 2**31) -> str:
        return self.node("Slice", rows, *(np.array([n], np.int64) for n in (start, end, axis)))


def covers(config: dict[str, Any]) -> bool:
    """Whether the graph is right for an encoder of this architecture."""
    return config["model_type"] in _MODEL_TYPES and config["hidden_act"] == "gelu"


def _word_vectors(graph: Graph) -> str:
    """From the pieces' embeddings, and the piece that stands for each word."""
    config = graph.encoder.config
    pieces = graph.norm("pieces", f"{PRETRAINED}embeddings.LayerNorm", config["layer_norm_eps"])
    for layer in range(config["num_hidden_layers"]):
        pieces = _layer(graph, pieces, f"{PRETRAINED}encoder.layer.{layer}")
    return graph.node("Gather", graph.node("Squeeze", pieces, np.array([0], np.int64)), "words")


def vector_graph(graph: Graph) -> bytes:
    """To the words' vectors, with no head."""
    output = graph.part(_word_vectors(graph), 0, 1, -1)
    return onnx_file.model(graph.fields, _WINDOW_INPUTS, [output])


def window_graph(graph: Graph) -> bytes:
    """To a Reading."""
    words, weight = _word_vectors(graph), graph.encoder.weight
    projection = weight("project_pretrained.weight")
    before, own = graph.part(words, 0, 0, -2), graph.part(words, 0, 1, -1)

    # The projection and each head's first layer are both linear, so they are one product here.
    def head(name: str, rows: str, first: Floats) -> str:
        hidden = graph.product(rows, first, weight(f"{name}.0.bias"))
        return graph.exact_product(_activated(graph, hidden, name), *graph.parameters(f"{name}.3"))

    pair = [composed(own, projection) for own in np.hsplit(weight("f_boundary.0.weight"), 2)]
    outputs = [head("f_boundary", graph.node("Concat", before, own, axis=1), np.hstack(pair))]
    if graph.encoder.labels:
        halves = map(composed, np.hsplit(weight("f_label.0.weight"), 2), np.vsplit(projection, 2))
        sides = graph.node("Concat", graph.part(words, 0, 0, -1), graph.part(words, 0, 1), axis=1)
        outputs += [
            head("f_tag", own, composed(weight("f_tag.0.weight"), projection)),
            graph.product(sides, np.hstack(list(halves))),
        ]
    return onnx_file.model(graph.fields, _WINDOW_INPUTS, outputs)


def span_graph(graph: Graph) -> bytes:
    """From a sentence's fenceposts, and each span's two, to the spans' label scores."""
    starts = graph.node("Sub", "fenceposts", graph.encoder.weight("f_label.0.bias"))
    spans = graph.node(
        "Sub", graph.node("Gather", "fenceposts", "ends"), graph.node("Gather", starts, "starts")
    )
    weight, bias = graph.parameters("f_label.3")
    scores = graph.exact_product(
        _activated(graph, spans, "f_label"), np.pad(weight, ((1, 0), (0, 0))), np.pad(bias, (1, 0))
    )
    inputs = {"fenceposts": "float32", "starts": "int64", "ends": "int64"}
    return onnx_file.model(graph.fields, inputs, [scores])


def _activated(graph: Graph, hidden: str, head: str) -> str:
    return graph.node("Relu", graph.norm(hidden, f"{head}.1", _HEAD_EPSILON))


def _layer(graph: Graph, pieces: str, name: str) -> str:
    """One layer of BERT or RoBERTa."""
    config = graph.encoder.config

    def added_to(rows: str, change: str, block: str) -> str:
        total = graph.node("Add", rows, change)
        return graph.norm(total, f"{name}.{block}.LayerNorm", config["layer_norm_eps"])

    roles = (graph.parameters(f"{name}.attention.self.{r}") for r in ("query", "key", "value"))
    attended = graph.node(
        "com.microsoft.MultiHeadAttention",
        *(graph.product(pieces, *parameters) for parameters in roles),
        num_heads=config["num_attention_heads"],
    )
    change = graph.product(attended, *graph.parameters(f"{name}.attention.output.dense"))
    pieces = added_to(pieces, change, "attention.output")
    # A few pieces have huge values here. With one scale for all, RoBERTa loses two points of F1.
    inner = graph.product_by_row(pieces, graph.node("Abs", pieces), f"{name}.intermediate.dense")
    inner = graph.node("com.microsoft.Gelu", inner)
    return added_to(pieces, graph.product_by_row(inner, inner, f"{name}.output.dense"), "output")
