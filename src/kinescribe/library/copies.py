"""Finding the clips that are copies of one another, or mirror images, whatever their formats and names."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kinescribe.library.records import POSES
from kinescribe.motion.kinematics.features import HIP_LINE, SHOULDER_LINE
from kinescribe.motion.kinematics.joints import Array

_OTHER_SIDE = [0, 1, 2, 4, 3, 6, 5, 8, 7, 10, 9]
_SAME_LENGTH, _ROWS_AT_ONCE = 0.07, 500  # seconds
_SAME, _OF_THE_MOVEMENT, _ROUNDING = 0.06, 0.3, 0.008
"""Radians between two clips' bones. It must also be small beside how far they move, or all idles would be one."""


class Copy(NamedTuple):
    clip: int
    original: int
    is_mirrored: bool


def copies_in(db: sqlite3.Connection) -> Iterator[Copy]:
    """Each clip that is a copy or a mirror image of another, with the first such other."""
    rows = db.execute("SELECT clip, seconds, poses FROM traits WHERE length(poses) ORDER BY seconds, clip").fetchall()
    if rows:
        clips, seconds = np.array([row[0] for row in rows]), np.array([row[1] for row in rows])
        stored = np.frombuffer(b"".join(row[2] for row in rows), np.int8)
        poses = stored.reshape(len(rows), POSES, -1, 3) / np.float32(127)
        mirrored = poses[:, :, _OTHER_SIDE] * np.array([-1, 1, 1], np.float32)
        mirrored[:, :, [SHOULDER_LINE, HIP_LINE]] *= -1
        near = np.clip(_OF_THE_MOVEMENT * np.sqrt(poses.var(1).sum(2).mean(1)), _ROUNDING, _SAME)
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            own = slice(first, first + _ROWS_AT_ONCE)
            others = slice(np.searchsorted(seconds, seconds[first] - _SAME_LENGTH), own.stop)
            is_earlier = np.arange(len(rows))[others] < np.arange(len(rows))[own, None]
            may_be = is_earlier & (abs(seconds[own, None] - seconds[others]) <= _SAME_LENGTH)
            same, flipped = (may_be & (_apart(one[own], poses[others]) < near[own, None]) for one in (poses, mirrored))
            for row in np.flatnonzero((same | flipped).any(1)):
                found = same[row] if same[row].any() else flipped[row]
                yield Copy(int(clips[own][row]), int(clips[others][found.argmax()]), not same[row].any())
    same_film = """SELECT clips.id, min(clips.id) OVER (PARTITION BY sha256) FROM clips JOIN files ON files.id = file
        WHERE clips.id NOT IN (SELECT clip FROM traces)"""
    yield from (Copy(clip, original, False) for clip, original in db.execute(same_film) if clip != original)


def _apart(ones: Array, others: Array) -> Array:
    """The root mean square distance between their bones' directions, for each pair."""
    ones, others = ones.reshape(len(ones), -1), others.reshape(len(others), -1)
    squares = (ones**2).sum(1)[:, None] + (others**2).sum(1) - 2 * ones @ others.T
    return np.sqrt(np.maximum(squares, 0) * 3 / ones.shape[1])
