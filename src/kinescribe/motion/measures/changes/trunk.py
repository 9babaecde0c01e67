"""How the trunk leans and twists, and the head turns. Angles are in degrees."""

from collections.abc import Iterator

import numpy as np

from kinescribe.motion.kinematics.geometry import (
    across,
    face_direction,
    has_face,
    runs,
    smoothed,
    stance,
    trunk,
    turned,
    unit,
)
from kinescribe.motion.kinematics.joints import SHOULDERS, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.measures.changes.change import RETURNING, Change, side_of, steady_facing, swings
from kinescribe.motion.measures.signals import head_angles

_SMALLEST, _LARGE = 6, 42
_SMALLEST_FOR_THE_HEAD = 10


def changes(positions: Array) -> Iterator[Change]:
    left, up, ahead = smoothed(turned(unit(trunk(positions)), -steady_facing(positions)), 0.04).T
    # Once a body is down, its lean is told as its posture.
    is_afoot = (stance(positions)[:, 1] > 0.3) & (up > -0.5)
    for first, stop in runs(is_afoot):
        own = slice(first, stop)
        yield from _leans(np.degrees(np.arctan2(ahead[own], up[own])), first)
        yield from _tilts(np.degrees(np.arcsin(left[own].clip(-1, 1))), first)
    if is_afoot.all():
        yield from _twists(positions)
    if has_face(positions):
        yield from _head(positions)


def _slightly(degrees: float) -> str:
    return "slightly " * (abs(degrees) < 16)


def _leans(angles: Array, first: int) -> Iterator[Change]:
    for start, stop, before, after in swings(angles, _SMALLEST):
        span, size = (first + start, first + stop), abs(after - before) / _LARGE
        if abs(after - angles[0]) < 0.4 * abs(after - before) or abs(after) < 0.5 * abs(before):
            if abs(after) < 20 < abs(before):
                yield Change(*span, "trunk", "straighten", "up", RETURNING * size, True)
        elif after > max(before, 8):
            verb = "bend" if after > 50 else "lean"
            yield Change(*span, "trunk", verb, f"{_slightly(after - before)}forward", size, True)
        elif after < min(before, -4):
            yield Change(*span, "trunk", "lean", f"{_slightly(after - before)}back", 1.2 * size, True)


def _tilts(angles: Array, first: int) -> Iterator[Change]:
    found = list(swings(angles, _SMALLEST))
    if len(found) > 3:
        size = float(median([abs(after - before) for _, _, before, after in found])) / _LARGE
        yield Change(first + found[0][0], first + found[-1][1], "trunk", "sway", "from side to side", 1.5 * size)
        return
    for start, stop, before, after in found:
        if abs(after) > _SMALLEST and (after - before) * after > 0:
            words = f"{_slightly(after - before)}to the {side_of(after)}"
            yield Change(first + start, first + stop, "trunk", "lean", words, abs(after - before) / _LARGE)


def _bearing(directions: Array) -> Array:
    return smoothed(np.degrees(np.unwrap(np.arctan2(directions[:, 0], directions[:, 2]))), 0.04)


def _twists(positions: Array) -> Iterator[Change]:
    """Turns of the shoulders that come back. One that stays is a turn of the whole body."""
    angles = _bearing(across(positions, SHOULDERS))
    angles -= angles[0]
    if abs(angles[-1]) > 50 or np.ptp(angles) > 200:
        return
    for start, stop, before, after in swings(angles, 14):
        if abs(after) > 14 and (after - before) * after > 0:
            words = f"{_slightly((after - before) / 2)}to the {side_of(after)}"
            yield Change(start, stop, "trunk", "twist", words, min(abs(after - before) / 95, 0.9), True)


def _head(positions: Array) -> Iterator[Change]:
    """A head that keeps still while the chest turns under it hasn't moved, so it must move in the room too."""
    on_chest, face = smoothed(head_angles(positions), 0.04), face_direction(positions)
    in_room = np.column_stack([_bearing(face), np.degrees(np.arcsin(face[:, 1].clip(-1, 1)))])
    for axis, to_and_fro in enumerate(("from side to side", "up and down")):
        found = [
            (start, stop, before, after)
            for start, stop, before, after in swings(on_chest[:, axis], _SMALLEST_FOR_THE_HEAD)
            if (in_room[stop - 1, axis] - in_room[start, axis]) / (after - before) > 0.5
        ]
        sizes = [min(abs(after - before) / 75, 0.7) for _, _, before, after in found]
        if len(found) > 3:
            yield Change(found[0][0], found[-1][1], "head", "move", f"the head {to_and_fro}", 0.1 + 0.8 * max(sizes))
            continue
        for (start, stop, before, after), size in zip(found, sizes, strict=True):
            if (away := after - on_chest[0, axis]) * (after - before) > 0 and abs(away) >= _SMALLEST_FOR_THE_HEAD:
                way = f"to the {side_of(away)}" if axis == 0 else "back" if away > 0 else "down"
                yield Change(start, stop, "head", ("turn", "tip")[axis], f"the head {way}", size)
