"""Geometric conditions that an action can't happen without. They overrule the network."""

from collections.abc import Callable

import numpy as np

from kinescribe.motion.actions import definition_of
from kinescribe.motion.body.halves import arm_length
from kinescribe.motion.kinematics.features import bones
from kinescribe.motion.kinematics.geometry import (
    across,
    as_seen_by_body,
    chest_normal,
    face_direction,
    length,
    middle,
    per_second,
    smoothed,
    stance,
    trunk,
    unit,
)
from kinescribe.motion.kinematics.joints import ANKLES, FPS, HIPS, KNEES, Array
from kinescribe.motion.measures import signals
from kinescribe.motion.measures.posture import is_still, is_stretched_out, posture_of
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


def _leaves_the_ground(positions: Array) -> bool:
    return bool(np.ptp(middle(positions, HIPS)[:, 1]) + np.ptp(signals.clearance(positions)) > 0.1)


def _height_change(positions: Array) -> float:
    stature = signals.stature(positions)
    return float(stature[-1] - stature[0])


def _goes_down(positions: Array) -> bool:
    """Whether the shoulders come most of the way down to the lowest joint, having been higher."""
    share = signals.relative_stature(positions)
    return bool(share.min() < 0.4 and share[: share.argmin() + 1].max() > share.min() + 0.15)


def _head_swing(positions: Array, axis: int) -> float:
    """How far the face's direction ranges on the chest, sideways (0) or up and down (1)."""
    return float(np.ptp(signals.head_angles(positions)[:, axis]))


def _looks_back_again(positions: Array) -> bool:
    """Whether the face goes both ways in the room. One that only leads the body round a bend doesn't."""
    left, _, ahead = face_direction(positions).T
    return len(signals.turning_points(np.degrees(np.unwrap(np.arctan2(left, ahead))), 5)) > 2


def _keeps_going(positions: Array) -> bool:
    """Whether it is long, or busy throughout. One blow or throw is a burst between two rests."""
    if len(positions) > 4 * FPS:
        return True
    effort = smoothed(length(per_second(smoothed(unit(bones(positions)), 0.04))).mean(axis=1), 0.15)
    return bool(np.mean(effort > 0.25 * effort.max()) > 0.9)


CHECKS: dict[str, Callable[[Array], object]] = {
    "keeps going": _keeps_going,
    "stirs": lambda positions: not is_still(positions),
    "goes down": _goes_down,
    "gets up from the ground": lambda positions: _goes_down(positions[::-1]),
    "face down": lambda positions: chest_normal(positions)[:, 1].min() < -0.6,
    "on the back": lambda positions: chest_normal(positions)[:, 1].max() > 0.6,
    "head dips": lambda positions: _head_swing(positions, 1) > 4,
    "head turns": lambda positions: _head_swing(positions, 0) > 6 and _looks_back_again(positions),
    "legs move": _legs_move,
    "upside down": lambda positions: unit(trunk(positions))[:, 1].min() < -0.3,
    "height changes": lambda positions: np.ptp(signals.stature(positions)) > 0.05,
    "hips sink": lambda positions: np.ptp(middle(positions, HIPS)[:, 1] - signals.clearance(positions)) > 0.1,
    "hand travels": lambda positions: signals.hand_ranges(positions).max() > 0.3 * arm_length(positions),
    "gets lower": lambda positions: _height_change(positions) < 0,
    "gets upright": lambda positions: _height_change(positions) > 0 and stance(positions)[:, 1].max() > 0.4,
    "low posture": lambda positions: posture_of(positions) not in ("stand", "lie"),
    "on the feet": lambda positions: posture_of(positions) not in ("sit", "kneel", "lie"),
    "level": lambda positions: posture_of(positions) in ("lie", None),
    "hand high": lambda positions: signals.hand_heights(positions).max() > -0.15,
    "to and fro": _goes_to_and_fro,
    "strokes": lambda positions: _strokes(positions, 0.05) >= 2,
    "downward strokes": lambda positions: _strokes(positions, 0.08, axes=(1,)) >= 2,
    "hands meet": lambda positions: signals.hand_gap(positions).min() < 0.4,
    "leg lifts": lambda positions: signals.leg_lifts(positions).max() > 0.1,
    "leaves the ground": _leaves_the_ground,
    "feet part": lambda positions: np.ptp(length(across(positions, ANKLES))) > 0.15,
    "heading changes": lambda positions: np.ptp(turned_so_far(positions)) > 35,
}


def _has_flight(positions: Array) -> Array:
    feet = signals.clearance(positions)
    return smoothed(abs(feet - smoothed(feet, 0.4)), 0.4) > 0.022


def _is_at_ease(positions: Array) -> Array:
    """For each frame, whether the feet are still. The more the trunk leans, the stiller they must be."""
    left, right = as_seen_by_body(positions, ANKLES).swapaxes(0, 1)
    stepping = length(per_second(smoothed(left - right, 0.1)))
    return smoothed(stepping, 0.3) < np.interp(unit(trunk(positions))[:, 1], [0.65, 0.95], [0, 0.9])


def _no_hand_thrusts(positions: Array) -> Array:
    hands = smoothed(signals.hands(positions), 0.1)
    _, rising, advancing = per_second(hands).T
    thrusting = (advancing > np.maximum(0.25, abs(rising))) & (hands[..., 1].T > -0.3)
    return smoothed(thrusting.any(axis=0).astype(float), 0.1) < 0.2


FRAME_CHECKS: dict[str, Callable[[Array], Array]] = {
    "footwork": lambda positions: signals.footwork(positions) > 0.15,
    "flight": _has_flight,
    "no thrust": _no_hand_thrusts,
    "at ease": _is_at_ease,
    "feet abreast": lambda positions: abs(smoothed(across(as_seen_by_body(positions), ANKLES)[:, 2], 0.2)) < 0.6,
}
"""Each gives a verdict for every frame."""


def is_possible(positions: Array, action: str) -> bool:
    known = definition_of(action)
    if not (known.arms or known.lying) and is_stretched_out(positions):
        return False
    return known.check is None or bool(CHECKS[known.check](positions))
