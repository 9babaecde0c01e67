"""One change in the body, and the swings of a signal that such changes are found from."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from kinescribe.motion.kinematics.geometry import facing_of, heading
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.measures.signals import turning_points

RETURNING = 0.35
"""A way back to rest counts for this share of its size, since a reader expects it."""


@dataclass(frozen=True)
class Change:
    start: int
    stop: int
    part: Literal["arms", "trunk", "head", "legs"]
    verb: str
    """In its base form."""
    rest: str
    size: float
    """About 1 for what anybody would mention, such as a crouch or an arm raised to the shoulder."""
    needs_depth: bool = False
    says_all: bool = False
    """It takes the whole body with it, as going to the floor does, so nothing else is worth saying meanwhile."""


def swings(signal: Array, least: float) -> Iterator[tuple[int, int, float, float]]:
    """Each rise or fall of at least that much: its start and stop, and its first and last values."""
    for first, last in pairwise(turning_points(signal, least)):
        start, stop = moving_part(abs(signal[first : last + 1] - signal[first]))
        yield first + start, first + stop, float(signal[first]), float(signal[last])


def moving_part(progress: Array) -> tuple[int, int]:
    """The frames in which a rising curve makes all but the ends of its rise, leaving out any wait before or after."""
    stop = int(np.argmax(progress >= 0.92 * progress[-1]))
    waiting = np.flatnonzero(progress[: stop + 1] <= 0.08 * progress[-1])
    return int(waiting[-1]) if len(waiting) else 0, stop + 1


def steady_facing(positions: Array) -> Array:
    """Where the character faces, not counting a swing of the hips that comes back, as in a punch."""
    facing = facing_of(positions, heading(positions))
    comes_back = abs(facing[-1] - facing[0]) < 0.7 and np.ptp(facing) < 2.4
    return np.full_like(facing, (facing[0] + facing[-1]) / 2) if comes_back else facing


def side_of(leftward: float) -> str:
    return "left" if leftward > 0 else "right"
