"""Captures of half a body. The missing half is filled in so that the network can run, and is never described."""

from typing import Literal

import numpy as np

from kinescribe.errors import SkeletonError
from kinescribe.motion.kinematics.geometry import across, dot, length, middle, smoothed, some_poses, unit
from kinescribe.motion.kinematics.joints import ANKLES, ELBOWS, HIPS, JOINTS, KNEES, SHOULDERS, WRISTS, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.kinematics.repair import is_known

Seen = Literal["whole", "upper", "lower"]

ARM_IN_LEGS = 0.65
_LEAST_PRESENCE = 0.3
_WIDEST_UNPOSED = 0.7  # the cosine of the angle between the thighs
_SIDEWAYS = np.array([[0.5], [-0.5]])
_UP = np.array([0.0, 1, 0])


def half_seen(positions: Array) -> Seen:
    """Which half was captured. Joints that are nearly always lost are set to NaN, in place."""
    present = is_known(positions).mean(axis=0)
    present = present >= max(_LEAST_PRESENCE * present.max(), 1e-9)
    positions[:, ~present] = np.nan
    arms, legs = present[: HIPS.start].all(), present[HIPS.start : ANKLES.stop].all()
    if not (arms or legs):
        lost = ", ".join(joint for joint, there in zip(JOINTS[:-1], present, strict=False) if not there)
        raise SkeletonError(
            f"has missing values (NaN) in nearly every frame for {lost}; fill the gaps and export it again"
        )
    if not (arms and legs):
        positions[:, slice(KNEES.start, ANKLES.stop) if arms else slice(ELBOWS.start, WRISTS.stop)] = np.nan
        positions[:, -1] = np.nan
    return "whole" if arms and legs else "upper" if arms else "lower"


def legs_are_untracked(positions: Array, rest: Array | None) -> bool:
    """Whether the legs hang rigidly from the pelvis while the arms move, and nobody posed them so."""
    poses = some_poses(positions)
    legs = poses[:, HIPS.start : ANKLES.stop]
    if any(np.ptp(length(legs - legs[:, [joint]]), axis=0).max() > 3e-4 for joint in range(legs.shape[1])):
        return False
    if (
        np.ptp(length(poses[:, WRISTS, None] - legs[:, None]), axis=0).max() < 0.01
        and np.ptp(legs, axis=0).max() < 0.01
    ):
        return False  # one pose, held
    if dot(*unit(poses[0, KNEES] - poses[0, HIPS])) < _WIDEST_UNPOSED:
        return False  # a kick, held through a spin
    unposed = _knee_bends(poses[:1]) - (0 if rest is None else _knee_bends(rest[None]))
    return bool(np.ptp(legs[:, -2:], axis=0).max() > 0.005 or abs(unposed).max() < np.radians(1))


def _knee_bends(poses: Array) -> Array:
    straightness = dot(unit(poses[:, KNEES] - poses[:, HIPS]), unit(poses[:, ANKLES] - poses[:, KNEES]))
    return np.arccos(np.clip(straightness, -1, 1))


def arm_length(positions: Array) -> float:
    arms = length(positions[:, ELBOWS] - positions[:, SHOULDERS]) + length(positions[:, WRISTS] - positions[:, ELBOWS])
    return float(median(arms.mean(axis=1)))


def upward(positions: Array, seen: Seen) -> Array:
    """The direction in which the captured half mostly points. Arms alone are taken to hang."""
    top, bottom = (HIPS, ANKLES) if seen == "lower" else (SHOULDERS, HIPS)
    if np.isnan(positions[0, bottom]).any():
        bottom = ELBOWS
    return unit(middle(positions, top) - middle(positions, bottom)).mean(axis=0)


def put_on_standing_legs(positions: Array, fps: float) -> None:
    """Give an upper body still legs, in place. `positions` are in leg lengths, with Y up."""
    has_hips = not np.isnan(positions[0, HIPS]).any()
    line = unit(smoothed(across(positions, HIPS if has_hips else SHOULDERS), 0.05 if has_hips else 1, fps) * [1, 0, 1])
    pelvis = middle(positions, HIPS) if has_hips else smoothed(middle(positions, SHOULDERS), 1, fps) - 0.58 * _UP
    positions -= pelvis[:, None]
    for pair, depth in ((HIPS, 0), (KNEES, 0.5), (ANKLES, 1)):
        positions[:, pair] = 0.22 * _SIDEWAYS * line[:, None] - depth * _UP


def add_hanging_arms(positions: Array, fps: float) -> None:
    line = unit(smoothed(across(positions, HIPS), 0.3, fps) * [1, 0, 1])[:, None]  # shoulders are steadier than hips
    if np.isnan(positions[0, SHOULDERS]).any():
        positions[:, SHOULDERS] = middle(positions, HIPS)[:, None] + 0.58 * _UP + 0.4 * _SIDEWAYS * line
    positions[:, ELBOWS] = positions[:, SHOULDERS] + 0.08 * _SIDEWAYS * line - 0.34 * _UP
    positions[:, WRISTS] = positions[:, ELBOWS] + 0.07 * np.cross(line, _UP) - 0.29 * _UP
