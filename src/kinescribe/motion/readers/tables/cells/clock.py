"""Work out when each row of a table was captured, from its times and frame numbers."""

import re
from dataclasses import replace

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import MAX_HOURS, check_length, check_rate
from kinescribe.motion.kinematics.quantiles import median, usual_step
from kinescribe.motion.kinematics.take import tidy_rate
from kinescribe.motion.readers import count_notes
from kinescribe.motion.readers.points.takes import Clock
from kinescribe.motion.readers.tables.cells.coordinates import Points

_UNITS = {r"ms|msec|milli": 1e-3, r"[uµ]s(ec)?\b|micro": 1e-6, r"(?<![a-z])ns\b|nano": 1e-9}
_STEPS = {1e-3: (0.003, 0.25), 1e-6: (0.008, 0.07), 1e-9: (0.008, 0.07)}
"""The seconds between frames at which a unit is believed. Some clocks count in tenths of a microsecond."""
_UNIX_SECONDS = (1e9, 4e9)
_UTKINECT_COUNTS = 60
"""UTKinect's counts a second, going by walking speeds and the published 15 rows a second."""


def clock_of(
    rows: int, frames: Array | None, times: Array | None, time_name: str, fps: float | None
) -> tuple[Clock, Array | slice]:
    """The clock, and which rows it times. A row that repeats a frame is dropped."""
    check_length(rows, np.inf)
    frames = None if frames is None else completed(frames, np.arange(rows))
    if frames is not None and np.ptp(frames) > 0:
        kept = _advancing(frames, "frame")
    else:
        frames, kept = None, np.arange(rows)
    counts = kept if frames is None else frames[kept] - frames[0]
    if fps is None and times is not None and (seconds := _seconds(times[kept], counts, time_name)) is not None:
        clock, kept = _from_times(seconds, counts, kept, frames)
    else:
        clock = Clock.even(len(kept), fps) if frames is None or fps is None else _from_counts(frames[kept], fps)
    return clock, slice(None) if len(kept) == rows else kept


def clock_at_rate(
    points: Points, rate: float | None, fps: float | None, promised: float | None = None
) -> tuple[Clock, Array | slice]:
    """As `clock_of`, for a file whose header states its `rate`, and may have `promised` a number of frames."""
    try:
        clock, kept = clock_of(len(points.values), points.frames, points.times, "seconds", fps)
    except InputError:  # some exporters fill the time column with zeros
        if not rate or fps:
            raise
        clock, kept = clock_of(len(points.values), points.frames, None, "", rate)
    return replace(clock, notes=count_notes(promised or None, len(points.values))), kept


def on_one_clock(tracks: list[Points], clocks: list[Clock], fps: float | None) -> list[Clock]:
    """Performers' clocks, each shifted by how late its performer first appears."""
    longest, clock = max(zip(tracks, clocks, strict=True), key=lambda pair: len(pair[0].values))
    for kind in ("frames", "times") if fps else ("times", "frames"):
        stamps, columns = getattr(longest, kind), [getattr(track, kind) for track in tracks]
        if any(column is None for column in columns) or not (span := np.fmax.reduce(stamps) - stamps[0]) > 0:
            continue
        unit = _unit(stamps, longest.time_name) if kind == "times" and not fps else None
        firsts = np.array([np.fmin.reduce(column) for column in columns])
        starts = np.nan_to_num(firsts - np.fmin.reduce(firsts)) * (unit or clock.times[-1] / span)
        # Those who were recorded on different days have no clock in common.
        if 0 < starts.max() < MAX_HOURS * 3600:
            return [replace(one, times=one.times + start) for one, start in zip(clocks, starts, strict=True)]
    return clocks


def utkinect_clock(counters: Array, fps: float | None) -> tuple[Clock, Array | slice]:
    """A clock from UTKinect's counter, which skips about four a row. `fps` may be its rate or the rows'."""
    kept = _advancing(counters, "frame")
    step = float(median(np.diff(counters[kept])))
    rate = min((fps, 4 * fps), key=lambda rate: abs(np.log(rate / _UTKINECT_COUNTS))) if fps else _UTKINECT_COUNTS
    clock = _from_counts(counters[kept], rate)
    note = f"timed by the frame counter, at {rate:g} counts a second" + " as in UTKinect" * (fps is None)
    return Clock(clock.times, rate / step, clock.frame_numbers, [note]), kept


def completed(stamps: Array, counts: Array) -> Array | None:
    """Times or frame numbers with the missing ones filled in at the usual step. None if too few are known."""
    known = np.flatnonzero(np.isfinite(stamps))
    if len(known) == len(stamps):
        return stamps
    if len(known) < 2:
        return None
    step = median(np.diff(stamps[known]) / np.diff(counts[known]))
    before = known[np.maximum(np.searchsorted(known, np.arange(len(stamps)), "right") - 1, 0)]
    onward = stamps[before] + step * (counts - counts[before])
    return np.minimum(onward, np.interp(counts, counts[known], stamps[known], np.inf, np.inf))


def _advancing(values: Array, what: str) -> Array:
    steps = np.diff(values)
    if len(back := np.flatnonzero(steps < 0)):
        raise InputError(
            f"goes back from {what} {values[back[0]]:g} to {values[back[0] + 1]:g}; sort its rows, "
            "or tell its takes apart with a column called trial"
        )
    return np.flatnonzero(np.append(True, steps))


def _from_counts(frames: Array, fps: float) -> Clock:
    check_rate(fps)
    check_length(frames[-1] - frames[0] + 1, fps)
    return Clock((frames - frames[0]) / fps, fps / float(median(np.diff(frames))), frames)


def _unit(times: Array, name: str) -> float | None:
    """The times' unit in seconds. None where it is neither named nor clear from the numbers."""
    times, name = times[np.isfinite(times)], name.lower()
    steps = np.diff(times)
    if not (steps > 0).any():
        return None
    step, (early, late) = median(steps[steps > 0]), _UNIX_SECONDS
    named = [unit for pattern, unit in _UNITS.items() if re.search(pattern, name)]
    since_1970 = [unit for unit in (1e-3, 1e-6, 1e-9) if early < times[0] * unit < late and step * unit > 1e-4]
    in_seconds = step < 0.5 or (step <= 1 and bool(re.search(r"sec|(?<![a-z])s\b", name)))
    by_step = [unit for unit, (least, most) in _STEPS.items() if least < step * unit < most]
    return next(iter(named + since_1970 + [1] * bool(in_seconds) + by_step), None)


def _seconds(stamps: Array, counts: Array, name: str) -> Array | None:
    """Seconds from the first row. None where the times don't give a rate."""
    times = completed(stamps, counts)
    if times is None or (unit := _unit(times, name)) is None:
        return None
    seconds = (times - times[0]) * unit
    return _between_ticks(seconds, counts) if np.mean(np.diff(seconds) == 0) > 0.3 else seconds


def _between_ticks(seconds: Array, counts: Array) -> Array | None:
    """Spread out the rows of a coarse clock, such as one of whole seconds, which is right only as it ticks."""
    ticks = _advancing(seconds, "second")
    steps, rows = np.diff(seconds[ticks]), np.diff(counts[ticks])
    is_next = steps < 1.5 * median(steps)
    whole = np.flatnonzero(is_next[1:] & is_next[:-1]) + 1  # seen from their start to their end
    if not len(whole):
        return None
    step = steps[whole].sum() / rows[whole].sum()
    # A tick's first row is at its start, unless a pause came before it. Then its last row is at its end.
    ends = np.append(seconds[ticks[1:]] - rows * step, np.inf)
    is_late = np.append(True, ~is_next) & np.append(is_next, False)
    starts = np.where(is_late, ends, seconds[ticks])
    tick = np.searchsorted(ticks, np.arange(len(seconds)), "right") - 1
    spread = starts[tick] + step * (counts - counts[ticks][tick])
    spread = np.minimum(spread, np.interp(counts, counts[ticks], starts, right=np.inf))
    return np.maximum.accumulate(spread) - spread[0]


def _from_times(seconds: Array, counts: Array, kept: Array, frames: Array | None) -> tuple[Clock, Array]:
    advancing = _advancing(seconds, "second")
    check_length(2 + seconds[-1], 1)
    step = float(np.polyfit(counts, seconds, 1)[0])
    if (error := abs(seconds - step * counts).max()) < max(0.011, step / 2):  # even, but for rounding
        fps = round(1 / step, 3)
        is_whole = fps >= 1 and abs(seconds - counts / round(fps)).max() <= min(error, 5e-4) + 5e-4
        return _from_counts(
            counts if frames is None else frames[kept], tidy_rate(round(fps) if is_whole else fps)
        ), kept
    fps = tidy_rate(round(1 / usual_step(np.diff(seconds[advancing])), 3))
    check_length(seconds[-1] * fps + 1, fps)
    return Clock(seconds[advancing], fps, None if frames is None else frames[kept][advancing]), kept[advancing]
