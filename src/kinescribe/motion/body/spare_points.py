"""When half a body is missing: whether it is really absent, or may be among points that nothing identified."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from kinescribe.motion.body.halves import ARM_IN_LEGS, Seen
from kinescribe.motion.body.rig.mapping import EXAMPLE
from kinescribe.motion.kinematics.geometry import dot, length, typical, unit
from kinescribe.motion.kinematics.joints import LIMBS, SIDES, Array
from kinescribe.motion.kinematics.take import Take

_FRAMES = 48
# In legs: how far from a bone its own markers lie, and how far from a limb's end its fingers or toes.
_ON_A_BONE, _ON_AN_END = 0.16, 0.3
_REACH = 2.2
_MISSING = {"upper": "leg", "lower": "arm"}


def missing_half_notes(take: Take, roles: Mapping[str, int], seen: Seen) -> list[str]:
    if seen == "whole":
        return []
    limb = _MISSING[seen]
    if may_be_unidentified(take, roles, seen):
        unfound = [joint for joint in _joints_of(limb) if joint not in roles]
        example = EXAMPLE.replace("left_wrist", unfound[-1])
        return [
            f"no point was identified as {', '.join(unfound)}, so nothing is said of the {limb}s; "
            f"if they were captured, name them in a JSON file such as {example} and pass it with --skeleton"
        ]
    present = np.isfinite(_poses(take)[..., 0]).mean(axis=0) > 0.5
    absent = [joint for joint in _joints_of(limb) if joint not in roles or not present[roles[joint]]]
    if 0 < len(absent) <= 3:
        verb = "wasn't" if len(absent) == 1 else "weren't"
        return [f"{', '.join(absent)} {verb} tracked, so nothing is said of the {limb}s"]
    return [untracked_note(limb)]


def may_be_unidentified(take: Take, roles: Mapping[str, int], seen: Seen) -> bool:
    """Whether the missing half may be among the take's points. If a part of it is, the rest probably is too."""
    joints = _joints_of(_MISSING[seen])
    if all(joint in roles for joint in joints):
        return False
    return any(joint in roles for joint in joints[2:]) or len(_spare_points(take, roles, seen)) >= 2


def untracked_note(limb: str) -> str:
    return f"the {limb}s weren't tracked, so nothing is said of them"


def _spare_points(take: Take, roles: Mapping[str, int], seen: Seen) -> Array:
    """Those that stay with the body, but lie neither on the half that was found, nor on the trunk or the head."""
    poses, limb = _poses(take), LIMBS["arm" if seen == "upper" else "leg"]
    chains = [[poses[:, [roles[f"{side}_{joint}"]]] for joint in limb] for side in SIDES]
    leg = sum(typical(length(end - top)) for top, end in pairwise(chains[0])) / (ARM_IN_LEGS if seen == "upper" else 1)
    clear = [_from_bone(poses, top, end) > _ON_A_BONE * leg for chain in chains for top, end in pairwise(chain)]
    clear += [length(poses - chain[-1]) > _ON_AN_END * leg for chain in chains]
    left, right = chains[0][0], chains[1][0]
    from_middle = poses - (left + right) / 2
    if seen == "upper":  # knees are further from the shoulders than the pelvis is
        clear.append(length(from_middle) > 0.72 * leg)
    else:  # arms are beside the trunk, or out in front of it
        clear.append(abs(dot(from_middle, unit(left - right))) > 0.16 * leg)
    spare = (np.all(clear, axis=0).mean(axis=0) > 0.15) & (np.mean(length(from_middle) < _REACH * leg, axis=0) > 0.25)
    for number in roles.values():  # an estimated joint's own markers lie round it
        spare &= np.mean(length(poses - poses[:, [number]]) < 0.1 * leg, axis=0) < 0.9
    return np.flatnonzero(spare)


def _joints_of(limb: str) -> list[str]:
    return [f"{side}_{joint}" for joint in LIMBS[limb] for side in SIDES]


def _poses(take: Take) -> Array:
    return take.locate(range(len(take.names)), np.linspace(0, len(take.times) - 1, _FRAMES).astype(int))


def _from_bone(points: Array, top: Array, end: Array) -> Array:
    share = np.clip(dot(points - top, end - top) / np.maximum(dot(end - top, end - top), 1e-18), 0, 1)
    return length(points - top - share[..., None] * (end - top))
