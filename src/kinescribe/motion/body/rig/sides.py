"""Tell left from right by anatomy: knees, toes and forearms point forward."""

from collections.abc import Sequence

import numpy as np

from kinescribe.motion.kinematics.geometry import across, dot, leg_length, length, trunk, unit
from kinescribe.motion.kinematics.joints import (
    ANKLES,
    ELBOWS,
    HIPS,
    KNEES,
    LIMB_JOINTS,
    SHOULDERS,
    SIDES,
    WRISTS,
    Array,
)
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.kinematics.take import PICTURES, Take

CLEAR_EVIDENCE = 0.25


def swap_sides(roles: dict[str, int], joints: Sequence[str] = LIMB_JOINTS) -> dict[str, int]:
    return roles | {joint: roles[LIMB_JOINTS[LIMB_JOINTS.index(joint) ^ 1]] for joint in joints}


def sides_as_mapped(roles: dict[str, int], given: dict[str, int], poses: Array) -> dict[str, int]:
    """The roles, with their sides swapped if the points that the user named lie nearer the other side's."""
    paired = [joint for at, joint in enumerate(LIMB_JOINTS) if joint in roles and LIMB_JOINTS[at ^ 1] in roles]
    named = [joint for joint in given if joint in paired]

    def distance(found: dict[str, int]) -> float:
        return sum(float(length(poses[:, given[joint]] - poses[:, found[joint]]).mean()) for joint in named)

    return min(roles, swap_sides(roles, paired), key=distance)


def arms_match_legs(roles: dict[str, int], poses: Array) -> bool:
    body = poses[:, [roles[joint] for joint in LIMB_JOINTS]]
    return bool(dot(unit(across(body, SHOULDERS)), unit(across(body, HIPS))).mean() >= 0)


def evidence_for_sides(take: Take, roles: dict[str, int], poses: Array) -> float:
    """Positive when the joints called left are on the body's left; negative in a mirror image."""
    body = np.stack([poses[:, roles[joint]] if joint in roles else 0 * poses[:, 0] for joint in LIMB_JOINTS], axis=1)
    body[:, ~body.any(axis=(0, 2))] = np.nan  # what wasn't captured is no evidence
    left = unit(across(body, HIPS))[:, None]
    thighs, shins = unit(body[:, KNEES] - body[:, HIPS]), unit(body[:, ANKLES] - body[:, KNEES])
    evidence = _mean(dot(np.cross(thighs, shins), left))
    ahead = np.cross(unit(across(body, SHOULDERS)), unit(trunk(body)))[:, None]
    evidence += 0.4 * _mean(dot(unit(body[:, WRISTS] - body[:, ELBOWS]), ahead))
    toes = [_toe(take, roles[f"{side}_ankle"], side) if f"{side}_ankle" in roles else None for side in SIDES]
    if None not in toes and poses[:, np.array(toes)].any(axis=(0, 2)).all():
        feet = poses[:, np.array(toes)] - body[:, ANKLES]
        if median(length(feet).ravel()) > 0.05 * leg_length(body):
            evidence += _mean(dot(np.cross(unit(feet), shins), left))
    return evidence


def is_mirror_image(take: Take, roles: dict[str, int], poses: Array) -> bool:
    """Whether the axes are left-handed, given that the roles' sides are right."""
    return take.space not in PICTURES and evidence_for_sides(take, roles, poses) < -CLEAR_EVIDENCE / 2


def _mean(values: Array) -> float:
    return float(np.nan_to_num(values.mean()))


def _toe(take: Take, ankle: int, side: str) -> int | None:
    """The last joint down from the ankle, or the one that a layout calls the toe."""
    if f"{side}_toe" in take.names:
        return take.names.index(f"{side}_toe")
    tip = ankle
    while tip in take.parents:
        tip = take.parents.index(tip)
    return None if tip == ankle else tip
