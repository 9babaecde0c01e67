"""One subject's named points in, takes out: by their labels first, and by geometry for the limbs that those leave."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from kinescribe.motion.body.rig.names import roles_by_name
from kinescribe.motion.body.spare_points import may_be_unidentified
from kinescribe.motion.kinematics.geometry import length, typical
from kinescribe.motion.kinematics.joints import LIMB_JOINTS, LIMBS, SIDES, Array
from kinescribe.motion.kinematics.take import PICTURES, SidesFrom, Take
from kinescribe.motion.readers.markers.labelled.centres import estimate_joints
from kinescribe.motion.readers.markers.labelled.landmarks import Landmarks, are_markers, find_landmarks, limb_of
from kinescribe.motion.readers.points.coordinates import columns_of, lost_points, some_frames
from kinescribe.motion.readers.points.takes import Clock, take_of_points

_FEWEST_POINTS = 6


@dataclass(frozen=True)
class Subject:
    points: Array
    """(frames, points, axes). Lost markers become NaN in this very array."""
    visibility: Array | None
    names: list[str]
    labels: list[str]
    """The names, tidied."""
    clock: Clock
    metres_per_unit: float | None
    right_handed: bool
    """Whether the format's axes are known to be."""


def takes_of_subject(subject: Subject) -> list[Take]:
    """Just one, unless geometry finds several bodies among points with no subject's name."""
    points, labels, landmarks = subject.points, subject.labels, find_landmarks(subject.labels)
    on_skin = points.shape[2] == 3 and are_markers(labels)
    if on_skin:
        points[lost_points(points)] = np.nan
        take = _take_of_markers(subject, landmarks)
        if _has_doubtful_arms(take):
            landmarks = {key: markers for key, markers in landmarks.items() if limb_of(key[1]) != "arm"}
            take = _take_of_markers(subject, landmarks)
    else:
        take = take_of_points(points, subject.visibility, subject.names, roles_by_name(labels), subject.clock)
        named = {joint: number for joint, number in (take.roles or {}).items() if joint in LIMB_JOINTS}
        landmarks |= {(joint.split("_")[0], joint.split("_")[1]): [number] for joint, number in named.items()}
    if points.shape[2] < 3 or take.space in PICTURES or not _may_have_more(take):
        return [take]
    found = _by_geometry(subject, landmarks, _whole_limbs(take) if on_skin else None)
    return found if found and _whole_limbs(found[0]) > _whole_limbs(take) else [take]


def _whole_limbs(take: Take) -> set[str]:
    """The limbs that it has on both sides, with all of their joints."""
    roles = take.roles or {}
    return {limb for limb, joints in LIMBS.items() if all(f"{side}_{one}" in roles for side in SIDES for one in joints)}


def _may_have_more(take: Take) -> bool:
    limbs = _whole_limbs(take)
    if len(limbs) == 1:
        return may_be_unidentified(take, take.roles or {}, "lower" if "leg" in limbs else "upper")
    return not limbs and len(take.names) >= _FEWEST_POINTS


def _has_doubtful_arms(take: Take) -> bool:
    """Beside the legs, their bones have a wrong or changing length, as when two labels were exchanged."""
    if len(_whole_limbs(take)) < 2 or take.roles is None:
        return False
    roles, frames = take.roles, np.linspace(0, len(take.times) - 1, 100).astype(int)
    poses = take.locate([roles[joint] for joint in LIMB_JOINTS], frames)
    at = dict(zip(LIMB_JOINTS, poses.swapaxes(0, 1), strict=True))
    arm_bones, leg_bones = (
        [length(at[f"{side}_{top}"] - at[f"{side}_{end}"]) for side in SIDES for top, end in pairwise(joints)]
        for joints in LIMBS.values()
    )
    leg = sum(map(typical, leg_bones)) / 2
    usual = [typical(bone) for bone in arm_bones]
    return any(
        size < 0.12 * leg or size > 0.6 * leg or typical(abs(bone - size)) > 0.18 * size
        for bone, size in zip(arm_bones, usual, strict=True)
    )


def _by_geometry(subject: Subject, known: Landmarks, settled: set[str] | None) -> list[Take]:
    """`settled` are the limbs that markers' labels gave whole. It is None where the labels are those of joints."""
    from kinescribe.motion.readers.markers.unlabelled import find_bodies  # most files never need it

    subject.points[lost_points(subject.points)] = np.nan
    bodies, takes = find_bodies(subject.points, subject.labels, known, subject.metres_per_unit), []
    for body in bodies:
        landmarks = body.landmarks
        if body.is_pinned and settled is not None:
            landmarks = _merged(known, landmarks, settled)
        take = _take_of_markers(subject, landmarks, body.markers if len(bodies) > 1 else None)
        sides_from: SidesFrom = "file" if body.sides_are_labelled else "facing" if subject.right_handed else "nothing"
        takes.append(replace(take, sides_from=sides_from, notes=["markers identified by geometry", *take.notes]))
    return takes


def _merged(known: Landmarks, found: Landmarks, settled: set[str]) -> Landmarks:
    """Geometry adds to what labels say, and never overrules it."""
    labelled = {marker for markers in known.values() for marker in markers}
    added = {
        key: [one for one in own if one not in labelled] for key, own in found.items() if limb_of(key[1]) not in settled
    }
    return known | {key: [*known.get(key, []), *own] for key, own in added.items() if own}


def _take_of_markers(subject: Subject, landmarks: Landmarks, own: list[int] | None = None) -> Take:
    """Its points are the markers, or just its `own`, and then the joints that were estimated from them."""
    own = own or list(range(len(subject.names)))
    joints = estimate_joints(subject.points, landmarks)
    roles = {joint: len(own) + number for number, joint in enumerate(joints)}
    names = [*(subject.names[marker] for marker in own), *joints]
    tracks = [*columns_of(subject.points, own).swapaxes(0, 1), *joints.values()]

    def locate(wanted: Sequence[int], frames: Array) -> Array:
        found = np.empty((len(frames), len(wanted), 3))
        for place, number in enumerate(wanted):
            found[:, place] = tracks[number][frames]
        return found

    frames = len(subject.points)
    sample = locate(range(len(tracks)), np.arange(frames)[some_frames(frames)])
    take = take_of_points(sample, None, names, roles, subject.clock, in_space=True)
    note = f"joints estimated from {len({marker for markers in landmarks.values() for marker in markers})} markers"
    return replace(take, locate=locate, notes=[note, *take.notes])
