"""A table's points with names such as L0, L1 and L2: a take for each run of them that fits some layout."""

import re
from dataclasses import replace

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import MAX_PERFORMERS, check_count
from kinescribe.motion.kinematics.take import PICTURES, Take
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.markers.labelled.landmarks import subject_of
from kinescribe.motion.readers.points.arrays import readings_by_number
from kinescribe.motion.readers.points.coordinates import columns_of, some_frames
from kinescribe.motion.readers.points.layouts import LAYOUTS, NOT_A_BODY, least_misfit, misfit
from kinescribe.motion.readers.points.takes import Clock, best_layout, take_in_layout
from kinescribe.motion.readers.tables.cells.labels import FEWEST_POINTS

_NUMBERED = re.compile(r"(.*?)(\d{1,4})\W*")
_HAND_OR_FACE = re.compile(r"(?:.*[\W_])?(?:(?:left|right|l|r)?hands?|face)(?:[\W_].*|landmarks?)?", re.IGNORECASE)


def takes_of_numbered_points(values: Array, names: list[str], clock: Clock, given: Given) -> list[Take]:
    """A take for each run of numbered points. Empty where a mapping or other names tell the joints."""
    layout, runs, named = given.layout, dict[str, dict[int, int]](), 0
    for column, name in enumerate(names):
        if not (found := _NUMBERED.fullmatch(name)):
            named += subject_of(name) is not None
        elif not is_hand_or_face(found[1]):
            runs.setdefault(found[1], {})[int(found[2])] = column
    if not layout and (given.has_mapping or named >= FEWEST_POINTS):
        return []
    takes = []
    for prefix, run in (runs or ({"": dict(enumerate(range(len(names))))} if layout else {})).items():
        if best := _in_layout(values, run, layout) or _in_layout(values, _present(values, run), layout):
            takes.append(replace(take_in_layout(*best, clock), performer=prefix.rpartition(":")[0] or None))
            check_count(len(takes), MAX_PERFORMERS, "performers")
    if layout and not takes:
        raise InputError(f"has {len(names)} points, which don't fit layout {layout!r}; leave the layout out")
    return takes


def is_unlike_its_layout(take: Take) -> bool:
    """Whether a take of numbered points in space is too unlike a body to be in its layout."""
    layout = next(name for name, joints in LAYOUTS.items() if joints == take.names)
    poses = take.locate(range(len(take.names)), np.arange(0, len(take.times), len(take.times) // 200 + 1))
    return take.space not in PICTURES and misfit(poses, layout) >= NOT_A_BODY


def is_hand_or_face(name: str) -> bool:
    """Whether it names a hand or a face. Trackers save them too, and a hand has as many points as a body."""
    return bool(_HAND_OR_FACE.fullmatch(name[:200]))


def extra_channels(values: Array) -> list[bool]:
    """Whether there is a z, and a confidence."""
    return [bool(np.isfinite(values[..., channel : channel + 1]).any()) for channel in (2, 3)]


def _in_layout(values: Array, run: dict[int, int], layout: str | None) -> tuple[Array, str] | None:
    """A run's points and their layout, if one fits. `run` maps the points' numbers to their columns."""
    if len(run) < FEWEST_POINTS:
        return None
    points = columns_of(values, [*run.values()])
    channels = [channel for channel, present in enumerate([True, True, *extra_channels(points)]) if present]
    best = best_layout(readings_by_number(columns_of(points, channels, axis=2), [*run]), layout)
    if not best or layout or best[0].shape[1] == len(run):
        return best
    return best if least_misfit(*best) < NOT_A_BODY else None


def _present(values: Array, run: dict[int, int]) -> dict[int, int]:
    sample = values[some_frames(len(values)), :, 0]
    return {number: column for number, column in run.items() if np.isfinite(sample[:, column]).any()}
