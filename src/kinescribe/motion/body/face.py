"""Which way the face points, from the rotation of the head's joint."""

import numpy as np

from kinescribe.motion.body.calibration import located, rest_pose
from kinescribe.motion.body.rig import Rig
from kinescribe.motion.kinematics.geometry import chest_normal, dot, leg_length, length, middle, spread, stance, unit
from kinescribe.motion.kinematics.joints import FACE, FACE_AHEAD, SHOULDERS, WRISTS, Array
from kinescribe.motion.kinematics.take import Take

_LEAST_AGREEMENT = 0.15  # an archer looks along the shoulders, at nearly a right angle to the chest


def located_with_face(take: Take, rig: Rig) -> Array:
    """The joints' positions, as captured, with the FACE point added where the format has the head's rotation."""
    if take.orient is None or "head" not in rig.roles or not rig.sides_are_known:
        return located(take, rig, len(take.times))
    extended = located(take, rig, len(take.times), spare=True)  # a long take is too large to copy
    positions = extended[:, :FACE]
    at_rest, axes = take.orient(rig.roles["head"], np.arange(len(positions)))
    if not (np.isfinite(axes).all() and np.isfinite(spread(positions)).all()):
        return positions
    handedness = -1 if rig.left_handed else 1
    # Rigs differ on which of the head's own axes points ahead, and a head mostly faces where the chest does.
    ahead = unit(np.einsum("fij,fi->j", spread(axes), handedness * chest_normal(spread(positions))))
    rest = rest_pose(take, rig)
    if rest is not None and length(stance(rest[None]))[0] > 0.9:
        resting = _ahead_at_rest(rest, handedness) @ at_rest
        ahead = unit(resting) if dot(unit(resting), ahead) > _LEAST_AGREEMENT else ahead
    leg = leg_length(spread(positions))
    extended[:, FACE] += FACE_AHEAD * leg * unit(axes @ ahead.astype(axes.dtype))
    return extended


def _ahead_at_rest(rest: Array, handedness: int) -> Array:
    """The axis that a rest pose faces along. Some rigs rest side-on in a stance, and then the hands show the way."""
    poses = rest[None]
    chest, up = handedness * chest_normal(poses)[0], unit(stance(poses))[0]
    if abs(chest).max() < 0.95:
        reach = (middle(poses, WRISTS) - middle(poses, SHOULDERS))[0]
        chest = chest + unit(reach - dot(reach, up) * up)
    axis = abs(chest).argmax()
    return np.asarray(np.eye(3)[axis] * np.sign(chest[axis]))
