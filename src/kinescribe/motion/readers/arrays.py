"""Joint positions or HumanML3D's features, in memory or in a .npy file."""

import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np
from numpy.typing import ArrayLike

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.geometry import turned
from kinescribe.motion.joints import Array
from kinescribe.motion.limits import check_length, check_size
from kinescribe.motion.readers import EXPORT_AGAIN, Given
from kinescribe.motion.readers.layouts import LAYOUTS
from kinescribe.motion.readers.points import Clock, best_layout, take_in_layout, take_of_points
from kinescribe.motion.take import Take

FEATURE_LAYOUTS = {263: "humanml3d", 251: "kit"}
PUBLISHED_FPS = {"humanml3d": 20, "kit": 12.5}


def read(path: Path, given: Given) -> list[Take]:
    with path.open("rb") as file, numpy_errors():
        return [read_array(load_numbers(file, path.stat().st_size), given, published_rate=True)]


@contextmanager
def numpy_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, EOFError, SyntaxError, TokenError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"is damaged, or not a NumPy file; {EXPORT_AGAIN}") from error


def load_numbers(file: IO[bytes], size: int) -> Array:
    """The header is checked first, so nothing is unpickled and no memory is set aside for data that isn't there."""
    major, _ = np.lib.format.read_magic(file)
    read_header = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
    shape, _, kind = read_header(file)
    if kind.hasobject:
        raise NotMotionError("holds pickled Python objects, which are never loaded; save the joints alone with np.save")
    if kind.kind not in "fiu":
        raise NotMotionError("holds something other than numbers; save the joints' positions as floats")
    check_size(math.prod(shape) * kind.itemsize)
    if math.prod(shape) * kind.itemsize > size:
        raise InputError(f"is cut off; {EXPORT_AGAIN}")
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def read_array(joints: ArrayLike, given: Given, published_rate: bool = False) -> Take:
    """With `published_rate`, HumanML3D's and KIT-ML's joints may go without a rate, as their features always may."""
    try:
        values: Array = np.asarray(joints, np.float32 if getattr(joints, "dtype", None) == np.float32 else float)
    except (TypeError, ValueError) as error:
        raise InputError("is neither a path nor an array of numbers; pass one of them") from error
    shape = values.shape
    if values.ndim > 2 and len(values) == 1 and (values.ndim == 4 or shape[2] in FEATURE_LAYOUTS):  # a batch of one
        values = values[0]
    if values.ndim == 2 and values.shape[1] in FEATURE_LAYOUTS:
        frames = len(np.trim_zeros(np.asarray(values.any(axis=1)), "b"))  # batches are padded to one length
        values, published_rate = joints_of_features(values[:frames].astype(float)), True
    if given.has_mapping and not given.layout and values.ndim == 3 and values.shape[2] in (2, 3):
        names = list(map(str, range(values.shape[1])))
        return take_of_points(values, None, names, {}, Clock.even(len(values), given.fps))
    found = best_layout(readings_of(values), given.layout)
    if found is None:
        if given.layout:
            raise InputError(
                f"layout {given.layout!r} needs shape (frames, {len(LAYOUTS[given.layout])}, 3); got {shape}"
            )
        counts = ", ".join(map(str, sorted({len(names) for names in LAYOUTS.values()})))
        raise NotMotionError(f"has shape {shape}; save (frames, joints, 3), with {counts} joints or a --skeleton")
    points, layout = found
    check_length(len(points), math.inf)
    assumed = PUBLISHED_FPS.get(layout) if published_rate and given.fps is None else None
    clock = Clock.even(len(points), assumed or given.fps)
    notes = [f"{assumed} fps assumed, as in that data set"] if assumed else []
    take = take_in_layout(points, layout, replace(clock, notes=notes))
    return replace(take, up="Y") if layout in PUBLISHED_FPS else take


def readings_of(values: Array) -> list[Array]:
    """Each way to take the numbers as (frames, joints, channels)."""
    if values.ndim == 2:
        width = values.shape[1]
        return [values.reshape(len(values), width // size, size) for size in (3, 2, 4, 5) if width % size == 0]
    return [values] if values.ndim == 3 and 2 <= values.shape[2] <= 5 else []


def joints_of_features(features: Array) -> Array:
    """Guo et al. 2022: the root's half turn, its step and its height, then the other joints in its frame."""
    count = len(LAYOUTS[FEATURE_LAYOUTS[features.shape[1]]])
    moves = np.nan_to_num(np.concatenate([np.zeros((1, 3)), features[:-1, :3]]))[: len(features)]
    facing = -2 * np.cumsum(moves[:, 0])
    path = np.cumsum(turned(np.insert(moves[:, 1:], 1, 0, axis=1), facing), axis=0)
    root = features[:, 3, None, None] * np.array([0, 1, 0])
    others = features[:, 4 : 3 * count + 1].reshape(len(features), count - 1, 3)
    return turned(np.concatenate([root, others], axis=1), facing) + path[:, None]
