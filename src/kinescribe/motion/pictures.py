"""A body from its joints in a picture, if they are a person's and the picture is upright."""

import numpy as np

from kinescribe.errors import SkeletonError
from kinescribe.motion.depth import lifted
from kinescribe.motion.geometry import length, smoothed, trunk, unit
from kinescribe.motion.halves import Seen, upward
from kinescribe.motion.joints import HEAD, HIPS, Array
from kinescribe.motion.quantiles import median

_WORST_FIT = 0.08
"""Simulated cameras stay under 0.07, and drifting random points above this."""
_WORST_FLICKER = 0.08


def body_in_picture(positions: Array, seen: Seen, square_pixels: bool) -> tuple[str, Array]:
    """The picture's up axis, which nearly always runs down, and the limb joints in space."""
    if seen == "lower":
        raise SkeletonError("is in image coordinates and lacks an arm; film the whole body, or the upper half")
    points = positions[:, :HEAD, :2]
    up = "Y" if upward(points, seen)[1] > 0.6 else "-Y"
    points = points * [1, 1 if up == "Y" else -1]
    if seen == "upper":
        points[:, HIPS] = np.nan
    body = lifted(points, square_pixels)
    shown = HIPS.start if seen == "upper" else HEAD
    if not _could_be_a_view(points[:, :shown], body[:, :shown]):
        raise SkeletonError("is not a human body in a picture; check that it holds a person's joints, or its --layout")
    if seen == "whole" and np.mean(abs(unit(trunk(points))[:, 1]) > 0.6) < 0.03:
        raise SkeletonError("never shows an upright person; give x before y, from a picture that isn't on its side")
    return up, body


def _could_be_a_view(points: Array, body: Array) -> bool:
    """Some camera sees the estimated body like that, and the points move no faster than joints do."""
    points, body = (values - values.mean(axis=1, keepdims=True) for values in (points, body))
    sizes = length(points.reshape(len(points), -1))
    if not (np.isfinite(body).all() and np.isfinite(sizes).all()):
        return False
    misfit, flicker = (
        median(length(left.reshape(len(points), -1)) / sizes)
        for left in (points - body @ np.linalg.pinv(body) @ points, points - smoothed(points, 0.025))
    )
    return bool(misfit < _WORST_FIT and flicker < _WORST_FLICKER)
