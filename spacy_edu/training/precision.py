"""Multiplying in cheaper kinds of number than float32, where the processor has them."""

from contextlib import AbstractContextManager

import torch


def cpu_has(feature: str) -> bool:
    """Say whether the processor has a feature. Older versions of torch cannot tell, and give no."""
    return hasattr(torch.cpu, "get_capabilities") and bool(
        torch.cpu.get_capabilities().get(feature)
    )


def has_bfloat16() -> bool:
    """Say whether the processor multiplies in bfloat16. Without that, float32 is faster."""
    return cpu_has("avx512_bf16")


def products_in_bfloat16(*, is_wanted: bool) -> AbstractContextManager[object]:
    """Run the calling thread's matrix products in bfloat16, if that is wanted and is faster."""
    return torch.autocast("cpu", torch.bfloat16, enabled=is_wanted and has_bfloat16())
