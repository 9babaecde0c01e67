"""Which hand or leg acts. None means that the motion doesn't say clearly."""

from collections.abc import Callable

import numpy as np

from kinescribe.description import Side
from kinescribe.motion.actions import definition_of
from kinescribe.motion.body.halves import arm_length
from kinescribe.motion.kinematics.geometry import across, as_seen_by_body, length, per_second, smoothed
from kinescribe.motion.kinematics.joints import ANKLES, KNEES, SHOULDERS, WRISTS, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.measures import signals
from kinescribe.motion.measures.repetitions import strikes


def dominant(amounts: Array, alone: float = 0.55, together: float = 0.7) -> Side | None:
    """The side with more, if the other has under `alone` of it; both, if the other has over `together`."""
    if amounts.max() <= 0:
        return None
    share = amounts.min() / amounts.max()
    if share < alone:
        return "left" if amounts[0] > amounts[1] else "right"
    return "both" if share > together else None


def acting_side(positions: Array, action: str) -> Side | None:
    return SIDE_RULES[definition_of(action).side](positions)


def _efforts(positions: Array) -> Array:
    """How much each hand works: its speed, weighted by its height, since an idle hand also swings."""
    hands = signals.hands(positions)
    return (length(per_second(hands)) * np.clip(hands[..., 1] + 0.6, 0.05, None)).sum(axis=0)


def _bouncing_hand(positions: Array) -> Side | None:
    return dominant(abs(per_second(signals.hands(positions))[..., 1]).sum(axis=0), 0.45, 0.55)


def _striking_hand(positions: Array) -> Side | None:
    speeds = length(per_second(signals.hands(positions)))
    left, right = strikes(signals.hand_reaches(positions), 0.12)
    if left and right:
        return "both" if dominant(speeds.max(axis=0), 0.6, 0.6) == "both" else None
    if not (left or right):
        return None
    struck: Side = "left" if left else "right"
    return struck if dominant(speeds.max(axis=0), 0.8, 0.8) in (struck, "both") else None


def _weapon_hand(positions: Array) -> Side | None:
    """Both if the hands stay together, as on one hilt. Otherwise the hand that goes much the faster."""
    speeds = length(per_second(smoothed(positions[:, WRISTS] - positions[:, SHOULDERS], 0.03)))
    swing = speeds.max(axis=1) > 0.5 * speeds.max()
    if signals.hand_gap(positions)[swing].max() < 0.55 * arm_length(positions):
        return "both"
    return dominant(speeds.max(axis=0), 0.7, 1)


def _deepest(positions: Array) -> Array:
    """The frames near the bottom of each dip."""
    stature = signals.stature(positions)
    return stature <= stature.min() + 0.2 * np.ptp(stature)


def _front_foot(positions: Array) -> Side | None:
    body = as_seen_by_body(positions)[_deepest(positions)]
    lead = across(body, ANKLES)[:, 2] + across(body, KNEES)[:, 1:].sum(axis=1)  # the front knee is higher too
    return dominant(np.array([(lead > 0.2).sum(), (lead < -0.2).sum()]), 0.2, 0.3)


def _lower_hand(positions: Array) -> Side | None:
    left, right = median(positions[_deepest(positions), WRISTS, 1])
    if abs(left - right) < 0.18:
        return None
    return "left" if left < right else "right"


SIDE_RULES: dict[str, Callable[[Array], Side | None]] = {
    "busier hand": lambda positions: dominant(_efforts(positions), 0.45, 0.55),
    "one hand": lambda positions: dominant(_efforts(positions), 0.75, 1),  # never "both"
    "longer swing": lambda positions: dominant(np.ptp(signals.hands(positions)[..., 2], axis=0) ** 2, 0.75, 1),
    "bouncing hand": _bouncing_hand,
    "striking hand": _striking_hand,
    "weapon hand": _weapon_hand,
    "lower hand": _lower_hand,
    "higher leg": lambda positions: dominant(smoothed(signals.leg_lifts(positions), 0.06).max(axis=0), 0.6, 0.6),
    "front foot": _front_foot,
}
