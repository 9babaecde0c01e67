"""All the markers of a figure's feet, legs and pelvis, where the search chose one a joint. Lengths are in legs."""

from itertools import combinations_with_replacement, permutations

import numpy as np

from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.readers.markers.unlabelled.costs import off, under
from kinescribe.motion.readers.markers.unlabelled.figure import Figure

_MOST_ON_A_PELVIS = 14
_WORST_PELVIS = 9
_AT_KNEE = (0.48, 0.58)
"""Of the way from the pelvis to the foot."""


def foot(figure: Figure, side: int) -> Array:
    """The markers from the ankle down, first the one that keeps closest to the knee."""
    knees, ankles, spans = figure.pairs["knee"], figure.pairs["ankle"], figure.spans
    shins = np.minimum(spans.usual[knees, ankles], 0.47)[:, None]  # any longer, and the search took a toe for the ankle
    near = (spans.usual[ankles] < 0.3) & (spans.stretch[ankles] < 0.03) & (spans.usual[knees] > shins - 0.11)
    on_feet = np.union1d(ankles, np.flatnonzero(near.any(axis=0)))
    own = on_feet[(_sides_of_feet(figure, on_feet) == side) & near[side, on_feet]]
    markers = np.union1d([ankles[side]], own)
    return markers[np.argsort((spans.usual + 3 * spans.stretch)[knees[side], markers])]


def _sides_of_feet(figure: Figure, markers: Array) -> Array:
    """Feet that move keep their own markers' distances. Still ones may be side by side, or one before the other."""
    ankles, spans = figure.pairs["ankle"], figure.spans
    aside = figure.along(figure.across, figure.middle("ankle"))[markers]
    splits = [table[np.ix_(ankles, markers)].argmin(axis=0) for table in (spans.stretch, spans.usual)]
    splits.append(np.where(aside > aside.mean(), 0, 1))
    apart = (spans.usual + 10 * spans.stretch)[np.ix_(markers, markers)]
    return np.asarray(min(splits, key=lambda sides: apart[sides[:, None] == sides].sum()))


def along_leg(figure: Figure, side: int) -> tuple[Array, Array]:
    """The markers of the thigh and the shank, and each one's share of the way from the hip to the foot."""
    hip, on_foot, usual = figure.at("hip", side), foot(figure, side), figure.spans.usual
    markers = np.union1d(figure.riders(("thigh", side), ("shank", side)), [figure.at("knee", side)]).astype(int)
    markers = np.setdiff1d(markers, [hip, *on_foot])
    return markers, usual[hip, markers] / (usual[hip, markers] + usual[markers, on_foot[0]])


def knee_marker(figure: Figure, side: int) -> int | None:
    """None if clusters on the thigh and the shank are all that the leg has. The search may have chosen a low one."""
    chosen, (markers, way_down) = figure.at("knee", side), along_leg(figure, side)
    if not np.any(way_down[markers == chosen] > _AT_KNEE[1]):
        return chosen
    if np.any((way_down > _AT_KNEE[0]) & (way_down < _AT_KNEE[1])):
        return int(markers[abs(way_down - np.mean(_AT_KNEE)).argmin()])
    return None if min(np.sum(way_down < 0.5), np.sum(way_down > 0.5)) >= 3 else chosen


def girdle(figure: Figure) -> Array:
    """The markers round the pelvis. Any high on the thighs are among them, if the legs hardly move."""
    hips, spans = figure.pairs["hip"], figure.spans
    level = abs(figure.along(figure.up, figure.middle("hip"))) < 0.2
    near = (spans.usual[hips].mean(axis=0) < 0.38) & (spans.stretch[hips].mean(axis=0) < 0.025)
    on_arms = figure.riders(("forearm", 0), ("forearm", 1))
    others = np.setdiff1d(np.flatnonzero(near & level), [*on_arms, *np.concatenate([*figure.pairs.values()])])
    return np.append(hips, others[:_MOST_ON_A_PELVIS])


def pelvis_corners(figure: Figure, ahead: Array) -> tuple[Array, Array] | None:
    """The pair of markers in front and the pair behind, which may be one marker twice. None if it has no depth."""
    members, middle, spans = girdle(figure), figure.middle("hip"), figure.spans
    aside, forward, height = (figure.along(axis, middle) for axis in (figure.across, ahead, figure.up))
    fronts = [(one, other) for one, other in permutations(members, 2) if aside[one] - aside[other] > 0.18]
    backs = list(combinations_with_replacement(members[np.argsort(-aside[members])], 2))
    if not fronts:
        return None
    front, back = np.array(fronts).T[:, :, None], np.array(backs).T[:, None]
    sides, diagonals = spans.usual[front, back], spans.usual[front, back[::-1]]
    depth, tilt = (along[front].mean(axis=0) - along[back].mean(axis=0) for along in (forward, height))
    lopsided = off(sides[0] - sides[1], 0.025) + off(diagonals[0] - diagonals[1], 0.025)
    shape = off(spans.usual[*front] - 0.3, 0.05) + off(depth - 0.23, 0.05) + off(tilt + 0.03, 0.05)
    stretch = off(spans.stretch[*front], 0.008) + off(spans.stretch[front, back].mean(axis=0), 0.008)
    narrows = under(spans.usual[*front] - spans.usual[*back], 0, 0.04)
    lone = 1.5 * (back[0] == back[1])  # one marker alone can't be lopsided, so it has less to show
    costs = np.where(depth > 0.1, lopsided + shape + stretch + narrows + lone, np.inf)
    row, column = np.unravel_index(costs.argmin(), costs.shape)
    return (np.array(fronts[row]), np.array(backs[column])) if costs.min() < _WORST_PELVIS else None
