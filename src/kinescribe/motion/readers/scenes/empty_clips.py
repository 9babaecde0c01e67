"""Drop the empty animations that exporters leave beside a scene's real ones."""

import re
from collections.abc import Set

import numpy as np

from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.take import Take, ancestors

_DEFAULT_NAME = re.compile(r"take[ _]?0*1|default[ _]?take", re.IGNORECASE)  # Autodesk's, and Blender's
_FEWEST_JOINTS = 9
_SAME_PLACE = 1e-3  # of the skeleton's size


def without_empty_clips(takes: list[Take], bones: Set[int]) -> list[Take]:
    """The takes that move the `bones` or hold a pose. A file in which nothing moves keeps all its clips."""
    if len(takes) < 2:
        return takes
    skeleton = ancestors(takes[0].parents, bones).union(bones)
    takes = [take for take in takes if _animates(take, skeleton)] or takes
    still = [_is_still(take) for take in takes]
    if all(still):
        return takes
    return [take for take, is_still in zip(takes, still, strict=True) if not is_still or _is_held_pose(take)]


def _animates(take: Take, skeleton: Set[int]) -> bool:
    """Whether the take moves the skeleton, and not just a camera or a prop."""
    animated = take.animated or frozenset()
    return len(animated) >= _FEWEST_JOINTS or not animated.isdisjoint(skeleton)


def _is_still(take: Take) -> bool:
    """Whether nothing moves. A few frames are tried first, since they settle it for nearly every clip."""
    last = len(take.times) - 1
    for count in (4, 1000):
        poses = take.locate(range(len(take.names)), np.linspace(0, last, min(count, last + 1)).astype(int))
        if not _are_alike(poses, poses[0]):
            return False
    return True


def _is_held_pose(take: Take) -> bool:
    """Whether a still clip is deliberate: it differs from the rest pose, or is called a pose."""
    name = take.clip or ""
    if any(_DEFAULT_NAME.fullmatch(part.strip()) for part in name.split("|")):
        return False
    pose = take.locate(range(len(take.names)), np.zeros(1, int))
    return "pose" in name.lower() or take.rest is None or not _are_alike(pose, take.rest)


def _are_alike(poses: Array, pose: Array) -> bool:
    return bool(abs(poses - pose).max() <= _SAME_PLACE * np.ptp(pose, axis=0).max())
