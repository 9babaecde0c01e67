"""Match a take's joints to the canonical body, by shape and then by names. The user's mapping overrides both."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import starmap

import numpy as np

from kinescribe.errors import InputError, SkeletonError, some_of
from kinescribe.motion.body.rig.mapping import EXAMPLE, mapped_roles
from kinescribe.motion.body.rig.named_limbs import corrected_by_names, named_head
from kinescribe.motion.body.rig.names import is_named, named_side, roles_by_name
from kinescribe.motion.body.rig.shape import Tree, roles_by_shape
from kinescribe.motion.body.rig.sides import (
    CLEAR_EVIDENCE,
    arms_match_legs,
    evidence_for_sides,
    is_mirror_image,
    sides_as_mapped,
    swap_sides,
)
from kinescribe.motion.kinematics.geometry import length
from kinescribe.motion.kinematics.joints import LIMB_JOINTS, Array
from kinescribe.motion.kinematics.quantiles import quantile
from kinescribe.motion.kinematics.repair import is_known
from kinescribe.motion.kinematics.take import Take, with_descendants

_SAMPLE_FRAMES, _NAMES_SHOWN = 48, 12
_SIDES_NOTES = {
    "facing": "sides from anatomy, in right-handed axes",
    "nothing": "nothing tells left from right, so no side is named; naming one joint with --skeleton would",
}


@dataclass(frozen=True)
class Rig:
    roles: dict[str, int]
    """Canonical joint to the take's joint number. The head may be absent, and so may the arms or the legs."""
    left_handed: bool
    """The sides are known, and the take's axes mirror them."""
    by_user: bool
    is_named: bool
    """Whether the file's own names for the elbows and knees agree with the match."""
    joint_map: str
    """Which joint is which, in words. It is among the notes only if it is worth checking."""
    notes: list[str]
    sides_are_known: bool = True


def match_rig(take: Take, mapping: Mapping[str, str]) -> Rig:
    poses = sample_poses(take)
    given = mapped_roles(mapping, take.names)
    found, method = _find_roles(take, poses) if take.roles is None else (take.roles, "layout")
    left_handed, notes = False, list[str]()
    if _is_whole(found) and not take.sides_are_labelled and poses[:, list(found.values())].any(axis=(0, 2)).all():
        found, left_handed, notes = _settle_sides(take, found, poses, given)
    sides_are_known = take.sides_from != "nothing" or not given.keys().isdisjoint(LIMB_JOINTS)
    if take.sides_from != "file":
        found = sides_as_mapped(found, given, poses)
        notes += [] if given else [_SIDES_NOTES[take.sides_from]]
    roles = found | given
    limbs = [joint for joint in LIMB_JOINTS if joint in roles]
    if not (_is_whole(roles) or _is_half(take, roles, poses)):
        missing = [joint for joint in LIMB_JOINTS if joint not in roles]
        raise SkeletonError(
            f"can't find these joints of a human body: {', '.join(missing)}; "
            f"name them in a JSON file such as {EXAMPLE} and pass it with --skeleton "
            f"(the file's own joints are {some_of([f'{name!r:.40}' for name in take.names], _NAMES_SHOWN)})"
        )
    if len({roles[joint] for joint in limbs}) < len(limbs):
        raise SkeletonError("has one joint standing for two parts of the body; correct it with --skeleton")
    if given or take.sides_are_labelled:
        left_handed = is_mirror_image(take, roles, poses)
    if left_handed:
        told_by = "mapping" if given else "labels" if take.sides_are_labelled else "names"
        notes.append(f"left-handed axes, going by the sides in the {told_by}")
    names = {joint: take.names[roles[joint]] for joint in (*limbs, "head") if joint in roles}
    listing = ", ".join(f"{joint}={name}" for joint, name in names.items())
    joint_map = f"joints by {'the mapping' if given else method}: {listing}"
    if given or (take.roles is None and not (method == "shape" and all(_agrees(names[one], one) for one in limbs))):
        notes.insert(0, joint_map)
    hinges = [(names[joint], part) for joint in limbs if (part := joint.split("_")[1]) in ("elbow", "knee")]
    hinges_are_named = take.roles is None and all(starmap(is_named, hinges))
    return Rig(roles, left_handed, bool(given), hinges_are_named, joint_map, notes, sides_are_known)


def _agrees(name: str, joint: str) -> bool:
    side, part = joint.split("_")
    return named_side(name) == side and is_named(name, part)


def sample_poses(take: Take) -> Array:
    """Every joint in a few frames spread over the take. One that is lost in them all is at zero."""
    everyone, last = range(len(take.names)), len(take.times) - 1
    for count in (_SAMPLE_FRAMES, 20 * _SAMPLE_FRAMES):
        poses = take.locate(everyone, np.linspace(1, last, min(count, max(last, 1))).astype(int))
        known = is_known(poses)
        if known.any():
            # A finger or a stray marker that is seldom tracked shouldn't spoil the body.
            poses = poses[known.sum(axis=1) >= max(quantile(known.sum(axis=1), 0.75), 1)]
            return np.where(np.asarray(is_known(poses).all(axis=0))[:, None], poses, 0)
    raise InputError("has missing values (NaN) in every frame; fill the gaps and export it again")


def _is_whole(roles: dict[str, int]) -> bool:
    return all(joint in roles for joint in LIMB_JOINTS)


def _is_half(take: Take, roles: dict[str, int], poses: Array) -> bool:
    """Whether both arms or both legs were found, and the other half is really absent and not just unmatched."""
    arms, legs = LIMB_JOINTS[:6], LIMB_JOINTS[6:]
    if take.roles is not None and roles.keys() >= set(legs):
        return True  # whatever is wrong with the arms
    half, other = (arms, legs) if roles.keys() >= set(arms) else (legs, arms)
    if not roles.keys() >= set(half):
        return False
    if take.roles is not None:  # a joint on one side alone, or a foot with no knee, is a slip in the names
        return (other[2] in roles or other[4] not in roles) and all(
            (left in roles) == (right in roles) for left, right in zip(other[::2], other[1::2], strict=True)
        )
    if roles.keys() & set(other[2:]):
        return False
    top, hinge, end = (poses[0, [roles[joint] for joint in half[first : first + 2]]] for first in (0, 2, 4))
    limb = (length(hinge - top) + length(end - hinge)).mean()
    beyond = with_descendants(take.parents, [roles[joint] for joint in half])
    bones = length(poses[0] - poses[0, list(take.parents)]) * (np.array(take.parents) >= 0)
    return int(np.sum(np.delete(bones, beyond) > 0.38 * limb)) < 4


def _find_roles(take: Take, poses: Array) -> tuple[dict[str, int], str]:
    tree = Tree(take.names, take.parents, poses)
    by_shape = roles_by_shape(tree)
    roles = corrected_by_names(by_shape, tree)
    if not by_shape:
        return roles_by_name(take.names) | roles, "name"
    method = "shape" if roles == by_shape else "name"
    if (head := named_head(roles, tree)) is not None:
        roles["head"] = head
    if not arms_match_legs(roles, poses):
        roles = swap_sides(roles, LIMB_JOINTS[:6])
    return roles, method


def _settle_sides(
    take: Take, roles: dict[str, int], poses: Array, given: dict[str, int]
) -> tuple[dict[str, int], bool, list[str]]:
    """The roles with left and right decided, whether the take's axes mirror them, and notes."""
    swapped = swap_sides(roles)
    by_user = sum((roles.get(joint) == at) - (swapped.get(joint) == at) for joint, at in given.items())
    if by_user:
        return (roles if by_user > 0 else swapped), False, []
    by_anatomy = evidence_for_sides(take, roles, poses)
    by_names = sum(
        1 if joint.startswith(side) else -1 for joint in LIMB_JOINTS if (side := named_side(take.names[roles[joint]]))
    )
    is_mirrored = by_names * by_anatomy < 0 and abs(by_anatomy) >= CLEAR_EVIDENCE
    # A layout's names are ours and not the user's, and trackers differ on which side comes first.
    if by_names and not (is_mirrored and take.roles is not None):
        return (roles if by_names > 0 else swapped), is_mirrored, []
    if abs(by_anatomy) < 0.03:
        raise SkeletonError(
            f"shows nothing that tells left from right; name one joint in a JSON file such as {EXAMPLE} "
            "and pass it with --skeleton"
        )
    note = "the layout's names mirror the body; sides follow the body" if by_names else "sides from anatomy"
    return (roles if by_anatomy > 0 else swapped), False, [note]
