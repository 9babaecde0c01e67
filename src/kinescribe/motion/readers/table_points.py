"""A table's points, as an array with one row a frame."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kinescribe.motion.joints import Array
from kinescribe.motion.limits import check_joint_count, check_length, check_size
from kinescribe.motion.readers.columns import CONFIDENCE, Header
from kinescribe.motion.readers.sheet import Sheet, is_number


@dataclass(frozen=True)
class Points:
    values: Array
    """(frames, points, 3 or 4): x, y, z and any confidence, NaN where the table has none."""
    names: list[str]
    frames: Array | None
    times: Array | None
    time_name: str


def read_points(sheet: Sheet, header: Header) -> Points:
    if header.first_row == len(sheet.opening):
        check_length(0, 1)
    check_joint_count(len(header.points))
    opening = [row + [""] * (len(header.cells) - len(row)) for row in sheet.opening[header.first_row :]]
    channels = ["x", "y", "z", *[CONFIDENCE] * any(CONFIDENCE in axes for axes in header.points.values())]
    wanted = [axes.get(axis) for axes in header.points.values() for axis in channels]
    wanted += [_finest(header.columns(kind), opening) for kind in ("frame", "time")]
    joint = header.columns("joint")[:1] if len(header.points) == 1 else []
    people = [column for column in header.columns("person") if column not in joint]
    texts = [column for column in people if _tells_people_apart(header, column, opening)][:1] + joint
    table, labels = sheet.read(header.first_row, wanted, texts, len(header.cells))
    frames, times = (None if wanted[place] is None else table[:, place].copy() for place in (-2, -1))
    time_name = header.cells[wanted[-1] or 0]
    points = Points(
        table[:, :-2].reshape(len(table), len(header.points), len(channels)),
        list(header.points),
        frames,
        times,
        time_name,
    )
    return _one_row_a_frame(points, labels) if texts and len(table) else points


def _finest(columns: list[int], rows: list[list[str]]) -> int | None:
    """Of those that hold numbers, and not a date or a picture's name, the one with the most different ones."""
    numeric = [column for column in columns if is_number(rows[0][column])]
    return max(numeric, key=lambda column: len({row[column] for row in rows}), default=None)


def _tells_people_apart(header: Header, column: int, rows: list[list[str]]) -> bool:
    """A bare "id" or "pose" does only if a few values take turns; otherwise it numbers rows, or labels them."""
    if header.cells[column].strip().lower() not in ("id", "pose", "p"):
        return True
    changes = sum(before[column] != after[column] for before, after in pairwise(rows))
    return 1 < len({row[column] for row in rows}) <= changes / 2


def _one_row_a_frame(points: Points, labels: Array) -> Points:
    """Rows for several people or joints in one frame become more points in that frame."""
    kinds: dict[str, int] = {}
    kind_of_row = np.array([kinds.setdefault(":".join(row), len(kinds)) for row in labels])
    check_joint_count(len(kinds) * len(points.names))
    stamps = points.times if points.frames is None else points.frames
    if stamps is None:  # each one's rows come in order
        stamps = np.zeros(len(labels))
        for kind in kinds.values():
            stamps[kind_of_row == kind] = np.arange(np.sum(kind_of_row == kind))
    _, rows, frame_of_row = np.unique(stamps, return_index=True, return_inverse=True)
    check_size(len(rows) * len(kinds) * points.values[0].nbytes)
    values = np.full((len(rows), len(kinds), *points.values.shape[1:]), np.nan)
    values[frame_of_row, kind_of_row] = points.values
    names = [f"{kind}:{name}" if len(points.names) > 1 else kind for kind in kinds for name in points.names]
    frames, times = (None if column is None else column[rows] for column in (points.frames, points.times))
    return Points(values.reshape(len(rows), -1, values.shape[-1]), names, frames, times, points.time_name)
