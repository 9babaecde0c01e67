"""Small copies of three frames a second, kept in a temporary file so that looking again needs no more decoding."""

import math
import tempfile
import weakref
from bisect import bisect_left
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from threading import Lock

import cv2
import numpy as np

from kinescribe.errors import OutputError
from kinescribe.film.media.boxes import Picture
from kinescribe.film.media.frames import Film, Frame

STILLS_A_SECOND = 3
_PIXELS, _QUALITY = 960 * 540, 90


def slot_of(time: float) -> int:
    """Frames in one slot share a still, which is the first of them."""
    return math.floor(time * STILLS_A_SECOND + 0.01)


class Stills:
    """The scan keeps them as it passes. After a scan that was cached, the first to be asked for brings in all."""

    def __init__(self, film: Film) -> None:
        self._film, self._lock = film, Lock()
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: dict[float, tuple[int, int]] = {}
        self.times: list[float] = []
        self.needed = (-math.inf, math.inf)
        """The seconds that will be asked for."""

    def choose_among(self, times: Iterable[float]) -> None:
        """Settle `times`, from those of the frames that the scan sampled."""
        self.times = [next(own) for _, own in groupby(times, slot_of)]

    def between(self, start: float, end: float) -> list[float]:
        return self.times[bisect_left(self.times, start) : bisect_left(self.times, end)]

    def keep(self, frame: Frame) -> None:
        if self.needed[0] <= frame.time < self.needed[1]:
            self._write(frame.time, frame)

    def at(self, time: float) -> Picture:
        with self._lock:
            if time not in self._places:
                for missing, frame in self._film.frames_at({time, *self.between(*self.needed)} - self._places.keys()):
                    self._write(missing, frame)
            place, size = self._places[time]
            self._file.seek(place)
            content = self._file.read(size)
        return np.asarray(cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR_RGB))

    def _write(self, time: float, frame: Frame) -> None:
        picture = cv2.cvtColor(frame.picture(_PIXELS), cv2.COLOR_RGB2BGR)
        rest = content = memoryview(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes())
        try:
            place = self._file.seek(0, 2)
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            cause = f"has no room for the film's stills ({error.strerror})"
            fix = "free about 1 GB for each hour of film, or set TMPDIR to another folder"
            raise OutputError(f"{cause}; {fix}", Path(tempfile.gettempdir())) from error
        self._places[time] = place, len(content)
