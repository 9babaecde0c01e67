"""Count repetitions. A count that depends on where the threshold lies is not given."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kinescribe.description import Side
from kinescribe.motion.actions import definition_of
from kinescribe.motion.kinematics.filters import top_hat
from kinescribe.motion.kinematics.geometry import middle, runs, smoothed, trunk, unit
from kinescribe.motion.kinematics.joints import FPS, HIPS, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.measures import signals

_LIMBS: dict[Side | None, list[int]] = {"left": [0], "right": [1], "both": [0, 1], None: [0, 1]}
_LONGEST_FLIGHT = round(1.5 * FPS)
_LENIENT, _STRICT = 0.33, 0.47
"""A repetition swings by at least this share of the whole range."""


def _agreed(counts: list[int]) -> int | None:
    return counts[0] if len(set(counts)) == 1 and counts[0] > 0 else None


def _peak_count(signal: Array, least: float, shares: tuple[float, ...] = (_LENIENT, _STRICT)) -> int | None:
    signal = smoothed(signal, 0.04)
    return _agreed([len(signals.peaks(signal, max(least, share * np.ptp(signal)))) for share in shares])


def _dips(positions: Array, side: Side | None) -> int | None:
    return _peak_count(-smoothed(signals.stature(positions), 0.1), 0.05)


def _flights(positions: Array, side: Side | None) -> int | None:
    """Count jumps from the ground near each, which changes on stairs and drifts in an inertial suit."""
    feet = signals.clearance(positions)
    if np.ptp(middle(positions, HIPS)[:, 1]) < 0.5 * np.ptp(feet):
        return None  # the root is locked, so the feet come up in each crouch, before a jump and after it
    return _peak_count(top_hat(feet, _LONGEST_FLIGHT), 0.04)


def _inversions(positions: Array, side: Side | None) -> int | None:
    return _peak_count(-unit(trunk(positions))[:, 1], 0.8)


def _hand_lifts(positions: Array, side: Side | None, share: float = 0.45) -> int | None:
    heights = signals.hand_heights(positions)[:, _LIMBS[side]].max(axis=1)
    return _peak_count(heights, 0.15, (share, share + 0.1))


def strikes(extents: Array, least: float) -> list[list[int]]:
    """For each limb, the frames at which it lashes out to near the furthest that either goes."""
    extents = smoothed(extents, 0.035)
    swing = max(least, 0.25 * extents.max())
    return [[at for at in signals.peaks(limb, swing) if limb[at] > 0.7 * extents.max()] for limb in extents.T]


def _leg_lifts(positions: Array, side: Side | None) -> int | None:
    lifts = smoothed(signals.leg_lifts(positions), 0.08)[:, _LIMBS[side]]
    swings = [max(0.08, share * lifts.max()) for share in (0.4, 0.5)]
    return _agreed([sum(len(signals.peaks(leg, swing)) for leg in lifts.T) for swing in swings])


def _punches(positions: Array, side: Side | None) -> int | None:
    if side is None:
        return None
    reaches = signals.hand_reaches(positions)[:, _LIMBS[side]]
    return _agreed([sum(map(len, strikes(reaches, least))) for least in (0.1, 0.18)])


def _claps(positions: Array, side: Side | None) -> int | None:
    gap = signals.hand_gap(positions)
    heights = signals.hand_heights(positions).mean(axis=1)
    # Hands also pass close on their way up and down, but lower than where they meet.
    meeting = (gap < gap.min() + 0.12) & (heights > heights[gap < gap.min() + 0.12].max() - 0.17)
    return _agreed([meeting[signals.peaks(-gap, swing)].sum() for swing in (0.025, 0.045, 0.07)])


def _wave_cycles(positions: Array, limb: int) -> list[float]:
    """For each time that the hand is up, its sideways travel in units of one swing there and back."""
    hand = signals.hands(positions)[:, limb]
    cycles = []
    for start, stop in runs(hand[:, 1] > min(-0.35, hand[:, 1].max() - 0.1)):
        across, height = hand[start:stop, 0], hand[start:stop, 1]
        points = signals.turning_points(across, max(0.025, 0.25 * np.ptp(across[height >= median(height)])))
        if len(points) < 4:
            cycles.append(float(len(points) == 3) / 2)
            continue
        inner = points[1:-1]
        swing = median(abs(np.diff(across[inner])))
        if swing < 0.07:  # the hand is doing the waving, and the arm shows too little to count
            return []
        lowest = median(height[inner][height[inner] <= median(height[inner])])
        level = np.flatnonzero(height >= lowest - 0.03)
        # The first and last strokes run into the lift and the drop, so only their level part counts.
        lead = abs(across[inner[0]] - across[max(points[0], min(level[0], inner[0]))])
        tail = abs(across[inner[-1]] - across[min(points[-1], max(level[-1], inner[-1]))])
        whole_strokes = sum(height[point] >= lowest - 0.08 for point in inner) - 1
        cycles.append((whole_strokes + min(lead / swing, 1) + min(tail / swing, 1)) / 2)
    return cycles


def _waves(positions: Array, side: Side | None) -> int | None:
    bouts = [_wave_cycles(positions, limb) for limb in _LIMBS[side]]
    return _agreed([sum(int(cycles + 0.55) for cycles in hand) for hand in bouts])


COUNTERS: dict[str, Callable[[Array, Side | None], int | None]] = {
    "dips": _dips,
    "rises": lambda positions, _: _peak_count(signals.stature(positions), 0.05),
    "pulls": lambda positions, _: _peak_count(-signals.hand_heights(positions).mean(axis=1), 0.15),
    "inversions": _inversions,
    "hand lifts": _hand_lifts,
    "full hand lifts": partial(_hand_lifts, share=0.6),
    "flights": _flights,
    "leg lifts": _leg_lifts,
    "strikes": _punches,
    "hand meetings": _claps,
    "hand swings": _waves,
}


def count_repetitions(positions: Array, action: str, side: Side | None) -> int | None:
    counter = definition_of(action).count
    count = COUNTERS[counter](positions, side) if counter else None
    return None if count is None else int(count)
