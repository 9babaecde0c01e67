"""Calibrate a skeleton: check that it is a person's, and find its up axis, its size and its floor."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kinescribe.motion.body import halves
from kinescribe.motion.body.anatomy import check_shape, check_two_legged
from kinescribe.motion.body.axes import UPRIGHT, find_up, rotation_to_y_up
from kinescribe.motion.body.halves import Seen
from kinescribe.motion.body.rig import Rig
from kinescribe.motion.body.units import Size, find_size
from kinescribe.motion.kinematics.geometry import leg_length, spread, stance
from kinescribe.motion.kinematics.joints import HEAD, JOINTS, Array
from kinescribe.motion.kinematics.quantiles import quantile
from kinescribe.motion.kinematics.take import Take


@dataclass(frozen=True)
class Calibration:
    up: str
    rotation: Array
    """(3, 3): a position times this has Y up, and its left on the left."""
    leg: float
    """The leg's length in the file's units. The floor's height is in those too."""
    floor: float
    size: Size


@dataclass(frozen=True)
class CalibratedRig:
    """A rig and its calibration, worked out from all of a file's clips."""

    rig: Rig
    calibration: Calibration | None
    """None for points in a picture."""


def calibrate(positions: Array, take: Take, rig: Rig, seen: Seen) -> Calibration:
    """Raises SkeletonError unless the body is a person's. `positions` are as captured, with gaps filled."""
    rest = rest_pose(take, rig)
    check_shape(positions, rest, rig.by_user, rig.is_named)
    up, leg = find_up(positions, rest, take, seen), leg_of(positions, seen)
    rotation = rotation_to_y_up(up).T * [-1 if rig.left_handed else 1, 1, 1]
    if not rig.by_user:
        check_two_legged(positions, rest, rotation[:, 1])
    floor = _floor(positions, rotation[:, 1]) if seen == "whole" else 0
    return Calibration(up, rotation, leg, floor, find_size(leg, take.metres_per_unit))


def _floor(positions: Array, up: Array) -> float:
    """The height of the lower ankle while the body stands; zero if it never does."""
    poses = spread(positions)[:, :HEAD]
    standing = poses[stance(poses) @ up > UPRIGHT]
    return float(quantile((standing @ up).min(axis=1), 0.2)) if len(standing) else 0


def leg_of(positions: Array, seen: Seen) -> float:
    return halves.arm_length(positions) / halves.ARM_IN_LEGS if seen == "upper" else leg_length(positions)


def located(take: Take, rig: Rig, frames: int, spare: bool = False) -> Array:
    """The canonical joints' positions in the take's first frames: (frames, JOINTS, 3). `spare` repeats the last."""
    return _in_order(lambda joints: take.locate(joints + joints[-1:] * spare, np.arange(frames)), rig)


def rest_pose(take: Take, rig: Rig) -> Array | None:
    rest = take.rest
    return None if rest is None else _in_order(lambda joints: rest[None, joints], rig)[0]


def _in_order(positions_of: Callable[[list[int]], Array], rig: Rig) -> Array:
    """Positions in the order of JOINTS, with NaN for the joints that the take lacks."""
    # Any other joint holds a missing one's place, which saves a copy.
    positions = positions_of([rig.roles.get(joint, min(rig.roles.values())) for joint in JOINTS])
    positions[:, [place for place, joint in enumerate(JOINTS) if joint not in rig.roles]] = np.nan
    return positions
