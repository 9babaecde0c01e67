"""Finding a film's bodies. Close-ups aren't looked at, and each block's result is cached."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kinescribe.film.media.boxes import Boxes, Floats, sizes
from kinescribe.film.media.cache import Cache, source_digest
from kinescribe.film.media.frames import Film, Reader
from kinescribe.film.pose.blazepose import BlazePose, is_bundled
from kinescribe.film.pose.following import Follower, Run
from kinescribe.film.pose.poses import POSE, BodyTrack, Poses
from kinescribe.film.tracking.scan import SAMPLES_A_SECOND
from kinescribe.film.tracking.tracks import HeadTrack

POSES_A_SECOND = 15
_PIXELS = 1280 * 720
_BLOCK = 30.0
_SHORTEST = 0.4
_CLOSE_UP = 0.33
"""A head that mostly takes more of the picture's height than this leaves no room for a body."""


class _Block(NamedTuple):
    shot: int
    times: list[float]
    heads: list[dict[int, Boxes]]
    """At each time, the boxes of the head tracks that are seen then."""


def find_bodies(
    film: Film, shots: Sequence[tuple[float, float]], tracks: Sequence[HeadTrack], cache: Cache
) -> Reader[list[BodyTrack]]:
    network, blocks = BlazePose(), list(_blocks(film, shots, tracks)) if is_bundled() else []
    made_by = ("bodies", network.digest, source_digest(__name__)) if blocks else ()
    keys = [
        (*made_by, block.times, [[box.tolist() for box in own.values()] for own in block.heads]) for block in blocks
    ]
    bodies = []
    for block, key in zip(blocks, keys, strict=True):
        if (stored := cache.get(key, list[bytes])) is None:
            stored = cache.put(key, (yield from _followed(network, block)))
        bodies += [BodyTrack(block.shot, np.frombuffer(rows, POSE)) for rows in stored]
    return bodies


def _blocks(film: Film, shots: Sequence[tuple[float, float]], tracks: Sequence[HeadTrack]) -> Iterator[_Block]:
    for shot, (start, end) in enumerate(shots):
        own = {number: track for number, track in enumerate(tracks) if track.shot == shot}
        close = {number for number, track in own.items() if np.median(sizes(track.boxes)[:, 1]) > _CLOSE_UP}
        # A little early, because a frame's stamp may be rounded down.
        times = np.arange(start - 0.002, end - 1 / film.fps - 0.001, 1 / min(POSES_A_SECOND, film.fps)).round(4)
        for first, stop in pairwise([*range(0, len(times), round(_BLOCK * POSES_A_SECOND)), len(times)]):
            seen = [(time, _heads_at(own, time)) for time in times[first:stop].tolist()]
            wide = [(time, heads) for time, heads in seen if close.isdisjoint(heads)]
            if len(wide) > _SHORTEST * POSES_A_SECOND:
                yield _Block(shot, [time for time, _ in wide], [heads for _, heads in wide])


def _heads_at(tracks: dict[int, HeadTrack], time: float) -> dict[int, Boxes]:
    return {
        number: np.array([np.interp(time, track.times, edge) for edge in track.boxes.T])
        for number, track in tracks.items()
        if abs(track.times - time).min() < 0.9 / SAMPLES_A_SECOND
    }


def _followed(network: BlazePose, block: _Block) -> Reader[list[bytes]]:
    follower, last, shape = Follower(network), -math.inf, np.ones(2)
    for time, heads in zip(block.times, block.heads, strict=True):
        frame = yield time
        if frame.time > last:
            last, picture = frame.time, frame.picture(_PIXELS)
            shape = np.array(picture.shape[1::-1])
            follower.add(last, picture, {number: box * np.tile(shape, 2) for number, box in heads.items()})
    return [_rows(run, shape).tobytes() for run in follower.runs if run.end - min(run.poses) >= _SHORTEST]


def _rows(run: Run, shape: Floats) -> Poses:
    rows = [(time, pose.joints / [*shape, 1], pose.head / shape, pose.presence) for time, pose in run.poses.items()]
    return np.array(rows, POSE)
