"""Narrowing an encoder's feed-forward layers, which hold two thirds of its arithmetic."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from ..encoding.network import WindowNetwork
from .sentences import TrainingSentence

_SENTENCES = 300


@torch.no_grad()
def narrow(network: WindowNetwork, size: int, sentences: Sequence[TrainingSentence]) -> None:
    """Cut each feed-forward layer down to `size` units.

    The units whose output varies most on these sentences are kept. The mean output of the others is
    added to the bias.
    """
    layers = network.pretrained_model.encoder.layer
    outputs: dict[nn.Module, list[torch.Tensor]] = {layer.intermediate: [] for layer in layers}

    def record(module: nn.Module, inputs: Any, output: torch.Tensor) -> None:
        outputs[module].append(output[0])

    hooks = [module.register_forward_hook(record) for module in outputs]
    network.eval()
    for sentence in sentences[:: max(1, len(sentences) // _SENTENCES)]:
        network.word_vectors([network.tokenizer(sentence.words[:40])])
    for layer, hook in zip(layers, hooks, strict=True):
        hook.remove()
        inner, outer = layer.intermediate.dense, layer.output.dense
        units = torch.cat(outputs[layer.intermediate])
        order = (units.std(0) * outer.weight.norm(dim=0)).argsort(descending=True)
        kept, dropped = order[:size], order[size:]
        outer.bias += outer.weight[:, dropped] @ units.mean(0)[dropped]
        inner.weight, inner.bias = nn.Parameter(inner.weight[kept]), nn.Parameter(inner.bias[kept])
        outer.weight = nn.Parameter(outer.weight[:, kept].contiguous())
    network.encoder_config["intermediate_size"] = len(kept)
