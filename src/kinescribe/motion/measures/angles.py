"""The range of a joint's angle: degrees from the pose of standing straight, with the arms hanging."""

import numpy as np

from kinescribe.motion.kinematics.geometry import dot, middle, smoothed, unit
from kinescribe.motion.kinematics.joints import ANKLES, ELBOWS, HIPS, KNEES, SHOULDERS, WRISTS, Array

_CHAINS = {
    "knee": (HIPS, KNEES, ANKLES),
    "elbow": (SHOULDERS, ELBOWS, WRISTS),
    "hip": (None, HIPS, KNEES),
    "shoulder": (None, SHOULDERS, ELBOWS),
}
"""Each angle lies between two bones. With None, the first is the trunk, pointing down."""
_MOST_DEPTH = 0.5
"""The sine of how far a bone may point towards the camera, or away from it."""
_MOST_DISAGREEMENT = 15  # degrees
_BEHIND = -0.7

Range = tuple[int, int]


def range_in_space(positions: Array, joint: str, limbs: list[int]) -> Range:
    """The least and greatest angle. Of two limbs, it is their mean's."""
    return _range(_angles(_bones(positions, joint))[:, limbs].mean(axis=1))


def range_in_picture(points: Array, positions: Array, joint: str, limb: int) -> Range | None:
    """The range as the picture shows it, or None unless the camera looks squarely at the joint.

    `positions` are the estimate in space, which only says whether the view will do.
    """
    bones = _bones(positions, joint)
    shown, estimated = _angles(_bones(points, joint))[:, limb], _angles(bones)[:, limb]
    if np.isnan(shown).any():
        return None
    ends = [shown.argmin(), shown.argmax(), estimated.argmin(), estimated.argmax()]
    own_side = unit(positions[:, SHOULDERS.start + limb] - middle(positions, SHOULDERS))
    is_hidden = own_side[:, 2].mean() < _BEHIND
    is_flat = abs(bones[:, ends, limb, 2]).max() < _MOST_DEPTH
    agrees = abs(np.subtract(_range(shown), _range(estimated))).max() < _MOST_DISAGREEMENT
    return _range(shown) if is_flat and agrees and not is_hidden else None


def _bones(positions: Array, joint: str) -> Array:
    """Unit vectors, (2 bones, frames, 2 limbs, axes)."""
    top, hinge, end = _CHAINS[joint]
    second = positions[:, end] - positions[:, hinge]
    down = (middle(positions, HIPS) - middle(positions, SHOULDERS))[:, None]
    first = np.broadcast_to(down, second.shape) if top is None else positions[:, hinge] - positions[:, top]
    return unit(np.stack([first, second]))


def _angles(bones: Array) -> Array:
    return smoothed(np.degrees(np.arccos(dot(*bones).clip(-1, 1))), 0.03)


def _range(angles: Array) -> Range:
    return round(float(angles.min())), round(float(angles.max()))
