"""Training batches. Each depends only on its number, so a resumed run sees what an unbroken one would."""

import numpy as np
import torch
from torch import Tensor

from kinescribe.motion.features import features, step_centres
from kinescribe.motion.joints import Array
from kinescribe.training.motion.corpus import Corpus
from kinescribe.training.motion.mixing import draw_take

_STEPS_PER_BATCH = 1600


def frame_batch(corpus: Corpus, stream: int, number: int) -> tuple[Tensor, ...]:
    """Features, labels and take numbers of many takes laid end to end."""
    random = np.random.default_rng((stream, number))
    inputs: list[Array] = []
    targets = []
    while sum(map(len, inputs)) < _STEPS_PER_BATCH:
        positions, labels = draw_take(corpus, random)
        inputs.append(features(positions))
        targets.append(labels[step_centres(len(labels))])
    takes = np.repeat(np.arange(len(inputs)) + 1, [len(take) for take in inputs])
    # One size for every batch, or PyTorch builds new kernels at each step.
    return tuple(
        torch.from_numpy(rows[:_STEPS_PER_BATCH]) for rows in (np.concatenate(inputs), np.concatenate(targets), takes)
    )
