"""Joint or marker positions in CSV, TSV or plain text: a row for each frame, or for each point in each frame."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.joints import Array
from kinescribe.motion.limits import MAX_PERFORMERS, check_count
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.bare_table import read_bare
from kinescribe.motion.readers.columns import find_header
from kinescribe.motion.readers.coordinates import columns_of
from kinescribe.motion.readers.named_points import takes_of_named_points
from kinescribe.motion.readers.points import Clock, best_layout, take_in_layout
from kinescribe.motion.readers.sheet import Sheet
from kinescribe.motion.readers.table_clock import clock_of
from kinescribe.motion.readers.table_points import read_points
from kinescribe.motion.take import Take

_FEWEST_POINTS = 6


def read(path: Path, given: Given) -> list[Take]:
    sheet = Sheet.open(path)
    header = find_header(sheet.opening)
    if header is None:
        return [read_bare(sheet, given)]
    if len(header.points) < _FEWEST_POINTS and (not header.columns("joint") or len(header.points) > 1):
        raise NotMotionError("has too few points for a body; give columns such as left_hip_x for each joint")
    points = read_points(sheet, header)
    if points.frames is not None and _repeats_differ(points.frames, points.values):
        raise InputError("has several different rows for one frame; add a column called person to tell them apart")
    clock, kept = clock_of(len(points.values), points.frames, points.times, points.time_name, given.fps)
    values = points.values[kept]
    numbered = _numbered(values, points.names, clock, given.layout) if given.layout or not given.has_mapping else []
    takes = numbered or _named(values, points.names, clock)
    # MediaPipe can give one person twice: in the picture, and in metres from the hips.
    if len(takes) == 2 and {take.space for take in takes} == {"from the hips", "fractions of a picture"}:
        return [take for take in takes if take.space == "from the hips"]
    return takes


def _repeats_differ(frames: Array, values: Array) -> bool:
    """A logger may write a frame twice now and then."""
    if not len(frames) or not np.ptp(frames) > 0:
        return False
    repeats = np.flatnonzero(np.diff(frames) == 0)
    differs = np.nan_to_num(abs(values[repeats + 1] - values[repeats])).any(axis=(1, 2))
    return bool(differs.sum() > 0.25 * (len(frames) - 1))


def _numbered(values: Array, names: list[str], clock: Clock, layout: str | None) -> list[Take]:
    """A take for each run of names such as L0, L1, L2 that is as long as some layout."""
    groups: dict[str, dict[int, int]] = {}
    for column, name in enumerate(names):
        if found := re.fullmatch(r"(.*?)(\d{1,4})\W*", name):
            groups.setdefault(found[1], {})[int(found[2])] = column
    if layout and not groups:
        groups = {"": dict(enumerate(range(len(names))))}
    takes = []
    for prefix, group in groups.items():
        points = columns_of(values, [group[number] for number in sorted(group)])
        channels = [channel for channel, present in enumerate([True, True, *_extra_channels(points)]) if present]
        if best := best_layout([columns_of(points, channels, axis=2)], layout):
            takes.append(replace(take_in_layout(*best, clock), performer=prefix.rpartition(":")[0] or None))
            check_count(len(takes), MAX_PERFORMERS, "performers")
    if layout and not takes:
        raise InputError(f"has {len(names)} points, which don't fit layout {layout!r}; leave the layout out")
    return takes


def _extra_channels(values: Array) -> list[bool]:
    """Whether there is a z, and a confidence."""
    return [bool(np.isfinite(values[..., channel : channel + 1]).any()) for channel in (2, 3)]


def _named(values: Array, names: list[str], clock: Clock) -> list[Take]:
    has_depth, has_confidence = _extra_channels(values)
    visibility = values[..., 3] if has_confidence else None
    return takes_of_named_points(values[..., : 2 + has_depth], visibility, names, clock)
