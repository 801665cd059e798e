"""Writes a trained network as an encoder's files, or as an ordinary benepar model."""

import io
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import safetensors.numpy
import srsly
import torch
from transformers import AutoConfig, AutoModel

from ..data.ancestry import Ancestry
from ..edu.syntax.benepar_models import BENEPAR_WEIGHTS
from ..encoding.encoder import SETTINGS, TOKENIZER, WEIGHTS
from ..encoding.network import BENEPAR_SETTINGS, WindowNetwork
from ..encoding.weights import SCALES, quantised
from ..storage.atomic import write_atomically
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


def export_benepar(network: WindowNetwork, folder: Path) -> None:
    """Write a benepar model folder. Its format has no boundary heads, so they are left out."""
    benepar = {
        "tag_vocab": network.tag_vocab,
        "label_vocab": network.label_vocab,
        "char_vocab": None,
        "hparams": BENEPAR_SETTINGS | {"use_pretrained": True},
    }
    # benepar builds its encoder with a pooler that it never uses, and insists on its weights.
    pooler = AutoModel.from_config(AutoConfig.for_model(**network.encoder_config)).pooler
    weights = {n: w for n, w in network.state_dict().items() if not n.startswith("f_boundary.")}
    for name, weight in pooler.state_dict().items():
        weights[f"pretrained_model.pooler.{name}"] = torch.zeros_like(weight)
    buffer = io.BytesIO()
    torch.save(weights, buffer)
    tokenizer = srsly.json_loads(network.tokenizer.definition)
    settings = {
        "config.json": network.encoder_config | {"benepar": benepar},
        "tokenizer.json": tokenizer | {"padding": None, "truncation": None},
        "tokenizer_config.json": {"model_max_length": 512},
    }
    for filename, content in settings.items():
        write_atomically(folder / filename, srsly.json_dumps(content).encode())
    write_atomically(folder / BENEPAR_WEIGHTS, buffer.getvalue())
