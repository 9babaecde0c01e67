"""JSON lines of joint positions: a bare array a line, or an object with joints and perhaps a time."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from kinescribe.errors import InputError, NoRateError, NotMotionError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import check_rate
from kinescribe.motion.live.following.readers import Reader
from kinescribe.motion.live.following.stream import Frame
from kinescribe.motion.live.inputs.bad_lines import BadLines
from kinescribe.motion.live.inputs.points import Points
from kinescribe.motion.readers import Given

_JOINTS_KEYS = ("joints", "positions", "keypoints", "landmarks", "points", "pose")
_TIME_KEY = re.compile(r"(?:t|ts|time|timestamp|stamp|seconds)_?(s|sec|ms|us|ns)?")
_UNITS = {"s": 1.0, "sec": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_FEWEST_JOINTS = 12
_LINES_FOR_THE_UNIT = 4
_LONGEST_STEP = 1.5  # seconds; a longer usual step is in a smaller unit

_Record = tuple[Any, float | None, float | None]
"""Joints, time and the time's unit in seconds. Each is None where the line doesn't give it."""


class JsonLines:
    def __init__(self, lines: Iterable[str], given: Given) -> None:
        self._lines, self._given = lines, given
        self._points, self._bad_lines = Points(given), BadLines()

    @property
    def notes(self) -> list[str]:
        return [*self._points.notes, *self._bad_lines.notes]

    def readers(self, first_row: Array) -> list[Reader]:
        return self._points.readers(first_row)

    def __iter__(self) -> Iterator[Frame]:
        is_timed = False
        for line, joints, time in _in_seconds(self._records()):
            is_timed |= time is not None
            try:
                if is_timed and time is None:
                    raise InputError("has a time in some lines only; give one in each")
                yield from self._points.add(joints, time)
                if joints is not None:
                    self._bad_lines.count_usable()
            except NoRateError:
                raise
            except InputError as error:
                self._bad_lines.count(line, error)
                if not is_timed and self._bad_lines.has_usable:
                    yield from self._points.add(None, None)  # it took a frame's place
        self._bad_lines.check_end()
        yield from self._points.flush()

    def _records(self) -> Iterator[tuple[str, _Record]]:
        for line in filter(str.strip, self._lines):
            try:
                value = json.loads(line.strip().removesuffix(","))
                record = self._record(value) if isinstance(value, dict) else (value, None, None)
            except (ValueError, RecursionError, OverflowError):
                if not self._bad_lines.has_usable:
                    self._bad_lines.count(line, InputError("has lines that aren't JSON; send one whole frame a line"))
                    continue
                record = line, None, None  # refused as a frame, and counted then
            except NotMotionError as error:
                self._bad_lines.count(line, error)
                continue
            if record and not self._comes_before_time(record):
                yield line, record

    def _comes_before_time(self, record: _Record) -> bool:
        """Whether it is an opening line with nobody and no time, which can't show if frames have times."""
        joints, time, _ = record
        return not (self._bad_lines.has_usable or self._points.fps or joints or time is not None)

    def _record(self, entries: dict[str, Any]) -> _Record | None:
        """A line's joints and time, or None for a header, which may give the rate or the joints' names."""
        fields = {key.lower(): value for key, value in entries.items()}
        joints = next((fields[key] for key in _JOINTS_KEYS if key in fields), entries)
        has_names = _are_names(joints)
        if not self._bad_lines.has_usable:
            self._read_header(fields.get("fps"), joints if has_names else fields.get("names"))
        if joints is entries:
            joints = {name: place for name, place in entries.items() if _is_point(place)}
            is_opening = not self._bad_lines.has_usable
            hidden = [key for key, own in entries.items() if is_opening and not joints and _holds_a_body(own)]
            if hidden and "names" not in fields:  # a header may give a rest pose
                raise NotMotionError(f"has its joints inside {hidden[0][:40]!r}; send one person's, under 'joints'")
            is_frame = joints or not fields or "frame" in fields or any(map(_TIME_KEY.fullmatch, fields))
            if not is_frame and (is_opening or {"fps", "names"} & fields.keys()):
                return None
        if has_names:
            return None
        for key, value in fields.items():
            if self._given.fps is None and (timed := _TIME_KEY.fullmatch(key)) and _is_number(value):
                return joints, float(value), _UNITS.get(timed[1])
        if self._points.fps and _is_number(fields.get("frame")):
            return joints, fields["frame"] / self._points.fps, 1.0
        return joints, None, None

    def _read_header(self, fps: Any, names: Any) -> None:
        if _is_number(fps) and self._points.fps is None:
            check_rate(fps)
            self._points.fps = fps
        if _are_names(names):
            self._points.names = names


def _in_seconds(records: Iterator[tuple[str, _Record]]) -> Iterator[tuple[str, Any, float | None]]:
    """The records with their times in seconds. A unit that isn't named is inferred from the first steps."""
    first, stamps = [], []
    for line, (joints, time, unit) in records:
        first.append((line, (joints, time, unit)))
        if time is None or unit:
            break
        if time not in stamps:
            stamps.append(time)
        if len(stamps) == _LINES_FOR_THE_UNIT or len(first) > 100:
            break
    step = float(np.median(abs(np.diff(stamps)))) if len(stamps) > 1 else 0
    guessed = next((unit for unit in _UNITS.values() if step * unit < _LONGEST_STEP), 1)
    for line, (joints, time, unit) in chain(first, records):
        yield line, joints, None if time is None else time * (unit or guessed)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _is_point(value: Any) -> bool:
    if isinstance(value, dict):
        return "x" in value
    return isinstance(value, list) and 2 <= len(value) <= 5 and not any(isinstance(one, str | list) for one in value)


def _holds_a_body(value: Any) -> bool:
    parts = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    places = sum(map(_is_point, parts)) + sum(map(_is_number, parts)) // 3
    return places >= _FEWEST_JOINTS or any(map(_holds_a_body, parts))


def _are_names(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(name, str) for name in value)
