"""Say where on the body a figure's markers sit, as their labels would have. Lengths are in legs."""

from itertools import combinations

import numpy as np

from kinescribe.motion.kinematics.geometry import dot, typical, unit
from kinescribe.motion.kinematics.joints import SIDES, Array
from kinescribe.motion.readers.markers.labelled.landmarks import Landmarks
from kinescribe.motion.readers.markers.unlabelled.figure import Figure
from kinescribe.motion.readers.markers.unlabelled.parts import along_leg, foot, knee_marker, pelvis_corners

_Places = dict[str, list[int]]
"""A landmark of one side to its markers, numbered within the figure."""


def landmarks_of(figure: Figure, ahead: Array) -> Landmarks:
    """Side 0 is the left. The points of a body whose pelvis is narrow and has no depth are its joints' centres."""
    corners = pelvis_corners(figure, ahead) if figure.has("hip") else None
    on_skin = corners is not None or (figure.has("knee") and figure.spans.usual[*figure.pairs["hip"]] > 0.33)
    landmarks: Landmarks = {}
    for side, name in enumerate(SIDES):
        places = {joint: [figure.at(joint, side)] for joint in figure.pairs}
        if on_skin:
            places = _pelvis(figure, side, corners) | _leg(figure, side, ahead) | _arm(figure, side)
        landmarks |= {(name, landmark): figure.spans.markers[own].tolist() for landmark, own in places.items()}
    return landmarks


def _pelvis(figure: Figure, side: int, corners: tuple[Array, Array] | None) -> _Places:
    if corners is None:
        return {"hip": [figure.at("hip", side)]}
    front, back = corners
    on_a_belt = figure.spans.usual[*back] > 0.55 * figure.spans.usual[*front]  # the bones behind are closer than that
    return {"front of waist" if on_a_belt else "front of pelvis": [front[side]], "back of pelvis": [back[side]]}


def _leg(figure: Figure, side: int, ahead: Array) -> _Places:
    if not figure.has("knee"):
        return {}
    markers, knee, usual = foot(figure, side), knee_marker(figure, side), figure.spans.usual
    ankle, (heel, toe) = int(markers[0]), _ends_of_foot(figure, side, ahead)
    above, way_down = along_leg(figure, side)
    if knee is None:
        thigh, shank = above[(way_down > 0.15) & (way_down < 0.5)], above[way_down > 0.5]
        return {"thigh": thigh.tolist(), "shank": shank.tolist(), "heel": [heel], "toe": [toe]}
    places = _hinge(figure, "knee", knee, [ankle], above)
    on_instep = usual[ankle, heel] > usual[ankle, toe]
    on_heel = ankle == heel and len(markers) > 2 and usual[knee, toe] - usual[knee, heel] < 0.04
    if usual[heel, toe] > 0.14 and (on_instep or on_heel):
        return places | {"heel": [heel], "toe": [toe]}
    hindfoot = markers[(usual[heel, markers] < usual[toe, markers]) & (markers != heel)]
    return places | _hinge(figure, "ankle", ankle, [knee], hindfoot)


def _ends_of_foot(figure: Figure, side: int, ahead: Array) -> tuple[int, int]:
    """The heel and the toe: the two markers that are furthest apart. Feet point ahead, and may be turned out."""
    markers = foot(figure, side)
    gaps = figure.spans.usual[np.ix_(markers, markers)]
    ends = markers[[*np.unravel_index(gaps.argmax(), gaps.shape)]]
    onward = figure.along(ahead + (0.5 - side) * figure.across - 0.3 * figure.up, figure.middle("ankle"))
    heel, toe = ends[np.argsort(onward[ends])]
    return int(heel), int(toe)


def _arm(figure: Figure, side: int) -> _Places:
    places = {"shoulder top": [figure.at("shoulder", side)]} if figure.has("shoulder") else {}
    if figure.has("wrist"):
        places["wrist"] = _wrist(figure, side)
        ends, near = (
            [figure.at("shoulder", side), places["wrist"][0]],
            figure.riders(("upper arm", side), ("forearm", side)),
        )
        places |= _hinge(figure, "elbow", figure.at("elbow", side), ends, near)
    return places


def _wrist(figure: Figure, side: int) -> list[int]:
    """The two markers that are level across the forearm's end. The search may have chosen one on the hand."""
    chosen, usual, stretch = figure.at("wrist", side), figure.spans.usual, figure.spans.stretch
    reach, markers = usual[figure.at("elbow", side)], figure.riders(("forearm", side), None)
    near = markers[(usual[chosen, markers] < 0.2) & (reach[markers] > 0.18)]
    pairs = [
        [int(one), int(other)]
        for one, other in combinations(near, 2)
        if abs(reach[one] - reach[other]) < 0.05 and 0.04 < usual[one, other] < 0.19 and stretch[one, other] < 0.012
    ]
    return min(pairs, key=lambda pair: abs(reach[pair].mean() - 0.27) + np.ptp(reach[pair]), default=[chosen])


def _hinge(figure: Figure, joint: str, marker: int, ends: list[int], near: Array) -> _Places:
    """The marker, and any of those `near` that is across the joint from it: as far as it is from the bones' `ends`.

    With both, it doesn't matter which is the outer one.
    """
    usual, poses = figure.spans.usual, figure.spans.poses
    level = abs(usual[ends] - usual[ends, marker, None]).max(axis=0) < 0.045
    fitting = level & (usual[marker] > 0.05) & (usual[marker] < 0.19) & (figure.spans.stretch[marker] < 0.012)
    opposite = [
        int(other)
        for other in near[fitting[near]]
        if joint == "elbow" or typical(abs(dot(unit(poses[:, marker] - poses[:, other]), figure.across))) > 0.6
    ]
    inner = {f"inner {joint}": [min(opposite, key=lambda other: abs(usual[marker, other] - 0.12))]} if opposite else {}
    return {f"outer {joint}": [marker]} | inner
