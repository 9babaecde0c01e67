"""A file's skeletons. Each is calibrated once from a sample of its clips, so that all its clips are read alike."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.body import halves
from kinescribe.motion.body.calibration import CalibratedRig, calibrate, located
from kinescribe.motion.body.canonical import Body, canonical_body
from kinescribe.motion.body.rig import match_rig
from kinescribe.motion.body.rig.performers import find_performers, is_moved, part_of
from kinescribe.motion.kinematics.joints import HEAD, Array
from kinescribe.motion.kinematics.repair import is_known
from kinescribe.motion.kinematics.take import PICTURES, Take

_MOST_CLIPS, _FRAMES_A_CLIP = 12, 16


@dataclass(frozen=True)
class Performer:
    take: Take
    body: Body
    calibrated: CalibratedRig | None
    """None if the take was calibrated by itself."""


class Skeletons:
    def __init__(self, takes: list[Take], mapping: Mapping[str, str]) -> None:
        """`takes` are all of a file's. Nothing is posed until it is needed."""
        self._mapping = mapping
        self._takes: dict[Hashable, list[Take]] = {}
        self._skeletons: dict[Hashable, dict[int | None, _Skeleton]] = {}
        for take in takes:
            self._takes.setdefault(_kind(take), []).append(take)

    def performers_in(self, clip: list[Take]) -> tuple[list[Performer], list[str]]:
        """Each of a clip's performers that makes a body, and a note on each that doesn't."""
        found, notes, faults = list[Performer](), [], []
        for take, skeleton in (part for whole in clip for part in self._parts_of(whole)):
            try:
                calibrated = skeleton.calibrated()
                body = canonical_body(take, self._mapping, calibrated)
            except InputError as error:
                faults.append(error)
                notes.append(f"left out {take.performer or 'a skeleton'}, which {error.cause}")
                continue
            # A control rig drives a second skeleton through the very same places.
            if take.animated is None or all(abs(body.positions - one.body.positions).mean() > 0.02 for one in found):
                found.append(Performer(take, body, calibrated))
        if not found:
            raise faults[0]
        return found, notes

    def _parts_of(self, take: Take) -> "list[tuple[Take, _Skeleton]]":
        """Each skeleton that the take moves, with its part of the take."""
        kind = _kind(take)
        if kind not in self._skeletons:
            self._skeletons[kind] = _skeletons_in(self._takes[kind], self._mapping)
        parts = [(take if top is None else part_of(take, top), one) for top, one in self._skeletons[kind].items()]
        return [(part, skeleton) for part, skeleton in parts if is_moved(part)] or parts


def _kind(take: Take) -> Hashable:
    """A key that is the same for takes of one skeleton in different clips."""
    if take.clip is None:
        return id(take)
    return take.performer, take.space, tuple(take.names), tuple(take.parents), tuple((take.roles or {}).items())


def _skeletons_in(takes: list[Take], mapping: Mapping[str, str]) -> "dict[int | None, _Skeleton]":
    """The skeletons in the clips of one hierarchy, by their top joints. The key is None if there is only one."""
    whole = _Skeleton(takes, mapping)
    skeletons: dict[int | None, _Skeleton] = {}
    for top in find_performers(whole.sample):
        parts = [part_of(take, top) for take in takes]
        skeletons[top] = _Skeleton([*filter(is_moved, parts)] or parts, mapping)
    return skeletons or {None: whole}


class _Skeleton:
    def __init__(self, takes: list[Take], mapping: Mapping[str, str]) -> None:
        self._takes, self._mapping = takes, mapping

    @cached_property
    def sample(self) -> Take:
        """A few frames of each of a few clips, spread over the file, as one take."""
        if len(self._takes) == 1:
            return self._takes[0]
        chosen = np.linspace(0, len(self._takes) - 1, min(len(self._takes), _MOST_CLIPS)).round().astype(int)
        poses = np.concatenate([_some_frames(self._takes[number]) for number in chosen])
        return replace(self._takes[0], times=np.arange(len(poses)), locate=partial(_picked, poses))

    def calibrated(self) -> CalibratedRig | None:
        if isinstance(self._outcome, InputError):
            raise self._outcome
        return self._outcome

    @cached_property
    def _outcome(self) -> CalibratedRig | InputError | None:
        if len(self._takes) == 1:
            return None
        try:
            return _calibrated_rig(self.sample, self._mapping)
        except InputError as error:
            # Loose points have no rig to refuse, and one ruined trial shouldn't cost the others.
            return error if self.sample.roles is None else None


def _some_frames(take: Take) -> Array:
    last = len(take.times) - 1
    return take.locate(range(len(take.names)), np.linspace(min(1, last), last, _FRAMES_A_CLIP).round().astype(int))


def _picked(poses: Array, joints: Sequence[int], frames: Array) -> Array:
    return poses[frames[:, None], list(joints)]


def _calibrated_rig(sample: Take, mapping: Mapping[str, str]) -> CalibratedRig:
    rig = match_rig(sample, mapping)
    if sample.space in PICTURES:
        return CalibratedRig(rig, None)
    positions = located(sample, rig, len(sample.times))
    seen = halves.half_seen(positions)
    known = is_known(positions)[:, :HEAD]
    whole = known[:, known.any(axis=0)].all(axis=1)
    return CalibratedRig(rig, calibrate(positions[whole], sample, rig, seen) if whole.any() else None)
