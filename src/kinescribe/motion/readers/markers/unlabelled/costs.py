"""How unlike a person's joints some markers are. Lengths are in legs, and costs are like negative log-likelihoods.

A pair is the left marker and the right one, each an array with an entry for every candidate. The proportions are an
adult's, with room for a marker to sit on the skin or at the joint's centre.
"""

from typing import NamedTuple

import numpy as np

from kinescribe.motion.kinematics.geometry import length
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.readers.markers.unlabelled.spans import Spans

Pair = tuple[Array, Array]


class _Bone(NamedTuple):
    length: float
    spread: float
    """Of the length, among people and marker sets."""
    stretch: float
    """What skin and joint allow within one take."""


_BONES = {
    "shin": _Bone(0.47, 0.055, 0.012),
    "thigh": _Bone(0.56, 0.065, 0.03),
    # With no marker on the knee, the top one of the shank's cluster stands in for it.
    "shin to cluster": _Bone(0.36, 0.045, 0.014),
    "thigh to cluster": _Bone(0.68, 0.06, 0.06),
    "trunk": _Bone(0.56, 0.08, 0.04),
    "upper arm": _Bone(0.37, 0.045, 0.022),
    "forearm": _Bone(0.29, 0.035, 0.012),
    "hips": _Bone(0.27, 0.07, 0.008),
    "shoulders": _Bone(0.39, 0.07, 0.02),
}
_ONLY_A_HABIT = 6
"""The most that an unusual posture can cost."""


def off(departure: Array, spread: float) -> Array:
    """Half the square for a small departure, and less for a large one: no marker set is quite as expected."""
    return 4 * np.log1p((departure / spread) ** 2 / 8)


def under(values: Array, least: float, spread: float) -> Array:
    """Nothing, for a value of at least `least`."""
    return off(np.minimum(values - least, 0), spread)


def bone(spans: Spans, name: str) -> Array:
    """(markers, markers): for the two being that bone's ends."""
    usual = _BONES[name]
    costs = ((spans.usual - usual.length) / usual.spread) ** 2 / 2 + off(spans.stretch, usual.stretch)
    np.fill_diagonal(costs, np.inf)
    return costs


def not_an_ankle(spans: Spans, shins: Array) -> Array:
    """(knee, ankle): for other markers that move with the ankle, and lie beyond a foot's reach or just above it.

    `shins` are the costs of the bones, which rule most pairs out already.
    """
    knees, ankles = np.nonzero(shins < 8)
    lengths = spans.usual[knees, ankles, None]
    beyond = (spans.squares[knees] - spans.squares[ankles] - spans.squares[knees, ankles, None]) / (2 * lengths)
    attached = (spans.stretch[ankles] < 0.04) & (spans.usual[ankles] < 0.7)
    above = attached & (spans.usual[knees] < lengths - 0.02) & (spans.usual[ankles] < 0.18)
    costs = np.zeros_like(spans.usual)
    costs[knees, ankles] = np.minimum(np.sum(attached & (beyond > 0.24), axis=1), 3) + 0.7 * above.any(axis=1)
    return costs


def shins(spans: Spans, knees: Pair, ankles: Pair) -> Array:
    """They are alike, and further apart at times than two rows of markers on one leg would be."""
    knee_gap, ankle_gap = (spans.usual[pair] + 2 * spans.stretch[pair] for pair in (knees, ankles))
    return _unlike(spans, knees, ankles, 0.02) + under(knee_gap, 0.19, 0.03) + under(ankle_gap, 0.16, 0.03)


def legs(spans: Spans, hips: Pair, knees: Pair, ankles: Pair) -> Array:
    """Each leg hangs under its own hip."""
    knee_gap, ankle_gap = _gap_along(spans, hips, knees), _gap_along(spans, hips, ankles)
    crossed = under(knee_gap, 0.17, 0.04) + under(ankle_gap, 0.08, 0.08)
    askew = 2 * abs(1 - knee_gap / np.sqrt(spans.squares[knees])) + off(_aside(spans, hips, knees), 0.07)
    folded = under(_shorter(spans, hips, ankles), 0.65, 0.12)
    return _unlike(spans, hips, knees, 0.025) + crossed + askew + folded + _not_standing(spans, hips, ankles)


def _not_standing(spans: Spans, hips: Pair, ankles: Pair) -> Array:
    """People mostly stand along one of the axes, with nothing far below their feet."""
    upward = (spans.offsets[hips[0], ankles[0]] + spans.offsets[hips[1], ankles[1]]) / 2
    both_ways = np.hstack([upward, -upward])
    axis = both_ways.argmax(axis=1)
    leaning = under(both_ways.max(axis=1) / np.maximum(length(upward), 0.3), 0.97, 0.06)
    above_lowest = np.hstack([spans.offsets.max(axis=1), -spans.offsets.min(axis=1)])
    lower, higher = np.sort([above_lowest[ankle, axis] for ankle in ankles], axis=0)
    in_the_air = under(-lower, -0.12, 0.08) + under(-higher, -0.2, 0.15)
    # A body upside down has two legs too. Where an axis really points down, the floor is still near its zero.
    feet, pelvis = (abs(spans.places[pair[0], axis % 3]) for pair in (ankles, hips))
    upside_down = (axis > 2) * np.where(feet < pelvis, 1, _ONLY_A_HABIT)
    return np.asarray(np.minimum(leaning + in_the_air, _ONLY_A_HABIT) + upside_down)


def trunk(spans: Spans, shoulders: Pair, hips: Pair) -> Array:
    """The shoulders lie across the trunk as the hips do."""
    twisted = under(_gap_along(spans, shoulders, hips) / np.maximum(spans.usual[hips], 0.01), 0.95, 0.07)
    return _unlike(spans, hips, shoulders, 0.035) + twisted + off(_aside(spans, shoulders, hips), 0.04)


def trunk_on_legs(spans: Spans, shoulders: Pair, hips: Pair, ankles: Pair) -> Array:
    """It mostly points away from the feet."""
    onward = np.mean([spans.dot((ankles[side], hips[side]), (hips[side], shoulders[side])) for side in (0, 1)], axis=0)
    return trunk(spans, shoulders, hips) + np.minimum(under(onward, 0.35, 0.12), _ONLY_A_HABIT)


def upper_arms(spans: Spans, elbows: Pair, shoulders: Pair) -> Array:
    """The elbows are mostly outside the trunk."""
    return _unlike(spans, shoulders, elbows, 0.02) + under(_gap_along(spans, shoulders, elbows), 0.45, 0.07)


def forearms(spans: Spans, wrists: Pair, elbows: Pair) -> Array:
    return _unlike(spans, elbows, wrists, 0.02) + under(spans.usual[elbows], 0.35, 0.07)


def arms(spans: Spans, wrists: Pair, elbows: Pair, shoulders: Pair) -> Array:
    """They aren't folded right up, and it is the elbow, not the wrist, that keeps its distance from the shoulder."""
    looser = sum(
        spans.stretch[top, end] - spans.stretch[top, hinge]
        for top, hinge, end in zip(shoulders, elbows, wrists, strict=True)
    )
    return under(_shorter(spans, shoulders, wrists), 0.35, 0.07) + under(np.asarray(looser), 0, 0.008)


def _unlike(spans: Spans, tops: Pair, ends: Pair, spread: float) -> Array:
    """For a bone that is longer on one side."""
    return off(spans.usual[tops[0], ends[0]] - spans.usual[tops[1], ends[1]], spread)


def _shorter(spans: Spans, tops: Pair, ends: Pair) -> Array:
    return np.minimum(spans.usual[tops[0], ends[0]], spans.usual[tops[1], ends[1]])


def _gap_along(spans: Spans, girdle: Pair, pair: Pair) -> Array:
    """How far apart a pair is, along the line of the hips or shoulders. Negative if it is crossed."""
    return spans.dot(girdle, pair) / np.maximum(spans.usual[girdle], 0.01)


def _aside(spans: Spans, girdle: Pair, pair: Pair) -> Array:
    """How far the middle of a pair is to one side of the middle of the hips or shoulders."""
    return (_gap_along(spans, girdle, (girdle[0], pair[0])) + _gap_along(spans, girdle, (girdle[1], pair[1]))) / 2
