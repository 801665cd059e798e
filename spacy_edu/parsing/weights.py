"""A WindowParser to and from its three files. Matrices are stored as int8, a scale a row."""

from collections.abc import Iterable, Mapping

import safetensors.torch
import srsly
import torch

from ..errors import EduError
from ..model import ENCODER_FILES
from .adapter import merge_adapters
from .hub import WEIGHTS_FILE, file_hash, pretrained_file, pretrained_weights
from .network import WindowParser
from .pieces import PieceTokenizer

SETTINGS, WEIGHTS, TOKENIZER = ENCODER_FILES
_SCALES = ":scales"
_SMALLEST_QUANTISED = 10_000


def network_to_files(
    network: WindowParser, base: dict[str, str] | None, learnt_documents: Iterable[str]
) -> dict[str, bytes]:
    """With `base`, the name and hash of an outside encoder, only trained weights are stored."""
    stored: dict[str, torch.Tensor] = {}
    for name, parameter in network.named_parameters():
        if base is None or parameter.requires_grad:
            stored |= _quantised(name, parameter.detach())
    settings = {
        "base": base,
        "config": network.encoder_config,
        "tags": network.tags,
        "labels": network.labels,
        "learnt_documents": sorted(learnt_documents),
    }
    return {
        SETTINGS: srsly.json_dumps(settings, indent=2).encode(),
        WEIGHTS: safetensors.torch.save(stored),
        TOKENIZER: network.tokenizer.definition.encode(),
    }


def network_from_files(files: Mapping[str, bytes], base_folder: str | None = None) -> WindowParser:
    settings = srsly.json_loads(files[SETTINGS])
    weights = _restored(safetensors.torch.load(files[WEIGHTS]))
    if settings["base"] is not None:
        path = pretrained_file(settings["base"]["name"], WEIGHTS_FILE, base_folder)
        if file_hash(path) != settings["base"]["sha256"]:
            raise EduError(
                f"{path} is not the {settings['base']['name']} that this model was trained on "
                f"(SHA-256 {settings['base']['sha256']}). Delete it and download it again."
            )
        pretrained = pretrained_weights(path, settings["config"]["model_type"])
        weights = merge_adapters(pretrained | weights)
    tokenizer = PieceTokenizer(files[TOKENIZER].decode())
    # Building the layers draws random numbers, which must not disturb the caller's.
    with torch.random.fork_rng(devices=[]):
        network = WindowParser(settings["config"], tokenizer, settings["tags"], settings["labels"])
    network.load_state_dict({name: weights[name] for name in network.state_dict()}, assign=True)
    network.eval()
    return network


def _quantised(name: str, weight: torch.Tensor) -> dict[str, torch.Tensor]:
    if weight.numel() < _SMALLEST_QUANTISED:
        return {name: weight}
    scales = weight.abs().amax(-1, keepdim=True).clamp(min=1e-12) / 127
    return {name: (weight / scales).round().to(torch.int8), name + _SCALES: scales}


def _restored(stored: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {
        name: weight * stored[name + _SCALES] if weight.dtype == torch.int8 else weight
        for name, weight in stored.items()
        if not name.endswith(_SCALES)
    }
