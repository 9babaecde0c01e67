"""Work out what poses' numbers are: which joints, and which channels are x, y, z and a confidence."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.body.rig.names import roles_by_name
from kinescribe.motion.kinematics.joints import JOINTS, Array
from kinescribe.motion.kinematics.limits import check_joint_count, check_size
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.keypoints.documents import NO_KEYPOINTS, plain
from kinescribe.motion.readers.keypoints.poses import FEWEST_POINTS, MOVENET_ROW, Pose
from kinescribe.motion.readers.points.arrays import readings_by_number, readings_of
from kinescribe.motion.readers.points.coordinates import (
    are_scored_fractions,
    has_y_first,
    split_channels,
    without_lost,
)
from kinescribe.motion.readers.points.layouts import LAYOUTS, NOT_A_BODY, least_misfit, misfit
from kinescribe.motion.readers.points.takes import layouts_for

_HAND_POINTS = 21
_LEAST_CONFIDENCE, _FEWEST_SURE = 0.2, 4


class _Shape(NamedTuple):
    width: int
    size: int
    """0 where the points have labels, since some may then be left out."""
    has_axes: bool


@dataclass(frozen=True)
class Points:
    positions: Array
    """(poses, points, 2 or 3), NaN where lost, and throughout a pose of nobody."""
    confidences: Array | None
    names: Sequence[str]
    roles: dict[str, int]
    layout: str | None = None
    has_true_depth: bool = False

    def misfit(self, poses: Array | slice = slice(None)) -> float:
        """How badly those poses fit the layout. 0 if there is no layout."""
        if not self.layout:
            return 0
        points = self.positions[poses]
        seen = points[np.isfinite(points[..., 0]).any(axis=1)]
        return (misfit if self.has_true_depth else least_misfit)(seen, self.layout)


def points_of(poses: Sequence[Pose], given: Given) -> Points:
    """The poses as one array of named points. Raises NotMotionError unless they are a body's."""
    shape = Counter(map(_shape_of, poses)).most_common(1)[0][0]
    (values, labels), has_axes = _stacked(poses, shape), shape.has_axes
    if has_axes and not np.nan_to_num(values[..., 2]).any():
        values[..., 2] = np.nan
    numbers = _numbers_in(labels)
    if labels and not numbers:
        roles = roles_by_name(labels)
        if len(roles) < FEWEST_POINTS and not given.has_mapping:
            raise NotMotionError("has no points named as a body's joints are; map its names with --skeleton")
        return _x_first(_points(values, has_axes, labels, roles), has_axes)
    if values.shape[1:] == (MOVENET_ROW,):
        values = values[:, :-5].reshape(len(values), -1, 3)
    elif values.ndim == 3 and not has_axes and values.shape[2] > 2 and _counts_points(values[..., 0]):
        values = values[..., 1:]
    readings = readings_by_number(values, numbers) if numbers else readings_of(values)
    if given.has_mapping and not given.layout and (readings or numbers):
        values = values if values.ndim == 3 else readings[0]
        return _points(values, has_axes, labels or [*map(str, range(values.shape[1]))], {})
    options = [
        _points(one, has_axes, LAYOUTS[layout], {joint: LAYOUTS[layout].index(joint) for joint in JOINTS}, layout)
        for one in readings
        for layout in layouts_for(one.shape[1], given.layout)
        if given.layout or one.shape[1] != _HAND_POINTS
    ]
    if given.layout and not options:
        raise InputError(f"has poses that don't fit layout {given.layout!r}; leave the layout out")
    misfits = [option.misfit() for option in options]
    is_labelled = any(word in key for key in poses[0].where for word in ("keypoints", "landmarks"))
    if not options or not (given.layout or is_labelled or min(misfits) < NOT_A_BODY):
        raise NotMotionError(NO_KEYPOINTS)
    return _x_first(options[int(np.argmin(misfits))], has_axes)


def _shape_of(pose: Pose) -> _Shape:
    return _Shape(pose.width, 0 if pose.labels else len(pose.numbers), pose.has_axes)


def _stacked(poses: Sequence[Pose], usual: _Shape) -> tuple[Array, list[str]]:
    """(poses, points, channels), or a row for each pose. One that isn't like the others is NaN."""
    width, size, _ = usual
    orders = dict.fromkeys(pose.labels for pose in poses if pose.labels) if not size else {}
    spellings: dict[str, str] = {}
    for label in (label for order in orders for label in order):
        spellings.setdefault(plain(label), label)
    columns = {key: column for column, key in enumerate(spellings)}
    check_joint_count(len(columns))
    shape = (len(columns) or size // width, width) if width else (size,)
    check_size(4 * len(poses) * int(np.prod(shape)))
    values = np.full((len(poses), *shape), np.nan, np.float32)
    places = {order: np.array([columns[plain(label)] for label in order]) for order in orders}
    for row, pose in zip(values, poses, strict=True):
        if _shape_of(pose) == usual:
            row[places[pose.labels] if pose.labels else ...] = np.reshape(pose.numbers, (-1, *shape[1:]))
    return values, list(spellings.values())


def _numbers_in(labels: list[str]) -> list[int]:
    """The numbers in labels such as 11 or landmark_11. Empty unless all the labels are of one such kind."""
    found = [match for label in labels if (match := re.fullmatch(r"(\D*)(\d{1,4})", label))]
    numbers = [int(match[2]) for match in found]
    return numbers if len(set(numbers)) == len(labels) and len({match[1] for match in found}) == 1 else []


def _counts_points(column: Array) -> bool:
    """Whether the column just numbers the points, as in rows of [id, x, y]."""
    return bool(((column == np.arange(column.shape[1])) | np.isnan(column)).all())


def _points(
    values: Array, has_axes: bool, names: Sequence[str], roles: dict[str, int], layout: str | None = None
) -> Points:
    confidences: Array | None
    if has_axes:
        positions, confidences = values[..., : 2 + bool(np.isfinite(values[..., 2]).any())], values[..., 3]
    elif are_scored_fractions(values):
        positions, confidences = values[..., :2], values[..., 2]
    else:
        positions, confidences = split_channels(values)
    if confidences is not None and not (confidences > 0).any():
        confidences = None
    positions = without_lost(positions).astype(np.float32)
    is_sure = np.isfinite(positions[..., 0])
    if confidences is not None:  # MoveNet gives its poses in every frame, with anybody there or not
        is_sure &= ~(confidences < _LEAST_CONFIDENCE)
    positions[is_sure.sum(axis=1) < _FEWEST_SURE] = np.nan
    return Points(positions, confidences, names, roles, layout)


def _x_first(points: Points, has_axes: bool) -> Points:
    is_coco = points.layout == "coco" or (points.layout is None and len(points.roles) >= FEWEST_POINTS)
    if has_axes or not is_coco or not has_y_first(points.positions, points.roles):
        return points
    return replace(points, positions=points.positions[..., ::-1])
