"""The poses of one body over time. Places are fractions of the picture."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinescribe.description import Pose
from kinescribe.film.media.boxes import Floats
from kinescribe.motion.kinematics.joints import HEAD, JOINTS, OTHER_SIDE, Array

Poses = NDArray[np.void]
POSE = np.dtype([("time", "<f8"), ("joints", "<f4", (len(JOINTS), 3)), ("head", "<f4", 2), ("presence", "<f4")])
"""The fields of `blazepose.Pose`."""
_EDGE = 0.03
_VISIBLE = 0.3


class BodyTrack(NamedTuple):
    shot: int
    poses: Poses


def seen_joints(poses: Poses) -> Floats:
    """(frames, JOINTS, 2), with NaN for the joints that the network only invents.

    Those are outside the picture, or hidden along with their twins. One that only the body hides is guessed well.
    """
    places, visibility = poses["joints"][..., :2], poses["joints"][..., 2]
    is_seen = np.maximum(visibility, visibility[:, OTHER_SIDE[: HEAD + 1]]) > _VISIBLE
    return np.where((is_seen & (abs(places - 0.5) < 0.5 + _EDGE).all(axis=2))[..., None], places, np.nan)


def as_stored(poses: Poses) -> list[Pose]:
    rows = zip(poses["time"].round(3).tolist(), seen_joints(poses).astype(float).round(4).tolist(), strict=True)
    return [(time, [None if np.isnan(x) else (x, y) for x, y in joints]) for time, joints in rows]


def nearest_of(times: Array, wanted: Array) -> NDArray[np.intp]:
    """For each wanted time, the row of the nearest of the rising `times`."""
    return np.interp(wanted, times, np.arange(len(times))).round().astype(int)
