"""Find each repetition of an action. None are given if their count depends on where the threshold lies."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from kinescribe.description import Side
from kinescribe.motion.actions import definition_of
from kinescribe.motion.kinematics.filters import top_hat
from kinescribe.motion.kinematics.geometry import middle, runs, smoothed, trunk, unit
from kinescribe.motion.kinematics.joints import FPS, HIPS, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.measures import signals

Cycles = list[tuple[int, int]]
"""The first and last frame of each repetition."""

_LIMBS: dict[Side | None, list[int]] = {"left": [0], "right": [1], "both": [0, 1], None: [0, 1]}
_LONGEST_FLIGHT = round(1.5 * FPS)
_AT_ONCE = 3  # frames
_LENIENT, _STRICT = 0.33, 0.47
"""A repetition swings by at least this share of the whole range."""
_AT_REST = 0.08
"""A repetition lasts while its signal is more than this share of the way from its rest to its peak."""


def _agreed(findings: list[Cycles]) -> Cycles:
    return sorted(findings[0]) if len(set(map(len, findings))) == 1 else []


def _around(signal: Array, peaks: list[int]) -> Cycles:
    """For each peak, when the signal leaves its rest and when it is back."""

    def reach(outward: Array) -> int:
        return int(np.argmax(outward <= outward.min() + _AT_REST * (outward[0] - outward.min())))

    edges = [0, *peaks, len(signal) - 1]
    return [
        (peak - reach(signal[before : peak + 1][::-1]), peak + reach(signal[peak : after + 1]))
        for before, peak, after in zip(edges, peaks, edges[2:], strict=False)
    ]


def _swings(signal: Array, least: float, shares: tuple[float, ...] = (_LENIENT, _STRICT)) -> Cycles:
    signal = smoothed(signal, 0.04)
    return _agreed([_around(signal, signals.peaks(signal, max(least, share * np.ptp(signal)))) for share in shares])


def _dips(positions: Array, side: Side | None) -> Cycles:
    return _swings(-smoothed(signals.stature(positions), 0.1), 0.05)


def _flights(positions: Array, side: Side | None) -> Cycles:
    """Find jumps from the ground near each, which changes on stairs and drifts in an inertial suit."""
    feet = signals.clearance(positions)
    if np.ptp(middle(positions, HIPS)[:, 1]) < 0.5 * np.ptp(feet):
        return []  # the root is locked, so the feet come up in each crouch, before a jump and after it
    return _swings(top_hat(feet, _LONGEST_FLIGHT), 0.04)


def _inversions(positions: Array, side: Side | None) -> Cycles:
    return _swings(-unit(trunk(positions))[:, 1], 0.8)


def _hand_lifts(positions: Array, side: Side | None, share: float = 0.45) -> Cycles:
    heights = signals.hand_heights(positions)[:, _LIMBS[side]].max(axis=1)
    return _swings(heights, 0.15, (share, share + 0.1))


def strikes(extents: Array, least: float) -> list[list[int]]:
    """For each limb, the frames at which it lashes out to near the furthest that either goes."""
    extents = smoothed(extents, 0.035)
    swing = max(least, 0.25 * extents.max())
    return [[at for at in signals.peaks(limb, swing) if limb[at] > 0.7 * extents.max()] for limb in extents.T]


def _of_each_limb(extents: Array, peaks: list[list[int]]) -> Cycles:
    """Two limbs that go out at once make one repetition."""
    cycles: dict[int, tuple[int, int]] = {}
    for limb, own in zip(extents.T, peaks, strict=True):
        found = zip(own, _around(limb, own), strict=True)
        cycles |= {peak: cycle for peak, cycle in found if all(abs(peak - other) > _AT_ONCE for other in cycles)}
    return list(cycles.values())


def _leg_lifts(positions: Array, side: Side | None) -> Cycles:
    lifts = smoothed(signals.leg_lifts(positions), 0.08)[:, _LIMBS[side]]
    swings = [max(0.08, share * lifts.max()) for share in (0.4, 0.5)]
    return _agreed([_of_each_limb(lifts, [signals.peaks(leg, swing) for leg in lifts.T]) for swing in swings])


def _punches(positions: Array, side: Side | None) -> Cycles:
    if side is None:
        return []
    reaches = signals.hand_reaches(positions)[:, _LIMBS[side]]
    return _agreed([_of_each_limb(reaches, strikes(reaches, least)) for least in (0.1, 0.18)])


def _claps(positions: Array, side: Side | None) -> Cycles:
    gap = signals.hand_gap(positions)
    heights = signals.hand_heights(positions).mean(axis=1)
    # Hands also pass close on their way up and down, but lower than where they meet.
    meeting = (gap < gap.min() + 0.12) & (heights > heights[gap < gap.min() + 0.12].max() - 0.17)
    claps = ([at for at in signals.peaks(-gap, swing) if meeting[at]] for swing in (0.025, 0.045, 0.07))
    return _agreed([_around(-gap, own) for own in claps])


def _waves_of(hand: Array) -> Cycles:
    """Each swing there and back while the hand is up. A bout's sideways travel says how many it holds."""
    cycles: Cycles = []
    for start, stop in runs(hand[:, 1] > min(-0.35, hand[:, 1].max() - 0.1)):
        across, height = hand[start:stop, 0], hand[start:stop, 1]
        points = signals.turning_points(across, max(0.025, 0.25 * np.ptp(across[height >= median(height)])))
        if len(points) < 4:
            cycles += [(start + points[0], start + points[-1])] if len(points) == 3 else []
            continue
        inner = points[1:-1]
        swing = median(abs(np.diff(across[inner])))
        if swing < 0.07:  # the hand is doing the waving, and the arm shows too little to count
            return []
        lowest = median(height[inner][height[inner] <= median(height[inner])])
        level = np.flatnonzero(height >= lowest - 0.03)
        # The first and last strokes run into the lift and the drop, so only their level part counts.
        first, last = max(points[0], min(level[0], inner[0])), min(points[-1], max(level[-1], inner[-1]))
        lead, tail = (min(abs(across[a] - across[b]) / swing, 1) for a, b in ((inner[0], first), (inner[-1], last)))
        turns = [point for point in inner if height[point] >= lowest - 0.08]
        strokes = np.cumsum([0, lead, *[1] * (len(turns) - 1), tail])
        edges = np.interp(np.linspace(0, strokes[-1], int(strokes[-1] / 2 + 0.55) + 1), strokes, [first, *turns, last])
        cycles += pairwise((start + edges.round().astype(int)).tolist())
    return cycles


def _waves(positions: Array, side: Side | None) -> Cycles:
    return _agreed([_waves_of(signals.hands(positions)[:, limb]) for limb in _LIMBS[side]])


COUNTERS: dict[str, Callable[[Array, Side | None], Cycles]] = {
    "dips": _dips,
    "rises": lambda positions, _: _swings(signals.stature(positions), 0.05),
    "pulls": lambda positions, _: _swings(-signals.hand_heights(positions).mean(axis=1), 0.15),
    "hip lifts": lambda positions, _: _swings(-trunk(positions)[:, 1], 0.1),
    "foot lifts": lambda positions, _: _swings(signals.foot_heights(positions).max(axis=1), 0.2),
    "returns to the floor": lambda positions, _: _swings(-signals.stature(positions), 0.6),
    "inversions": _inversions,
    "hand lifts": _hand_lifts,
    "full hand lifts": partial(_hand_lifts, share=0.6),
    "flights": _flights,
    "leg lifts": _leg_lifts,
    "strikes": _punches,
    "hand meetings": _claps,
    "hand swings": _waves,
}


def find_repetitions(positions: Array, action: str, side: Side | None) -> Cycles:
    counter = definition_of(action).count
    return COUNTERS[counter](positions, side) if counter else []
