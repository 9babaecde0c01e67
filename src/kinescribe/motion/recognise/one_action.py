"""A short take is cut to show something, so it is seldom at rest on both tracks at once.

Faced with an unfamiliar swing, the body's track takes it for the arms' work, and the arms' track for the body's.
"""

from dataclasses import replace

import numpy as np

from kinescribe.motion.kinematics.features import STEPS_PER_SECOND
from kinescribe.motion.model.networks import Encoding, Model
from kinescribe.motion.recognise.confidence import resting

LONGEST_CLIP = 6 * STEPS_PER_SECOND
_BOTH_AT_REST = 0.15  # how likely that is in a clip, against the takes that the network trained on


def as_a_clip(encoding: Encoding, model: Model) -> Encoding:
    """The scores of a whole take, given its length."""
    if len(encoding.body) > LONGEST_CLIP:
        return encoding
    tracks, masks = (
        (np.exp(encoding.body), np.exp(encoding.arms)),
        (resting(model.body_classes), resting(model.arm_classes)),
    )
    rests = [track[:, mask].sum(axis=1, keepdims=True).clip(0, 1) for track, mask in zip(tracks, masks, strict=True)]
    for track, mask, beside in zip(tracks, masks, rests[::-1], strict=True):
        track[:, mask] *= 1 - (1 - _BOTH_AT_REST) * beside
    body, arms = (np.log(track / track.sum(axis=1, keepdims=True) + 1e-12) for track in tracks)
    return replace(encoding, body=body, arms=arms)
