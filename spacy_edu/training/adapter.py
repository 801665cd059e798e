"""Low-rank adapters, which train a large encoder cheaply.

The pretrained weights stay frozen, and each linear layer gets two thin trained matrices beside it.
Only those matrices need to be shipped.
"""

from typing import Any

import torch
from torch import nn


class AdaptedLinear(nn.Module):
    """A frozen linear layer, plus the product of two thin trained matrices unless `rank` is 0."""

    def __init__(self, frozen: nn.Linear, rank: int, *, is_int8: bool = False) -> None:
        super().__init__()
        self.weight, self.bias, self.rank = frozen.weight, frozen.bias, rank
        self.int8 = _Int8Weight(frozen.weight.detach()) if is_int8 else None
        if rank:
            inputs = frozen.in_features
            self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(0, -2)
        if self.int8 is None:
            result = nn.functional.linear(rows, self.weight, self.bias)
        else:
            result = _Int8Linear.apply(rows, self.int8, self.bias)
        if self.rank:
            result = result.addmm_(rows @ self.down.T, self.up.T)
        return result.unflatten(0, inputs.shape[:-1])


class _Int8Weight:
    """A frozen matrix and its transpose in int8, packed for torch's oneDNN kernels."""

    def __init__(self, weight: torch.Tensor) -> None:
        # Without VNNI, sums of two products must fit in 16 bits.
        largest = 127 if _cpu_has("avx512_vnni") else 63
        self.scales = weight.abs().amax(1).clamp_(min=1e-20) / largest
        whole = (weight / self.scales[:, None]).round_().to(torch.int8)
        self.packed, self.transposed = (
            torch.ops.onednn.qlinear_prepack(matrix.contiguous(), None)
            for matrix in (whole, whole.T)
        )


class _Int8Linear(torch.autograd.Function):
    """A frozen linear layer whose forward and backward products are both in int8.

    That is possible because a frozen weight needs no gradient.
    """

    @staticmethod
    def forward(ctx: Any, rows: torch.Tensor, weight: _Int8Weight, bias: Any) -> torch.Tensor:
        ctx.weight, ctx.width = weight, rows.shape[1]
        result = _product(rows, weight.packed, weight.scales)
        return result if bias is None else result.add_(bias)

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        scaled = gradient * ctx.weight.scales
        return _product(scaled, ctx.weight.transposed, torch.ones(ctx.width)), None, None


def _product(rows: torch.Tensor, packed: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
    """Round each row to 8 bits with a scale of its own, and multiply by a packed matrix."""
    sizes = rows.abs()
    row_scales = sizes.amax(1, keepdim=True).clamp_(min=1e-20) / 127
    whole = torch.addcmul(torch.tensor(128.5), rows, 1 / row_scales, out=sizes).to(torch.uint8)
    zeros = torch.zeros(len(scales), dtype=torch.long)
    return torch.ops.onednn.qlinear_pointwise(
        whole, 1.0, 128, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    ).mul_(row_scales)


def _cpu_has(feature: str) -> bool:
    """Say whether the processor has a feature. Older versions of torch cannot tell, and give no."""
    return hasattr(torch.cpu, "get_capabilities") and bool(
        torch.cpu.get_capabilities().get(feature)
    )


def add_adapters(layers: nn.Module, rank: int, *, is_int8: bool = False) -> None:
    """Give every linear layer inside `layers` an adapter. `is_int8` takes effect only on x86."""
    is_int8 = is_int8 and _cpu_has("avx2")
    for module in list(layers.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Linear):
                setattr(module, name, AdaptedLinear(child, rank, is_int8=is_int8))
