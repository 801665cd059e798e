"""Low-rank adapters, which train a large encoder cheaply.

The pretrained weights stay frozen, and each linear layer gets two thin trained matrices beside it.
Only those matrices need to be shipped.
"""

from typing import Any

import torch
from torch import nn

from .precision import cpu_has

_PROBED_PIECES = 64


class AdaptedLinear(nn.Module):
    """A frozen linear layer, plus the product of two thin trained matrices unless `rank` is 0.

    If `usual_inputs` gives some rows like those that it will get, the frozen product is in int8.
    """

    def __init__(self, frozen: nn.Linear, rank: int, usual_inputs: torch.Tensor | None) -> None:
        super().__init__()
        self.weight, self.bias, self.rank = frozen.weight, frozen.bias, rank
        self.int8 = None if usual_inputs is None else _Int8Weight(self.weight.data, usual_inputs)
        if rank:
            inputs = frozen.in_features
            self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(0, -2)
        if self.int8 is None:
            rows = rows.to(self.weight.dtype)
            result = nn.functional.linear(rows, self.weight, self.bias)
        else:
            result = _Int8Linear.apply(rows, self.int8, self.bias)
        if self.rank:
            result = torch.addmm(result, rows @ self.down.T, self.up.T)
        return result.unflatten(0, inputs.shape[:-1])


class _Int8Weight:
    """A frozen matrix and its transpose in int8, packed for torch's oneDNN kernels."""

    def __init__(self, weight: torch.Tensor, usual_inputs: torch.Tensor) -> None:
        # A few features are always huge, and would leave the others few bits. Moving part of their
        # size into the weights halves the rounding noise (Xiao et al. 2023, SmoothQuant).
        sizes = usual_inputs.abs().amax(0)
        self.shrinking = (sizes / sizes.median().clamp(min=1e-6)).clamp_(1, 1000).rsqrt_()
        weight = weight / self.shrinking
        # Without VNNI, sums of two products must fit in 16 bits.
        largest = 127 if cpu_has("avx512_vnni") else 63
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
        ctx.weight = weight
        result = _product(rows * weight.shrinking, weight.packed, weight.scales)
        return result if bias is None else result.add_(bias)

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        scaled = gradient * ctx.weight.scales
        return _product(scaled, ctx.weight.transposed, ctx.weight.shrinking), None, None


def _product(rows: torch.Tensor, packed: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
    """Round each row to 8 bits with a scale of its own, and multiply by a packed matrix."""
    sizes = rows.abs()
    row_scales = sizes.amax(1, keepdim=True).clamp_(min=1e-20) / 127
    # The kernel wants 128 added. Flipping an int8's top bit does that, far faster than to(uint8).
    whole = torch.mul(rows, 1 / row_scales, out=sizes).round_().to(torch.int8)
    whole = whole.view(torch.uint8).bitwise_xor_(128)
    zeros = torch.zeros(len(scales), dtype=torch.long)
    return torch.ops.onednn.qlinear_pointwise(
        whole, 1.0, 128, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    ).mul_(row_scales)


def add_adapters(encoder: Any, frozen_layers: int, rank: int, *, is_int8: bool = False) -> None:
    """Give each linear layer above the frozen ones an adapter, unless `rank` is 0.

    `is_int8` multiplies by all frozen weights in int8, and needs an x86 CPU.
    """
    layers = encoder.encoder.layer if rank else encoder.encoder.layer[:frozen_layers]
    usual_inputs = _usual_inputs(encoder) if layers and is_int8 and cpu_has("avx2") else {}
    for depth, layer in enumerate(layers):
        for module in list(layer.modules()):
            for name, child in module.named_children():
                if isinstance(child, nn.Linear):
                    its_rank = 0 if depth < frozen_layers else rank
                    setattr(module, name, AdaptedLinear(child, its_rank, usual_inputs.get(child)))


@torch.no_grad()
def _usual_inputs(encoder: Any) -> dict[nn.Module, torch.Tensor]:
    """Record what each linear layer gets. The same features are huge for any pieces, so any do."""
    inputs: dict[nn.Module, torch.Tensor] = {}
    hooks = [
        module.register_forward_pre_hook(lambda at, given: inputs.update({at: given[0][0, 1:-1]}))
        for module in encoder.modules()
        if isinstance(module, nn.Linear)
    ]
    pieces = torch.arange(_PROBED_PIECES)[None] * 37 % encoder.config.vocab_size
    encoder.eval()(pieces, attention_mask=torch.ones_like(pieces))
    for hook in hooks:
        hook.remove()
    return inputs


def round_frozen_weights(layers: nn.Module) -> None:
    """Round the frozen weights under adapters to bfloat16 now, so that no step has to."""
    for module in layers.modules():
        if isinstance(module, AdaptedLinear) and module.int8 is None:
            module.weight.data, module.bias.data = module.weight.bfloat16(), module.bias.bfloat16()
