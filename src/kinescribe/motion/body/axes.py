"""Work out which way is up, from what the file says and from how the body is held."""

import numpy as np

from kinescribe.motion.body.halves import Seen, upward
from kinescribe.motion.kinematics.geometry import across, leg_length, length, middle, some_poses, stance, trunk, unit
from kinescribe.motion.kinematics.joints import ANKLES, HEAD, HIPS, SHOULDERS, Array
from kinescribe.motion.kinematics.quantiles import median, quantile
from kinescribe.motion.kinematics.take import Take

# Proper rotations only: swapping two axes would mirror the body. The middle row is the file's up.
_TO_Y_UP = {
    "Y": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "Z": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
    "X": [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
    "-Y": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    "-Z": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
    "-X": [[0, 1, 0], [-1, 0, 0], [0, 0, 1]],
}
_AXES = np.array(list(_TO_Y_UP))
_UPS = np.array([rows[1] for rows in _TO_Y_UP.values()], float).T
"""A vector times this is its height under each of the six axes."""
UPRIGHT = 0.8
"""A body is upright where its `stance` along the up axis is above this."""


def rotation_to_y_up(up: str) -> Array:
    return np.array(_TO_Y_UP[up], float)


def find_up(positions: Array, rest: Array | None, take: Take, seen: Seen) -> str:
    """The take's up axis. Somebody lying down looks just like somebody standing along another axis.

    So being upright never outweighs what the file says, unless the floor or the body's weight bears it out. The weights
    are in units of being upright, and come from real takes that were turned, moved and stripped of their roots.
    """
    if take.up and take.up_from == "user":
        return take.up
    hinted, at_rest = take.up == _AXES, _stands_at_rest(rest)
    is_stated = take.up is not None and take.up_from == "file"
    if seen != "whole":  # half a body shows too little of the floor
        expected = (1.1 if is_stated and (rest is None or at_rest[hinted].any()) else 0.4) * ((take.up or "Y") == _AXES)
        return str(_AXES[np.argmax(upward(positions, seen) @ _UPS + expected)])
    poses = some_poses(positions)[:, :HEAD]
    stances = stance(poses) @ _UPS
    upright = (stances.mean(axis=0) + quantile(stances, 0.9)) / 2
    if (believed := (hinted if is_stated else at_rest) & (upright > UPRIGHT)).any():
        return str(_AXES[believed.argmax()])
    on_one_side = np.mean(abs(unit(across(poses, HIPS)) @ _UPS) > 0.9, axis=0)
    scores = upright + 0.7 * (upright > UPRIGHT) * _feet_bear_weight(poses) - 0.7 * on_one_side
    scores += (1.2 + 0.3 * at_rest) * hinted + 0.15 * at_rest if is_stated else 0.8 * hinted + 0.8 * at_rest
    scores += 0.25 * np.isin(_AXES, ["Y", "Z"] if take.up or rest is not None else ["Y", "Z", "-Y"])  # a camera's
    if take.up is None:  # nearly every skeleton that doesn't say otherwise has Y up; loose points vary more
        scores += (0.35 if rest is None or at_rest.any() else 0.85) * (_AXES == "Y")
    if take.space == "world":
        scores += _floor_scores(poses @ _UPS, rest is not None)
    return str(_AXES[scores.argmax()])


def _stands_at_rest(rest: Array | None) -> Array:
    """For each axis, whether the rest pose stands straight and level along it.

    Some rest poses are only the first frame, and some have every bone along one axis. Those say nothing.
    """
    if rest is None:
        return np.zeros(len(_AXES), bool)
    pose = rest[None, :HEAD] / leg_length(rest[None])
    spine, legs = (unit(part)[0] @ _UPS for part in (trunk(pose), middle(pose, HIPS) - middle(pose, ANKLES)))
    lopsided = abs((pose[0, ::2] - pose[0, 1::2]) @ _UPS).max(axis=0)
    return np.asarray((np.minimum(spine, legs) > 0.95) & (lopsided < 0.06))


def _feet_bear_weight(poses: Array) -> bool:
    """Whether a foot is stiller than the pelvis. In a body that lies down, the pelvis is stiller."""
    stiller_foot = length(np.diff(poses[:, ANKLES], axis=0)).min(axis=1)
    return bool(median(stiller_foot) < 0.5 * median(length(np.diff(middle(poses, HIPS), axis=0))))


def _floor_scores(heights: Array, is_skeleton: bool) -> Array:
    """How much each axis seems to have a steady floor, best at zero. `heights` is (frames, joints, axes)."""
    lowest = heights.min(axis=1)
    floor, drift = quantile(lowest, 0.2), median(abs(lowest - median(lowest)))
    usual = np.array([median(middle(heights, pair)) for pair in (HIPS, SHOULDERS, ANKLES)])
    at_zero = (floor > -0.12) & (floor < 0.25) & (usual[0] > 0.06)
    lies_on_it = at_zero & ((usual > 0.03) & (usual < 0.4)).all(axis=0)
    doubts = np.minimum(3.6 * drift, 0.7) + np.minimum(0.2 * np.ptp(middle(heights, HIPS), axis=0), 0.6)
    if is_skeleton:  # loose points are often measured from a camera, so zero may pass through the body
        doubts += 0.45 * (floor < -0.15) + 0.8 * (abs(usual[0]) < 0.06)
    return np.asarray(at_zero * np.where(floor < 0.18, 0.4, 0.2) + 0.6 * lies_on_it - doubts)
