"""The arithmetic of a `WindowNetwork` as ONNX graphs, with matrix products in int8.

The graphs are spelt out here because exporting them from torch would need transformers, and would
add seconds to every start.
"""

from typing import Any

import numpy as np

from . import onnx_file
from .weights import PRETRAINED, EncoderWeights, Floats, composed, quantised

_MODEL_TYPES = ("bert", "roberta", "xlm-roberta")
_HEAD_EPSILON = 1e-5
_WINDOW_INPUTS = {"pieces": "float32", "words": "int64"}


class Graph:
    """An ONNX graph being built. Its methods add operations and return the result's name."""

    def __init__(self, encoder: EncoderWeights) -> None:
        self.encoder = encoder
        self.fields: list[bytes] = []

    def node(self, operator: str, *inputs: Any, **attributes: onnx_file.Attribute) -> str:
        """Add one operation. Each input is the name of an earlier result, or an array."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"result{len(self.fields)}"
        self.fields.append(onnx_file.node(operator, names, output, attributes))
        return output

    def _constant(self, array: Any) -> str:
        name = f"constant{len(self.fields)}"
        self.fields.append(onnx_file.constant(name, np.atleast_1d(array)))
        return name

    def product(self, rows: str, weight: Floats, bias: Floats | None = None) -> str:
        """Add a linear layer in int8.

        The scale of the input is computed from all its rows on each run. So a run holds just one
        window, or else other texts could change a window's result.
        """
        # AVX2 adds the products of two neighbouring weights in 16 bits. To prevent an overflow,
        # the sum of each such pair of weights is scaled to at most 127, as each weight is.
        pairs = np.add.reduceat(weight, range(0, weight.shape[1], 2), axis=1)
        whole, scales = quantised(weight, np.hstack([weight, pairs]))
        added = [] if bias is None else ["", bias]
        return self.node("com.microsoft.DynamicQuantizeMatMul", rows, whole.T, scales[:, 0], *added)

    def product_by_row(self, rows: str, sizes: str, layer: str) -> str:
        """Add a linear layer in int8, with each row first divided by the largest of its `sizes`.

        A row with huge values then costs the other rows no precision.
        """
        weight, bias = self.parameters(layer)
        largest = self.node("Max", self.node("ReduceMax", sizes, axes=[-1]), np.float32(1))
        scaled = self.product(self.node("Div", rows, largest), weight)
        return self.node("Add", self.node("Mul", scaled, largest), bias)

    def exact_product(self, rows: str, weight: Floats, bias: Floats | None = None) -> str:
        """Add a linear layer in float32."""
        result = self.node("MatMul", rows, weight.T)
        return result if bias is None else self.node("Add", result, bias)

    def parameters(self, layer: str) -> tuple[Floats, Floats]:
        return self.encoder.weight(f"{layer}.weight"), self.encoder.weight(f"{layer}.bias")

    def norm(self, rows: str, layer: str, epsilon: float) -> str:
        return self.node("LayerNormalization", rows, *self.parameters(layer), epsilon=epsilon)

    def part(self, rows: str, axis: int, start: int, end: int = 2**31) -> str:
        """Add a slice of `rows` along an axis."""
        return self.node("Slice", rows, *(np.array([n], np.int64) for n in (start, end, axis)))


def covers(config: dict[str, Any]) -> bool:
    """Say whether these graphs are right for an encoder of this architecture."""
    return config["model_type"] in _MODEL_TYPES and config["hidden_act"] == "gelu"


def _word_vectors(graph: Graph) -> str:
    """Add the transformer's layers, and pick out the vector of each word's last piece."""
    config = graph.encoder.config
    pieces = graph.norm("pieces", f"{PRETRAINED}embeddings.LayerNorm", config["layer_norm_eps"])
    for layer in range(config["num_hidden_layers"]):
        pieces = _layer(graph, pieces, f"{PRETRAINED}encoder.layer.{layer}")
    return graph.node("Gather", graph.node("Squeeze", pieces, np.array([0], np.int64)), "words")


def vector_graph(graph: Graph) -> bytes:
    """Build the graph from a window's pieces to its words' vectors, with no head."""
    output = graph.part(_word_vectors(graph), 0, 1, -1)
    return onnx_file.model(graph.fields, _WINDOW_INPUTS, [output])


def window_graph(graph: Graph) -> bytes:
    """Build the graph from a window's pieces to the arrays of a `Reading`."""
    words, weight = _word_vectors(graph), graph.encoder.weight
    projection = weight("project_pretrained.weight")
    before, current = graph.part(words, 0, 0, -2), graph.part(words, 0, 1, -1)

    # The projection and each head's first layer are both linear, so they are one product here.
    def head(name: str, rows: str, first: Floats) -> str:
        hidden = graph.product(rows, first, weight(f"{name}.0.bias"))
        return graph.exact_product(_activated(graph, hidden, name), *graph.parameters(f"{name}.3"))

    pair = [composed(half, projection) for half in np.hsplit(weight("f_boundary.0.weight"), 2)]
    outputs = [head("f_boundary", graph.node("Concat", before, current, axis=1), np.hstack(pair))]
    outputs.append(current)
    if graph.encoder.labels:
        halves = map(composed, np.hsplit(weight("f_label.0.weight"), 2), np.vsplit(projection, 2))
        sides = graph.node("Concat", graph.part(words, 0, 0, -1), graph.part(words, 0, 1), axis=1)
        outputs += [
            head("f_tag", current, composed(weight("f_tag.0.weight"), projection)),
            graph.product(sides, np.hstack(list(halves))),
        ]
    return onnx_file.model(graph.fields, _WINDOW_INPUTS, outputs)


def span_graph(graph: Graph) -> bytes:
    """Build the graph from a sentence's fenceposts to the label scores of spans between them."""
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
    """Add one layer of BERT or RoBERTa."""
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
