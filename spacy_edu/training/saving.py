"""A trained network as an encoder's files."""

from collections.abc import Iterable

import numpy as np
import safetensors.numpy
import srsly

from ..encoding.encoder import SETTINGS, TOKENIZER, WEIGHTS
from ..encoding.network import WindowNetwork
from ..encoding.weights import SCALES, quantised
from ..storage.model_files import ModelFiles

_SMALLEST_QUANTISED = 10_000


def network_to_files(
    network: WindowNetwork, pretrained: dict[str, str] | None, learnt_documents: Iterable[str]
) -> ModelFiles:
    """The files. With `pretrained`, a hub model's name and hash, only trained weights go in."""
    stored: dict[str, np.ndarray] = {}
    for name, parameter in network.named_parameters():
        if pretrained is None or parameter.requires_grad:
            stored[name] = parameter.detach().numpy()
            if parameter.numel() >= _SMALLEST_QUANTISED:
                stored[name], stored[name + SCALES] = quantised(stored[name], stored[name])
    settings = {
        "base": pretrained,
        "config": network.encoder_config,
        "tags": network.tags,
        "labels": network.labels,
        "learnt_documents": sorted(learnt_documents),
    }
    files = {
        SETTINGS: srsly.json_dumps(settings, indent=2).encode(),
        WEIGHTS: safetensors.numpy.save(stored),
        TOKENIZER: network.tokenizer.definition.encode(),
    }

    return ModelFiles(files | network.tokenizer.rules.to_files())
