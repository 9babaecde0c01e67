"""Tell left from right by anatomy: knees, toes and forearms point forward."""

from collections.abc import Sequence

import numpy as np

from kinescribe.motion.geometry import across, dot, leg_length, length, trunk, unit
from kinescribe.motion.joints import ANKLES, ELBOWS, HIPS, KNEES, LIMB_JOINTS, SHOULDERS, WRISTS, Array
from kinescribe.motion.take import Take

CLEAR_EVIDENCE = 0.25


def swap_sides(roles: dict[str, int], joints: Sequence[str] = LIMB_JOINTS) -> dict[str, int]:
    return roles | {joint: roles[LIMB_JOINTS[LIMB_JOINTS.index(joint) ^ 1]] for joint in joints}


def arms_match_legs(roles: dict[str, int], poses: Array) -> bool:
    body = poses[:, [roles[joint] for joint in LIMB_JOINTS]]
    return bool(dot(unit(across(body, SHOULDERS)), unit(across(body, HIPS))).mean() >= 0)


def evidence_for_sides(take: Take, roles: dict[str, int], poses: Array) -> float:
    """Positive when the joints called left are on the body's left; negative in a mirror image."""
    body = poses[:, [roles[joint] for joint in LIMB_JOINTS]]
    left = unit(across(body, HIPS))[:, None]
    thighs, shins = unit(body[:, KNEES] - body[:, HIPS]), unit(body[:, ANKLES] - body[:, KNEES])
    evidence = float(dot(np.cross(thighs, shins), left).mean())
    ahead = np.cross(unit(across(body, SHOULDERS)), unit(trunk(body)))[:, None]
    evidence += 0.4 * float(dot(unit(body[:, WRISTS] - body[:, ELBOWS]), ahead).mean())
    toes = [_toe(take, roles[f"{side}_ankle"], side) for side in ("left", "right")]
    if None not in toes:
        feet = poses[:, np.array(toes)] - body[:, ANKLES]
        if np.median(length(feet)) > 0.05 * leg_length(body):
            evidence += float(dot(np.cross(unit(feet), shins), left).mean())
    return evidence


def _toe(take: Take, ankle: int, side: str) -> int | None:
    """The last joint down from the ankle, or the one that a layout calls the toe."""
    if f"{side}_toe" in take.names:
        return take.names.index(f"{side}_toe")
    tip = ankle
    while tip in take.parents:
        tip = take.parents.index(tip)
    return None if tip == ankle else tip
