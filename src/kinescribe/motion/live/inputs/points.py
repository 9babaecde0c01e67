"""Frames of joint positions, as a program or a line of JSON gives them, made into timed rows of one shape."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kinescribe.errors import InputError, NoRateError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import check_joint_count, check_rate
from kinescribe.motion.live.following.readers import PointReader, Reader
from kinescribe.motion.live.following.stream import Frame
from kinescribe.motion.live.inputs.timeline import Timeline
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.points.takes import layouts_for

_AXES = ("x", "y", "z", "visibility", "confidence", "score")
_NAMING_SECONDS = 0.4  # a tracker may leave out joints that it doesn't see, so names are gathered for this long

_Joints = Array | dict[str, Array] | None


class Points:
    def __init__(self, given: Given, names: Sequence[str] | None = None) -> None:
        if given.fps is not None:
            check_rate(given.fps)
        layouts_for(0, given.layout)  # refuses one that doesn't exist
        self.fps, self.names = given.fps, None if names is None else list(names)
        self._given = given
        self._shape: tuple[int, ...] | None = None
        self._timeline = Timeline[_Joints]()
        self._waiting: list[tuple[float, _Joints]] = []
        self._number = 0

    @property
    def notes(self) -> list[str]:
        dropped, resets = self._timeline.dropped, self._timeline.resets
        return [
            *[f"left out {dropped} frame{'s' * (dropped > 1)} whose time was out of order"] * bool(dropped),
            *[f"the clock started over {resets} time{'s' * (resets > 1)}; times carry on after a gap"] * bool(resets),
        ]

    def readers(self, first_row: Array) -> list[Reader]:
        return [PointReader(first_row.shape, self.names, self._given)]

    def add(self, frame: Any, time: float | None) -> list[Frame]:
        """The rows that are now ready. A frame that is refused changes nothing."""
        if time is None:
            if self.fps is None:
                raise NoRateError("holds no times or frame rate; give the rate with --fps (in Python, fps= or time=)")
            time = self._number / self.fps
        if not abs(time) < 1e15:
            raise InputError(f"has a frame at time {time}; give each frame's time in seconds")
        joints = self._checked(frame)
        self._number += 1
        self._waiting += [one for one in self._timeline.admit(time, joints) if self._is_wanted(one[1])]
        is_naming = (
            self._shape is None and self._waiting and self._waiting[-1][0] < self._waiting[0][0] + _NAMING_SECONDS
        )
        return [] if is_naming else self.flush()

    def flush(self) -> list[Frame]:
        waiting, self._waiting = self._waiting, []
        if self._shape is None and waiting:
            named = {name: place for _, joints in waiting if isinstance(joints, dict) for name, place in joints.items()}
            self.names = self.names or list(named)
            self._shape = len(self.names), max(map(len, named.values()))
        return [(time, self._row(joints)) for time, joints in waiting]

    def _is_wanted(self, joints: _Joints) -> bool:
        """Empty frames are dropped until somebody has been seen, since they have no shape until then."""
        return joints is not None or self._shape is not None or bool(self._waiting)

    def _checked(self, frame: Any) -> _Joints:
        try:
            joints = _numbers(frame)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError("has a frame that isn't joint positions; send [x, y, z] for each joint") from error
        if isinstance(joints, dict):
            check_joint_count(len(joints))
            if self._shape is not None and self.names is None:
                raise InputError("names its joints in some frames only; send every frame in the same form")
        elif joints is not None:
            if self._shape is None and not self._waiting:
                PointReader(joints.shape, self.names, self._given)  # refuses a shape that is no body's
                self._shape = joints.shape
            if joints.shape != self._shape:
                raise InputError(f"has a frame of shape {joints.shape} among others; send every frame in the same form")
        return joints

    def _row(self, joints: _Joints) -> Array:
        if isinstance(joints, np.ndarray):
            return joints
        assert self._shape is not None
        row = np.full(self._shape, math.nan)
        if joints and self.names:
            for place, name in zip(row.reshape(len(self.names), -1), self.names, strict=True):
                known = joints.get(name, row[:0].ravel())[: len(place)]
                place[: len(known)] = known
        return row


def _numbers(frame: Any) -> _Joints:
    """A frame as an array, or as arrays by name. None where it holds nobody."""
    if frame is None or not len(frame):
        return None
    if isinstance(frame, Mapping):
        return {str(name): _point(place) for name, place in frame.items() if place is not None} or None
    if isinstance(frame, str):
        raise TypeError
    if isinstance(frame, np.ndarray) or not any(place is None or isinstance(place, Mapping) for place in frame):
        return np.array(frame, float)
    if all(place is None for place in frame):
        return None
    if not any(isinstance(place, Mapping | Sequence | np.ndarray) for place in frame):
        return np.array(frame, float)
    points = [None if place is None else _point(place) for place in frame]
    lost = np.full(max(len(point) for point in points if point is not None), math.nan)
    return np.array([lost if point is None else point for point in points])


def _point(place: Any) -> Array:
    point = np.array([place[axis] for axis in _AXES if axis in place] if isinstance(place, Mapping) else place, float)
    if point.ndim != 1 or not 2 <= len(point) <= 5:
        raise ValueError
    return point
