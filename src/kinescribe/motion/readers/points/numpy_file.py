"""An array in a .npy file or an archive, whose header is checked before any of it is loaded."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tokenize import TokenError
from typing import IO

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import check_size
from kinescribe.motion.readers import EXPORT_AGAIN

_LONGEST_HEADER = 2**14


class StoredArray:
    """An array whose shape is known before it is loaded. Nothing is unpickled, or allocated for missing data."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file, header = file, io.BytesIO(file.read(_LONGEST_HEADER))
        major, _ = np.lib.format.read_magic(header)
        read_header = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
        self.shape, _, kind = read_header(header)
        if kind.hasobject:
            raise NotMotionError(
                "holds pickled Python objects, which are never loaded; save the joints alone with np.save"
            )
        if kind.kind not in "fiu":
            raise NotMotionError("holds something other than numbers; save the joints' positions as floats")
        if min(self.shape, default=0) < 0:
            raise ValueError(self.shape)
        self.bytes_loaded = math.prod(self.shape) * (4 if kind == np.float32 else 8)  # others become doubles
        check_size(self.bytes_loaded)
        if math.prod(self.shape) * kind.itemsize > size:
            raise InputError(f"is cut off; {EXPORT_AGAIN}")

    def load(self) -> Array:
        self._file.seek(0)
        return np.lib.format.read_array(self._file, allow_pickle=False)


@contextmanager
def numpy_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, EOFError, SyntaxError, TokenError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError("is damaged, or not a NumPy file; save it with np.save, or np.savez for .npz") from error
