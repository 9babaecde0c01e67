"""Match a take's joints to the canonical body: by shape first, by names second, and by the user's word above both."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kinescribe.errors import InputError, SkeletonError
from kinescribe.motion.joints import LIMB_JOINTS, Array
from kinescribe.motion.repair import is_known
from kinescribe.motion.rig.mapping import EXAMPLE, mapped_roles
from kinescribe.motion.rig.names import is_named, named_side, roles_by_name
from kinescribe.motion.rig.shape import forms_limbs, roles_by_shape
from kinescribe.motion.rig.sides import CLEAR_EVIDENCE, arms_match_legs, evidence_for_sides, swap_sides
from kinescribe.motion.take import Take

_SAMPLE_FRAMES = 48


@dataclass(frozen=True)
class Rig:
    roles: dict[str, int]
    """Canonical joint to the take's joint number. Only the head may be absent."""
    left_handed: bool
    """The sides are known, and the take's axes mirror them."""
    notes: list[str]


def match_rig(take: Take, mapping: Mapping[str, str]) -> Rig:
    poses = _sample_poses(take)
    given = mapped_roles(mapping, take.names)
    found, method = (take.roles, "layout") if take.roles else _find_roles(take, poses)
    notes: list[str] = []
    if _is_whole(found):
        found, notes = _settle_sides(take, found, poses, given)
    roles = found | given
    if missing := [joint for joint in LIMB_JOINTS if joint not in roles]:
        raise SkeletonError(
            f"can't find these joints of a human body: {', '.join(missing)}; "
            f"name them in a JSON file such as {EXAMPLE} and pass it with --skeleton"
        )
    if len({roles[joint] for joint in LIMB_JOINTS}) < len(LIMB_JOINTS):
        raise SkeletonError("has one joint standing for two parts of the body; correct it with --skeleton")
    if not take.roles and (roots := take.parents.count(-1)) > 1:
        notes.append(f"{roots} skeletons in the file; only one is described")
    left_handed = bool(given) and evidence_for_sides(take, roles, poses) < -CLEAR_EVIDENCE
    if left_handed:
        notes.append("left-handed axes, going by the sides in the mapping")
    listing = ", ".join(f"{joint}={take.names[roles[joint]]}" for joint in (*LIMB_JOINTS, "head") if joint in roles)
    return Rig(roles, left_handed, [f"joints by {'the mapping' if given else method}: {listing}", *notes])


def _sample_poses(take: Take) -> Array:
    """Every joint in a few frames spread over the take."""
    everyone = range(len(take.names))
    for count in (_SAMPLE_FRAMES, 20 * _SAMPLE_FRAMES):
        poses = take.locate(everyone, np.unique(np.linspace(1, len(take.times) - 1, count).astype(int)))
        known = is_known(poses)
        ever_known = np.asarray(known.any(axis=0))  # a finger that was never tracked shouldn't spoil the body
        whole = known[:, ever_known].all(axis=1)
        if ever_known.any() and whole.any():
            return np.where(ever_known[:, None], poses[whole], 0)
    raise InputError("has missing values (NaN) in every frame; fill the gaps and export it again")


def _is_whole(roles: dict[str, int]) -> bool:
    return all(joint in roles for joint in LIMB_JOINTS)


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
