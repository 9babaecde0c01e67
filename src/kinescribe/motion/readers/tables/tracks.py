"""A table's rows, sorted out into each person's points in each trial, with a row for each frame."""

from dataclasses import dataclass, replace

import numpy as np

from kinescribe.errors import NotMotionError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import (
    MAX_CLIPS,
    MAX_PERFORMERS,
    check_count,
    check_joint_count,
    check_length,
    check_size,
)
from kinescribe.motion.readers.tables.cells.columns import Header
from kinescribe.motion.readers.tables.cells.coordinates import Points, read_points
from kinescribe.motion.readers.tables.cells.labels import (
    FEWEST_POINTS,
    Labels,
    combined,
    filled_down,
    joint_column,
    read_labels,
)
from kinescribe.motion.readers.tables.cells.sheet import Sheet
from kinescribe.motion.readers.tables.groups import grouping_of

_TOO_FEW = "has too few points for a body; give columns such as left_hip_x for each joint"


@dataclass(frozen=True)
class Track:
    clip: str | None
    performer: str | None
    points: Points


def read_tracks(sheet: Sheet, header: Header) -> tuple[list[Track], list[str]]:
    """Each person's track in each trial, in the table's order, and notes."""
    column = joint_column(sheet, header)
    if column is None and len(header.points) < FEWEST_POINTS:
        raise NotMotionError(_TOO_FEW)
    rows = read_points(sheet, header)
    check_length(len(rows.values), np.inf)
    joints = None if column is None else _joints(sheet, header, column)
    rows = replace(rows, frames=_stamps(rows.frames, joints), times=_stamps(rows.times, joints))
    grouping = grouping_of(sheet, header, rows, joints)
    rows, clips, people = grouping.rows, grouping.clips, grouping.people
    if not (joints or clips or people):
        return [Track(None, None, rows)], grouping.notes
    in_clips, groups = (combined(len(rows.values), [one.codes for one in keys]) for keys in (clips, clips + people))
    order = np.argsort(groups, kind="stable")
    members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    check_count(in_clips.max() + 1, MAX_CLIPS, "clips")
    check_count(np.bincount(in_clips[[own[0] for own in members]]).max(), MAX_PERFORMERS, "performers")
    tracks = []
    for own in members:
        points = _a_row_a_frame(rows.in_rows(own), joints.codes[own], joints.names) if joints else _in_order(rows, own)
        tracks.append(Track(_name(clips, own[0]), _name(people, own[0]), points))
    return tracks, grouping.notes


def _joints(sheet: Sheet, header: Header, column: int) -> Labels:
    (joints,) = read_labels(sheet, header, [column])
    # A list of places has an id or a name for each, too.
    if len(joints.names) < FEWEST_POINTS or (header.is_vague(column) and len(joints.names) > len(joints.codes) / 2):
        raise NotMotionError(_TOO_FEW)
    check_joint_count(len(joints.names))
    return joints


def _stamps(column: Array | None, joints: Labels | None) -> Array | None:
    """A column of frame numbers or times. None where it never changes."""
    if column is None or not np.fmax.reduce(column) > np.fmin.reduce(column):
        return None
    return filled_down(column, np.isnan(column)) if joints else column


def _name(keys: list[Labels], row: int) -> str | None:
    return " ".join(labels.names[labels.codes[row]] or "unnamed" for labels in keys) or None


def _in_order(rows: Points, own: Array) -> Points:
    stamps = rows.times if rows.frames is None else rows.frames
    is_sortable = stamps is not None and np.isfinite(stamps[own]).all()
    return rows.in_rows(own[np.argsort(stamps[own], kind="stable")] if stamps is not None and is_sortable else own)


def _a_row_a_frame(rows: Points, joints: Array, names: list[str]) -> Points:
    """Turn a row for each joint into a row for each frame. A row with no frame number is a lost point."""
    frame_of_row = _frame_of_row(rows, joints)
    placed = np.flatnonzero(np.isfinite(frame_of_row))
    _, firsts, frames = np.unique(frame_of_row[placed], return_index=True, return_inverse=True)
    check_size(len(firsts) * len(names) * rows.values[0].nbytes)
    values = np.full((len(firsts), len(names), rows.values.shape[2]), np.nan)
    values[frames[::-1], joints[placed[::-1]]] = rows.values[placed[::-1], 0]  # of two rows, the first counts
    return replace(rows.in_rows(placed[firsts]), values=values, names=names)


def _frame_of_row(rows: Points, joints: Array) -> Array:
    """For each row, a number that grows from frame to frame."""
    if rows.frames is not None:
        return rows.frames
    if rows.times is not None:
        moments = np.unique(rows.times, return_inverse=True)[1]
        is_shared = len(joints) >= 0.5 * FEWEST_POINTS * (moments.max() + 1)
        if is_shared and combined(len(joints), [moments, joints]).max() > 0.95 * len(joints):
            return rows.times
    # The times, if any, are too coarse, or each row has its own.
    order = np.arange(len(joints)) if rows.times is None else np.argsort(rows.times, kind="stable")
    frames = np.empty(len(joints))
    frames[order] = _rounds(joints[order])
    return frames


def _rounds(joints: Array) -> Array:
    """Each row's frame, from the order of the joints alone. A joint that comes again starts a new frame."""
    counts = np.bincount(joints)
    if np.ptp(counts[counts > 0]) == 0:
        return np.argsort(np.argsort(joints, kind="stable")) % counts.max()
    frames, frame, last_seen = np.empty(len(joints)), 0, dict[int, int]()
    for row, joint in enumerate(joints.tolist()):
        frame += last_seen.get(joint) == frame
        frames[row] = last_seen[joint] = frame
    return frames
