"""Train the network that estimates depth. It never sees the held-out performers."""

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
from kinescribe.motion.kinematics.geometry import middle, per_second
from kinescribe.motion.kinematics.joints import HIPS, KNEES, Array
from kinescribe.storage.outputs import write_output
from kinescribe.training.checked_export import export_checked
from kinescribe.training.loop import fit
from kinescribe.training.motion.examples.camera import facing_camera, filmed
from kinescribe.training.motion.examples.corpus import Corpus
from kinescribe.training.motion.examples.mixing import draw_take
from kinescribe.training.motion.labels.sources import Recording
from kinescribe.training.motion.labels.splits import split_of

_WIDTH, _DILATIONS = 192, (1, 2, 4, 8, 16)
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


def train(recordings: Sequence[Recording], output: Path, steps: int, console: Console) -> None:
    torch.set_num_threads(max(torch.get_num_threads() - 1, 1))  # one core makes the batches
    torch.manual_seed(0)
    corpus = Corpus([take for take in recordings if split_of(take) == "train"], min(steps // 10 + 2, 400))
    random = np.random.default_rng(0)
    takes = [draw_take(corpus, random)[0].astype(np.float32) for _ in range(3 * steps)]
    network = DepthNetwork()
    fit(network, partial(_batch, takes), partial(_loss, network), steps, 3e-3, output.with_suffix(".pt"), console)
    samples = [(_batch(takes, 0)[0][:1, :frames],) for frames in (_FRAMES, 5)]
    free = {name: {1: "frames"} for name in ("points", "body")}
    write_output(output, export_checked(network, samples, ["points"], ["body"], free))


def _batch(takes: list[Array], number: int) -> tuple[Tensor, ...]:
    random = np.random.default_rng((1, number))
    rows = []
    for index in random.integers(len(takes), size=_TAKES):
        first = random.integers(max(len(takes[index]) - _FRAMES, 0) + 1)
        frames = np.minimum(np.arange(first, first + _FRAMES), len(takes[index]) - 1)
        positions = facing_camera(takes[index][frames], random)
        square_pixels = random.random() < 0.5
        points = filmed(positions, random, square_pixels)
        weights = np.ones((1, OUTPUTS), np.float32)
        if random.random() < 0.2:
            points[:, HIPS.start :] = np.nan
            weights[:, 3 * KNEES.start :] = 0
        pelvis = middle(positions, HIPS)
        targets = np.concatenate([(positions - pelvis[:, None]).reshape(_FRAMES, -1), per_second(pelvis)], axis=1)
        rows.append((picture_features(points, square_pixels), targets.astype(np.float32), weights))
    return tuple(torch.from_numpy(np.stack(part)) for part in zip(*rows, strict=True))


def _loss(network: DepthNetwork, batch: Sequence[Tensor]) -> Tensor:
    inputs, targets, weights = batch
    with fast_precision():
        errors = (network(inputs)[0] - targets) * weights
    # Actions are told apart by how joints move, more than by where they are.
    return 10 * errors.abs().mean() + 20 * (errors[:, 2:, :-3] - errors[:, :-2, :-3]).abs().mean()
