"""The frame at which a blow lands, a body meets the ground, or a missile is let go."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from kinescribe.motion.actions import definition_of
from kinescribe.motion.kinematics.geometry import length, middle, per_second, smoothed
from kinescribe.motion.kinematics.joints import ANKLES, FPS, HEAD, HIPS, KNEES, SHOULDERS, WRISTS, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.measures import signals

Moment = Literal["impact_frame", "release_frame"]


def _tips(positions: Array, tips: slice, roots: slice) -> Array:
    return smoothed(positions[:, tips] - positions[:, roots], 0.02)


def _fastest_hand(positions: Array) -> int | None:
    """A swing is fastest where it strikes."""
    speeds = length(per_second(_tips(positions, WRISTS, SHOULDERS))).max(axis=1)
    return int(speeds.argmax())


def _end_of_thrust(extents: Array) -> int | None:
    """Where the limb that goes out the fastest, and far, stops going out."""
    speeds = per_second(extents)
    start, limb = np.unravel_index((speeds * (extents - extents.min(axis=0))).argmax(), speeds.shape)
    slowed = np.flatnonzero(speeds[start:, limb] < 0.15 * speeds[start, limb])
    return int(start + slowed[0]) if len(slowed) else None


def _hand_out(positions: Array) -> int | None:
    hands = smoothed(positions[:, WRISTS] - middle(positions, HIPS)[:, None], 0.02)
    return _end_of_thrust(length(hands[..., ::2]))


def _leg_out(positions: Array) -> int | None:
    """A kick lands where the foot and the knee are furthest from hanging."""
    away = [length(_tips(positions, tip, HIPS) - [0, -depth, 0]) for tip, depth in ((ANKLES, 1), (KNEES, 0.5))]
    reach = (away[0] + away[1]).max(axis=1)
    return int(np.argmax(reach > 0.97 * reach.max()))


def _jolt(points: Array) -> int | None:
    """The frame at which the most sudden movement begins, if one stands out."""
    speeds = length(per_second(smoothed(points, 0.02))).max(axis=1)
    if speeds.max() < 2.5 * median(speeds):
        return None
    peak = int(np.diff(speeds, prepend=speeds[0]).argmax())
    return max(peak - 1, 0)


def _end_of_fall(heights: Array) -> int | None:
    """Where the fastest descent is stopped."""
    speeds = per_second(heights)
    fastest = int(speeds.argmin())
    stopped = np.flatnonzero(speeds[fastest:] > 0.3 * speeds[fastest])
    return int(fastest + stopped[0]) if len(stopped) and speeds[fastest] < -_SLOWEST_FALL else None


def _touchdown(positions: Array) -> int | None:
    if np.ptp(middle(positions, HIPS)[:, 1]) < 0.5 * np.ptp(signals.clearance(positions)):
        return None  # the root is locked, so the feet never meet a floor
    return _end_of_fall(signals.clearance(positions))


def _loosing(positions: Array) -> int | None:
    """The string hand flies back from an aim that has been held."""
    gap = signals.hand_gap(positions)
    is_drawn = gap > 0.75 * gap.max()
    opening = per_second(gap) * np.roll(is_drawn & (abs(per_second(gap)) < 0.3), FPS // 10)
    return int(opening.argmax()) if opening.max() > 0.6 else None


_SLOWEST_FALL = 0.8  # legs a second
MOMENTS: dict[str, tuple[Moment, Callable[[Array], int | None]]] = {
    "hand out": ("impact_frame", _hand_out),
    "leg out": ("impact_frame", _leg_out),
    "fastest hand": ("impact_frame", _fastest_hand),
    "jolt": ("impact_frame", lambda positions: _jolt(positions[:, HEAD:] if positions.shape[1] > HEAD else positions)),
    "landing": ("impact_frame", lambda positions: _end_of_fall(middle(positions, SHOULDERS)[:, 1])),
    "touchdown": ("impact_frame", _touchdown),
    "throwing": ("release_frame", _fastest_hand),
    "release": ("release_frame", _hand_out),
    "recoil": ("release_frame", lambda positions: _jolt(positions[:, WRISTS])),
    "loosing": ("release_frame", _loosing),
}


def moment_in(positions: Array, action: str) -> tuple[Moment, int] | None:
    """The action's impact or release, if it has one and the motion shows it. Of several, it is the strongest."""
    rule = definition_of(action).moment
    if rule is None or len(positions) < 4:
        return None
    name, find = MOMENTS[rule]
    frame = find(positions)
    return None if frame is None else (name, frame)
