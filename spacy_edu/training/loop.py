"""The training loop of encoders and discourse parsers. It is seeded, and can resume."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import torch

from ..data.progress import progress
from ..encoding.threads import sharing_torch_threads
from ..encoding.weights import PRETRAINED
from ..storage.atomic import atomic_file
from ..storage.model_files import sha256
from .loss import window_loss
from .recipe import Recipe

Item = TypeVar("Item")
# Takes a part of a batch and the whole batch, and gives that part's share of the batch's loss.
Loss = Callable[[Sequence[Item], Sequence[Item]], torch.Tensor]
SECONDS_BETWEEN_CHECKPOINTS = 120
WARM_UP_SHARE = 0.05
AVERAGED_SHARE = 0.25
AVERAGED_CHECKPOINTS = 20
REPORTS = 10


def train_network(
    network: torch.nn.Module,
    batches: Sequence[Sequence[Item]],
    recipe: Recipe,
    checkpoint: Path | None,
    report: Callable[[str], None],
    loss: Loss[Item] | None = None,
) -> None:
    """Train a network in place, and leave it with the average of its weights in the last steps.

    The state is saved to `checkpoint` every two minutes, and a run resumes from that file if it
    exists. `report` is called about ten times on the way. The default `loss` is the encoder's.
    """
    loss = loss or cast(Any, partial(window_loss, cast(Any, network), recipe))
    trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
    optimizer = _optimizer(trained, recipe)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    planned, batches = len(batches), batches[: max(1, round(len(batches) * recipe.share_of_steps))]
    stride = max(1, int(len(batches) * AVERAGED_SHARE / AVERAGED_CHECKPOINTS))
    averaged_steps = range(len(batches), int(len(batches) * (1 - AVERAGED_SHARE)), -stride)
    average = {name: torch.zeros_like(parameter) for name, parameter in trained.items()}
    done = 0
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        done, average = state["done"], state["average"]

    saved_at = time.monotonic()
    report_steps = max(1, round(len(batches) / REPORTS))
    steps = range(done + 1, len(batches) + 1)
    for step in progress(steps, "Training the encoder", total=len(batches), initial=done):
        torch.manual_seed(recipe.seed * len(batches) + step)
        for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
            group["lr"] = peak * _rate_share(step / planned)
        network.train()
        _set_gradients(list(trained.values()), batches[step - 1], loss)
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        network.eval()
        if step in averaged_steps:
            for name, parameter in trained.items():
                average[name] += parameter.detach() / len(averaged_steps)
        if step % report_steps == 0 and len(batches) - step > report_steps / 2:
            report(f"step {step} of {len(batches)}")
        if checkpoint and time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
            state = {"weights": trained, "optimizer": optimizer.state_dict(), "average": average}
            with atomic_file(checkpoint) as file:
                torch.save(state | {"done": step}, file)
            saved_at = time.monotonic()
    network.load_state_dict(average, strict=False)
    network.eval()


def _set_gradients(
    parameters: Sequence[torch.nn.Parameter], batch: Sequence[Item], loss: Loss[Item]
) -> None:
    """Compute a batch's gradients, with each half of the batch in a thread.

    The matrices are small, so two cores are quicker on a half each than on sharing every product.
    """
    if torch.get_num_threads() == 1:
        found = torch.autograd.grad(loss(batch, batch), parameters, materialize_grads=True)
        for parameter, gradient in zip(parameters, found, strict=True):
            parameter.grad = gradient
        return
    halves = [half for half in (batch[::2], batch[1::2]) if half]

    def gradients(half: Sequence[Item]) -> tuple[torch.Tensor, ...]:
        return torch.autograd.grad(loss(half, batch), parameters, materialize_grads=True)

    with sharing_torch_threads(len(halves)) as pool:
        for parameter, first, *others in zip(parameters, *pool.map(gradients, halves), strict=True):
            parameter.grad = first.add_(others[0]) if others else first


def _rate_share(share_done: float) -> float:
    """Give the learning rate as a share of its peak: it rises, and then falls to a tenth.

    It need not fall further, as averaging the last weights has a similar effect.
    """
    if share_done < WARM_UP_SHARE:
        return share_done / WARM_UP_SHARE
    return 1 - 0.9 * (share_done - WARM_UP_SHARE) / (1 - WARM_UP_SHARE)


def _optimizer(trained: dict[str, torch.nn.Parameter], recipe: Recipe) -> torch.optim.Optimizer:
    encoder = [p for name, p in trained.items() if PRETRAINED in name]
    heads = [p for name, p in trained.items() if PRETRAINED not in name]
    groups = [
        {"params": encoder, "lr": recipe.learning_rate},
        {"params": heads, "lr": recipe.head_learning_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


@contextmanager
def checkpoint_beside(output: Path | None, *run_inputs: object) -> Iterator[Path | None]:
    """Give the path of a run's checkpoint, and delete that file once the block has succeeded.

    The path lies beside the folder `output`. Its name holds a hash of `run_inputs`, which should be
    all that the result depends on, so a checkpoint resumes only the run that wrote it. Without an
    `output`, the path is None and the run keeps no checkpoint.
    """
    if output is None:
        yield None
        return
    output, run = output.absolute(), sha256(ascii(run_inputs).encode())[:8]
    checkpoint = output.with_name(f"{output.name}-{run}.checkpoint")
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    yield checkpoint
    checkpoint.unlink(missing_ok=True)
