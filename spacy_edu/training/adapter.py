"""Low-rank adapters: all that is trained, and shipped, of a base-size encoder."""

from typing import Any

import torch
from torch import nn


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus the product of two thin trained matrices, if it has a rank."""

    def __init__(self, frozen: nn.Linear, rank: int, *, is_int8: bool = False) -> None:
        super().__init__()
        self.weight, self.bias, self.rank = frozen.weight, frozen.bias, rank
        self.int8 = _int8_rows(frozen.weight.detach()) if is_int8 else None
        if rank:
            inputs = frozen.in_features
            self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(0, -2)
        if self.int8 is None:
            result = nn.functional.linear(rows, self.weight, self.bias)
        else:
            result = _Int8Linear.apply(rows, *self.int8, self.bias)
        if self.rank:
            result = result.addmm_(rows @ self.down.T, self.up.T)
        return result.unflatten(0, inputs.shape[:-1])


class _Int8Linear(torch.autograd.Function):
    """A frozen weight needs no gradient, so both of its products can be in int8."""

    @staticmethod
    def forward(
        ctx: Any, rows: torch.Tensor, weight: torch.Tensor, scales: torch.Tensor, bias: Any
    ) -> torch.Tensor:
        ctx.save_for_backward(weight, scales)
        result = _product(rows, weight.T).mul_(scales.T)
        return result if bias is None else result.add_(bias)

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        weight, scales = ctx.saved_tensors
        return _product(gradient * scales.T, weight), None, None, None


def _product(rows: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    whole, scales = _int8_rows(rows)
    return torch._int_mm(whole, weight).float().mul_(scales)


def _int8_rows(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    sizes = rows.abs()
    scales = sizes.amax(1, keepdim=True).clamp_(min=1e-20) / 127
    return torch.mul(rows, 1 / scales, out=sizes).round_().to(torch.int8), scales


def add_adapters(layers: nn.Module, rank: int, *, is_int8: bool = False) -> None:
    """Give every linear layer inside `layers` an adapter. Only VNNI makes int8 the faster."""
    is_int8 = is_int8 and bool(torch.cpu.get_capabilities().get("avx512_vnni"))
    for module in list(layers.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Linear):
                setattr(module, name, AdaptedLinear(child, rank, is_int8=is_int8))
