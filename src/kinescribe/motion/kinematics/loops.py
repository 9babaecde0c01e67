"""Whether a clip is made to loop, and the clip as it plays when it does."""

import numpy as np

from kinescribe.motion.kinematics.features import STRIDE, bones
from kinescribe.motion.kinematics.geometry import heading, length, middle, turned, unit
from kinescribe.motion.kinematics.joints import FPS, HIPS, Array

LONGEST_CYCLE = 3 * FPS
"""A longer loop shows what it is in one round."""
_SAME_POSE = 0.012  # radians; a captured body never comes back to its first pose as closely as this


def _poses(positions: Array) -> Array:
    return unit(turned(bones(positions), -heading(positions)))


def _apart(one: Array, other: Array) -> float:
    """Radians between two poses: the root mean square over their bones."""
    return float(np.sqrt((length(one - other) ** 2).mean()))


def loops(positions: Array) -> bool:
    """Whether the last frame repeats the first or leads straight into it. The positions must not be smoothed."""
    if len(positions) < 4:
        return False
    first, second, before_last, last = _poses(positions[[0, 1, -2, -1]])
    step, size = (second - first + last - before_last) / 2, max(_apart(first, second), _apart(before_last, last))
    return _apart(first, last) < _SAME_POSE or _apart(first - last, step) < size


def rounds_of(positions: Array, frames_around: int) -> tuple[Array, Array]:
    """For a loop that also plays about that many frames before and after, each frame's round and its frame in the loop.

    Round 0 begins a whole number of network steps in.
    """
    first, last, before_last = _poses(positions[[0, -1, -2]])
    period = len(positions) - (_apart(first, last) < _apart(last, before_last))
    before = -(-frames_around // STRIDE) * STRIDE
    return np.divmod(np.arange(-before, len(positions) + frames_around), period)


def played_round(positions: Array, frames_around: int) -> Array:
    """The loop with more of itself on each side. Each round goes on from where the last one ended."""
    rounds, frames = rounds_of(positions, frames_around)
    pelvis = middle(positions, HIPS)
    onward = (pelvis[-1] - pelvis[0]) * (frames.max() + 1) / (len(positions) - 1)
    return (positions[frames] + rounds[:, None, None] * onward).astype(positions.dtype)
