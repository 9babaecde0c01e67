"""What examples show of a move: when it happens, which track it lies on, and whether it has a side or travels."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from kinescribe.motion.kinematics.features import UPPER_ARMS, bones
from kinescribe.motion.kinematics.geometry import as_seen_by_body, heading, length, middle, smoothed, unit
from kinescribe.motion.kinematics.joints import ANKLES, HEAD, HIPS, KNEES, SHOULDERS, Array
from kinescribe.motion.measures.sides import acting_side
from kinescribe.motion.measures.signals import hand_ranges
from kinescribe.training.motion.labels.label_sets import ARMS, BODY

_AWAY = 0.17  # of the furthest that the body gets from a pose
_MOST = 0.7


def moving_part(positions: Array) -> tuple[int, int]:
    """The frames from leaving the first pose to settling in the last."""
    start, stop = len(positions), 0
    # A spin shows only in the room, and a walk's first steps only on the body.
    for view in (positions, as_seen_by_body(positions)):
        poses = smoothed(view[:, :HEAD], 0.05)
        left, arrived = (np.flatnonzero(_is_away(poses, end)) for end in (0, -1))
        if len(left) and len(arrived):
            start, stop = min(start, int(left[0])), max(stop, int(arrived[-1]) + 1)
    return (start, stop) if start < stop else (0, len(positions))


def is_at_rest(positions: Array) -> Array:
    """For each frame, whether it is like the end of the take that is nearer to a plain stand."""
    hanging = -unit(bones(positions[[0, -1]]))[:, UPPER_ARMS.start :, 1].mean(axis=1)
    return ~_is_away(smoothed(as_seen_by_body(positions)[:, :HEAD], 0.05), -int(hanging.argmax()))


def _is_away(poses: Array, frame: int) -> Array:
    distances = length(poses - poses[frame]).max(axis=1)
    return distances > max(_AWAY * distances.max(), 0.03)


def track_shown(examples: Sequence[Array]) -> int:
    """The arms' track if the rest of the body does little in a good part of the examples; else the body's."""
    arms = np.median([hand_ranges(positions).max() for positions in examples])
    body = np.quantile([_body_range(positions) for positions in examples], 1 - _MOST)
    return ARMS if body < min(arms / 3, 0.45) else BODY


def _body_range(positions: Array) -> float:
    """How far the legs or the chest get, in the room."""
    points = np.concatenate([positions[:, KNEES.start : ANKLES.stop], middle(positions, SHOULDERS)[:, None]], axis=1)
    ranges = length(np.ptp(smoothed(points, 0.08), axis=0))
    return float(max(ranges.max(), 0.15 * np.ptp(heading(positions))))


def part_shown(examples: Sequence[Array], name: str, track: int) -> Literal["hand"] | None:
    """ "hand" if the side is worth saying: it can nearly always be measured, and isn't always "both"."""
    sides = [acting_side(positions, name) for positions in examples]
    one_handed = np.mean([side in ("left", "right") for side in sides])
    return "hand" if track == ARMS and one_handed >= 1 - _MOST and sides.count(None) <= 0.3 * len(sides) else None


def travels(examples: Sequence[Array]) -> bool:
    """Whether most examples go further than a lunge or a fall would take them."""
    paths = [middle(positions, HIPS)[:, ::2] for positions in examples]
    return bool(np.median([length(path - path[0]).max() for path in paths]) > 1.1)
