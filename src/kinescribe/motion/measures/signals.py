"""Quantities over time that several measures read. Pairs are (frames, 2), left first; lengths are in legs."""

import numpy as np

from kinescribe.motion.kinematics.geometry import (
    across,
    as_seen_by_body,
    chest_axes,
    dot,
    face_direction,
    length,
    middle,
    per_second,
    smoothed,
    trunk,
)
from kinescribe.motion.kinematics.joints import ANKLES, HEAD, HIPS, KNEES, SHOULDERS, WRISTS, Array

NOTICEABLE_RANGE = 0.12


def hands(positions: Array) -> Array:
    """Each wrist from its shoulder, in the heading's frame: (frames, 2, 3)."""
    body = as_seen_by_body(positions, slice(WRISTS.stop))
    return smoothed(body[:, WRISTS] - body[:, SHOULDERS], 0.03)


def hand_ranges(positions: Array) -> Array:
    """How far each hand roams in all: (2,)."""
    return length(np.ptp(hands(positions), axis=0))


def foot_ranges(positions: Array) -> Array:
    return length(np.ptp(smoothed(as_seen_by_body(positions, ANKLES), 0.03), axis=0))


def hand_heights(positions: Array) -> Array:
    return positions[:, WRISTS, 1] - positions[:, SHOULDERS, 1]


def foot_heights(positions: Array) -> Array:
    return positions[:, ANKLES, 1] - positions[:, HIPS, 1]


def hand_reaches(positions: Array) -> Array:
    """How far out each hand is held, discounting one that swings low."""
    wrists = positions[:, WRISTS] - positions[:, SHOULDERS]
    return length(wrists[..., ::2]) + np.minimum(wrists[..., 1] + 0.12, 0)


def head_angles(positions: Array) -> Array:
    """Degrees by which the face is turned left, and up, on the chest: (frames, 2)."""
    left, up, ahead = dot(chest_axes(positions), face_direction(positions)[:, None]).T
    return np.degrees(np.column_stack([np.arctan2(left, ahead), np.arcsin(up.clip(-1, 1))]))


def hand_gap(positions: Array) -> Array:
    return length(across(positions, WRISTS))


def leg_lifts(positions: Array) -> Array:
    """How far each leg is above the other."""
    lead = across(positions, KNEES)[:, 1] + 0.5 * across(positions, ANKLES)[:, 1]
    return np.maximum(np.stack([lead, -lead], axis=1), 0)


def clearance(positions: Array) -> Array:
    """The height of the lower foot."""
    return positions[:, ANKLES, 1].min(axis=1)


def stature(positions: Array) -> Array:
    """The shoulders' height above the body's lowest point."""
    return middle(positions, SHOULDERS)[:, 1] - positions[:, :HEAD, 1].min(axis=1)


def relative_stature(positions: Array) -> Array:
    """`stature` as a share of what it would be standing."""
    return stature(positions) / (1 + length(trunk(positions)))


def footwork(positions: Array) -> Array:
    """How busy the legs and the pelvis are, over about a second."""
    legs = smoothed(as_seen_by_body(positions, slice(KNEES.start, ANKLES.stop)), 0.08)
    pelvis = smoothed(middle(positions, HIPS), 0.08)
    return smoothed(length(per_second(legs)).mean(axis=1) + length(per_second(pelvis)), 0.5)


def turning_points(signal: Array, swing: float) -> list[int]:
    """Frames of alternate lows and highs at least `swing` apart, starting with whichever comes first."""
    points: list[int] = []
    low = high = way = 0
    values = signal.tolist()
    for frame, value in enumerate(values):
        low, high = (frame if value < values[low] else low), (frame if value > values[high] else high)
        if way <= 0 and value - values[low] >= swing:
            points.append(low)
            way, high = 1, frame
        elif way >= 0 and values[high] - value >= swing:
            points.append(high)
            way, low = -1, frame
    return [*points, high if way > 0 else low] if way else []


def peaks(signal: Array, swing: float) -> list[int]:
    """Highs that rise and fall by `swing`. At either end, a third of the fall will do."""
    points = turning_points(signal, swing)
    highs = points[int(signal[points[0]] < signal[points[1]]) :: 2] if points else []
    before, after = np.minimum.accumulate(signal), np.minimum.accumulate(signal[::-1])[::-1]
    return [high for high in highs if signal[high] - max(before[high], after[high]) >= swing / 3]
