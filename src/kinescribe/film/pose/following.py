"""Following bodies from frame to frame. Each pose says where to look in the next frame."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from kinescribe.film.media.boxes import Boxes, Picture, centres, sizes
from kinescribe.film.pose import seeds
from kinescribe.film.pose.blazepose import BlazePose, Pose, Region
from kinescribe.motion.kinematics.joints import ELBOWS, HIPS, KNEES, SHOULDERS, WRISTS

MOST_BODIES = 4
_PRESENT, _LIKELY, _SURE = 0.3, 0.9, 0.98
"""The presence needed to go on following, to start, and to stop looking for a better pose."""
_LONGEST_DOUBT = 2.0
"""Seconds for which a body is followed with neither a sure pose nor a head. Hands and furniture pass for one so."""
_PATIENCE = 1.0
"""Seconds for which a lost body is looked for where it was."""
_LOOK_BACK = 2.0
"""Seconds of frames that are kept, so that a body can be followed back from where it is found."""
_FIRST_WAIT, _LONGEST_WAIT = 0.25, 2.0
_ANYWHERE = -1
_SMALLEST_RADIUS = 16  # pixels
_SAME, _NEAR = 0.13, 0.7  # radii

Heads = Mapping[int, Boxes]


@dataclass
class Run:
    """One body's poses, by their times."""

    poses: dict[float, Pose]
    head: int | None
    """The head track that it was last seen to belong to."""
    confirmed: float
    """When it last had a sure pose or a head."""

    @property
    def end(self) -> float:
        return next(reversed(self.poses))

    @property
    def last(self) -> Pose:
        return self.poses[self.end]


class Follower:
    """Follows the bodies of one shot."""

    def __init__(self, network: BlazePose) -> None:
        self.runs: list[Run] = []
        self._network, self._active = network, list[Run]()
        self._recent = deque[tuple[float, Picture]]()
        self._searches: dict[int, tuple[float, float]] = {}
        """For each head track, and for anywhere: when to search next, and how long to wait if that fails."""

    def add(self, time: float, picture: Picture, heads: Heads) -> None:
        """Take the next frame. `heads` are the boxes, in pixels, of the head tracks that are seen in it."""
        self._active = [
            run for run in self._active if time - run.end <= _PATIENCE and time - run.confirmed <= _LONGEST_DOUBT
        ]
        self._advance(time, picture, heads)
        self._search(time, picture, heads)
        self._recent.append((time, picture))
        while self._recent[0][0] < time - _LOOK_BACK:
            self._recent.popleft()

    def _advance(self, time: float, picture: Picture, heads: Heads) -> None:
        found = [(run, self._next(run.poses, time, picture)) for run in self._active]
        # Where two people touch, both may settle on one body. It belongs to the one who moved less to get there.
        for run, pose in sorted(found, key=lambda pair: _apart(pair[0].last, pair[1])):
            if _is_usable(pose, picture, _PRESENT) and not self._is_taken(time, pose):
                own = next((number for number, box in heads.items() if _is_head_of(pose, box)), None)
                earlier = None if run.head is None else heads.get(run.head)
                if own is not None and earlier is not None and not _is_head_of(pose, earlier, 1.5):
                    continue  # it has gone over to somebody else
                run.poses[time] = pose
                run.head = run.head if own is None else own
                run.confirmed = time if own is not None or pose.presence > _SURE else run.confirmed

    def _next(self, poses: dict[float, Pose], time: float, picture: Picture) -> Pose:
        """A body that drops or turns over leaves its region, so a doubtful pose gets a second look in its own."""
        pose = self._network.pose_in(picture, _expected(poses.items(), time))
        if pose.presence > _LIKELY or pose.region.radius < _SMALLEST_RADIUS:
            return pose
        return max(pose, self._network.pose_in(picture, pose.region), key=lambda one: one.presence)

    def _search(self, time: float, picture: Picture, heads: Heads) -> None:
        for number, box in sorted(heads.items(), key=lambda pair: -sizes(pair[1]).max()):
            is_found = any(_is_head_of(pose, box, 1.2) for pose in self._poses_at(time))
            if not is_found and self._is_due(number, time):
                self._start(time, picture, seeds.under_head(self._network, picture, box), number, heads)
        if self._recent and all(run.confirmed < time for run in self._active) and self._is_due(_ANYWHERE, time):
            earlier = self._recent[max(len(self._recent) - 4, 0)][1]
            self._start(time, picture, seeds.anywhere(self._network, picture, earlier), _ANYWHERE, heads)

    def _is_due(self, number: int, time: float) -> bool:
        due, wait = self._searches.get(number, (time, _FIRST_WAIT))
        if time < due or len(self._poses_at(time)) >= MOST_BODIES:
            return False
        self._searches[number] = time + wait, min(2 * wait, _LONGEST_WAIT)
        return True

    def _start(self, time: float, picture: Picture, regions: Iterable[Region], number: int, heads: Heads) -> None:
        """Follow the first body that the regions lead to. It may be one that was lost or in doubt."""
        head = None if number == _ANYWHERE else number
        for pose in filter(None, (self._settled(picture, region) for region in regions)):
            if not (pose.presence > _SURE if head is None else _is_head_of(pose, heads[head])):
                continue
            doubtful = [run for run in self._active if run.confirmed < time and _may_be(run, pose, head, heads)]
            run = min(doubtful, key=lambda run: _apart(run.last, pose), default=None)
            if self._is_taken(time, pose, run):
                continue
            self._searches[number] = time + _FIRST_WAIT, _FIRST_WAIT
            if run:
                run.poses[time], run.confirmed, run.head = pose, time, run.head if head is None else head
            else:
                self.runs.append(Run(self._followed_back(time, pose), head, time))
                self._active.append(self.runs[-1])
            return

    def _settled(self, picture: Picture, region: Region) -> Pose | None:
        """The pose after the network has twice chosen its own region, if it is then sure of a body."""
        for least in (0.02, _PRESENT, _LIKELY):
            pose = self._network.pose_in(picture, region)
            if pose.presence < least or pose.region.radius < _SMALLEST_RADIUS:
                return None
            region = pose.region
        return pose if _is_usable(pose, picture, _LIKELY) else None

    def _followed_back(self, time: float, pose: Pose) -> dict[float, Pose]:
        poses = {time: pose}
        for earlier, picture in reversed(self._recent):
            found = self._next(poses, earlier, picture)
            if self._is_taken(earlier, found) or min(poses) - earlier > _PATIENCE / 4:
                break
            if _is_usable(found, picture, _PRESENT):
                poses[earlier] = found
        return dict(reversed(poses.items()))

    def _poses_at(self, time: float) -> list[Pose]:
        return [run.poses[time] for run in self.runs if time in run.poses]

    def _is_taken(self, time: float, pose: Pose, but_by: Run | None = None) -> bool:
        others = (run.poses[time] for run in self.runs if time in run.poses and run is not but_by)
        return any(_apart(pose, other) < _SAME for other in others)


def _expected(poses: Iterable[tuple[float, Pose]], time: float) -> Region:
    """The last pose's region, carried on at its speed and steadied by the one before."""
    *earlier, (then, last) = deque(poses, maxlen=2)
    if not earlier:
        return last.region
    before, pose = earlier[0]
    onward = (last.region.hips - pose.region.hips) * min((time - then) / (then - before), 2)
    radius = 0.7 * last.region.radius + 0.3 * pose.region.radius
    return Region(last.region.hips + 0.5 * onward, last.region.upward * radius / last.region.radius)


def _is_usable(pose: Pose, picture: Picture, least: float) -> bool:
    """Whether there is a body, with a whole arm or a thigh in the picture."""
    inside = np.minimum(pose.joints[:, :2], picture.shape[1::-1] - pose.joints[:, :2]).min(axis=1) > 0
    is_shown = (inside[SHOULDERS] & inside[ELBOWS] & inside[WRISTS]).any() or (inside[HIPS] & inside[KNEES]).any()
    return pose.presence >= least and pose.region.radius >= _SMALLEST_RADIUS and bool(is_shown)


def _is_head_of(pose: Pose, head: Boxes, reach: float = 0.7) -> bool:
    return bool((abs(pose.head - centres(head)) < reach * sizes(head).max()).all())


def _apart(one: Pose, other: Pose) -> float:
    """How far apart two trunks are, in radii."""
    return float(np.hypot(*(one.trunk - other.trunk).T).mean() / max(one.region.radius, other.region.radius))


def _may_be(run: Run, pose: Pose, head: int | None, heads: Heads) -> bool:
    """Whether a pose that was found afresh may carry on a run: it has that run's head, or no other and is near."""
    return run.head == head if run.head in heads and head is not None else _apart(run.last, pose) < _NEAR
