"""Conditions that an action can't happen without. They veto the network."""

from collections.abc import Callable

import numpy as np

from kinescribe.motion.actions import OTHER
from kinescribe.motion.geometry import across, as_seen_by_body, length, middle, per_second, smoothed, trunk, unit
from kinescribe.motion.joints import ANKLES, HIPS, KNEES, Array
from kinescribe.motion.measures import signals
from kinescribe.motion.measures.posture import posture_of
from kinescribe.motion.measures.travel import turned_so_far


def _goes_to_and_fro(positions: Array) -> bool:
    hands = signals.hands(positions)
    return any(
        hands[:, limb, 1].max() > -0.4 and len(signals.turning_points(hands[:, limb, axis], 0.02)) >= 3 + (axis == 1)
        for limb in range(2)
        for axis in range(3)
    )


def _strokes(positions: Array, swing: float, axes: tuple[int, ...] = (1, 2)) -> int:
    """The most times that either hand goes up or forward and comes back."""
    hands = signals.hands(positions)
    return max(len(signals.peaks(hands[:, limb, axis], swing)) for limb in range(2) for axis in axes)


def _legs_move(positions: Array) -> bool:
    body = as_seen_by_body(positions)
    return bool(max(length(np.ptp(across(body, pair), axis=0)) for pair in (ANKLES, KNEES)) > 0.1)


def _goes_upside_down(positions: Array) -> bool:
    return bool(unit(trunk(positions))[:, 1].min() < -0.3)


def _height_change(positions: Array) -> float:
    stature = signals.stature(positions)
    return float(stature[-1] - stature[0])


_CONDITIONS: dict[str, Callable[[Array], object]] = {
    **dict.fromkeys(("walk", "run", "sneak", "skip", "climb"), _legs_move),
    **dict.fromkeys(("cartwheel", "flip", "roll"), _goes_upside_down),
    **dict.fromkeys(("squat", "bend", "pick up"), lambda positions: np.ptp(signals.stature(positions)) > 0.05),
    **dict.fromkeys(("raise hand", "reach"), lambda positions: signals.hand_heights(positions).max() > -0.15),
    **dict.fromkeys(("sit down", "kneel down", "lie down"), lambda positions: _height_change(positions) < 0),
    **dict.fromkeys(("sit", "kneel", "crouch"), lambda positions: posture_of(positions) not in ("stand", "lie")),
    "stand": lambda positions: posture_of(positions) not in ("sit", "kneel", "lie"),
    "lie": lambda positions: posture_of(positions) in ("lie", None),
    "stand up": lambda positions: _height_change(positions) > 0,
    "wave": _goes_to_and_fro,
    **dict.fromkeys(("knock", "dribble"), lambda positions: _strokes(positions, 0.05) >= 2),
    "hammer": lambda positions: _strokes(positions, 0.08, axes=(1,)) >= 2,
    "clap": lambda positions: signals.hand_gap(positions).min() < 0.4,
    "kick": lambda positions: signals.leg_lifts(positions).max() > 0.1,
    "jump": lambda positions: np.ptp(middle(positions, HIPS)[:, 1]) + np.ptp(signals.clearance(positions)) > 0.1,
    "jumping jacks": lambda positions: np.ptp(length(across(positions, ANKLES))) > 0.15,
    "turn": lambda positions: np.ptp(turned_so_far(positions)) > 35,
}


def _has_flight(positions: Array) -> Array:
    feet = signals.clearance(positions)
    return smoothed(abs(feet - smoothed(feet, 0.4)), 0.4) > 0.022


def _is_at_ease(positions: Array) -> Array:
    """Not stepping about; the more the trunk leans, the stiller the feet must be."""
    left, right = as_seen_by_body(positions, ANKLES).swapaxes(0, 1)
    stepping = length(per_second(smoothed(left - right, 0.1)))
    return smoothed(stepping, 0.3) < np.interp(unit(trunk(positions))[:, 1], [0.65, 0.95], [0, 0.9])


def _no_hand_thrusts(positions: Array) -> Array:
    hands = smoothed(signals.hands(positions), 0.1)
    _, rising, advancing = per_second(hands).T
    thrusting = (advancing > np.maximum(0.25, abs(rising))) & (hands[..., 1].T > -0.3)
    return smoothed(thrusting.any(axis=0).astype(float), 0.1) < 0.2


FRAME_CONDITIONS: dict[str, tuple[Callable[[Array], Array], str]] = {
    "dance": (lambda positions: signals.footwork(positions) > 0.15, OTHER),
    "skip": (_has_flight, "walk"),
    "pull": (_no_hand_thrusts, "push"),
    "stand": (_is_at_ease, OTHER),
}
"""What a class needs in each frame, and the class that it is without that."""


def is_possible(positions: Array, action: str) -> bool:
    return action not in _CONDITIONS or bool(_CONDITIONS[action](positions))
