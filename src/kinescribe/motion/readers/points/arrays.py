"""Joint positions or HumanML3D's features, in memory or in a .npy file."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.geometry import turned
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import check_joint_count, check_length
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.points.coordinates import columns_of, lost_points
from kinescribe.motion.readers.points.layouts import BODY_AMONG, LAYOUTS
from kinescribe.motion.readers.points.numpy_file import StoredArray, numpy_errors
from kinescribe.motion.readers.points.takes import Clock, best_layout, layouts_for, take_in_layout, take_of_points

FEATURE_LAYOUTS = {263: "humanml3d", 251: "kit"}
PUBLISHED_FPS = {"humanml3d": 20, "kit": 12.5}
_HOLISTIC_ROWS = (258, 1662, 1692)  # MediaPipe's body with visibilities, then the hands and perhaps the face without
_TRACKERS_COUNTS = (17, 18, 25, 33)
_MOVENET = (1, 1, 17, 3)


def read(path: Path, given: Given) -> list[Take]:
    with path.open("rb") as file, numpy_errors():
        stored = StoredArray(file, path.stat().st_size)
        check_shape(stored.shape, given, published_rate=True)
        values = stored.load()
    return [read_array(values, given, published_rate=True)]


def check_shape(shape: tuple[int, ...], given: Given, published_rate: bool = False) -> None:
    """Refuse what the shape alone rules out, before memory is spent on it."""
    values = np.broadcast_to(np.float32(0), shape)
    values = values[0] if _has_views(shape) else values[:, 0, 0] if shape[1:] == _MOVENET else values
    values = values[:, 0] if _has_one_person(values.shape) else values
    if values.ndim == 2 and values.shape[1] in FEATURE_LAYOUTS:
        return check_length(len(values), given.fps or math.inf)
    layouts = [name for points in readings_of(values) for name in layouts_for(points.shape[1], given.layout)]
    if _is_mapped(values, given):
        check_joint_count(values.shape[1])
    elif not layouts and given.layout:
        raise InputError(f"layout {given.layout!r} needs shape (frames, {len(LAYOUTS[given.layout])}, 3); got {shape}")
    elif not layouts:
        counts = ", ".join(map(str, sorted({*map(len, LAYOUTS.values()), *BODY_AMONG})))
        raise NotMotionError(f"has shape {shape}; save (frames, joints, 3), with {counts} joints or a --skeleton")
    check_length(len(values), math.inf)
    if given.fps is not None or not (published_rate and PUBLISHED_FPS.keys() & layouts):
        Clock.even(len(values), given.fps)


def read_array(joints: ArrayLike, given: Given, published_rate: bool = False) -> Take:
    """A take from an array. With `published_rate`, HumanML3D's and KIT-ML's joints need no frame rate."""
    try:
        values: Array = np.asarray(joints, np.float32 if getattr(joints, "dtype", None) == np.float32 else float)
    except (TypeError, ValueError) as error:
        raise InputError("is neither a path nor an array of numbers; pass one of them") from error
    check_shape(values.shape, given, published_rate)
    notes = []
    if _has_views(values.shape):
        best = int(np.argmin([lost_points(view[:, :33]).sum() for view in values])) if len(values) > 1 else 0
        notes = [f"camera {best} of {len(values)}, counting from 0"] * (len(values) > 1)
        values = values[best]
    elif values.shape[1:] == _MOVENET:
        values = values[:, 0, 0][..., [1, 0, 2]]  # it gives y before x
    elif _has_one_person(values.shape):
        values = values[:, 0]
    if values.ndim == 2 and values.shape[1] in FEATURE_LAYOUTS:
        frames = len(np.trim_zeros(np.asarray(values.any(axis=1)), "b"))  # batches are padded to one length
        values, published_rate = joints_of_features(values[:frames].astype(float)), True
    if _is_mapped(values, given):
        names = list(map(str, range(values.shape[1])))
        return take_of_points(values, None, names, {}, Clock.even(len(values), given.fps))
    found = best_layout(readings_of(values), given.layout)
    if found is None:
        raise InputError(f"holds features of another body than {given.layout!r}; leave the layout out")
    points, layout = found
    check_length(len(points), math.inf)
    assumed = PUBLISHED_FPS.get(layout) if published_rate and given.fps is None else None
    clock = Clock.even(len(points), assumed or given.fps)
    notes += [f"{assumed} fps assumed, as in that data set"] if assumed else []
    take = take_in_layout(points, layout, replace(clock, notes=notes))
    return replace(take, up="Y") if layout in PUBLISHED_FPS else take


def _has_views(shape: tuple[int, ...]) -> bool:
    """Whether the first axis is a batch of one, or FreeMoCap's cameras."""
    if len(shape) == 4:
        return shape[0] == 1 or (0 < shape[0] < shape[1] and shape[2] in BODY_AMONG)
    return len(shape) == 3 and shape[0] == 1 and shape[2] in FEATURE_LAYOUTS


def _has_one_person(shape: tuple[int, ...]) -> bool:
    """Whether the shape is (frames, people, joints, channels), with one person."""
    return len(shape) == 4 and shape[1] == 1


def _is_mapped(values: Array, given: Given) -> bool:
    return given.has_mapping and not given.layout and values.ndim == 3 and values.shape[2] in (2, 3)


def readings_of(values: Array) -> list[Array]:
    """Each way to take the numbers as (frames, joints, channels), without any hands and face."""
    if values.ndim == 2:
        width = values.shape[1]
        if width in _HOLISTIC_ROWS:
            return [values[:, : 33 * 4].reshape(len(values), 33, 4)]
        whole = [values.reshape(len(values), width // size, size) for size in (3, 2, 4, 5) if width % size == 0]
    else:
        whole = [values] if values.ndim == 3 and 2 <= values.shape[2] <= 5 else []
    return [points[:, body] for points in whole for body in BODY_AMONG.get(points.shape[1], [slice(None)])]


def readings_by_number(points: Array, numbers: Sequence[int]) -> list[Array]:
    """As `readings_of`, for numbered points. A script may save only some of a tracker's points."""
    is_complete = sorted(numbers) in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
    readings = []
    for count in (count for count in _TRACKERS_COUNTS if not is_complete and count > max(numbers)):
        readings.append(np.full((len(points), count, points.shape[2]), np.nan, points.dtype))
        readings[-1][:, numbers] = points
    return readings or readings_of(columns_of(points, np.argsort(numbers).tolist()))


def joints_of_features(features: Array) -> Array:
    """Joints from the features of Guo et al. 2022: the root's turn, step and height, then the rest."""
    count = len(LAYOUTS[FEATURE_LAYOUTS[features.shape[1]]])
    moves = np.nan_to_num(np.concatenate([np.zeros((1, 3)), features[:-1, :3]]))[: len(features)]
    facing = -2 * np.cumsum(moves[:, 0])
    path = np.cumsum(turned(np.insert(moves[:, 1:], 1, 0, axis=1), facing), axis=0)
    root = features[:, 3, None, None] * np.array([0, 1, 0])
    others = features[:, 4 : 3 * count + 1].reshape(len(features), count - 1, 3)
    return turned(np.concatenate([root, others], axis=1), facing) + path[:, None]
