"""Make a take for each person whom a tracker saw, leaving out its false detections."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.geometry import typical
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import MAX_PERFORMERS, check_count, check_length
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers.keypoints.channels import Points
from kinescribe.motion.readers.keypoints.linking import apart, linked
from kinescribe.motion.readers.points.layouts import NOT_A_BODY
from kinescribe.motion.readers.points.takes import Clock, take_of_points

_BRIEFEST_SECONDS, _BRIEFEST_SHARE = 1, 0.5
_SAME_BODY = 0.06  # heights apart
_WORST_IN_SPACE = 0.33  # real Kinect bodies stay under 0.28


@dataclass(frozen=True)
class Detections:
    """Every pose of every frame, in order of time."""

    frames: Array
    """Rows of the clock."""
    people: Sequence[str | None]
    """The tracker's own ids."""
    points: Points
    places: Array
    """The positions that tell people apart."""


def takes_of_people(seen: Detections, clock: Clock) -> list[Take]:
    real = np.flatnonzero(np.isfinite(seen.points.positions[..., 0]).any(axis=1))
    if len(real) < 2:
        raise InputError("has nobody in nearly every frame; run the tracker on a video that shows a person")
    people = [seen.people[pose] for pose in real.tolist()]
    tracks = [real[poses] for poses in linked(seen.places[real], clock.times[seen.frames[real]], people)]
    check_length(max(map(len, tracks)), clock.fps)
    kept = _without_false_people(tracks, seen, clock.fps)
    check_count(len(kept), MAX_PERFORMERS, "performers")
    takes = [_take(poses, seen, clock, len(kept) > 1) for poses in kept]
    if ghosts := len(tracks) - len(kept):
        note = f"left out {ghosts} brief, doubled or misshapen bod{'y' if ghosts == 1 else 'ies'}"
        takes[0] = replace(takes[0], notes=[*takes[0].notes, note])
    return takes


def _without_false_people(tracks: list[Array], seen: Detections, fps: float) -> list[Array]:
    """Drop brief, misshapen and doubled tracks: furniture, reflections, or one person found twice."""
    shortest = min(_BRIEFEST_SECONDS * fps, _BRIEFEST_SHARE * max(map(len, tracks)))
    tracks = [poses for poses in tracks if len(poses) >= max(shortest, 2)]
    check_count(len(tracks), 10 * MAX_PERFORMERS, "performers")
    if len(tracks) > 1:
        misfits = np.array([seen.points.misfit(poses) for poses in tracks])
        worst = max(_WORST_IN_SPACE if seen.points.has_true_depth else NOT_A_BODY, 1.5 * misfits.min())
        tracks = [poses for poses, own in zip(tracks, misfits, strict=True) if own <= worst]
    kept: list[Array] = []
    for poses in sorted(tracks, key=len, reverse=True):
        if not any(_doubles(poses, other, seen) for other in kept):
            kept.append(poses)
    return sorted(kept, key=lambda poses: poses[0])


def _doubles(poses: Array, other: Array, seen: Detections) -> bool:
    _, own, theirs = np.intersect1d(seen.frames[poses], seen.frames[other], return_indices=True)
    return (
        len(own) > len(poses) / 2 and typical(apart(seen.places[poses[own]], seen.places[other[theirs]])) < _SAME_BODY
    )


def _take(poses: Array, seen: Detections, clock: Clock, is_one_of_several: bool) -> Take:
    points, rows, frames = seen.points, seen.frames[poses], len(clock.times)
    if is_one_of_several:
        numbers = None if clock.frame_numbers is None else clock.frame_numbers[rows]
        clock = replace(clock, times=clock.times[rows], frame_numbers=numbers)
        rows, frames = np.arange(len(rows)), len(rows)

    def in_frames(values: Array) -> Array:
        spread = np.full((frames, *values.shape[1:]), np.nan, np.float32)
        spread[rows] = values[poses]
        return spread

    confidences = None if points.confidences is None else in_frames(points.confidences)
    take = take_of_points(in_frames(points.positions), confidences, points.names, points.roles, clock)
    take = replace(take, notes=[*([f"{points.layout} layout"] if points.layout else []), *take.notes])
    if not is_one_of_several:
        return take
    return replace(take, performer=_called(poses, seen, clock), comes_and_goes=True)


def _called(poses: Array, seen: Detections, clock: Clock) -> str:
    """Something by which the user can find this person in the file."""
    ids = {seen.people[pose] for pose in poses}
    if len(ids) == 1 and None not in ids:
        return f"id {ids.pop()}"
    return f"at x = {typical(seen.places[poses[0], :, 0]):.3g} at {clock.times[0]:.1f} s"
