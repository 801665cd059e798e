"""A WindowParser to and from its three files."""

from collections.abc import Iterable

import numpy as np
import safetensors.numpy
import srsly
import torch

from ..encoder import SETTINGS, TOKENIZER, WEIGHTS
from .network import WindowParser
from .stored import SCALES, StoredEncoder, quantised

_SMALLEST_QUANTISED = 10_000


def network_to_files(
    network: WindowParser, base: dict[str, str] | None, learnt_documents: Iterable[str]
) -> dict[str, bytes]:
    """With `base`, the name and hash of an outside encoder, only trained weights are stored."""
    stored: dict[str, np.ndarray] = {}
    for name, parameter in network.named_parameters():
        if base is None or parameter.requires_grad:
            stored[name] = parameter.detach().numpy()
            if parameter.numel() >= _SMALLEST_QUANTISED:
                stored[name], stored[name + SCALES] = quantised(stored[name], stored[name])
    settings = {
        "base": base,
        "config": network.encoder_config,
        "tags": network.tags,
        "labels": network.labels,
        "learnt_documents": sorted(learnt_documents),
    }
    return {
        SETTINGS: srsly.json_dumps(settings, indent=2).encode(),
        WEIGHTS: safetensors.numpy.save(stored),
        TOKENIZER: network.tokenizer.definition.encode(),
    }


def stored_network(encoder: StoredEncoder) -> WindowParser:
    # Building the layers draws random numbers, which must not disturb the caller's.
    with torch.random.fork_rng(devices=[]):
        network = WindowParser(encoder.config, encoder.tokenizer, encoder.tags, encoder.labels)
    network.load_state_dict({n: torch.tensor(encoder.weight(n)) for n in network.state_dict()})
    network.eval()
    return network
