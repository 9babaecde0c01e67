"""Changes of posture, and what the legs do: lifts, dips, springs, steps and turns."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kinescribe.motion.kinematics.features import SHINS, THIGHS, TRUNK, bones
from kinescribe.motion.kinematics.geometry import chest_normal, length, middle, smoothed, turned, unit
from kinescribe.motion.kinematics.joints import ANKLES, FPS, HIPS, SIDES, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.measures.changes.change import RETURNING, Change, moving_part, side_of, steady_facing, swings
from kinescribe.motion.measures.posture import is_stretched_out, way_of_lying
from kinescribe.motion.measures.signals import clearance, leg_lifts, relative_stature
from kinescribe.motion.measures.travel import turned_so_far

# From the highest to the lowest: the words for being so, for coming down to it, and for rising to it.
_POSTURES = (
    ("standing", "", "rise to the feet"),
    ("crouching", "crouch", "rise to a crouch"),
    ("on one knee", "drop to one knee", "rise to one knee"),
    ("on both knees", "drop to both knees", "rise to both knees"),
    ("sitting", "sink to a sitting position", "sit upright"),
    ("on all fours", "go down on all fours", "rise to all fours"),
    ("lying on one side", "go down onto one side", "roll onto one side"),
    ("lying on the back", "go down onto the back", "roll onto the back"),
    ("lying face down", "go down onto the stomach", "roll onto the stomach"),
    ("upside down", "turn upside down", ""),
)
(_STANDING, _CROUCHING, _ONE_KNEE, _BOTH_KNEES, _SITTING, _ALL_FOURS, _ON_THE_SIDE, _ON_THE_BACK, _FACE_DOWN) = range(9)
_UPSIDE_DOWN, _NONE = 9, -1
_SHORTEST_POSTURE = FPS // 6


def _postures(positions: Array) -> Array:
    """Each frame's row of the table, going by the bones' directions, so that proportions don't matter."""
    directions = unit(bones(positions))
    up, thighs, shins = directions[:, TRUNK, 1], directions[:, THIGHS, 1], directions[:, SHINS, 1]
    knees, ankles, chest = -thighs / 2, -(thighs + shins) / 2, chest_normal(positions)[:, 1]
    pelvis = np.maximum(knees, ankles).max(axis=1)  # its height above the legs' lowest joint
    is_knee_down = (pelvis[:, None] - knees < 0.1) & (thighs < -0.45) & (shins > -0.4)
    is_level = (abs(up) < 0.4) & (pelvis < 0.25)
    feet_from_chest = (directions[:, THIGHS] + directions[:, SHINS]).mean(axis=1) / 2 - 0.25 * directions[:, TRUNK]
    is_over_the_feet = length(feet_from_chest[:, ::2]) < 0.33
    conditions = {
        _UPSIDE_DOWN: (up < -0.6) & (pelvis < 0.4),
        _ON_THE_BACK: is_level & (chest > 0.5),
        _FACE_DOWN: is_level & (chest < -0.5),
        _ON_THE_SIDE: is_level,
        _ALL_FOURS: is_knee_down.all(axis=1) & (abs(up) < 0.45) & (chest < 0),
        _BOTH_KNEES: is_knee_down.all(axis=1) & (up > 0),
        _ONE_KNEE: is_knee_down.any(axis=1) & (thighs.max(axis=1) > -0.5) & (shins.min(axis=1) < -0.6) & (up > 0),
        _SITTING: (up > 0.5)
        & (thighs.min(axis=1) > -0.35)
        & ((pelvis < 0.2) | ((up > 0.93) & (shins.max(axis=1) < -0.8))),
        _CROUCHING: (pelvis < 0.7) & (shins.min(axis=1) < -0.45) & (up > 0) & is_over_the_feet,
        _STANDING: (pelvis > 0.78) & (up > -0.2),
    }
    return np.select(list(conditions.values()), list(conditions), _NONE)


def posture_throughout(positions: Array) -> str | None:
    """The words for a posture that is kept all the while."""
    if is_stretched_out(positions):  # whatever the legs do, as a swimmer's
        return f"lying {way_of_lying(positions)}"
    rows = _postures(positions)
    usual = int(median(rows))
    return _POSTURES[usual][0] if usual != _NONE and np.mean(rows == usual) > 0.9 else None


def changes(positions: Array, path_is_known: bool) -> Iterator[Change]:
    rows = _postures(positions)
    feet = clearance(positions)
    is_aloft = (feet > feet.min() + 0.25) & path_is_known & (rows <= _SITTING)
    rows[is_aloft] = _NONE  # legs that are tucked in the air aren't crouching
    settled = list(_posture_changes(rows, relative_stature(positions)))
    if path_is_known and rows.max() < _ALL_FOURS and np.ptp(middle(positions, HIPS)[:, 1]) < 0.1 < np.ptp(feet):
        settled = []  # the feet came up to the body, as in a jump that a game's physics will lift
    yield from settled
    if np.isin(rows, (_STANDING, _CROUCHING, _NONE)).mean() > 0.8:
        yield from _lifts(positions, rows)
        yield from _turns(positions)
        if not settled and not is_aloft.any():
            yield from _dips(positions)
        if path_is_known:
            yield from _springs(positions)
            yield from _steps(positions, 0.8 if settled else 0.3)  # kneeling or sitting shifts the body too


def _posture_changes(rows: Array, heights: Array) -> Iterator[Change]:
    """`heights` are the shoulders', as a share of what they would be standing."""
    edges = [0, *(np.flatnonzero(np.diff(rows)) + 1).tolist(), len(rows)]
    kept = [
        (start, stop, int(rows[start]))
        for start, stop in pairwise(edges)
        if rows[start] != _NONE and (stop - start >= _SHORTEST_POSTURE or start == 0 or stop == len(rows))
    ]
    # A crouch on the way to the floor, or up from it, is no posture of its own.
    kept = [
        (start, stop, row)
        for at, (start, stop, row) in enumerate(kept)
        if at in (0, len(kept) - 1)
        or stop - start > 0.6 * FPS
        or (row - kept[at - 1][2]) * (kept[at + 1][2] - row) <= 0
    ]
    for (first, left, before), (reached, last, after) in pairwise(kept):
        has_rolled = min(before, after) >= _ON_THE_SIDE and max(before, after) < _UPSIDE_DOWN
        if before == after or (np.ptp(heights[first:last]) < 0.13 and not has_rolled):  # it only crossed a threshold
            continue
        verb, _, rest = _POSTURES[after][2 if after < before or has_rolled else 1].partition(" ")
        if (before, after) == (_CROUCHING, _STANDING):
            verb, rest = "rise", ""
        size = (1.2 + 0.15 * abs(after - before)) * (RETURNING if after == kept[0][2] else 1)
        span = max(left - _SHORTEST_POSTURE, 0), min(reached + _SHORTEST_POSTURE, len(rows))
        yield Change(*span, "legs", verb, rest, size, says_all=max(before, after) >= _ALL_FOURS)


def _lifts(positions: Array, rows: Array) -> Iterator[Change]:
    directions = turned(unit(bones(positions)), -steady_facing(positions))
    for side, lifts in enumerate(smoothed(leg_lifts(positions), 0.04).T):
        for start, stop, before, after in swings(lifts, 0.14):
            thigh, shin = directions[stop - 1, THIGHS][side], directions[stop - 1, SHINS][side]
            ankles = positions[stop - 1, ANKLES, 1]
            if after < before or rows[stop - 1] > _CROUCHING or ankles[side] - ankles[1 - side] < 0.15:
                continue
            left, _, ahead = thigh + shin
            if thigh @ shin > 0.7:
                way = "out to the side" if abs(left) > abs(ahead) else "forward" if ahead > 0 else "back"
                verb, rest = "swing", f"the {SIDES[side]} leg {way}"
            else:
                verb, rest = "lift", f"the {SIDES[side]} {'knee' if thigh[1] > -0.6 else 'foot'}"
            yield Change(start, stop, "legs", verb, rest, 0.2 + 1.8 * (after - before), verb == "swing")


def _dips(positions: Array) -> Iterator[Change]:
    heights = smoothed(middle(positions, HIPS)[:, 1] - clearance(positions), 0.04)
    for start, stop, before, after in swings(heights, 0.04):
        if after < min(before, heights[0] - 0.04):
            yield Change(start, stop, "legs", "dip", "at the knees", 3.5 * (before - after))


def _springs(positions: Array) -> Iterator[Change]:
    """Rises and falls of the whole body, with the feet and the pelvis together."""
    pelvis = middle(positions, HIPS)[:, 1]
    for start, stop, before, after in swings(smoothed(clearance(positions), 0.03), 0.15):
        rise = after - before
        if (pelvis[stop - 1] - pelvis[start]) / rise > 0.5:
            is_quick = abs(rise) * FPS / (stop - start) > 0.7
            if rise > 0:
                yield Change(
                    start, stop, "legs", *(("spring", "into the air") if is_quick else ("move", "up")), 1 + rise
                )
            elif start < 3:
                yield Change(start, stop, "legs", "drop" if is_quick else "move", "down", 1 - rise)


def _steps(positions: Array, least: float) -> Iterator[Change]:
    """The way to the furthest that two of the pelvis and the feet get from their first place. A kick moves only one."""
    points = np.concatenate([positions[:, ANKLES], middle(positions, HIPS)[:, None]], axis=1)
    path = median((points - points[0]).swapaxes(0, 1)) * [1, 0, 1]
    furthest = int(length(path).argmax())
    if (far := float(length(path[furthest]))) < least:
        return
    start, stop = moving_part(length(path[: furthest + 1]))
    facing = steady_facing(positions)[start:stop]
    left, _, ahead = turned(path[[furthest]], -median(facing)[None])[0]
    if np.ptp(facing) < 1.6:
        way = f"to the {side_of(left)}" if abs(left) > abs(ahead) else "forward" if ahead > 0 else "backward"
        yield Change(start, stop, "legs", "move", way, min(0.3 + 0.7 * far, 1.4), True)


def _turns(positions: Array) -> Iterator[Change]:
    angles = turned_so_far(positions)
    for start, stop, before, after in swings(angles, 50):
        degrees, way = abs(after - before), side_of(after - before)
        if degrees > 270:
            yield Change(start, stop, "legs", "spin", f"round to the {way}", 2, True)
        elif (abs(angles[-1]) > 50 and (after - before) * angles[-1] > 0) or degrees > 150:
            yield Change(start, stop, "legs", "turn", f"{'around ' * (degrees > 150)}to the {way}", degrees / 100, True)
