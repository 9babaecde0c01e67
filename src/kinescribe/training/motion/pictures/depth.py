"""The network that estimates depth, and its training."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from torch import Tensor, nn
from torch.nn import functional

from kinescribe.models.precision import fast_precision
from kinescribe.motion.body.depth import INPUTS, OUTPUTS, picture_features
from kinescribe.motion.kinematics.features import mirrored
from kinescribe.motion.kinematics.geometry import middle, per_second
from kinescribe.motion.kinematics.joints import HEAD, HIPS, KNEES
from kinescribe.training.checked_export import export_checked
from kinescribe.training.loop import fit
from kinescribe.training.motion.pictures.takes import Filmed

_WIDTH, _DILATIONS = 192, (1, 1, 2, 4, 8, 16)
_TAKES, _FRAMES = 32, 80


class DepthNetwork(nn.Module):
    """Residual temporal convolutions, which see a second each way."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(INPUTS, _WIDTH), nn.Linear(_WIDTH, OUTPUTS)
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in _DILATIONS)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Linear(3 * _WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH)) for _ in _DILATIONS
        )

    def forward(self, points: Tensor) -> tuple[Tensor]:
        """(takes, frames, INPUTS) to the joints from the pelvis, and then the pelvis's velocity."""
        states = self.first(points).float()
        for step, norm, block in zip(_DILATIONS, self.norms, self.blocks, strict=True):
            padded = functional.pad(norm(states), (0, 0, step, step))
            taps = [padded[:, : -2 * step], padded[:, step:-step], padded[:, 2 * step :]]
            states = states + block(torch.cat(taps, dim=2))
        with torch.autocast("cpu", enabled=False):
            return (self.last(states),)


def train_depth(takes: Sequence[Filmed], steps: int, checkpoint: Path, console: Console) -> DepthNetwork:
    network = DepthNetwork()
    fit(network, partial(_batch, takes), partial(_loss, network), steps, 3e-3, checkpoint, console)
    return network


def export_depth(network: DepthNetwork) -> bytes:
    samples = [(torch.randn(1, frames, INPUTS),) for frames in (_FRAMES, 5)]
    return export_checked(network, samples, ["points"], ["body"], {name: {1: "frames"} for name in ("points", "body")})


def _batch(takes: Sequence[Filmed], number: int) -> tuple[Tensor, ...]:
    random = np.random.default_rng((1, number))
    inputs, targets, weights = (np.zeros((_TAKES, _FRAMES, size), np.float32) for size in (INPUTS, OUTPUTS, OUTPUTS))
    for row, take in enumerate(takes[index] for index in random.integers(len(takes), size=_TAKES)):
        first = random.integers(max(len(take.points) - _FRAMES, 0) + 1)
        frames = np.minimum(np.arange(first, first + _FRAMES), len(take.points) - 1)
        points, positions = take.points[frames], take.positions[frames, :HEAD]
        if random.random() < 0.5:
            points, positions = mirrored(points), mirrored(positions)
        pelvis = middle(positions, HIPS)
        inputs[row] = picture_features(points, take.square_pixels)
        targets[row] = np.hstack([(positions - pelvis[:, None]).reshape(_FRAMES, -1), per_second(pelvis)])
        weights[row, : len(take.points) + 8, : 3 * KNEES.start if take.is_upper else OUTPUTS] = 1
    return tuple(map(torch.from_numpy, (inputs, targets, weights)))


def _loss(network: DepthNetwork, batch: Sequence[Tensor]) -> Tensor:
    inputs, targets, weights = batch
    with fast_precision():
        errors = (network(inputs)[0] - targets) * weights
    # Actions are told apart by how joints move, more than by where they are.
    return 10 * errors.abs().mean() + 20 * (errors[:, 2:, :-3] - errors[:, :-2, :-3]).abs().mean()
