"""Each class's prototype: the mean of the encoder's states where that class, and no other, is the label."""

import numpy as np
import torch

from kinescribe.motion.actions import NO_GESTURE, OTHER, POSTURE_NAMES
from kinescribe.motion.kinematics.joints import Array
from kinescribe.training.motion.examples.batches import Draw, labelled_steps
from kinescribe.training.motion.labels.label_sets import ARMS, IDLE_ARMS, TRACKS, allowed
from kinescribe.training.motion.networks.encoder import Encoder

_STREAM = 2
_LARGEST = 99  # whole numbers of two digits keep the model's settings short


@torch.no_grad()
def prototypes_of(encoder: Encoder, draw: Draw, batches: int) -> dict[str, list[int]]:
    drawn = [labelled_steps(draw, _STREAM, number) for number in range(batches)]
    states = torch.cat([encoder.states(features, takes) for features, takes, _ in drawn]).numpy()
    labels = np.concatenate([own for _, _, own in drawn])
    shown = {
        name: (labels[:, track] == allowed(track, name))
        & ((labels[:, ARMS] == IDLE_ARMS) | (name not in POSTURE_NAMES))
        for track, names in enumerate(TRACKS)
        for name in names
        if name not in (NO_GESTURE, OTHER)
    }
    return {name: _rounded(states[steps].mean(axis=0)) for name, steps in shown.items() if steps.any()}


def _rounded(direction: Array) -> list[int]:
    return [round(value) for value in (_LARGEST * direction / abs(direction).max()).tolist()]
