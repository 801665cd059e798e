"""Loading an encoder on one of the two back ends, ONNX Runtime or torch.

Each library is imported only when it is used, as importing it takes a while.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

from ..errors import require_torch
from .encoder import SETTINGS, Encoder
from .onnx_graph import covers
from .reader import Reader
from .threads import limit_torch_in_a_worker
from .weights import EncoderWeights

if TYPE_CHECKING:
    from .network import WindowNetwork

CPU = "cpu"
BACKENDS = ONNX, TORCH = "onnx", "torch"


def backend_for(encoder: Encoder, wanted: str, device: str) -> str:
    """Give the wanted back end, or torch where ONNX Runtime cannot serve.

    It cannot on a GPU, or for an architecture that our ONNX graphs do not cover.
    """
    return wanted if device == CPU and covers(encoder.settings["config"]) else TORCH


# Pipelines in one process share a loaded encoder, which is safe as nothing changes it.
@lru_cache(maxsize=2)
def load_onnx_reader(encoder: Encoder, encoder_path: str | None) -> Reader:
    """Build an encoder on ONNX Runtime."""
    from .onnx_reader import GRAPH_ERRORS, OnnxReader

    weights = EncoderWeights(encoder, encoder_path)
    with encoder.stored.reading(SETTINGS, *GRAPH_ERRORS):
        reader = OnnxReader(weights)
        _check_fit(reader)
    return reader


@lru_cache(maxsize=2)
def load_network(encoder: Encoder, encoder_path: str | None, device: str = CPU) -> "WindowNetwork":
    """Build an encoder on torch."""
    require_torch('Running on torch, as the "paper" model and a GPU do,')
    from .network import WindowNetwork

    limit_torch_in_a_worker()
    weights = EncoderWeights(encoder, encoder_path)
    with encoder.stored.reading(SETTINGS, RuntimeError):
        network = WindowNetwork.from_weights(weights)
        _check_fit(network)
    return network.to(device)


def _check_fit(reader: Reader) -> None:
    """Check that an encoder's settings fit its weights, by reading the largest window.

    A mismatch then shows at loading, and not in the middle of a corpus.
    """
    tokenizer = reader.tokenizer
    reading = reader.read([[tokenizer.last_id] * min(max(tokenizer.rules.window_sizes), 10_000)])
    labels = reader.label_scores(reading.fenceposts).shape[1] if reader.labels else 0
    if (reading.tag_scores.shape[1], labels) != (len(reader.tags), len(reader.labels)):
        raise ValueError("its tags or labels do not fit the weights")
    if reading.boundaries.shape[1] != 2 * len(reader.heads):
        raise ValueError("its heads do not fit the weights")
