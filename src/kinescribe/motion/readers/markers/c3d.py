"""C3D: markers, or the segment transforms that Theia3D and Visual3D write after them (the ROTATION group)."""

import math
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.joints import LIMB_JOINTS
from kinescribe.motion.kinematics.limits import check_joint_count
from kinescribe.motion.kinematics.take import Take, tidy_rate
from kinescribe.motion.readers import EXPORT_AGAIN, Given
from kinescribe.motion.readers.markers.c3d_file import BLOCK, LAST_WORD, C3dFile
from kinescribe.motion.readers.markers.named_points import takes_of_named_points
from kinescribe.motion.readers.points.takes import Clock

_NOT_POSITIONS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")
_TRANSFORM_BYTES = 17 * 4  # a 4 by 4 matrix, column by column, and its reliability
_WRAP = LAST_WORD + 1


def read(path: Path, given: Given) -> list[Take]:
    try:
        file = C3dFile(path)
    except (IndexError, ValueError) as error:
        raise InputError(f"has damaged or cut-off parameters; {EXPORT_AGAIN}") from error
    trial = _Trial(file, given.fps)
    markers = trial.marker_takes() if trial.markers else []
    if not trial.segments or _limb_joints(markers) == len(LIMB_JOINTS):
        return markers
    segments = trial.segment_takes()
    return markers if _limb_joints(markers) >= _limb_joints(segments) else segments


def _limb_joints(takes: list[Take]) -> int:
    return max((len(set(LIMB_JOINTS).intersection(take.roles or ())) for take in takes), default=-1)


class _Trial:
    """Each frame's markers and analog samples come first. Then, from a new block, each frame's transforms."""

    def __init__(self, file: C3dFile, fps: float | None) -> None:
        self.file, self.fps = file, fps
        header = np.array(file.content[:24])
        self.markers, analogs, self.first, self.last, block = (int(file.words(header)[at]) for at in (1, 2, 3, 4, 8))
        scale, rate = (float(file.floats(header[at : at + 4])[0]) for at in (12, 20))
        self.scale, self.rate = file.number("POINT:SCALE") or scale, file.number("POINT:RATE") or rate
        self.segments = max(int(file.number("ROTATION:USED") or 0), 0)
        check_joint_count(max(self.markers, self.segments))
        if not self.markers and not self.segments:
            raise NotMotionError("holds no markers or segments; label the trial, and export it with its trajectories")
        if self.markers and not (block and 0 < abs(self.scale) < math.inf):
            raise InputError(f"has a damaged header; {EXPORT_AGAIN}")
        segment_rate = file.number("ROTATION:RATE") or 0
        self.rate = self.rate or segment_rate
        ratio = file.number("ROTATION:RATIO") or (segment_rate / self.rate if self.rate > 0 else 1)
        self.ratio = max(round(ratio), 1)
        """Sets of transforms in a frame."""
        self.size = 4 if self.scale < 0 else 2
        self.start, self.stride = max(block - 1, 0) * BLOCK, self.size * (4 * self.markers + analogs)
        self.frames = self._frame_count()

    def marker_takes(self) -> list[Take]:
        file, clock = self.file, self._clock(1)
        derived = {label for kind in _NOT_POSITIONS for label in file.texts(f"POINT:{kind}")}
        labels = file.texts("POINT:LABELS")[: self.markers]
        labels += [""] * (self.markers - len(labels))
        labels = [label or f"unnamed {number}" for number, label in enumerate(labels, 1)]
        kept = [number for number, label in enumerate(labels) if label not in derived]
        points = np.empty((self.frames, len(kept), 3), np.float32)
        for frames, rows in file.rows(self.start, self.frames, self.stride):
            raw = np.ascontiguousarray(rows[:, : self.size * 4 * self.markers])
            values = file.floats(raw) if self.scale < 0 else file.words(raw, signed=True) * np.float32(self.scale)
            values = values.reshape(len(rows), self.markers, 4)[:, kept]
            points[frames] = np.where(values[..., 3:] < 0, np.nan, values[..., :3])  # a negative residual: lost
        labels = [labels[number] for number in kept]
        return takes_of_named_points(points, None, labels, clock, self._units(), up="Z", right_handed=True)

    def segment_takes(self) -> list[Take]:
        """A segment's origin is the joint that it hangs from."""
        file, clock, stride = self.file, self._clock(self.ratio), self.segments * _TRANSFORM_BYTES
        after_markers = -(-(self.start + self.frames * self.stride) // BLOCK)
        block = int(file.number("ROTATION:DATA_START") or after_markers + 1) - 1
        block += max(round((after_markers - block) / _WRAP), 0) * _WRAP  # it too is a 16-bit number
        held = max(len(file.content) - block * BLOCK, 0) // stride
        if block < 1 or held < len(clock.times):
            raise InputError(f"is cut off: its segments have {held} of their {len(clock.times)} frames; {EXPORT_AGAIN}")
        labels = file.texts("ROTATION:LABELS")[: self.segments]
        points = np.empty((len(clock.times), len(labels), 3), np.float32)
        for frames, rows in file.rows(block * BLOCK, len(points), stride):
            values = file.floats(rows).reshape(len(rows), self.segments, 17)[:, : len(labels)]
            points[frames] = np.where(values[..., 16:] < 0, np.nan, values[..., 12:15])
        return takes_of_named_points(points, None, labels, clock, self._units(), up="Z")

    def _units(self) -> str:
        return next(iter(self.file.texts("POINT:UNITS")), "")

    def _clock(self, ratio: int) -> Clock:
        first = int(self.file.number("TRIAL:ACTUAL_START_FIELD") or self.first)
        return Clock.even(self.frames * ratio, self.fps or tidy_rate(self.rate * ratio), (first - 1) * ratio + 1)

    def _frame_count(self) -> int:
        """The header counts to 65,535. Writers have three other places for the count, and some use none."""
        number, room = self.file.number, max(len(self.file.content) - self.start, 0)
        start, end = number("TRIAL:ACTUAL_START_FIELD"), number("TRIAL:ACTUAL_END_FIELD")
        by_trial = None if start is None or end is None else end - start + 1
        counts = [(self.last - self.first + 1) % _WRAP, number("POINT:FRAMES"), number("POINT:LONG_FRAMES"), by_trial]
        promised = [int(count) for count in counts if count and count > 0]
        most = max(promised, default=0)
        with_segments = self.stride + self.ratio * self.segments * _TRANSFORM_BYTES
        held, padding = room // with_segments, 3 * BLOCK // with_segments + 1
        if most <= LAST_WORD and (self.last == LAST_WORD or most in (0, LAST_WORD // 2, LAST_WORD)):
            return held  # the count stuck at its largest value, or was never written
        for count in sorted(promised, reverse=True):
            if count <= held and (held - count) % _WRAP <= padding:
                return held - (held - count) % _WRAP  # it fits, perhaps after starting again from zero
        held = room // (self.stride or with_segments)
        if held < most:
            raise InputError(f"is cut off: it holds {held} of its {most} frames; {EXPORT_AGAIN}")
        return most
