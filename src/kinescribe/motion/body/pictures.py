"""Make a body in space from its joints in a picture, and check that they are a person's."""

import numpy as np

from kinescribe.errors import SkeletonError
from kinescribe.motion.body.depth import lifted
from kinescribe.motion.body.halves import Seen, half_seen
from kinescribe.motion.kinematics.geometry import length, middle, runs, smoothed, stance, trunk, unit
from kinescribe.motion.kinematics.joints import (
    ELBOWS,
    FACE,
    HEAD,
    HIPS,
    KNEES,
    OTHER_SIDE,
    SHOULDERS,
    WRISTS,
    Array,
)
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.kinematics.repair import LONGEST_BRIDGE_SECONDS, bridge_gaps, is_known

LONGEST_WITHOUT_LEGS = 2.0
"""Seconds for which legs that are out of sight may be guessed from the rest of the body."""
_EDGE_SECONDS = 0.3  # a pose estimator goes astray as somebody enters or leaves the picture
_WORST_FIT = 0.12
"""Real estimators stay under this, and drifting random points above it."""
_WORST_FLICKER = 0.08
TO_UPRIGHT = {"Y": [[1, 0], [0, 1]], "-Y": [[1, 0], [0, -1]], "X": [[0, 1], [1, 0]], "-X": [[0, -1], [-1, 0]]}
"""With X up or down, the picture is one whose Y runs down, turned on its side."""


def half_in_picture(positions: Array) -> Seen:
    """Which half is seen. From the side, one arm and one leg will do, and the feet may be cut off."""
    either = _either_side(positions[:, :FACE])
    either[:, KNEES.stop : HEAD] = either[:, KNEES]
    seen = half_seen(either)
    if seen == "upper":
        positions[:, KNEES.start : HEAD] = np.nan
    return seen


def bridge_picture(
    positions: Array, times: Array, fps: float, seen: Seen
) -> tuple[list[tuple[float, float]], list[str]]:
    """Like `bridge_gaps`, but a limb that is lost for long stays NaN. Only a lost trunk, or lost legs, make a gap."""
    either, needed = _either_side(positions[:, :FACE]), np.full_like(positions[:, :FACE], np.nan)
    for pair in (SHOULDERS, HIPS if seen == "whole" else ELBOWS):
        needed[:, pair] = either[:, pair]
    if seen == "whole":
        needed[_lost_for_long(np.isnan(either[:, KNEES.start, 0]), times, LONGEST_WITHOUT_LEGS)] = np.nan
    found = bridge_gaps(needed, times, fps, _EDGE_SECONDS)
    for joint, known in enumerate(is_known(positions).T):
        if known.any() and not known.all():
            for axis in positions[:, joint].T:
                axis[:] = np.interp(times, times[known], axis[known])
            positions[_lost_for_long(~known, times, LONGEST_BRIDGE_SECONDS), joint] = np.nan
    positions[:, SHOULDERS] = np.where(np.isnan(positions[:, SHOULDERS]), needed[:, SHOULDERS], positions[:, SHOULDERS])
    return found


def _either_side(positions: Array) -> Array:
    """A copy in which a joint that isn't known has the place of its twin."""
    known = np.where(is_known(positions)[..., None], positions, np.nan)
    return np.where(np.isnan(known), known[:, OTHER_SIDE[:FACE]], known)


def _lost_for_long(lost: Array, times: Array, seconds: float) -> Array:
    lost = lost.copy()
    for start, stop in runs(lost):
        lost[start:stop] = times[min(stop, len(times) - 1)] - times[start] > seconds + 1e-6
    return lost


def body_in_picture(positions: Array, seen: Seen, square_pixels: bool, up: str | None) -> tuple[str, Array, Array]:
    """The picture's up axis, which nearly always runs down; the points with Y up; and the limb joints in space."""
    if seen == "lower":
        raise SkeletonError("is in image coordinates and lacks the arms; film the whole body, or the upper half")
    if up not in (None, *TO_UPRIGHT):
        raise SkeletonError("is in image coordinates, which have no z; leave out --up, or give x, y, -x or -y")
    points = positions[:, :FACE, :2]
    below = _either_side(positions[:, :FACE])[:, HIPS if seen == "whole" else ELBOWS, :2].mean(axis=1)
    axis = up or ("Y" if np.nanmean(unit(middle(points, SHOULDERS) - below)[:, 1]) > 0.6 else "-Y")
    points = points @ TO_UPRIGHT[axis]
    body = lifted(points, square_pixels)
    if not _could_be_a_view(points[:, :HEAD], body):
        raise SkeletonError("is not a human body in a picture; check that it holds a person's joints, or its --layout")
    if seen == "whole" and not up and _may_stand_on_its_side(_either_side(points)):
        fix = "give x before y, or say which way is up: --up -y for somebody who lies down"
        raise SkeletonError(f"shows somebody lying straight, or is a picture on its side; {fix}")
    return axis, points, body


def _may_stand_on_its_side(points: Array) -> bool:
    """Whether the body is never upright, and mostly straight with no arm under it to prop it up."""
    spine = trunk(points)
    propped = (middle(points, SHOULDERS) - middle(points, WRISTS))[:, 1] > 0.5 * length(spine)
    is_straight = length(stance(points)) > 0.95
    return bool(np.mean(abs(unit(spine)[:, 1]) > 0.6) < 0.03 and is_straight.mean() > 0.7 and propped.mean() < 0.3)


def _could_be_a_view(points: Array, body: Array) -> bool:
    """Whether some camera would see the estimated body as those points, and they move as joints can."""
    known = np.isfinite(points[..., :1])
    count = known.sum(axis=1, keepdims=True)
    points, body = (np.where(known, values, 0) for values in (points, body))
    points, body = (known * (values - values.sum(axis=1, keepdims=True) / count) for values in (points, body))
    sizes, is_shown = length(points.reshape(len(points), -1)), count.ravel() > 4
    if not (np.isfinite(body).all() and np.isfinite(sizes).all() and is_shown.any()):
        return False
    misfit, flicker = (
        median(length(left.reshape(len(points), -1))[is_shown] / sizes[is_shown])
        for left in (points - body @ np.linalg.pinv(body) @ points, points - smoothed(points, 0.025))
    )
    return bool(misfit < _WORST_FIT and flicker < _WORST_FLICKER)
