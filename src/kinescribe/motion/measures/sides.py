"""Which hand or leg acts. None means that the motion doesn't say clearly."""

import numpy as np

from kinescribe.description import Side
from kinescribe.motion.geometry import across, as_seen_by_body, length, per_second, smoothed
from kinescribe.motion.joints import ANKLES, KNEES, WRISTS, Array
from kinescribe.motion.measures import signals
from kinescribe.motion.measures.repetitions import strikes
from kinescribe.motion.quantiles import median

_ONE_HANDED = ("throw", "bowl", "swing racket", "swipe", "draw", "knock", "hammer", "drink", "wipe")


def dominant(amounts: Array, alone: float = 0.55, together: float = 0.7) -> Side | None:
    """The side with more, if the other has under `alone` of it; both, if the other has over `together`."""
    if amounts.max() <= 0:
        return None
    share = amounts.min() / amounts.max()
    if share < alone:
        return "left" if amounts[0] > amounts[1] else "right"
    return "both" if share > together else None


def acting_side(positions: Array, action: str) -> Side | None:
    if action == "kick":
        return dominant(smoothed(signals.leg_lifts(positions), 0.06).max(axis=0), 0.6, 0.6)
    if action == "lunge":
        return _front_foot(positions)
    if action == "pick up":
        return _lower_hand(positions)
    hands = signals.hands(positions)
    speeds = length(per_second(hands))
    if action == "punch":
        return _punching_hand(positions, speeds)
    # A hand at work is lifted as well as moving; the other may still swing for balance.
    lift = np.clip(hands[..., 1] + 0.6, 0.05, None)
    effort = (speeds * lift).sum(axis=0)
    if action == "bowl":
        effort = np.ptp(hands[..., 2], axis=0) ** 2
    elif action == "dribble":
        effort = abs(per_second(hands)[..., 1]).sum(axis=0)
    return dominant(effort, 0.75, 1) if action in _ONE_HANDED else dominant(effort, 0.45, 0.55)


def _punching_hand(positions: Array, speeds: Array) -> Side | None:
    left, right = strikes(signals.hand_reaches(positions), 0.12)
    if left and right:
        return "both" if dominant(speeds.max(axis=0), 0.6, 0.6) == "both" else None
    if not (left or right):
        return None
    struck: Side = "left" if left else "right"
    return struck if dominant(speeds.max(axis=0), 0.8, 0.8) in (struck, "both") else None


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
