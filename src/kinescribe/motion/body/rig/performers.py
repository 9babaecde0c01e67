"""Find each performer in a hierarchy that holds several."""

from dataclasses import replace

import numpy as np

from kinescribe.motion.body.rig import sample_poses
from kinescribe.motion.body.rig.names import roles_by_name
from kinescribe.motion.body.rig.shape import Tree, roles_by_shape
from kinescribe.motion.kinematics.joints import LIMB_JOINTS, Array
from kinescribe.motion.kinematics.limits import MAX_PERFORMERS, check_count
from kinescribe.motion.kinematics.take import Take, ancestors, with_descendants

_FEWEST_JOINTS = 9


def split_performers(take: Take) -> list[Take]:
    """A take for each skeleton."""
    return [part_of(take, top) for top in find_performers(take)] or [take]


def find_performers(take: Take) -> list[int]:
    """The top joint of each skeleton, or nothing if there are fewer than two."""
    if take.roles is not None:
        return []
    below: dict[int, list[int]] = {}
    sizes = np.ones(len(take.names), int)
    for number in reversed(range(len(take.names))):
        if sizes[number] >= _FEWEST_JOINTS:
            below.setdefault(take.parents[number], []).insert(0, number)
        if take.parents[number] >= 0:
            sizes[take.parents[number]] += sizes[number]
    poses = sample_poses(take) if any(len(branches) > 1 for branches in below.values()) else np.empty(0)
    tops = _tops(take, poses, below, -1)
    check_count(len(tops), MAX_PERFORMERS, "performers")
    return tops


def part_of(take: Take, top: int) -> Take:
    joints = [*sorted(ancestors(take.parents, [top])), *with_descendants(take.parents, [top])]
    return replace(_part(take, joints), performer=take.names[top])


def is_moved(take: Take) -> bool:
    return take.animated is None or bool(take.animated)


def _tops(take: Take, poses: Array, below: dict[int, list[int]], joint: int) -> list[int]:
    """The highest joints under this one that each carry one body, or nothing if there are fewer than two."""
    while len(branches := below.get(joint, [])) == 1:
        joint = branches[0]
    bodies = [branch for branch in branches if _is_body(take, poses, branch)]
    tops = [top for body in bodies for top in _tops(take, poses, below, body) or [body]]
    return tops if len(tops) > 1 else []


def _is_body(take: Take, poses: Array, top: int) -> bool:
    """Whether a branch is a whole body. Fingers can pass for four limbs, but they all leave one joint."""
    joints = with_descendants(take.parents, [top])
    part = _part(take, joints)
    if set(LIMB_JOINTS) <= roles_by_name(part.names).keys():
        return True
    roles = roles_by_shape(Tree(part.names, part.parents, poses[:, joints]))
    if not roles:
        return False
    arms, legs = (
        set.intersection(*(ancestors(part.parents, [roles[f"{side}_{joint}"]]) for side in ("left", "right")))
        for joint in ("shoulder", "hip")
    )
    pose = poses[0, joints]
    trunk, thigh = (
        np.linalg.norm(pose[roles["left_hip"]] - pose[roles[end]]) for end in ("left_shoulder", "left_knee")
    )
    return arms != legs and bool(trunk > 0.7 * thigh)


def _part(take: Take, joints: list[int]) -> Take:
    renumbered, orient = {old: new for new, old in enumerate(joints)}, take.orient
    return replace(
        take,
        names=[take.names[joint] for joint in joints],
        parents=[renumbered.get(take.parents[joint], -1) for joint in joints],
        locate=lambda wanted, frames: take.locate([joints[joint] for joint in wanted], frames),
        rest=None if take.rest is None else take.rest[joints],
        orient=orient and (lambda joint, frames: orient(joints[joint], frames)),
        animated=None if take.animated is None else frozenset(renumbered[old] for old in take.animated & {*joints}),
    )
