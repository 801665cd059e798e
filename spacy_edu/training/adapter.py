"""Low-rank adapters: all that is trained, and shipped, of a base-size encoder."""

import torch
from torch import nn


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus the product of two thin trained matrices."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = frozen.weight, frozen.bias
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(0, -2)
        frozen = nn.functional.linear(rows, self.weight, self.bias)
        return frozen.addmm_(rows @ self.down.T, self.up.T).unflatten(0, inputs.shape[:-1])


def add_adapters(layers: nn.Module, rank: int) -> None:
    """Give every linear layer inside `layers` an adapter."""
    for module in list(layers.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Linear):
                setattr(module, name, AdaptedLinear(child, rank))
