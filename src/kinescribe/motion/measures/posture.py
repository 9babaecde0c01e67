"""The posture that a body is in, and whether it is moving at all."""

import numpy as np

from kinescribe.motion.kinematics.features import HIP_LINE, SHINS, SHOULDER_LINE, THIGHS, TRUNK, bones
from kinescribe.motion.kinematics.filters import moving_mean
from kinescribe.motion.kinematics.geometry import (
    as_seen_by_body,
    chest_normal,
    dot,
    length,
    middle,
    runs,
    smoothed,
    stance,
    unit,
)
from kinescribe.motion.kinematics.joints import ANKLES, FPS, HEAD, HIPS, KNEES, Array
from kinescribe.motion.kinematics.quantiles import median

_ROUGHEST_REAL_MOTION = 0.014  # legs; a Kinect at its worst stays just under this


def posture_of(positions: Array) -> str | None:
    """The posture of the median pose, or None if it is none of the five."""
    pose = median(as_seen_by_body(positions[:: len(positions) // 300 + 1]))[None]
    directions = unit(bones(pose))[0]
    upright, thighs, shins = directions[TRUNK, 1], directions[THIGHS, 1], directions[SHINS, 1]
    floor = pose[0, :HEAD, 1].min()
    pelvis, lower_knee = -floor, pose[0, KNEES, 1].min() - floor
    feet_ahead = np.linalg.norm(middle(pose, ANKLES)[0, ::2])
    if pelvis < 0.3:
        if abs(upright) < 0.45:
            return "lie"
        if upright > 0 and (feet_ahead > 0.3 or pelvis < 0.15):
            return "sit"
    if upright < -0.3:
        return None
    if lower_knee < 0.14 and shins.max() > -0.45 and thighs.min() < -0.4:
        return "kneel"
    if pelvis > 0.72 and thighs.min() < -0.7:
        return "stand"
    if feet_ahead > 0.3 and thighs.min() > -0.7 and upright > 0.5:
        return "sit"
    return "crouch" if pelvis < 0.72 and shins.min() < -0.4 else None


def way_of_lying(positions: Array) -> str:
    """How the body lies, going by where the chest mostly faces."""
    facing = median(chest_normal(positions)[:, 1])
    return "on the back" if facing > 0.5 else "face down" if facing < -0.5 else "on one side"


def is_stretched_out(positions: Array) -> bool:
    """Whether the body is straight and level nearly throughout, as in swimming."""
    line = stance(positions)
    return bool(np.mean((abs(line[:, 1]) < 0.3) & (length(line) > 0.8)) > 0.9)


def is_still(positions: Array) -> bool:
    """Whether no joint moves further than breathing or a sensor's jitter would take it."""
    steady = smoothed(positions[:, :HEAD], 0.1)
    return bool(length(np.ptp(steady, axis=0)).max() < 0.06)


def _is_contorted(positions: Array) -> Array:
    """For each frame, whether knees bend backward, the trunk twists and the pelvis tips, all repeatedly."""
    directions = unit(bones(positions))
    left = directions[:, HIP_LINE]
    backward = (dot(np.cross(directions[:, THIGHS], directions[:, SHINS]), left[:, None]) < -0.35).any(axis=1)
    wrung, tipped = dot(directions[:, SHOULDER_LINE], left) < 0, abs(dot(directions[:, TRUNK], left)) > 0.7
    shares = moving_mean(np.column_stack([backward, wrung, tipped]), 8 * FPS)
    return np.asarray((shares > [0.15, 0.06, 0.06]).all(axis=1))


def is_noise(positions: Array) -> Array:
    """For each frame, whether the joints shake faster than any body can move them, or bend as none can."""
    limbs = positions[:, :HEAD] - middle(positions, HIPS)[:, None]
    shake = limbs - smoothed(limbs, 0.025)
    shake -= smoothed(shake, 0.025)  # twice, so that a sprint or a flip leaves little
    noisy = smoothed(length(shake).mean(axis=1), 0.3) > _ROUGHEST_REAL_MOTION
    noisy |= _is_contorted(positions)
    for start, stop in runs(noisy):
        noisy[start:stop] = stop - start >= min(FPS, len(noisy))  # anything shorter is a glitch
    return noisy
