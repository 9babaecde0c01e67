"""Letting a body carry a person from one head track to the next, through a bend, a turn or a fall."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.identity.people import seen_together
from kinescribe.film.media.boxes import Floats, centres, sizes
from kinescribe.film.pose.poses import BodyTrack, Poses, nearest_of, seen_joints
from kinescribe.film.tracking.scan import SAMPLES_A_SECOND
from kinescribe.film.tracking.tracks import HeadTrack
from kinescribe.motion.kinematics.geometry import length, middle
from kinescribe.motion.kinematics.joints import HIPS, KNEES, SHOULDERS

_LONGEST_LOSS = 2.0
"""Seconds after which a body that comes back where another was lost is no longer taken for the same."""
_NEAR, _CROWDED = 1.3, 0.9  # trunks
_SURE, _SHORTEST_HEADLESS = 0.99, 0.8
"""A body with no head needs this median presence, for this many seconds. Hands at work pass for one with less."""
_HEAD = 0.45  # trunks
_SAME_POSE = 0.1  # of a body's size


class Carried(NamedTuple):
    tracks: list[HeadTrack]
    """The head tracks, and after them one for each body whose head was never found."""
    people: list[list[int]]
    poses: dict[int, Poses]


def carry(tracks: list[HeadTrack], people: list[list[int]], bodies: Sequence[BodyTrack], aspect: float) -> Carried:
    heads, tracks, groups = tracks, [*tracks], [*people]
    pieces, links, bodies = dict[int, list[Poses]](), list[tuple[int, int]](), list(_chained(bodies, aspect))
    for body in bodies:
        owners = _owners(body, heads)
        if (owners < 0).all():
            if not _is_clearly_a_body(body, [other for other in bodies if other.shot == body.shot], aspect):
                continue
            owners[:] = len(tracks)
            groups.append([len(tracks)])
            tracks.append(_head_track(body, aspect))
        known = np.flatnonzero(owners >= 0)
        for one, other in pairwise(known.tolist()):
            pair = owners.item(one), owners.item(other)
            if pair[0] != pair[1] and not _is_crowded(body, slice(one, other + 1), heads, pair, aspect):
                links.append(pair)
        nearest = owners[known[nearest_of(known, np.arange(len(owners)))]]
        for track in np.unique(nearest).tolist():
            pieces.setdefault(track, []).append(_not_astray(body.poses[nearest == track], tracks[track]))
    poses = {track: in_order(own) for track, own in pieces.items() if sum(map(len, own))}
    return Carried(tracks, _joined(groups, [*links, *_across_false_cuts(poses, tracks)], tracks), poses)


def _not_astray(poses: Poses, track: HeadTrack) -> Poses:
    """Leave out the poses whose head is far from where the track's is seen at that time."""
    nearest = nearest_of(track.times, poses["time"])
    boxes, is_seen = track.boxes[nearest], abs(track.times[nearest] - poses["time"]) < 0.6 / SAMPLES_A_SECOND
    return poses[~(is_seen & (abs(poses["head"] - centres(boxes)) > sizes(boxes)).any(axis=1))]


def _joined(groups: list[list[int]], links: list[tuple[int, int]], tracks: Sequence[HeadTrack]) -> list[list[int]]:
    """Join the people of each two linked tracks, unless they are ever seen together."""
    together = seen_together(tracks)
    for link in links:
        first, second = (next(group for group in groups if track in group) for track in link)
        if first is not second and not together[np.ix_(first, second)].any():
            groups = [*(group for group in groups if group not in (first, second)), sorted(first + second)]
    return sorted(groups)


def _across_false_cuts(poses: dict[int, Poses], tracks: Sequence[HeadTrack]) -> Iterator[tuple[int, int]]:
    for one, other in permutations(poses, 2):
        if tracks[other].shot == tracks[one].shot + 1 and goes_on(np.concatenate([poses[one][-1:], poses[other][:1]])):
            yield one, other


def goes_on(pair: Poses) -> bool:
    """Whether two poses are one whole body's, a moment apart. A body that fills the picture can set off a false cut."""
    before, after = seen_joints(pair)
    if np.ptp(pair["time"]) > 0.25 or np.isnan([before[KNEES], after[KNEES]]).any():
        return False
    return bool(np.nanmean(length(after - before)) < _SAME_POSE * np.ptp(pair["joints"][0, :, :2], axis=0).max())


def in_order(pieces: Sequence[Poses]) -> Poses:
    """The poses by time. Of two at one time, the surer is kept."""
    poses = np.concatenate(pieces)
    poses = poses[np.argsort(-poses["presence"], kind="stable")]
    return poses[np.unique(poses["time"], return_index=True)[1]]


def with_heads_of(track: HeadTrack, poses: Poses) -> HeadTrack:
    """The track with a box at the body's head wherever the detector found none."""
    times = poses["time"]
    sampled = np.unique(np.floor(times * SAMPLES_A_SECOND), return_index=True)[1].tolist()
    added = [at for at in {*sampled, len(times) - 1} if abs(track.times - times[at]).min() > 0.7 / SAMPLES_A_SECOND]
    halves = np.column_stack([np.interp(times[added], track.times, side) for side in sizes(track.boxes).T]) / 2
    boxes = np.hstack([poses["head"][added] - halves, poses["head"][added] + halves]).clip(0, 1).round(4)
    added_times, boxes = times[added][sizes(boxes).min(axis=1) > 0], boxes[sizes(boxes).min(axis=1) > 0]
    order = np.argsort(joined := np.concatenate([track.times, added_times]))
    scores = np.concatenate([track.scores, np.zeros(len(boxes))])
    return HeadTrack(track.shot, joined[order], np.concatenate([track.boxes, boxes])[order], scores[order])


def _trunk(poses: Poses, aspect: float) -> float:
    """The trunk's length, in heights of the picture, when it isn't foreshortened."""
    joints = poses["joints"][..., :2] * [aspect, 1]
    return float(np.quantile(length(middle(joints, SHOULDERS) - middle(joints, HIPS)), 0.8)) + 1e-6


def _hips(poses: Poses, aspect: float) -> Floats:
    return middle(poses["joints"][..., :2], HIPS) * [aspect, 1]


def _chained(bodies: Sequence[BodyTrack], aspect: float) -> Iterator[BodyTrack]:
    """Join each body to the one that was just lost at its place, if there is only one."""
    for shot in sorted({body.shot for body in bodies}):
        joined: list[Poses] = []
        for poses in sorted((body.poses for body in bodies if body.shot == shot), key=lambda own: own["time"][0]):
            lost = [at for at, earlier in enumerate(joined) if _leads_to(earlier, poses, aspect)]
            if len(lost) == 1:
                joined[lost[0]] = np.concatenate([joined[lost[0]], poses])
            else:
                joined.append(poses)
        yield from (BodyTrack(shot, poses) for poses in joined)


def _leads_to(earlier: Poses, later: Poses, aspect: float) -> bool:
    if not 0 < later["time"][0] - earlier["time"][-1] < _LONGEST_LOSS:
        return False
    return bool(length(_hips(earlier[-1:], aspect) - _hips(later[:1], aspect)) < _NEAR * _trunk(earlier[-30:], aspect))


def _owners(body: BodyTrack, tracks: Sequence[HeadTrack]) -> NDArray[np.intp]:
    """For each pose, the head track whose box holds its head, or -1. A track that only brushes past doesn't count."""
    times = body.poses["time"]
    owners, least = np.full(len(times), -1), np.full(len(times), 0.7)
    for index, track in enumerate(tracks):
        if track.shot == body.shot and track.start <= times[-1] and times[0] <= track.end:
            nearest = nearest_of(times, track.times)
            is_shared = abs(times[nearest] - track.times) < 0.5 / SAMPLES_A_SECOND
            apart = (abs(body.poses["head"][nearest] - centres(track.boxes)) / sizes(track.boxes)).max(axis=1)
            fits = is_shared & (apart < least[nearest])
            if fits.sum() >= max(min(0.4 * is_shared.sum(), SAMPLES_A_SECOND), 1):
                owners[nearest[fits]], least[nearest[fits]] = index, apart[fits]
    return owners


def _is_crowded(body: BodyTrack, rows: slice, tracks: Sequence[HeadTrack], own: Container[int], aspect: float) -> bool:
    """Whether another head is so near, about then, that the pose may have gone over to another body."""
    poses, reach = body.poses[rows], _CROWDED * _trunk(body.poses, aspect)
    for index, track in enumerate(tracks):
        if track.shot == body.shot and index not in own:
            near = track.during(poses["time"][0] - 0.4, poses["time"][-1] + 0.4)
            heads = np.column_stack([np.interp(near.times, poses["time"], axis) for axis in poses["head"].T])
            if (length((heads - centres(near.boxes)) * [aspect, 1]) < reach).any():
                return True
    return False


def _is_clearly_a_body(body: BodyTrack, in_shot: Sequence[BodyTrack], aspect: float) -> bool:
    """Whether the network is sure of it, legs and all, and it isn't a second guess at a body followed longer."""
    poses = body.poses
    for other in (other.poses for other in in_shot if len(other.poses) > len(poses)):
        _, own, theirs = np.intersect1d(poses["time"], other["time"], return_indices=True)
        is_near = length(_hips(poses[own], aspect) - _hips(other[theirs], aspect)) < _CROWDED * _trunk(other, aspect)
        if is_near.sum() > len(poses) / 2:
            return False
    has_legs = poses["joints"][:, KNEES, 2].max(axis=1).mean() > 0.75
    return bool(has_legs and np.median(poses["presence"]) > _SURE and np.ptp(poses["time"]) > _SHORTEST_HEADLESS)


def _head_track(body: BodyTrack, aspect: float) -> HeadTrack:
    """Its scores give even odds, so that nothing that needs a clear head looks at it."""
    poses = body.poses[np.unique(np.floor(body.poses["time"] * SAMPLES_A_SECOND), return_index=True)[1]]
    half = _HEAD * _trunk(poses, aspect) / np.array([2.4 * aspect, 2])
    heads = poses["head"].clip(half, 1 - half)
    return HeadTrack(
        body.shot, poses["time"], np.hstack([heads - half, heads + half]).round(4), np.full(len(poses), 0.5)
    )
