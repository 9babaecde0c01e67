"""Link poses into people over time. Trackers list poses in any order, and their ids may change or mean nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinescribe.motion.kinematics.geometry import length
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import MAX_PERFORMERS, check_count
from kinescribe.motion.readers.points.coordinates import extent

# Distances are between matching points, in the body's heights.
_NEAR = 0.5
_FASTEST = 1.5  # a second
_SAME_ID = 0.1  # counts as being this much nearer
_NEW_ID_SECONDS = 1
_COASTING_SECONDS = 0.5


@dataclass
class _Track:
    poses: list[int]
    place: Array
    time: float
    person: str | None
    velocity: Array | float = 0.0

    def expected(self, time: float) -> Array:
        return self.place + self.velocity * min(time - self.time, _COASTING_SECONDS)

    def extend(self, pose: int, place: Array, time: float, person: str | None) -> None:
        steps = place - self.place
        steps, seconds = steps[np.isfinite(steps[:, 0])], time - self.time
        if len(steps):
            self.velocity += min(4 * seconds, 1) * (steps.mean(axis=0) / seconds - self.velocity)
        self.poses.append(pose)
        self.place, self.time, self.person = place, time, person


def linked(places: Array, times: Array, people: Sequence[str | None]) -> list[Array]:
    """The numbers of each person's poses. `places` is (poses, points, axes), in order of time."""
    moments = np.split(np.arange(len(times)), np.flatnonzero(np.diff(times)) + 1)
    if len(moments) == len(times) and len(set(people)) in (1, len(people)):
        return [np.arange(len(times))]
    tracks, recent = list[_Track](), list[_Track]()
    for poses in moments:
        check_count(len(poses), MAX_PERFORMERS, "performers")
        time = float(times[poses[0]])
        ids = [people[pose] for pose in poses]
        awaited = [track for track in recent if track.person in ids or time - track.time < _NEW_ID_SECONDS]
        matched = _matched(awaited, places[poses], time, ids)
        for number, pose in enumerate(poses.tolist()):
            if number in matched:
                awaited[matched[number]].extend(pose, places[pose], time, people[pose])
            else:
                tracks.append(_Track([pose], places[pose], time, people[pose]))
                recent.append(tracks[-1])
        recent = sorted(recent, key=lambda track: -track.time)[:MAX_PERFORMERS]
    return [np.array(track.poses) for track in tracks]


def apart(some: Array, others: Array) -> Array:
    """The mean distance between the points that both have, in the larger one's heights."""
    distances = length(some - others)
    return np.nansum(distances, axis=-1) / np.isfinite(distances).sum(axis=-1) / np.fmax(extent(some), extent(others))


def _matched(tracks: list[_Track], places: Array, time: float, people: list[str | None]) -> dict[int, int]:
    """Match poses to tracks greedily, the nearest pair first."""
    if not tracks:
        return {}
    distances = np.nan_to_num(apart(places[:, None], np.stack([track.expected(time) for track in tracks])), nan=9)
    pairs = []
    for (pose, number), distance in np.ndenumerate(distances):
        track = tracks[number]
        away, same_id = time - track.time, people[pose] == track.person
        if same_id and track.person is not None:
            pairs.append((min(distance, _NEAR) - _SAME_ID + min(away, 1) / 4, pose, number))
        elif distance < _NEAR + _FASTEST * away if same_id else distance < _NEAR and away < _NEW_ID_SECONDS:
            pairs.append((distance + min(away, 1) / 4, pose, number))
    matched: dict[int, int] = {}
    for _, pose, number in sorted(pairs):
        if pose not in matched and number not in matched.values():
            matched[pose] = number
    return matched
