"""A training loop that shows progress and picks up from its checkpoint."""

import io
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from kinescribe.errors import InputError
from kinescribe.files import write_atomically

_STEPS_PER_CHECKPOINT = 200


class _Batches(Dataset[Any]):
    def __init__(self, make: Callable[[int], Any]) -> None:
        self.make = make

    def __getitem__(self, index: int) -> Any:
        return self.make(index)


def fit(
    network: nn.Module,
    make_batch: Callable[[int], Any],
    loss_of: Callable[[Any], Tensor],
    steps: int,
    learning_rate: float,
    checkpoint: Path,
    console: Console,
) -> None:
    """Train for `steps` in all, counting those already in `checkpoint`. A second process makes the batches."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    done = _resume(network, optimiser, steps, checkpoint) if checkpoint.exists() else 0
    if done:
        console.print(f"{checkpoint.stem}: resuming at step {done} of {steps}")
    network.train()
    batches = DataLoader(_Batches(make_batch), None, sampler=range(done, steps), num_workers=int(done < steps))
    losses: list[float] = []
    began = time.monotonic()
    with Progress(*Progress.get_default_columns(), TimeElapsedColumn(), console=console, transient=True) as progress:
        task = progress.add_task(checkpoint.stem, total=steps, completed=done)
        for step, batch in enumerate(batches, done + 1):
            torch.manual_seed(step)
            optimiser.param_groups[0]["lr"] = learning_rate * _schedule(step, steps)
            loss = loss_of(batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            losses.append(loss.item())
            progress.advance(task)
            if step % _STEPS_PER_CHECKPOINT == 0 or step == steps:
                _save(network, optimiser, step, steps, checkpoint)
                mean, minutes = sum(losses) / len(losses), (time.monotonic() - began) / 60
                console.print(f"{checkpoint.stem}: step {step} of {steps}, loss {mean:.3f}, {minutes:.1f} min")
                losses.clear()
    network.eval()


def _schedule(step: int, steps: int) -> float:
    """A short warm-up, then a cosine fall to almost nothing."""
    return min(step / (0.03 * steps + 1), 1) * (0.505 + 0.495 * math.cos(math.pi * step / steps))


def _save(network: nn.Module, optimiser: torch.optim.Optimizer, done: int, steps: int, checkpoint: Path) -> None:
    content = io.BytesIO()
    state = {
        "network": network.state_dict(),
        "optimiser": optimiser.state_dict(),
        "done": done,
        "steps": steps,
    }
    torch.save(state, content)
    write_atomically(checkpoint, content.getvalue())


def _resume(network: nn.Module, optimiser: torch.optim.Optimizer, steps: int, checkpoint: Path) -> int:
    try:
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
    except Exception as error:  # a damaged file can fail in torch.load with almost any error
        raise InputError("is damaged or from another network; delete it to start again", checkpoint) from error
    if state["steps"] != steps:
        raise InputError("is from a run of another length; give the same --steps, or delete it", checkpoint)
    return state["done"]
