"""Turns a trained network into an encoder's files."""

from collections.abc import Iterable, Mapping

import numpy as np
import safetensors.numpy
import srsly
import torch

from ..data.ancestry import Ancestry
from ..encoding.encoder import SETTINGS, TOKENIZER, WEIGHTS
from ..encoding.network import WindowNetwork
from ..encoding.weights import SCALES, quantised
from ..storage.model_files import ModelFiles

_SMALLEST_QUANTISED = 10_000


def weights_file(parameters: Mapping[str, torch.Tensor]) -> bytes:
    """Write weights in the safetensors format. Large matrices are rounded to int8."""
    stored: dict[str, np.ndarray] = {}
    for name, parameter in parameters.items():
        stored[name] = parameter.detach().numpy()
        if parameter.numel() >= _SMALLEST_QUANTISED:
            stored[name], stored[name + SCALES] = quantised(stored[name], stored[name])
    return safetensors.numpy.save(stored)


def network_to_files(
    network: WindowNetwork,
    pretrained: dict[str, str] | None,
    learnt_documents: Iterable[str],
    ancestry: Ancestry | None = None,
) -> ModelFiles:
    """Give an encoder's files.

    `pretrained` is the name and hash of a hub model that the network adapts. If it is given, only
    the trained weights are saved. `learnt_documents` are the fingerprints of the training
    documents.
    """
    parameters = network.named_parameters()
    saved = {name: p for name, p in parameters if pretrained is None or p.requires_grad}
    settings = {
        "base": pretrained,
        "config": network.encoder_config,
        "tags": network.tags,
        "labels": network.labels,
        "heads": network.heads,
        "learnt_documents": sorted(learnt_documents),
    }
    if ancestry:
        settings["ancestry"] = ancestry.as_record()
    files = {
        SETTINGS: srsly.json_dumps(settings, indent=2).encode(),
        WEIGHTS: weights_file(saved),
        TOKENIZER: network.tokenizer.definition.encode(),
    }

    return ModelFiles(files | network.tokenizer.rules.to_files())
