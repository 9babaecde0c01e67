"""When each row of a table was captured."""

import re

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.joints import Array
from kinescribe.motion.limits import check_length, check_rate
from kinescribe.motion.quantiles import median
from kinescribe.motion.readers.points import Clock
from kinescribe.motion.take import tidy_rate

_UNITS = {r"ms|msec|milli": 1e-3, r"[uµ]s(ec)?\b|micro": 1e-6, r"(?<![a-z])ns\b|nano": 1e-9}
_UTKINECT_COUNTS = 60
"""A second, going by walking speeds and the published 15 rows a second."""


def clock_of(
    rows: int, frames: Array | None, times: Array | None, time_name: str, fps: float | None
) -> tuple[Clock, Array | slice]:
    """The clock, and the rows that it times: one that repeats a frame is dropped. A slice saves a copy of them all."""
    check_length(rows, np.inf)
    if frames is not None and np.isfinite(frames).all() and np.ptp(frames) > 0:
        kept = _advancing(frames, "frame")
    else:
        frames, kept = None, np.arange(rows)
    if fps is None and times is not None and (seconds := _seconds(times[kept], time_name)) is not None:
        clock, kept = _from_times(seconds, kept, frames)
    else:
        clock = Clock.even(len(kept), fps) if frames is None or fps is None else _from_counts(frames[kept], fps)
    return clock, slice(None) if len(kept) == rows else kept


def utkinect_clock(counters: Array, fps: float | None) -> tuple[Clock, Array | slice]:
    """Its counter skips about four at a time. `fps` is the counter's rate or the rows', whichever is nearer."""
    kept = _advancing(counters, "frame")
    step = float(median(np.diff(counters[kept])))
    rate = min((fps, 4 * fps), key=lambda rate: abs(np.log(rate / _UTKINECT_COUNTS))) if fps else _UTKINECT_COUNTS
    clock = _from_counts(counters[kept], rate)
    note = f"timed by the frame counter, at {rate:g} counts a second" + " as in UTKinect" * (fps is None)
    return Clock(clock.times, rate / step, clock.frame_numbers, [note]), kept


def _advancing(values: Array, what: str) -> Array:
    steps = np.diff(values)
    if len(back := np.flatnonzero(steps < 0)):
        raise InputError(f"goes back from {what} {values[back[0]]:g} to {values[back[0] + 1]:g}; sort its rows")
    return np.flatnonzero(np.append(True, steps))


def _from_counts(frames: Array, fps: float) -> Clock:
    check_rate(fps)
    check_length(frames[-1] - frames[0] + 1, fps)
    return Clock((frames - frames[0]) / fps, fps / float(median(np.diff(frames))), frames)


def _seconds(times: Array, name: str) -> Array | None:
    """None where the unit is neither named nor plain from the steps, or the times are too coarse to tell rows apart."""
    if not np.isfinite(times).all() or np.mean(np.diff(times) == 0) > 0.3:
        return None
    step = np.ptp(times) / (len(times) - 1)
    named = next((unit for pattern, unit in _UNITS.items() if re.search(pattern, name.lower())), None)
    unit = named or (1 if step < 0.5 else 1e-3 if 3 < step < 250 else None)
    return (times - times[0]) * unit if unit else None


def _from_times(seconds: Array, kept: Array, frames: Array | None) -> tuple[Clock, Array]:
    advancing = _advancing(seconds, "second")
    counts = np.arange(len(kept)) if frames is None else frames[kept] - frames[kept[0]]
    step = float(np.polyfit(counts, seconds, 1)[0])
    if abs(seconds - step * counts).max() < max(0.011, step / 2):  # even, but for rounding
        return _from_counts(counts if frames is None else frames[kept], tidy_rate(round(1 / step, 3))), kept
    fps = round(1 / float(median(np.diff(seconds[advancing]))), 3)
    check_rate(fps)
    check_length(seconds[-1] * fps + 1, fps)
    return Clock(seconds[advancing], fps, None if frames is None else frames[kept][advancing]), kept[advancing]
