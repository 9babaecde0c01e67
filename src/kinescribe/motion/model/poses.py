"""A model's input for each step: the paper's Cartesian positions or joint angles, or our own features."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from kinescribe.motion.kinematics.features import (
    FOREARMS,
    HIP_LINE,
    SHINS,
    SHOULDER_LINE,
    THIGHS,
    TRUNK,
    UPPER_ARMS,
    bones,
    features,
    features_with_head,
    step_centres,
)
from kinescribe.motion.kinematics.geometry import axes_from, dot, heading, middle, turned, unit
from kinescribe.motion.kinematics.joints import HEAD, HIPS, JOINTS, Array

Inputs = Literal["cartesian", "angles", "features", "features with head"]
NEWEST_INPUTS: Inputs = "features with head"


def cartesian(positions: Array) -> Array:
    """The pelvis's path from where it starts, then each joint from the pelvis. The first frame faces +Z."""
    poses = positions[step_centres(len(positions)), :HEAD]
    poses = turned(poses, np.full(len(poses), -heading(poses[:1])[0]))
    pelvis = middle(poses, HIPS)
    origin = [pelvis[0, 0], poses[0, :, 1].min(), pelvis[0, 2]]
    return np.column_stack([pelvis - origin, (poses - pelvis[:, None]).reshape(len(poses), -1)]).astype(np.float32)


def joint_angles(positions: Array) -> Array:
    """Radians: the trunk's lean, tilt and twist, then four angles for each arm and each leg. Travel doesn't show."""
    poses = positions[step_centres(len(positions))]
    directions = unit(turned(bones(poses), -heading(poses)))
    trunk = directions[:, TRUNK]
    chest, pelvis = (axes_from(directions[:, line], trunk) for line in (SHOULDER_LINE, HIP_LINE))
    twist = np.arctan2(dot(chest[:, 2], pelvis[:, 0]), dot(chest[:, 2], pelvis[:, 2]))
    angles = [np.arctan2(trunk[:, 2], trunk[:, 1]), np.arcsin(trunk[:, 0].clip(-1, 1)), twist]
    for axes, upper, lower in ((chest, UPPER_ARMS, FOREARMS), (pelvis, THIGHS, SHINS)):
        angles += _limb_angles(*(directions[:, bone] @ axes.swapaxes(1, 2) for bone in (upper, lower)))
    return np.column_stack(angles).astype(np.float32)


def _limb_angles(upper: Array, lower: Array) -> list[Array]:
    """The swing from hanging, forward and to the left; the hinge's bend; and how far that bend points to the left."""
    swing = np.arccos((-upper[..., 1]).clip(-1, 1))[..., None] * unit(upper[..., ::2])
    cosine = dot(upper, lower).clip(-1, 1)
    sideways = (lower - upper * cosine[..., None])[..., 0]
    return [swing[..., 1], swing[..., 0], np.arccos(cosine), np.arcsin(sideways.clip(-1, 1))]


INPUTS: dict[str, Callable[[Array], Array]] = {
    "cartesian": cartesian,
    "angles": joint_angles,
    "features": features,
    "features with head": features_with_head,
}
"""Each gives one row a step, for (frames, joints, 3)."""
TRIAL_TAKE = np.sin(np.arange(6 * len(JOINTS) * 3, dtype=np.float32) ** 2).reshape(6, len(JOINTS), 3)
"""Positions with no meaning, for finding the shape of an input."""
