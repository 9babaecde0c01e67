"""Tables whose header, if they have one, names no coordinates. The layout is told from the numbers."""

from collections import Counter

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import EXPORT_AGAIN, Given
from kinescribe.motion.readers.points.arrays import FEATURE_LAYOUTS, read_array, readings_of
from kinescribe.motion.readers.points.layouts import LAYOUTS, misfit
from kinescribe.motion.readers.points.takes import Clock, best_layout, layouts_for, take_in_layout
from kinescribe.motion.readers.tables.cells.clock import clock_of, completed, utkinect_clock
from kinescribe.motion.readers.tables.cells.coordinates import is_time, seconds_of
from kinescribe.motion.readers.tables.cells.sheet import Sheet, is_data, is_number

_NO_JOINTS = "holds no joint positions; give it a header with columns such as left_hip_x"
_COUNTS = {len(names) for names in LAYOUTS.values()}
_WIDTHS = {count * channels for count in _COUNTS for channels in (2, 3, 4, 5)}
_MOST_LEADING_COLUMNS = 3
_WORST_STACKED_FIT = 0.3


def read_bare(sheet: Sheet, given: Given) -> Take:
    first, columns, width = _block_of_numbers(sheet)
    if first == len(sheet.opening):
        raise NotMotionError(_NO_JOINTS)
    if len(columns) in (3, 4):
        return _stacked(sheet, first, columns, width, given)
    if len(columns) in FEATURE_LAYOUTS:
        return read_array(sheet.numbers(first, columns, width), given)
    if not any(len(columns) - leading in _WIDTHS for leading in range(_MOST_LEADING_COLUMNS + 1)):
        raise NotMotionError(_NO_JOINTS)
    clocks = [column for column, cell in enumerate(sheet.opening[first]) if is_time(cell)][:1]
    seconds = next((seconds_of(*read) for read in sheet.texts(first, clocks)), None)
    return _a_row_a_frame(sheet.numbers(first, columns, width), seconds, given)


def _block_of_numbers(sheet: Sheet) -> tuple[int, list[int], int]:
    """The first row of numbers, the columns that hold them, and the width of the rows."""
    rows = [(number, row) for number, row in enumerate(sheet.opening) if is_data(row) and len(row) > 1]
    if len(rows) < max(len(sheet.opening) / 2, 1):
        raise NotMotionError(_NO_JOINTS)
    width = Counter(len(row) for _, row in rows).most_common(1)[0][0]
    rows = [(number, row) for number, row in rows if len(row) == width]
    cells = [cell.strip() for cell in rows[0][1] if cell.strip()]
    is_header = cells == [str(number) for number in range(len(cells))]  # the one that pandas gives an array
    columns = [column for column in range(width) if any(is_number(row[column]) for _, row in rows)]
    return rows[0][0] + is_header, columns, width


def _stacked(sheet: Sheet, first: int, columns: list[int], width: int, given: Given) -> Take:
    """Read a row for each joint, as in MSR Action3D. Most narrow tables aren't motion, so the start is tried first."""
    try:
        start = sheet.numbers(first, columns[:3], width, most_rows=2000)
    except InputError as error:
        raise NotMotionError(_NO_JOINTS) from error
    fits = {
        layout: misfit(start[: len(start) // count * count].reshape(-1, count, 3), layout)
        for count in _COUNTS
        for layout in layouts_for(count, given.layout)
    }
    layout = min(fits, key=fits.__getitem__)
    if fits[layout] > _WORST_STACKED_FIT and not given.layout:
        raise NotMotionError(_NO_JOINTS)
    values, count = sheet.numbers(first, columns, width), len(LAYOUTS[layout])
    if len(values) % count:
        raise InputError(f"is cut off in its last frame of {count} rows; {EXPORT_AGAIN}")
    points = values.reshape(-1, count, len(columns))
    return take_in_layout(points, layout, Clock.even(len(points), given.fps))


def _a_row_a_frame(values: Array, seconds: Array | None, given: Given) -> Take:
    most = next((at for at in range(_MOST_LEADING_COLUMNS) if not _counts_up(values[:, at])), _MOST_LEADING_COLUMNS)
    found = best_layout([one for leading in range(most + 1) for one in readings_of(values[:, leading:])], given.layout)
    if found is None and given.layout:
        raise InputError(f"has {values.shape[1]} columns, which don't fit layout {given.layout!r}; leave it out")
    if found is None:
        raise NotMotionError(_NO_JOINTS)
    points, layout = found
    stamps = values[:, : values.shape[1] - points.shape[1] * points.shape[2]].T
    frames = next((column for column in reversed(stamps) if not (column % 1 > 0).any()), None)
    frames = None if frames is None else completed(frames, np.arange(len(frames)))
    times = next((column for column in stamps if (column % 1 > 0).any()), None)
    if frames is not None and layout == "kinect" and len(stamps) == 1 and _skips_like_utkinect(frames):
        clock, kept = utkinect_clock(frames, given.fps)
    else:
        evenly = frames is not None and median(np.diff(frames)) <= 1  # larger steps may be milliseconds
        times, unit = (times, "") if seconds is None else (seconds, "seconds")
        clock, kept = clock_of(len(points), frames if evenly else None, times, unit, given.fps)
    return take_in_layout(points[kept], layout, clock)


def _counts_up(column: Array) -> bool:
    column = column[np.isfinite(column)]
    return len(column) > 1 and bool((np.diff(column) >= 0).all() and np.ptp(column) > 0)


def _skips_like_utkinect(counters: Array) -> bool:
    steps = np.diff(counters)
    return bool(2 <= median(steps) <= 8 and np.mean(steps % 2 == 0) > 0.95 and len(set(steps)) > 1)
