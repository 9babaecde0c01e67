"""Direction, speed and turn, from the path of the pelvis and the body's heading."""

import numpy as np

from kinescribe.description import Direction
from kinescribe.motion.body.halves import arm_length
from kinescribe.motion.kinematics.geometry import (
    across,
    facing_of,
    heading,
    length,
    middle,
    per_second,
    smoothed,
    turned,
    unit,
)
from kinescribe.motion.kinematics.joints import FPS, HIPS, SHOULDERS, WRISTS, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.measures.footfalls import foot_slide, stays_in_place

_SMALLEST_TURN = 30
_LARGEST_GLANCE = np.radians(30)  # too little to turn a straight walk into a sideways one
# Legs a second. Jogging on the spot slides the feet a little, but by a small share of how much it moves them.
_SLOWEST_SLIDE, _CLEAR_SLIDE, _LEAST_SLIDING_SHARE = 0.1, 0.25, 0.16


def _facing(positions: Array) -> Array:
    """Where the body faces. A head may just glance, so it counts by half unless the chest or hands go its way."""
    body = heading(positions)
    character = facing_of(positions, body)
    if not (offset := float(character[0] - body[0])):
        return body
    reach = turned(middle(positions, WRISTS) - middle(positions, SHOULDERS), -character)[:, 2].mean()
    twist = np.cross(unit(across(positions, HIPS)), unit(across(positions, SHOULDERS)))[:, 1].mean()
    if reach > 0.3 * arm_length(positions) or twist * np.sign(offset) > 0.3:
        return character
    return body + np.clip(offset / 2, -_LARGEST_GLANCE, _LARGEST_GLANCE)


def _velocities(positions: Array) -> Array:
    """Velocity over the ground, as (left, ahead) in legs a second, without the sway of each step."""
    velocities = turned(per_second(middle(positions, HIPS)), -smoothed(_facing(positions), 0.15))
    return smoothed(velocities[:, ::2], 0.25)


def ground_speed(positions: Array) -> float:
    """The median speed, in leg lengths a second."""
    return float(median(length(_velocities(positions))))


def travel_direction(positions: Array, on_foot: bool = False) -> Direction | None:
    """A body `on_foot` whose root stays put is going the other way from its planted foot, as on a treadmill."""
    velocities = _velocities(positions)
    speed = length(velocities).mean()
    left, ahead = velocities.mean(axis=0)
    steady = np.hypot(left, ahead)
    if steady < 0.2 and stays_in_place(positions):
        slide, share = foot_slide(positions) if on_foot else (np.zeros(3), 0)
        if length(slide) < (_CLEAR_SLIDE if share < _LEAST_SLIDING_SHARE else _SLOWEST_SLIDE):
            return "in place"
        left, _, ahead = turned(-slide[None], -median(_facing(positions))[None])[0]
        return _direction(left, ahead)
    if steady < 0.7 * speed or speed * len(positions) / FPS < 0.25:
        return None
    return _direction(left, ahead)


def _direction(left: float, ahead: float) -> Direction:
    if abs(ahead) >= abs(left):
        return "forward" if ahead > 0 else "backward"
    return "left" if left > 0 else "right"


def turned_so_far(positions: Array) -> Array:
    """Degrees since the first frame, left positive, without the hips' swing at each step."""
    facing = np.degrees(heading(positions))
    facing = smoothed(facing, min(0.2, len(positions) / FPS / 12))
    return facing - facing[0]


def net_turn(positions: Array) -> int | None:
    """The turn in degrees, left positive. None if it is slight, or goes both ways."""
    so_far = turned_so_far(positions)
    return round(float(so_far[-1])) if abs(so_far[-1]) >= max(_SMALLEST_TURN, 0.7 * np.ptp(so_far)) else None
