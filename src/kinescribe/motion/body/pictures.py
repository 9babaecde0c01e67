"""Make a body in space from its joints in a picture, and check that they are an upright person's."""

import numpy as np

from kinescribe.errors import SkeletonError
from kinescribe.motion.body.depth import lifted
from kinescribe.motion.body.halves import Seen, upward
from kinescribe.motion.kinematics.geometry import length, smoothed, trunk, unit
from kinescribe.motion.kinematics.joints import HEAD, HIPS, Array
from kinescribe.motion.kinematics.quantiles import median

_WORST_FIT = 0.08
"""Simulated cameras stay under 0.07, and drifting random points above this."""
_WORST_FLICKER = 0.08
TO_UPRIGHT = {"Y": [[1, 0], [0, 1]], "-Y": [[1, 0], [0, -1]], "X": [[0, 1], [1, 0]], "-X": [[0, -1], [-1, 0]]}
"""With X up or down, the picture is one whose Y runs down, turned on its side."""


def body_in_picture(positions: Array, seen: Seen, square_pixels: bool, up: str | None = None) -> tuple[str, Array]:
    """The picture's up axis, which nearly always runs down, and the limb joints in space."""
    if seen == "lower":
        raise SkeletonError("is in image coordinates and lacks an arm; film the whole body, or the upper half")
    points = positions[:, :HEAD, :2]
    up = up or ("Y" if upward(points, seen)[1] > 0.6 else "-Y")
    if up not in TO_UPRIGHT:
        raise SkeletonError("is in image coordinates, which have no z; leave out --up, or give x, y, -x or -y")
    points = points @ TO_UPRIGHT[up]
    if seen == "upper":
        points[:, HIPS] = np.nan
    body = lifted(points, square_pixels)
    shown = HIPS.start if seen == "upper" else HEAD
    if not _could_be_a_view(points[:, :shown], body[:, :shown]):
        raise SkeletonError("is not a human body in a picture; check that it holds a person's joints, or its --layout")
    if seen == "whole" and np.mean(abs(unit(trunk(points))[:, 1]) > 0.6) < 0.03:
        raise SkeletonError("never shows an upright person; give x before y, and --up if the picture is on its side")
    return up, body


def _could_be_a_view(points: Array, body: Array) -> bool:
    """Whether some camera would see the estimated body as those points, and they move as joints can."""
    points, body = (values - values.mean(axis=1, keepdims=True) for values in (points, body))
    sizes = length(points.reshape(len(points), -1))
    if not (np.isfinite(body).all() and np.isfinite(sizes).all()):
        return False
    misfit, flicker = (
        median(length(left.reshape(len(points), -1)) / sizes)
        for left in (points - body @ np.linalg.pinv(body) @ points, points - smoothed(points, 0.025))
    )
    return bool(misfit < _WORST_FIT and flicker < _WORST_FLICKER)
