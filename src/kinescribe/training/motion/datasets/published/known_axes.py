"""The body of a take from a published set, whose axes are known."""

import numpy as np

from kinescribe.motion.body.canonical import Body, resampled
from kinescribe.motion.body.units import find_size
from kinescribe.motion.kinematics.geometry import leg_length
from kinescribe.motion.kinematics.joints import JOINTS, Array
from kinescribe.motion.kinematics.repair import close_cuts, is_known, replace_reference_pose
from kinescribe.motion.kinematics.take import Take


@np.errstate(all="ignore")
def body_in_known_axes(take: Take, axes: Array) -> Body | None:
    """`canonical_body` with no guess at the up axis or the sides, which can go wrong for somebody lying down.

    The rows of `axes` are the canonical X, Y and Z in the take's terms. A take with missing values gives None.
    """
    assert take.roles is not None
    positions = take.locate([take.roles[joint] for joint in JOINTS], np.arange(len(take.times)))
    if not (is_known(positions).all() and (leg := leg_length(positions)) > 1e-6):
        return None
    skipped, repairs = replace_reference_pose(positions, leg, take.fps)
    positions = positions @ (axes.T / leg)
    repairs += close_cuts(positions, take.times)
    positions = resampled(positions, take).astype(np.float32)
    return Body(
        positions, find_size(leg, take.metres_per_unit).leg_metres, [], repairs, begins=float(take.times[skipped])
    )
