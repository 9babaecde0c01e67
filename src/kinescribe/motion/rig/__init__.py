"""Match a take's joints to the canonical body: by shape first, by names second, and by the user's word above both."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kinescribe.errors import InputError, SkeletonError
from kinescribe.motion.geometry import length
from kinescribe.motion.joints import LIMB_JOINTS, Array
from kinescribe.motion.quantiles import quantile
from kinescribe.motion.repair import is_known
from kinescribe.motion.rig.mapping import EXAMPLE, mapped_roles
from kinescribe.motion.rig.names import is_named, named_side, roles_by_name
from kinescribe.motion.rig.shape import forms_limbs, roles_by_shape
from kinescribe.motion.rig.sides import CLEAR_EVIDENCE, arms_match_legs, evidence_for_sides, is_mirror_image, swap_sides
from kinescribe.motion.take import Take, with_descendants

_SAMPLE_FRAMES = 48


@dataclass(frozen=True)
class Rig:
    roles: dict[str, int]
    """Canonical joint to the take's joint number. The head may be absent, and so may the arms or the legs."""
    left_handed: bool
    """The sides are known, and the take's axes mirror them."""
    by_user: bool
    notes: list[str]


def match_rig(take: Take, mapping: Mapping[str, str]) -> Rig:
    poses = sample_poses(take)
    given = mapped_roles(mapping, take.names)
    found, method = _find_roles(take, poses) if take.roles is None else (take.roles, "layout")
    notes: list[str] = []
    if _is_whole(found) and not take.sides_are_labelled and poses[:, list(found.values())].any(axis=(0, 2)).all():
        found, notes = _settle_sides(take, found, poses, given)
    roles = found | given
    limbs = [joint for joint in LIMB_JOINTS if joint in roles]
    if not (_is_whole(roles) or _is_half(take, roles, poses)):
        missing = [joint for joint in LIMB_JOINTS if joint not in roles]
        raise SkeletonError(
            f"can't find these joints of a human body: {', '.join(missing)}; "
            f"name them in a JSON file such as {EXAMPLE} and pass it with --skeleton"
        )
    if len({roles[joint] for joint in limbs}) < len(limbs):
        raise SkeletonError("has one joint standing for two parts of the body; correct it with --skeleton")
    left_handed = bool(given or take.sides_are_labelled) and is_mirror_image(take, roles, poses)
    if left_handed:
        notes.append(f"left-handed axes, going by the sides in the {'mapping' if given else 'labels'}")
    names = {joint: take.names[roles[joint]] for joint in (*limbs, "head") if joint in roles}
    if any(joint != name for joint, name in names.items()):
        listing = ", ".join(f"{joint}={name}" for joint, name in names.items())
        notes.insert(0, f"joints by {'the mapping' if given else method}: {listing}")
    return Rig(roles, left_handed, bool(given), notes)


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
    """Both arms or both legs. In a hierarchy, the other half must be absent, and not just unrecognised."""
    arms, legs = LIMB_JOINTS[:6], LIMB_JOINTS[6:]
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
    roles, named = roles_by_shape(take.names, take.parents, poses), roles_by_name(take.names)
    if not roles:
        return named, "name"
    # Not the wrists: some rigs give the hand's name to a joint halfway down the forearm.
    settled = [joint for joint in LIMB_JOINTS if not joint.endswith("wrist")]
    names_agree = all(is_named(take.names[roles[joint]], joint.split("_")[1]) for joint in settled)
    if not names_agree and _is_whole(named) and forms_limbs(named, take.parents, poses):
        return named, "name"  # a stylised body's proportions can mislead
    if not arms_match_legs(roles, poses):
        roles = swap_sides(roles, LIMB_JOINTS[:6])
    return roles, "shape"


def _settle_sides(
    take: Take, roles: dict[str, int], poses: Array, given: dict[str, int]
) -> tuple[dict[str, int], list[str]]:
    swapped = swap_sides(roles)
    by_user = sum((roles.get(joint) == at) - (swapped.get(joint) == at) for joint, at in given.items())
    if by_user:
        return (roles if by_user > 0 else swapped), []
    by_anatomy = evidence_for_sides(take, roles, poses)
    by_names = sum(
        1 if joint.startswith(side) else -1 for joint in LIMB_JOINTS if (side := named_side(take.names[roles[joint]]))
    )
    if by_names and (by_names * by_anatomy > 0 or abs(by_anatomy) < CLEAR_EVIDENCE):
        return (roles if by_names > 0 else swapped), []
    if abs(by_anatomy) < 0.03:
        raise SkeletonError(
            f"shows nothing that tells left from right; name one joint in a JSON file such as {EXAMPLE} "
            "and pass it with --skeleton"
        )
    note = "the joints' names mirror the body; sides follow the body" if by_names else "sides from anatomy"
    return (roles if by_anatomy > 0 else swapped), [note]
