"""Tables whose header, if they have one, names no coordinates. The layout is told from the numbers."""

from collections import Counter

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.joints import Array
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.arrays import FEATURE_LAYOUTS, read_array, readings_of
from kinescribe.motion.readers.layouts import LAYOUTS, misfit
from kinescribe.motion.readers.points import best_layout, take_in_layout
from kinescribe.motion.readers.sheet import Sheet, is_data, is_number
from kinescribe.motion.readers.table_clock import clock_of, utkinect_clock
from kinescribe.motion.take import Take

_NO_JOINTS = "holds no joint positions; give it a header with columns such as left_hip_x, or name its --layout"
_WORST_STACKED_FIT = 0.3


def read_bare(sheet: Sheet, given: Given) -> Take:
    values = _numbers(sheet)
    if values.shape[1] in FEATURE_LAYOUTS:
        return read_array(values, given)
    if values.shape[1] <= 4:  # a row for each joint, as in MSR Action3D
        counts = {len(names) for names in LAYOUTS.values() if len(values) % len(names) == 0}
        readings, leading = [values.reshape(-1, count, values.shape[1]) for count in counts], 0
    else:
        leading = next(column for column in range(4) if column == 3 or not _counts_up(values[:, column]))
        readings = [reading for skipped in range(leading + 1) for reading in readings_of(values[:, skipped:])]
    found = best_layout(readings, given.layout)
    if found is None or (values.shape[1] <= 4 and misfit(found[0][..., :3], found[1]) > _WORST_STACKED_FIT):
        if given.layout:
            raise InputError(f"has {values.shape[1]} columns, which don't fit layout {given.layout!r}; leave it out")
        raise NotMotionError(_NO_JOINTS)
    points, layout = found
    stamps = values[:, : max(values.shape[1] - points[0].size, 0)].T
    frames = next((column for column in reversed(stamps) if (column == column.round()).all()), None)
    times = next((column for column in stamps if (column != column.round()).any()), None)
    if frames is not None and layout == "kinect" and len(stamps) == 1 and _skips_like_utkinect(frames):
        clock, kept = utkinect_clock(frames, given.fps)
    else:
        evenly = frames is not None and np.median(np.diff(frames)) <= 1  # larger steps may be milliseconds
        clock, kept = clock_of(len(points), frames if evenly else None, times, "", given.fps)
    return take_in_layout(points[kept], layout, clock)


def _numbers(sheet: Sheet) -> Array:
    rows = [(number, row) for number, row in enumerate(sheet.opening) if is_data(row) and len(row) > 1]
    if len(rows) < max(len(sheet.opening) / 2, 1):
        raise NotMotionError(_NO_JOINTS)
    width = Counter(len(row) for _, row in rows).most_common(1)[0][0]
    rows = [(number, row) for number, row in rows if len(row) == width]
    first, cells = rows[0][0], [cell.strip() for cell in rows[0][1] if cell.strip()]
    if cells == [str(number) for number in range(len(cells))]:  # the header that pandas gives an array
        first += 1
    columns = [column for column in range(width) if any(is_number(row[column]) for _, row in rows)]
    fits = any(
        len(columns) - skipped in {size * len(names) for names in LAYOUTS.values() for size in (2, 3, 4, 5)}
        for skipped in range(4)
    )
    if not (fits or 3 <= len(columns) <= 4 or len(columns) in FEATURE_LAYOUTS):
        raise NotMotionError(_NO_JOINTS)
    try:
        return sheet.read(first, columns, [], width)[0]
    except InputError as error:
        if fits:
            raise
        raise NotMotionError(_NO_JOINTS) from error


def _counts_up(column: Array) -> bool:
    return len(column) > 1 and bool((np.diff(column) >= 0).all() and np.ptp(column) > 0)


def _skips_like_utkinect(counters: Array) -> bool:
    steps = np.diff(counters)
    return bool(2 <= np.median(steps) <= 8 and np.mean(steps % 2 == 0) > 0.95 and len(set(steps)) > 1)
