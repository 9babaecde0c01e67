"""A take's rows of numbers, in memory up to a size and past that in a temporary file."""

import tempfile
import threading
import weakref
from itertools import pairwise

import numpy as np

from kinescribe.errors import OutputError
from kinescribe.motion.kinematics.joints import Array

_MOST_IN_MEMORY = 200_000_000  # bytes


class Rows:
    def __init__(self, width: int) -> None:
        self._width, self._count = width, 0
        self._file = tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115 (it lasts as long as the take)
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def append(self, block: Array) -> None:
        """Add rows. All must be added before any is read."""
        try:
            self._file.write(block.astype(np.float32, order="C", copy=False).ravel().data)
            self._file.flush()
        except OSError as error:
            cause = f"is so long that it needs a temporary file, which can't be written ({error.strerror})"
            raise OutputError(f"{cause}; free some space, or name another folder in TMPDIR") from error
        self._count += len(block)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, frames: Array) -> Array:
        """(frames, width), in single precision."""
        rows = np.empty((len(frames), self._width), np.float32)
        breaks = np.flatnonzero(np.diff(frames, prepend=-2, append=-2) != 1).tolist()
        with self._lock:
            for first, stop in pairwise(breaks):
                self._file.seek(range(self._count)[frames[first]] * rows.strides[0])
                self._file.readinto(rows[first:stop].data)
        return rows
