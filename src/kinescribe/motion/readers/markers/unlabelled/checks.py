"""Whether a figure is a person. The search finds one in nearly any cloud, so this asks for what it didn't look for."""

import numpy as np

from kinescribe.motion.kinematics.geometry import length, unit
from kinescribe.motion.readers.markers.unlabelled.figure import Figure
from kinescribe.motion.readers.markers.unlabelled.parts import foot, pelvis_corners
from kinescribe.motion.readers.markers.unlabelled.segments import ends_of
from kinescribe.motion.readers.markers.unlabelled.sides import facing, leg_facing

_LEG_METRES = (0.25, 1.4)
# The most that parts of a figure may cost. True ones mostly cost about half as much.
_WORST_SHOULDERS, _WORST_ARMS, _WORST_LEGS, _WORST_BODY = 9, 11, 20, 21
_TWIN_TOLERANCE = 0.035


def without_doubtful_arms(figure: Figure) -> Figure:
    """Good legs are still a lower body."""
    if not figure.has("knee"):
        return figure
    if figure.costs.get("shoulder", 0) > _WORST_SHOULDERS:
        return figure.without("shoulder", "elbow", "wrist")
    if figure.costs.get("elbow", 0) + figure.costs.get("wrist", 0) > _WORST_ARMS or _lacks_an_arm(figure):
        return figure.without("elbow", "wrist")
    return figure


def _lacks_an_arm(figure: Figure) -> bool:
    """If just one has markers, the search makes up the other from those on the trunk."""
    if not figure.has("wrist"):
        return False
    spine = unit(figure.middle("shoulder") - figure.middle("hip"))[:, None]
    from_spine = length(np.cross(figure.track("elbow") - figure.middle("shoulder")[:, None], spine))
    aside = abs(figure.along(figure.across, figure.middle("shoulder"))[figure.pairs["elbow"]])
    fewer, more = sorted(len(figure.riders(("upper arm", side), ("forearm", side))) for side in (0, 1))
    is_on_the_trunk = (aside < 0.16) & ~(from_spine > 0.3).any(axis=0)
    is_on_the_trunk |= figure.fits["pelvis", None][figure.pairs["elbow"]] > 2.5
    return bool(is_on_the_trunk.any()) or more > 2 * fewer + 1


def fits_its_labels(figure: Figure) -> bool:
    """Labels have vouched for the person, so only the joints that they didn't name are in question."""
    limb = ("knee", "hip") if figure.has("knee") else ("elbow", "shoulder")
    return sum(figure.costs[joint] for joint in limb) < (_WORST_LEGS if figure.has("knee") else _WORST_ARMS)


def is_a_person(figure: Figure, metres_per_unit: float | None) -> bool:
    """The fewer limbs it has, and the less they move, the more else it has to show."""
    if not (figure.has("hip") and _is_life_size(figure, metres_per_unit) and _is_ever_upright(figure)):
        return False
    front = facing(figure)
    ahead = np.sign(front) * figure.ahead
    has_pelvis = pelvis_corners(figure, ahead) is not None
    if not figure.has("knee"):
        return has_pelvis and abs(front) > 0.25 and _is_tidy_and_moves(figure)
    legs_agree = all(leg_facing(figure, side) * np.sign(front) > 0.05 for side in (0, 1))
    if not legs_agree or sum(figure.costs.values()) > _WORST_BODY:
        return False
    if not has_pelvis:  # its points may be the joints' centres, unless its pelvis is back to front
        is_reversed = pelvis_corners(figure, -ahead) is not None
        return figure.has("wrist") and not is_reversed and abs(front) > 0.3 and _is_tidy_and_moves(figure)
    # Many marker sets are lopsided on purpose, so that software can tell the sides apart.
    if abs(front) < 0.5 or _share_with_twins(figure) < (0.3 if _moves(figure) else 0.5):
        return False
    return _share_astray(figure) < 0.3 if figure.has("wrist") else _has_feet(figure) and not _has_a_level_back(figure)


def _is_tidy_and_moves(figure: Figure) -> bool:
    return _moves(figure) and _share_with_twins(figure) > 0.7 and _share_astray(figure) < 0.15


def _share_astray(figure: Figure) -> float:
    return len(figure.riders(None)) / len(figure.segments)


def _is_life_size(figure: Figure, metres_per_unit: float | None) -> bool:
    """Exporters mix up metres and millimetres."""
    if metres_per_unit is None:
        return True
    leg = figure.spans.unit * metres_per_unit
    return any(_LEG_METRES[0] < leg * slip < _LEG_METRES[1] for slip in (1, 1e3, 1e-3))


def _is_ever_upright(figure: Figure) -> bool:
    """With shins and trunk along one axis, standing or seated, for a part of the take."""
    parts = [(top, end) for top, end in (("knee", "ankle"), ("shoulder", "hip")) if figure.has(top)]
    lines = np.array([unit(figure.middle(top) - figure.middle(end)) for top, end in parts])
    lowest, top = (abs(figure.spans.places[figure.at(joint, 0)]) for joint in (parts[0][1], parts[-1][0]))
    upward, downward = ((sign * lines > 0.65).all(axis=0).mean(axis=0) > 0.1 for sign in (1, -1))
    return bool((upward | (downward & (lowest < top))).any())  # an axis may point down from the floor


def _moves(figure: Figure) -> bool:
    """Whether any limb does, as nothing on a rigid thing or a face would."""
    joints = np.concatenate([*figure.pairs.values()])
    return bool(figure.spans.stretch[np.ix_(joints, joints)].max() > 0.04)


def _share_with_twins(figure: Figure) -> float:
    """Of the markers between the joints: those with another in the same place on the other side, or on the midline."""
    usual, at_joints, verdicts = figure.spans.usual, np.concatenate([*figure.pairs.values()]), []
    for marker, segment in enumerate(figure.segments):
        if segment is not None and marker not in at_joints:
            name, side = segment
            ends = np.array([figure.pairs[joint] for joint in ends_of(name) if figure.has(joint)])
            sides = [0, 1] if side is None else [side]
            own, mirrored = ends[:, sides].ravel(), ends[:, ::-1][:, sides].ravel()
            verdicts.append(abs(usual[:, mirrored] - usual[marker, own]).max(axis=1).min() < _TWIN_TOLERANCE)
    return float(np.mean(verdicts)) if verdicts else 1.0


def _has_feet(figure: Figure) -> bool:
    """They stick out from the shins, as hands don't from two hanging arms."""
    for side in (0, 1):
        knee, ankle = (figure.track(joint)[:, side] for joint in ("knee", "ankle"))
        if np.ptp(figure.along(np.cross(unit(ankle - knee), figure.across), ankle)[foot(figure, side)]) < 0.11:
            return False
    return True


def _has_a_level_back(figure: Figure) -> bool:
    """An animal's hind legs carry markers that lie far out from the pelvis, and not above it."""
    pelvis, spans = figure.middle("hip"), figure.spans
    height, across, ahead = (figure.along(axis, pelvis) for axis in (figure.up, figure.across, figure.ahead))
    carried = spans.stretch[figure.pairs["hip"]].mean(axis=0) < 0.06
    far_out = length(np.column_stack([across, ahead])) > np.maximum(0.5, height)
    return np.sum((carried & far_out & (height > -0.5))[figure.riders(None)]) >= 2
