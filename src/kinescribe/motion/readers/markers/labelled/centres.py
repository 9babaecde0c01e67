"""Estimate the centres of the joints from markers on the skin."""

from itertools import product

import numpy as np

from kinescribe.motion.kinematics.geometry import dot, length, typical, unit
from kinescribe.motion.kinematics.joints import SIDES, Array
from kinescribe.motion.kinematics.quantiles import quantile
from kinescribe.motion.readers.markers.labelled.gaps import filled, local_axes

# From the middle of the two front markers to a hip: back, in pelvis depths; down and out, in their spacings.
# The first row is Harrington et al. 2007 for an adult; waist markers sit wider and further round.
_HIP_PLACE = {"front of pelvis": (0.30, 0.345, 0.36), "front of waist": (0.42, 0.36, 0.33)}
# From a marker on the outside of a joint to its centre, as a share of the bone above.
_INWARD = {"knee": 0.13, "ankle": 0.1, "elbow": 0.12}
_ABOVE = {"knee": "hip", "ankle": "knee", "elbow": "shoulder"}
_SHOULDER_DEPTH = 0.13  # of the distance between the two acromion markers


class _Markers:
    def __init__(self, points: Array, landmarks: dict[tuple[str, str], list[int]]) -> None:
        # Those of a static trial are often listed, and empty.
        seen = np.isfinite(points[..., 0]).mean(axis=0) > 0.05
        self.tracks = {
            key: [filled(points, marker) for marker in markers if seen[marker]]
            for key, markers in landmarks.items()
            if seen[markers].any()
        }
        for front in _HIP_PLACE:
            self._complete_pelvis(front, "back of pelvis")
            self._complete_pelvis("back of pelvis", front)

    def _complete_pelvis(self, lacking: str, whole: str) -> None:
        """A corner that was never seen is the mirror image of its partner."""
        present = [side for side in SIDES if (side, lacking) in self.tracks]
        if len(present) == 1 and (pair := self.pair(whole)):
            partner, normal = _middle(self.tracks[present[0], lacking]), unit(pair[0] - pair[1])
            image = partner - 2 * normal * dot(partner - (pair[0] + pair[1]) / 2, normal)[:, None]
            self.tracks[SIDES[present[0] == SIDES[0]], lacking] = [image]

    def at(self, side: str, landmark: str) -> Array | None:
        return _middle(self.tracks[side, landmark]) if (side, landmark) in self.tracks else None

    def pair(self, landmark: str) -> list[Array]:
        both = [track for side in SIDES if (track := self.at(side, landmark)) is not None]
        return both if len(both) == 2 else []


def estimate_joints(points: Array, landmarks: dict[tuple[str, str], list[int]]) -> dict[str, Array]:
    """Canonical joint to (frames, 3), for those that the markers allow. A lost marker is NaN on every axis."""
    markers = _Markers(points, landmarks)
    hips = _hips(markers)
    girdles = {"hip": hips, "shoulder": _shoulders(markers, hips)}
    joints = {
        f"{side}_{joint}": track for joint, pair in girdles.items() for side, track in zip(SIDES, pair, strict=False)
    }
    for side, landmark in product(SIDES, ("hand", "wrist")):  # the hand only stands in
        if (track := markers.at(side, landmark)) is not None:
            joints[f"{side}_wrist"] = track
    for joint, above in _ABOVE.items():
        girdle = girdles["shoulder" if joint == "elbow" else "hip"]
        for side, sign in zip(SIDES, (-1, 1), strict=True):
            if (top := joints.get(f"{side}_{above}")) is not None:
                centre = _hinge(markers, side, joint, top, sign * unit(girdle[0] - girdle[1]))
                if centre is not None:
                    joints[f"{side}_{joint}"] = centre
            elif joint == "ankle" and (heel := markers.at(side, "heel")) is not None:
                joints[f"{side}_ankle"] = heel  # which shows that the knee's markers went unrecognised
    return joints


def _middle(tracks: list[Array]) -> Array:
    """Where one marker is hidden, the others stand in, so that the middle doesn't jump."""
    whole = sum(tracks[1:], tracks[0].astype(float)) / len(tracks)
    known = np.flatnonzero(np.isfinite(whole[:, 0]))
    if len(known) == len(whole):
        return whole
    for track in tracks:
        if len(known):
            shifts = [np.interp(np.arange(len(whole)), known, axis) for axis in (whole - track)[known].T]
            track = track + np.column_stack(shifts)
        whole = np.where(np.isnan(whole), track, whole)
    return whole


def _hips(markers: _Markers) -> list[Array]:
    kind = next((kind for kind in _HIP_PLACE if markers.pair(kind)), None)
    backs = markers.pair("back of pelvis") or [one for one in [markers.at("", "back of pelvis")] if one is not None]
    if kind is None or not backs:
        return markers.pair("hip") or (markers.pair(kind) if kind else [])
    left, right = markers.pair(kind)
    front, across = (left + right) / 2, left - right
    backward = np.mean(np.array(backs), axis=0) - front
    down = unit(np.cross(backward, across)) * typical(length(across))
    # With left-handed axes the cross product points the other way.
    for landmark, sign in (("shoulder top", -1), ("outer ankle", 1), ("heel", 1), ("outer knee", 1)):
        if others := markers.pair(landmark):
            down *= np.sign(sign * typical(dot(down, others[0] - front)))
            break
    behind, below, out = _HIP_PLACE[kind]
    return [front + behind * backward + below * down + side * out * across for side in (1, -1)]


def _shoulders(markers: _Markers, hips: list[Array]) -> list[Array]:
    tops = markers.pair("shoulder top")
    if not (tops and hips):
        return tops or markers.pair("shoulder")
    down = unit(hips[0] + hips[1] - tops[0] - tops[1]) * _SHOULDER_DEPTH * typical(length(tops[0] - tops[1]))
    return [top + down for top in tops]


def _hinge(markers: _Markers, side: str, joint: str, top: Array, inward: Array) -> Array | None:
    centre, outer, inner = (markers.at(side, name) for name in (joint, f"outer {joint}", f"inner {joint}"))
    if outer is not None and inner is not None:
        return _middle([outer, inner])
    if outer is not None:
        bone = unit(outer - top)
        return outer + (inward - bone * dot(inward, bone)[:, None]) * _INWARD[joint] * typical(length(outer - top))
    if centre is not None or joint == "elbow":
        return centre
    return _knee_from_clusters(markers, side, top) if joint == "knee" else _ankle_from_foot(markers, side, top)


def _ankle_from_foot(markers: _Markers, side: str, above: Array) -> Array | None:
    heel, toe = markers.at(side, "heel"), markers.at(side, "toe")
    if heel is None or toe is None:
        return heel
    sole = heel + 0.22 * (toe - heel)
    return sole + unit(above - sole) * 0.15 * typical(length(toe - heel))


def _knee_from_clusters(markers: _Markers, side: str, hip: Array) -> Array | None:
    """The point that thigh and shank share (SCoRE, Ehrig et al. 2006), held near halfway down the straight leg."""
    clusters = [markers.tracks.get((side, name), []) for name in ("thigh", "shank")]
    ankle = _ankle_from_foot(markers, side, hip)
    if ankle is None or min(map(len, clusters)) < 3:
        return None
    origins = [cluster[0] for cluster in clusters]
    thigh, shank = (local_axes(*cluster[:3]).swapaxes(1, 2) for cluster in clusters)
    reach = length(hip - ankle)
    known = np.flatnonzero(np.isfinite(reach + thigh.sum(axis=(1, 2)) + shank.sum(axis=(1, 2))))
    if not len(known):
        return None
    known = known[:: len(known) // 2000 + 1]
    straight = known[reach[known] >= quantile(reach[known], 0.85)]
    halfway, nothing = (hip + ankle) / 2, np.zeros_like(thigh[straight])
    equations = [
        (np.dstack([thigh[known], -shank[known]]), (origins[1] - origins[0])[known]),
        (0.1 * np.dstack([thigh[straight], nothing]), 0.1 * (halfway - origins[0])[straight]),
        (0.1 * np.dstack([nothing, shank[straight]]), 0.1 * (halfway - origins[1])[straight]),
    ]
    matrix, targets = (np.concatenate(part) for part in zip(*equations, strict=True))
    local = np.linalg.lstsq(matrix.reshape(-1, 6), targets.ravel())[0]
    return (origins[0] + thigh @ local[:3] + origins[1] + shank @ local[3:]) / 2
