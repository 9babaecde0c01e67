"""A BVH stream: the header, whose count of frames is ignored, and then a frame a line for as long as they come."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import MAX_JOINTS
from kinescribe.motion.live.following.readers import ChannelReader, Reader
from kinescribe.motion.live.following.stream import Frame
from kinescribe.motion.live.inputs.bad_lines import BadLines
from kinescribe.motion.readers import EXPORT_AGAIN, Given
from kinescribe.motion.readers.skeletons.bvh import (
    FRAME_TIME,
    frame_rate,
    is_header_line,
    is_row,
    plain_numbers,
    read_hierarchy,
)

_MOST_HEADER_LINES = 20 * MAX_JOINTS


def opens_bvh(line: str) -> bool:
    return line.lstrip("\ufeff").upper().split()[:1] == ["HIERARCHY"]


class BvhLines:
    def __init__(self, lines: Iterable[str], given: Given) -> None:
        self._lines, self._bad_lines = iter(lines), BadLines()
        header = filter(is_header_line, islice(self._lines, _MOST_HEADER_LINES))
        self._joints, self._width = read_hierarchy(header)
        for line in islice(header, 2):
            if timing := re.search(f"{FRAME_TIME}$", line, re.IGNORECASE):
                self._fps = frame_rate(timing[1], given.fps)
                return
        raise InputError(f"is cut off or damaged: MOTION has no Frame Time line; {EXPORT_AGAIN}")

    @property
    def notes(self) -> list[str]:
        return self._bad_lines.notes

    def readers(self, first_row: Array) -> list[Reader]:
        return ChannelReader.for_each_performer(self._joints, first_row)

    def __iter__(self) -> Iterator[Frame]:
        for number, line in enumerate(filter(is_row, self._lines)):
            try:
                row = self._row(line)
                self._bad_lines.count_usable()
            except InputError as error:
                if opens_bvh(line):
                    raise InputError("holds a second HIERARCHY; send the header once, and then only frames") from None
                self._bad_lines.count(line, error)
                if not (self._bad_lines.has_usable and line.endswith("\n")):
                    continue
                row = np.full(self._width, np.nan)  # it took a frame's place
            yield number / self._fps, row
        self._bad_lines.check_end()

    def _row(self, line: str) -> Array:
        values = plain_numbers(line).split()
        if len(values) != self._width:
            raise InputError(f"has {len(values)} values in a frame for {self._width} channels; {EXPORT_AGAIN}")
        try:
            return np.array(values, float)
        except ValueError as error:
            raise InputError(f"has something other than numbers in its frames; {EXPORT_AGAIN}") from error
