"""Find rows of a table that can't all belong to one person in one take."""

from dataclasses import dataclass

import numpy as np

from kinescribe.motion.kinematics.geometry import length, typical
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.readers.points.coordinates import without_lost

_FAR = 0.25
"""A share of the body's size."""
_SAMPLE_ROWS = 3000
_MOST_IN_TURN = 4


@dataclass(frozen=True)
class Clashes:
    repeats: int
    """Rows for a frame that has one already, other than a logger's slips and a coarse clock's."""
    differing: int
    """Rows that would be lost by keeping one for each frame."""
    in_turn: int
    """Rows that go back and forth between bodies."""

    def __len__(self) -> int:
        return self.repeats + self.in_turn


def body_size(values: Array, joints: Array) -> float:
    """The spread of the points' usual places."""
    rows = np.argsort(joints, kind="stable")
    tracks = np.split(rows, np.flatnonzero(np.diff(joints[rows])) + 1)[:100]
    places = np.concatenate([_middles(values[track[:: len(track) // 100 + 1]]) for track in tracks])
    return float(np.fmax.reduce(np.fmax.reduce(places) - np.fmin.reduce(places)))


def clashes_in(values: Array, series: Array, stamps: Array | None, are_frames: bool, size: float) -> Clashes:
    """Count the clashes. Rows with the same number in `series` should follow one point or body through time."""
    in_turn = _rows_in_turn(values, series, size)
    if stamps is None:
        return Clashes(0, 0, in_turn)
    order = np.lexsort((stamps, series))
    same = (np.diff(series[order]) == 0) & (np.diff(stamps[order]) == 0)
    first, second = order[:-1][same], order[1:][same]
    place = np.argsort(np.argsort(series, kind="stable"))
    apart = _apart(values[first], values[second])
    is_clash = (place[second] - place[first] != 1) | (apart > _FAR * size)
    if are_frames and np.sum(apart > 0) > 0.25 * len(values):
        is_clash |= apart > 0
    return Clashes(int(is_clash.sum()), int(np.sum((apart > 0) & (is_clash | are_frames))), in_turn)


def _rows_in_turn(values: Array, series: Array, size: float) -> int:
    """All the rows if bodies alternate, so that a row is far more like a later one than the next; else 0."""
    rows = np.flatnonzero(series == np.bincount(series).argmax())
    if len(rows) < 3 * _MOST_IN_TURN:
        return 0
    starts = np.arange(0, len(rows) - _MOST_IN_TURN, len(rows) // _SAMPLE_ROWS + 1)
    lags = range(1, _MOST_IN_TURN + 1)
    step, *later = (typical(_apart(values[rows[starts]], values[rows[starts + lag]])) for lag in lags)
    return len(values) if step > 0.02 * size and min(later) < 0.3 * step else 0


def _apart(one: Array, other: Array) -> Array:
    """For each row, the mean distance between the points that both hold. NaN where there are none."""
    axes = 3 if np.isfinite(one[..., 2]).any() else 2
    distances = length(without_lost(one[..., :axes]) - without_lost(other[..., :axes]))
    known = np.isfinite(distances).sum(axis=1)
    return np.nansum(distances, axis=1) / np.where(known, known, np.nan)


def _middles(values: Array) -> Array:
    """(points, 3): the median of each coordinate's known values."""
    ordered = np.sort(values[..., :3], axis=0)
    return np.take_along_axis(ordered, np.isfinite(ordered).sum(axis=0, keepdims=True) // 2, axis=0)[0]
