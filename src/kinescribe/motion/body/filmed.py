"""Bodies from one person's joints in a video: one for each stretch in which the same half of them is in view."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.body.canonical import Body, canonical_body
from kinescribe.motion.body.pictures import LONGEST_WITHOUT_LEGS
from kinescribe.motion.kinematics.geometry import runs, sampled
from kinescribe.motion.kinematics.joints import FPS, HEAD, JOINTS, KNEES, SHOULDERS, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.kinematics.take import Take

_SHORTEST_SECONDS, _GLIMPSE = 0.8, 1.5
_LONGEST_LOSS = 1.0
"""Seconds of missing poses that are filled in. An estimator often loses a body for a moment as it falls."""


class Stretch(NamedTuple):
    start: float
    """The second of the body's first frame."""
    body: Body


def filmed_bodies(times: Array, points: Array) -> Iterator[Stretch]:
    """`points` are (frames, JOINTS, 2) in square pixels, with Y down and NaN where unseen."""
    has_shoulder = np.isfinite(points[:, SHOULDERS, 0]).any(axis=1)
    times, points = times[has_shoulder], points[has_shoulder]
    edges = {0, len(times), *(np.flatnonzero(np.diff(times) > _LONGEST_LOSS) + 1).tolist()}
    for start, stop in _without_legs(times, points):
        edges |= {start, stop}
        points[start:stop, KNEES.start : HEAD] = np.nan
    ordered = sorted(edges)
    for rows in map(slice, ordered, ordered[1:]):
        if np.ptp(times[rows]) >= _SHORTEST_SECONDS:
            with suppress(InputError):
                yield Stretch(times[rows].item(0), canonical_body(_take(times[rows] - times[rows][0], points[rows])))


def _without_legs(times: Array, points: Array) -> list[tuple[int, int]]:
    """The long stretches in which no knee is seen, but for glimpses at the picture's edge."""
    joined: list[tuple[int, int]] = []
    for start, stop in runs(np.isfinite(points[:, KNEES, 0]).sum(axis=1) == 0):
        is_glimpse = joined and times[start] - times[joined[-1][1]] < min(np.ptp(times[slice(*joined[-1])]), _GLIMPSE)
        joined.append((joined.pop()[0] if is_glimpse else start, stop))
    return [(start, stop) for start, stop in joined if np.ptp(times[start:stop]) > LONGEST_WITHOUT_LEGS - 0.2]


def _take(times: Array, points: Array) -> Take:
    """The points at the canonical rate, which fills in the frames that have no pose."""
    even = np.arange(round((times[-1] + median(np.diff(times))) * FPS)) / FPS
    flat = np.pad(sampled(points.astype(float), np.interp(even, times, range(len(times)))), ((0, 0), (0, 0), (0, 1)))
    flat[np.isnan(flat).any(axis=2)] = np.nan
    return Take(
        JOINTS,
        [-1] * len(JOINTS),
        even,
        FPS,
        lambda joints, frames: flat[frames[:, None], list(joints)],
        roles={joint: number for number, joint in enumerate(JOINTS)},
        space="pixels",
        up="-Y",
        up_from="user",
        sides_are_labelled=True,
    )
