"""Where in a take the body is active, by geometry alone. This is used to place the labels."""

import numpy as np

from kinescribe.motion.kinematics.features import FOREARMS, UPPER_ARMS, bones
from kinescribe.motion.kinematics.geometry import (
    as_seen_by_body,
    length,
    middle,
    per_second,
    smoothed,
    trunk,
    unit,
)
from kinescribe.motion.kinematics.joints import ANKLES, HIPS, WRISTS, Array


def pelvis_speed(positions: Array) -> Array:
    return length(smoothed(per_second(middle(positions, HIPS)), 0.25)[:, ::2])


def is_upright(positions: Array) -> Array:
    height = middle(positions, HIPS)[:, 1] - positions[:, ANKLES, 1].min(axis=1)
    return (height > 0.8) & (unit(trunk(positions))[:, 1] > 0.85)


def arms_are_up(positions: Array) -> Array:
    lifts = unit(bones(positions))[..., 1]
    return np.maximum(lifts[:, FOREARMS] + 0.5, lifts[:, UPPER_ARMS] + 0.7).max(axis=1) > 0


def hand_speed(positions: Array) -> Array:
    return length(smoothed(per_second(as_seen_by_body(positions)[:, WRISTS]), 0.06)).max(axis=1)


def extent(active: Array) -> tuple[int, int]:
    frames = np.flatnonzero(active)
    return (int(frames[0]), int(frames[-1]) + 1) if len(frames) else (0, len(active))


def away_from_ends(poses: Array) -> tuple[int, int]:
    """The frames from leaving the clip's first pose to settling in its last."""
    left, arrived = (length(poses - poses[end]).max(axis=1) for end in (0, -1))
    return extent(left > 0.17 * left.max())[0], extent(arrived > 0.17 * arrived.max())[1]
