"""Points with names, of markers or of joints: one take for each subject among them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinescribe.motion.joints import Array
from kinescribe.motion.limits import MAX_PERFORMERS, check_count
from kinescribe.motion.readers.coordinates import columns_of, lost_points, some_frames
from kinescribe.motion.readers.landmarks import find_landmarks, subject_of
from kinescribe.motion.readers.markers import estimate_joints
from kinescribe.motion.readers.points import Clock, take_of_points
from kinescribe.motion.rig.names import roles_by_name
from kinescribe.motion.take import Take

_METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
_FEWEST_POINTS = 6


def takes_of_named_points(
    points: Array, visibility: Array | None, names: list[str], clock: Clock, units: str = "", up: str | None = None
) -> list[Take]:
    """Lost markers become NaN in `points` itself."""
    names = _with_subjects_first(names)
    known = Counter(prefix for name in names if (prefix := subject_of(name)) is not None)
    prefixes = [prefix for prefix, count in known.items() if count >= _FEWEST_POINTS] or [""]
    check_count(len(prefixes), MAX_PERFORMERS, "performers")
    owners = [max((prefix for prefix in prefixes if name.startswith(prefix)), key=len, default=None) for name in names]
    takes = []
    for prefix in prefixes:
        own = [number for number, owner in enumerate(owners) if owner == prefix]
        seen = None if visibility is None else columns_of(visibility, own)
        take = _take(columns_of(points, own), seen, [names[number] for number in own], clock)
        metres = _METRES.get(units.strip().lower())
        takes.append(replace(take, performer=prefix.strip(" :_.-|") or None, up=up, metres_per_unit=metres))
    return takes


def _with_subjects_first(names: list[str]) -> list[str]:
    """A second subject's labels may be the first's over again, or end in a number: LASI_2."""
    seen, split = Counter[str](), []
    for name in names:
        seen[name] += 1
        found = re.fullmatch(r"(.+)[_.-](\d+)" if subject_of(name) is not None else r"(.+?)[_.-]?(\d+)", name)
        split.append((found[2], found[1]) if found else (str(seen[name]) * (seen[name] > 1), name))
    sizes = Counter(number for number, label in split if number and subject_of(label) is not None)
    return [
        f"{number}:{label}" if sizes[number] >= _FEWEST_POINTS else name
        for name, (number, label) in zip(names, split, strict=True)
    ]


def _take(points: Array, visibility: Array | None, names: list[str], clock: Clock) -> Take:
    landmarks = find_landmarks(names) if points.shape[2] == 3 else {}
    if not landmarks:
        return take_of_points(points, visibility, names, roles_by_name(names), clock)
    points[lost_points(points)] = np.nan
    joints = estimate_joints(points, landmarks)
    roles = {joint: len(names) + number for number, joint in enumerate(joints)}
    tracks = [*points.swapaxes(0, 1), *joints.values()]

    def locate(wanted: Sequence[int], frames: Array) -> Array:
        found = np.empty((len(frames), len(wanted), 3))
        for place, number in enumerate(wanted):
            found[:, place] = tracks[number][frames]
        return found

    sample = locate(range(len(tracks)), np.arange(len(points))[some_frames(len(points))])
    take = take_of_points(sample, None, [*names, *joints], roles, clock, in_space=True)
    note = f"joints estimated from {sum(map(len, landmarks.values()))} markers"
    return replace(take, locate=locate, notes=[note, *take.notes])
