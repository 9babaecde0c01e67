"""Performers who come and go. A body holds no frames for a long absence, so that a crowd fits in memory."""

from dataclasses import replace

import numpy as np

from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.kinematics.take import Take

_LONG_SECONDS = 10


def body_frames(take: Take) -> Array:
    """The frames of the clip, at FPS, that the take's body has a row for."""
    count = max(round(take.duration * FPS), 2)
    if not take.comes_and_goes:
        return np.arange(count)
    times = np.append(0, take.times)
    leaves = np.flatnonzero(np.diff(times) > _LONG_SECONDS)
    # A little of each absence stays, so that what is before it is never joined to what follows.
    starts = [0, *np.floor(times[leaves + 1] * FPS) - 1]
    stops = [*np.where(leaves > 0, np.ceil((times[leaves] + 1 / take.fps) * FPS) + 2, 0), count]
    return np.concatenate([np.arange(start, stop, dtype=int) for start, stop in zip(starts, stops, strict=True)])


def nearest_rows(take: Take, times: Array) -> tuple[Array, Array]:
    """The take's frame nearest to each time, and whether it is within a frame of it."""
    after = np.minimum(np.searchsorted(take.times, times), len(take.times) - 1)
    before = np.maximum(after - 1, 0)
    rows = np.where(times - take.times[before] < take.times[after] - times, before, after)
    return rows, abs(take.times[rows] - times) < 0.75 / take.fps


def whole_clip(takes: list[Take]) -> Take:
    """The take that ends last, with the times and frame numbers of every frame that anybody is in."""
    whole = max(takes, key=lambda take: take.duration)
    for take in takes:
        if take.comes_and_goes and (new := ~nearest_rows(whole, take.times)[1]).any():
            times = np.append(whole.times, take.times[new])
            order, numbers = np.argsort(times, kind="stable"), None
            if whole.frame_numbers is not None and take.frame_numbers is not None:
                numbers = np.append(whole.frame_numbers, take.frame_numbers[new])[order]
            whole = replace(whole, times=times[order], frame_numbers=numbers)
    return whole
