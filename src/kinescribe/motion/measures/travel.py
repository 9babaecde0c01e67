"""Direction, speed and turn, from the path of the pelvis and the body's heading."""

import numpy as np

from kinescribe.description import Direction
from kinescribe.motion.geometry import heading, length, middle, per_second, smoothed, turned
from kinescribe.motion.joints import FPS, HIPS, Array
from kinescribe.motion.quantiles import median

_SMALLEST_TURN = 30


def _velocities(positions: Array) -> Array:
    """Over the ground, as (left, ahead) in legs a second, with the sway of each step averaged out."""
    velocities = turned(per_second(middle(positions, HIPS)), -smoothed(heading(positions), 0.15))
    return smoothed(velocities[:, ::2], 0.25)


def ground_speed(positions: Array) -> float:
    """Legs a second."""
    return float(median(length(_velocities(positions))))


def travel_direction(positions: Array) -> Direction | None:
    velocities = _velocities(positions)
    speed = length(velocities).mean()
    left, ahead = velocities.mean(axis=0)
    steady = np.hypot(left, ahead)
    pelvis = middle(positions, HIPS)[:, ::2]
    if steady < 0.2 and length(pelvis - pelvis[0]).max() < 0.45:
        return "in place"
    if steady < 0.7 * speed or speed * len(positions) / FPS < 0.25:
        return None
    if abs(ahead) >= abs(left):
        return "forward" if ahead > 0 else "backward"
    return "left" if left > 0 else "right"


def turned_so_far(positions: Array) -> Array:
    """Degrees since the first frame, left positive, without the hips' swing at each step."""
    facing = np.degrees(heading(positions))
    facing = smoothed(facing, min(0.2, len(positions) / FPS / 12))
    return facing - facing[0]


def net_turn(positions: Array) -> int | None:
    """Degrees. None for a turn that is slight, or that goes both ways."""
    so_far = turned_so_far(positions)
    return round(float(so_far[-1])) if abs(so_far[-1]) >= max(_SMALLEST_TURN, 0.7 * np.ptp(so_far)) else None
