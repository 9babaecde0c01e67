"""A table's coordinates, frame numbers and times, row for row."""

import re
from dataclasses import dataclass, replace

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import check_joint_count, check_length
from kinescribe.motion.readers.tables.cells.columns import CONFIDENCE, Header
from kinescribe.motion.readers.tables.cells.sheet import Sheet, is_data, is_missing, number_in
from kinescribe.motion.readers.tables.cells.time_text import DAY, reading_of


@dataclass(frozen=True)
class Points:
    values: Array
    """(rows, points, 3 or 4): x, y, z and any confidence, NaN where the table has none."""
    names: list[str]
    frames: Array | None
    times: Array | None
    time_name: str
    """The heading of the times, which may give their unit."""

    def in_rows(self, rows: Array) -> "Points":
        frames, times = (None if column is None else column[rows] for column in (self.frames, self.times))
        return replace(self, values=self.values[rows], frames=frames, times=times)


def read_points(sheet: Sheet, header: Header, spare: bool = False) -> Points:
    """Read the table's numbers. With `spare`, a row may hold more points than the header names."""
    if header.first_row >= len(sheet.opening):
        check_length(0, 1)
    check_joint_count(len(header.points))
    _check_thousands(sheet, header)
    channels = ["x", "y", "z", *[CONFIDENCE] * any(CONFIDENCE in axes for axes in header.points.values())]
    wanted = [axes.get(axis) for axes in header.points.values() for axis in channels]
    cells = {column: opening_cells(sheet, header.first_row, column) for column in header.other_columns()}
    numeric = {column for column, own in cells.items() if is_data(own)}
    clocks = [column for column, own in cells.items() if column not in numeric and _are_times(own)]
    frame = _finest([column for column in header.columns("frame") if column in numeric], cells)
    time = _finest([column for column in header.columns("time") if column in numeric] + clocks, cells)
    wanted += [frame, None if time in clocks else time]
    table = sheet.numbers(header.first_row, wanted, len(header.cells), spare=spare)
    frames, times = (None if wanted[place] is None else table[:, place].copy() for place in (-2, -1))
    time_name = header.cells[time or 0]
    if time is not None and time in clocks:
        times, time_name = seconds_of(*sheet.texts(header.first_row, [time])[0]), "seconds"
    values = table[:, :-2].reshape(len(table), len(header.points), len(channels))
    return Points(values, list(header.points), frames, times, time_name)


def opening_cells(sheet: Sheet, first_row: int, column: int) -> list[str]:
    """The column's first cells that aren't empty."""
    return [
        row[column].strip() for row in sheet.opening[first_row:] if column < len(row) and not is_missing(row[column])
    ]


def _are_times(cells: list[str]) -> bool:
    return 2 * sum(map(is_time, cells)) > len(cells)


def _check_thousands(sheet: Sheet, header: Header) -> None:
    """Refuse a cell such as 1.250 among whole numbers such as 750, where the point may mark thousands."""
    columns = [axes[axis] for axes in header.points.values() for axis in "xyz" if axis in axes]
    cells = [cell for column in columns[:60] for cell in opening_cells(sheet, header.first_row, column)]
    pointed = [cell for cell in cells if "." in cell]
    is_grouped = pointed and all(re.fullmatch(r"-?[1-9]\d?\.\d{3}", cell) for cell in pointed)
    if is_grouped and sum(bool(re.fullmatch(r"-?\d{3}", cell)) for cell in cells) > len(cells) / 10:
        raise InputError(f"has {pointed[0]} among whole numbers, so its point may mark thousands; save it without")


def _finest(columns: list[int], cells: dict[int, list[str]]) -> int | None:
    """The column with the finest steps, among those that rise. Milliseconds within a second keep restarting."""
    rising = [column for column in columns if _rises(cells[column])]
    return max(rising or columns, key=lambda column: len(set(cells[column])), default=None)


def _rises(cells: list[str]) -> bool:
    values = [(reading_of(cell) or [number_in(cell) or 0])[0] for cell in cells]
    return values == sorted(values) and len(set(values)) > 1


def is_time(cell: str) -> bool:
    return reading_of(cell) is not None


def seconds_of(codes: Array, cells: list[str]) -> Array:
    """Each row's seconds, from a column of times as `Sheet.texts` gives it. NaN where the cell is empty."""
    readings = [(np.nan, 0) if is_missing(cell) else reading_of(cell) for cell in cells]
    if None in readings:
        raise InputError(f"has {cells[readings.index(None)].strip()[:40]!r} among its times; correct that cell")
    table = np.array(readings, float)
    seconds, period = table[codes, 0], table[:, 1].max()
    if period:  # a clock starts again at midnight, and a spreadsheet's mm:ss on the hour
        known = np.isfinite(seconds)
        seconds[known] = np.unwrap(seconds[known] % DAY, period - period / 12, period=period)
    return seconds
