"""A training loop that shows progress and picks up from its checkpoint."""

import copy
import io
import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.utils.data import DataLoader, Dataset

from kinescribe.errors import InputError
from kinescribe.storage.files import write_atomically

_STEPS_PER_CHECKPOINT = 200


class _Batches(Dataset[Any]):
    def __init__(self, make: Callable[[int], Any]) -> None:
        self.make = make

    def __getitem__(self, index: int) -> Any:
        return self.make(index)


@dataclass(frozen=True)
class Style:
    """Options for `fit`."""

    weight_decay: float = 0.05
    falling_rate: bool = True
    batches_ahead: bool = True
    """A second process makes the batches."""
    may_use_gpu: bool = True
    """If so, the loss must take all its tensors from the batch and the network."""
    seed: int = 0
    score: Callable[[], float] | None = None
    """Called at each checkpoint. The network ends with the weights that scored highest."""


@dataclass
class _Best:
    score: float = -math.inf
    weights: dict[str, Tensor] | None = None


def fit(
    network: nn.Module,
    make_batch: Callable[[int], Any],
    loss_of: Callable[[Any], Tensor],
    steps: int,
    learning_rate: float,
    run: Path | str,
    console: Console,
    style: Style | None = None,
) -> None:
    """Train for `steps` in all. The network comes back on the CPU.

    `run` is the checkpoint, whose steps count; or just a name, for a run that is too short to be worth resuming.
    """
    name, checkpoint = (run.stem, run) if isinstance(run, Path) else (run, None)
    style = style or Style()
    device = torch.device("cuda" if style.may_use_gpu and torch.cuda.is_available() else "cpu")
    network.to(device)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=style.weight_decay, fused=True)
    done, best = _resume(network, optimiser, steps, checkpoint) if checkpoint and checkpoint.exists() else (0, _Best())
    if done:
        console.print(f"{name}: resuming at step {done} of {steps}")
    network.train()
    workers = int(style.batches_ahead and done < steps)
    batches = DataLoader(
        _Batches(make_batch), None, sampler=range(done, steps), num_workers=workers, worker_init_fn=_quietly
    )
    losses: list[float] = []
    began = time.monotonic()
    with Progress(*Progress.get_default_columns(), TimeElapsedColumn(), console=console, transient=True) as progress:
        task = progress.add_task(name, total=steps, completed=done)
        for step, batch in enumerate(batches, done + 1):
            torch.manual_seed(style.seed * steps + step)
            optimiser.param_groups[0]["lr"] = learning_rate * (_schedule(step, steps) if style.falling_rate else 1)
            loss = loss_of(_moved(batch, device))
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            losses.append(loss.item())
            progress.advance(task)
            if step % _STEPS_PER_CHECKPOINT == 0 or step == steps:
                scored = f", validation {_keep_best(network, style.score, best):.1f}" if style.score else ""
                if checkpoint:
                    _save(network, optimiser, step, steps, best, checkpoint)
                mean, minutes = sum(losses) / len(losses), (time.monotonic() - began) / 60
                console.print(f"{name}: step {step} of {steps}, loss {mean:.3f}{scored}, {minutes:.1f} min")
                losses.clear()
    if best.weights:
        network.load_state_dict(best.weights)
    network.cpu().eval()


def _quietly(_: int) -> None:
    """Silence a batch worker, which prints a traceback when a run is stopped. Real errors reach its parent."""
    sys.excepthook = lambda *_: None


def _moved(batch: Any, device: torch.device) -> Any:
    if isinstance(batch, dict):
        return {name: _moved(part, device) for name, part in batch.items()}
    if isinstance(batch, list | tuple):
        return [_moved(part, device) for part in batch]
    return batch.to(device) if isinstance(batch, Tensor) else batch


def _schedule(step: int, steps: int) -> float:
    """A short warm-up, then a cosine fall to almost nothing."""
    return min(step / (0.03 * steps + 1), 1) * (0.505 + 0.495 * math.cos(math.pi * step / steps))


def _keep_best(network: nn.Module, score: Callable[[], float], best: _Best) -> float:
    network.eval()
    if (value := score()) >= best.score:
        best.score, best.weights = value, copy.deepcopy(network.state_dict())
    network.train()
    return value


def _save(network: nn.Module, optimiser: Optimizer, done: int, steps: int, best: _Best, checkpoint: Path) -> None:
    content = io.BytesIO()
    state = {
        "network": network.state_dict(),
        "optimiser": optimiser.state_dict(),
        "done": done,
        "steps": steps,
        "best": (best.score, best.weights),
    }
    torch.save(state, content)
    write_atomically(checkpoint, content.getvalue())


def _resume(network: nn.Module, optimiser: Optimizer, steps: int, checkpoint: Path) -> tuple[int, _Best]:
    try:
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
    except Exception as error:  # a damaged file can fail in torch.load with almost any error
        raise InputError("is damaged or from another network; delete it to start again", checkpoint) from error
    if state["steps"] != steps:
        raise InputError("is from a run of another length; give the same --steps, or delete it", checkpoint)
    return state["done"], _Best(*state.get("best", ()))
