"""Training batches. Each depends only on its number, so a resumed run sees what an unbroken one would."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from kinescribe.motion.kinematics.features import step_centres
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.poses import INPUTS, NEWEST_INPUTS, Inputs
from kinescribe.training.motion.labels.label_sets import ARMS, BODY, as_mask

Draw = Callable[[np.random.Generator], tuple[Array, Array]]
"""Gives a take's positions and its frames' labels."""

_STEPS_PER_BATCH = 1600


def frame_batch(draw: Draw, stream: int, number: int) -> tuple[Tensor, ...]:
    """Features, take numbers, and the classes that each step allows on the body's track and on the arms'."""
    inputs, takes, labels = labelled_steps(draw, stream, number)
    return inputs, takes, *(torch.from_numpy(as_mask(labels[:, track], track)) for track in (BODY, ARMS))


def labelled_steps(draw: Draw, stream: int, number: int, kind: Inputs = NEWEST_INPUTS) -> tuple[Tensor, Tensor, Array]:
    """Features, take numbers and labels of many takes laid end to end."""
    random = np.random.default_rng((stream, number))
    inputs: list[Array] = []
    targets = []
    while sum(map(len, inputs)) < _STEPS_PER_BATCH:
        positions, labels = draw(random)
        inputs.append(INPUTS[kind](positions))
        targets.append(labels[step_centres(len(labels))])
    takes = np.repeat(np.arange(len(inputs)) + 1, [len(take) for take in inputs])
    # One size for every batch, or PyTorch builds new kernels at each step.
    kept = slice(_STEPS_PER_BATCH)
    return torch.from_numpy(np.concatenate(inputs)[kept]), torch.from_numpy(takes[kept]), np.concatenate(targets)[kept]
