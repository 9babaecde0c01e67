"""Where the hands go, and where they are held. Lengths are in arms, so that a cartoon measures as an adult does."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kinescribe.motion.body.halves import arm_length
from kinescribe.motion.kinematics.geometry import chest_axes, length, middle, smoothed, turned, unit
from kinescribe.motion.kinematics.joints import FPS, HIPS, SHOULDERS, SIDES, WRISTS, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.measures.changes.change import RETURNING, Change, moving_part, steady_facing
from kinescribe.motion.measures.signals import turning_points

_QUICK = 4.2  # arms a second; a longer way is gone faster at the same effort
_SMALLEST = 0.16
_ALIKE = 0.33  # hands that mirror each other to within this share of their range move as one
# For each place: the slow verb, the quick verb, the words for going there, and those for being held there.
_WORDS = {
    "overhead": ("raise", "throw", "{arm} overhead", "{arm} overhead"),
    "head": ("bring", "bring", "{hand} up to the head", "{hand} by the head"),
    "raised": ("raise", "raise", "{hand} above the shoulder{s}", "{hand} raised"),
    "ahead": ("reach", "thrust", "{arm} forward", "{arm} out in front"),
    "side": ("stretch", "swing", "{arm} out to the side{s}", "{arm} out to the side{s}"),
    "across": ("bring", "sweep", "{arm} across the body", "{arm} across the body"),
    "behind": ("draw", "swing", "{arm} back", "{arm} drawn back"),
    "chest": ("bring", "bring", "{hand} in front of the chest", "{hand} in front of the chest"),
    "waist": ("bring", "bring", "{hand} in front of the waist", "{hand} in front of the waist"),
    "out": ("stretch", "thrust", "{arm} out", "{arm} held out"),
    "wide": ("move", "swing", "{arm} away from the body", "{arm} away from the body"),
    "down": ("lower", "swing", "{arm}", ""),
}
_FLAT = ("overhead", "raised", "side", "down", "wide")
"""The places that a picture shows."""
_STRIKING = ("overhead", "head", "ahead", "out")
"""A hand that gets to one of these is worth telling of, however short its way."""
_WAYS = (("outward", "inward"), ("up", "down"), ("forward", "back"))
_TO_AND_FRO = ("from side to side", "up and down", "back and forth")


def _hands(positions: Array) -> Array:
    """Each wrist from its shoulder, as (outward, up, ahead). For a body that is far from upright, up is the trunk's."""
    wrists, axes = positions[:, WRISTS] - positions[:, SHOULDERS], chest_axes(positions)
    upright = np.interp(axes[:, 1, 1], [0.2, 0.55], [0, 1])[:, None, None]
    seen = upright * turned(wrists, -steady_facing(positions)) + (1 - upright) * (wrists @ axes.swapaxes(1, 2))
    return smoothed(seen * np.array([[1, 1, 1], [-1, 1, 1]]) / arm_length(positions), 0.03)


def _place(hand: Array, half_width: float) -> str | None:
    out, up, ahead = hand.tolist()
    if up > 0.62:
        return "overhead"
    if up > 0.08 and out < 0.12 and out > -half_width - 0.15 and -0.25 < ahead < 0.42:
        return "head"
    if np.hypot(out, ahead) > 0.76 and up > -0.5 and -45 < (bearing := np.degrees(np.arctan2(out, ahead))) < 125:
        return "ahead" if bearing < 32 else "out" if bearing < 58 else "side"
    if out < -half_width - 0.2:
        return "across"
    if up > 0.25:
        return "raised"
    if ahead < -0.45:
        return "behind"
    if ahead > 0.22 and out < 0.25 and up > -0.75:
        return "chest" if up > -0.45 else "waist"
    if out > 0.5:
        return "wide"
    return "down" if up < -0.7 else None


def _half_width(positions: Array) -> float:
    return float(length(positions[0, SHOULDERS.start] - middle(positions[:1], SHOULDERS)[0])) / arm_length(positions)


def _corners(path: Array, tolerance: float) -> list[int]:
    """The frames at which a path turns: the Ramer-Douglas-Peucker simplification."""
    corners, open_spans = [0, len(path) - 1], [(0, len(path) - 1)]
    while open_spans:
        first, last = open_spans.pop()
        points, chord = path[first : last + 1] - path[first], path[last] - path[first]
        off = length(points - np.clip(points @ chord / (chord @ chord + 1e-9), 0, 1)[:, None] * chord)
        if off.max() > tolerance:
            corners.append(corner := first + int(off.argmax()))
            open_spans += [(first, corner), (corner, last)]
    corners.sort()
    # A hand that sweeps on round an arc is still on its way.
    speeds = length(np.gradient(path, axis=0))
    ways = unit(np.diff(path[corners], axis=0))
    is_passing = [
        speeds[corner] > 0.45 * speeds[before:after].max() and ways[at] @ ways[at + 1] > -0.25
        for at, (before, corner, after) in enumerate(zip(corners, corners[1:], corners[2:], strict=False))
    ]
    return [corner for corner, passes in zip(corners, [False, *is_passing, False], strict=True) if not passes]


def _strokes(path: Array, half_width: float) -> Iterator[Change]:
    """One hand's changes, with {arm}, {hand} and {s} left to fill in."""
    extent = float(length(np.ptp(path, axis=0)))
    for first, last in pairwise(_corners(path, float(np.clip(0.33 * extent, 0.1, 0.62)))):
        shift = path[last] - path[first]
        if (size := float(length(shift))) < _SMALLEST:
            continue
        start, stop = (first + frame for frame in moving_part(length(path[first : last + 1] - path[first])))
        left, reached = _place(path[first], half_width), _place(path[last], half_width)
        is_quick = size * FPS / (stop - start) > _QUICK * max(size, 1) ** 0.5
        size *= 1.25 if is_quick else 1
        if left in ("overhead", "raised") and shift[1] < -0.8 and is_quick:
            yield Change(start, stop, "arms", "swing", "{arm} down" + " from overhead" * (left == "overhead"), size)
        elif reached == "down" and left != reached and shift[1] < -0.15:
            yield Change(start, stop, "arms", "lower", "{arm}", RETURNING * size)
        elif reached not in (None, left, "down") and size > 0.25:
            slow, quick, words, _ = _WORDS[reached]
            is_return = length(path[last] - path[0]) < 0.25 or (shift[1] < -0.3 and reached in ("waist", "wide"))
            size = RETURNING * size if is_return else max(size, 0.9 * (reached in _STRIKING))
            yield Change(start, stop, "arms", quick if is_quick else slow, words, size, reached not in _FLAT)
        else:
            axis = int(abs(shift).argmax())
            words = "{hand} " + "slightly " * (size < 0.35) + _WAYS[axis][int(shift[axis] < 0)]
            size *= RETURNING if length(path[last] - path[0]) < size / 2 else 0.55
            yield Change(start, stop, "arms", "move", words, size, axis == 2)


def _shaking(path: Array) -> Iterator[Change]:
    """A hand that goes to and fro at least twice, over less than the way from one place to another."""
    turns = [turning_points(path[:, axis], 0.1) for axis in range(3)]
    travelled = [abs(np.diff(path[points, axis])) for axis, points in enumerate(turns)]
    axis = int(np.argmax([np.sum(one[1:-1]) for one in travelled]))
    inner = turns[axis][1:-1]
    if len(inner) >= 4 and median(np.diff(inner)) < 0.5 * FPS and (swing := median(travelled[axis])) < 0.9:
        yield Change(inner[0], inner[-1], "arms", "move", "{hand} " + _TO_AND_FRO[axis], 0.45 + swing, axis == 2)


def _of_one_hand(path: Array, half_width: float) -> list[Change]:
    shaking = list(_shaking(path))
    strokes = _strokes(path, half_width)
    return shaking + [one for one in strokes if not any(own.start < one.start < own.stop for own in shaking)]


def _for(words: str, side: str) -> str:
    arm, hand = (f"both {part}s" if side == "both" else f"the {side} {part}" for part in ("arm", "hand"))
    return words.format(arm=arm, hand=hand, s="s" * (side == "both"))


def changes(positions: Array) -> Iterator[Change]:
    hands, half_width = _hands(positions), _half_width(positions)
    if length(hands[:, 0] - hands[:, 1]).max() < _ALIKE * length(np.ptp(hands, axis=0)).min():
        hands = hands.mean(axis=1, keepdims=True).repeat(2, axis=1)  # or a hair's breadth could word them differently
    left, right = (_of_one_hand(hands[:, side], half_width) for side in range(2))
    for one in left:
        overlapping = (other for other in right if min(one.stop, other.stop) >= max(one.start, other.start))
        if twin := next((other for other in overlapping if other.rest == one.rest), None):
            right.remove(twin)
            start, stop, size = min(one.start, twin.start), max(one.stop, twin.stop), 1.15 * max(one.size, twin.size)
            yield replace(one, start=start, stop=stop, rest=_for(one.rest, "both"), size=size)
        else:
            yield replace(one, rest=_for(one.rest, "left"))
    yield from (replace(one, rest=_for(one.rest, "right")) for one in right)


def held(positions: Array) -> str:
    """Where hands that hardly move are kept, as words to follow "with". Empty if they hang."""
    hands, half_width = _hands(positions), _half_width(positions)
    hips = length(positions[:, WRISTS] - positions[:, HIPS]) / arm_length(positions)
    places = []
    for side in range(2):
        hand = median(hands[:, side])
        place = _place(hand, half_width) if length(np.ptp(hands[:, side], axis=0)) < 0.4 else None
        is_akimbo = hips[:, side].max() < 0.35 and length(hand) < 0.8 and abs(hand[2]) < 0.22
        places.append("{hand} on the hip{s}" if is_akimbo else _WORDS[place][3] if place else "")
    if places[0] == places[1]:
        return _for(places[0], "both")
    return " and ".join(_for(words, side) for words, side in zip(places, SIDES, strict=True) if words)
