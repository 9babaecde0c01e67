"""Work out which way is up, and what the units are, from the body itself."""

import numpy as np

from kinescribe.motion.geometry import across, middle, some_poses, trunk, unit
from kinescribe.motion.joints import ADULT_LEG_METRES, ANKLES, HIPS, SHOULDERS, Array
from kinescribe.motion.quantiles import median, quantile

# Proper rotations only: swapping two axes would mirror the body. The middle row is the file's up.
_TO_Y_UP = {
    "Y": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "Z": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
    "X": [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
    "-Y": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    "-Z": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
    "-X": [[0, 1, 0], [-1, 0, 0], [0, 0, 1]],
}
_METRES_PER_UNIT = {
    "metres": 1.0,
    "feet": 0.3048,
    "decimetres": 0.1,
    "CMU units (0.0564 m)": 0.0564,
    "inches": 0.0254,
    "centimetres": 0.01,
    "millimetres": 0.001,
}


def find_up(positions: Array, rest: Array | None, hint: str | None) -> tuple[str, Array]:
    """The up axis, and the rotation that makes it Y.

    People are mostly upright, but a take may lie or crawl throughout, so the floor has a say too.
    """
    poses = some_poses(positions)
    pelvis, by_joint = middle(poses, HIPS), poses.transpose(1, 2, 0).copy()
    stance = (unit(trunk(poses)) + unit(pelvis - middle(poses, ANKLES))) / 2
    rest_up = np.eye(3)[1] if rest is None else unit(rest[SHOULDERS].mean(axis=0) - rest[ANKLES].mean(axis=0))
    if hint:
        rest_up = np.array(_TO_Y_UP[hint][1])

    def score(up: Array) -> float:
        lowest = np.fmin.reduce(up @ by_joint)
        floor = quantile(lowest, 0.2)
        upright = (np.mean(stance @ up) + quantile(stance @ up, 0.9)) / 2
        floor_at_zero = -0.06 < floor < 0.25 and median(pelvis @ up) > 0.06
        up_at_rest = rest_up @ up > 0.7
        heights = np.array([median(middle(poses, pair) @ up) for pair in (SHOULDERS, HIPS, ANKLES)])
        lies_on_floor = floor_at_zero and up_at_rest and np.all((heights > 0.03) & (heights < 0.3))
        drift = min(float(median(abs(lowest - median(lowest)))) * 3, 0.6)
        on_one_side = np.mean(abs(unit(across(poses, HIPS)) @ up) > 0.9)  # rarer than standing beside the origin
        habits = 0.55 * floor_at_zero + 0.5 * lies_on_floor + (0.3 if rest is None and not hint else 0.55) * up_at_rest
        return float(upright + habits - drift - 0.5 * on_one_side)

    name = max(_TO_Y_UP, key=lambda axis: score(np.array(_TO_Y_UP[axis][1])))
    return name, np.array(_TO_Y_UP[name], float)


def nearest_up(upward: Array, hint: str | None) -> tuple[str, Array]:
    """The same for half a body, which is taken to be mostly upright."""
    name = max(_TO_Y_UP, key=lambda axis: upward @ _TO_Y_UP[axis][1] + 0.4 * (axis == (hint or "Y")))
    return name, np.array(_TO_Y_UP[name], float)


def find_units(leg: float, stated: float | None) -> tuple[str, float]:
    """A note on the units, and the leg's length in metres. The file's own units are believed if they fit a person."""
    for name, metres in _METRES_PER_UNIT.items():
        if stated and np.isclose(metres, stated) and 0.3 < leg * metres < 1.2:
            return name, leg * metres
    name = min(_METRES_PER_UNIT, key=lambda name: abs(np.log(leg * _METRES_PER_UNIT[name] / ADULT_LEG_METRES)))
    metres = leg * _METRES_PER_UNIT[name]
    if 0.62 < metres < 1.08:
        return name, metres
    return f"unknown units; speeds assume a leg of {ADULT_LEG_METRES} m", ADULT_LEG_METRES
