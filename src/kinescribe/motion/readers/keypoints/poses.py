"""The poses in one frame of JSON. Every script saves them its own way, so they are found by their shape."""

import math
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from kinescribe.motion.kinematics.limits import MAX_JOINTS
from kinescribe.motion.readers.keypoints.documents import is_number, opened, plain

FEWEST_POINTS = 6
MOVENET_ROW = 56
"""MoveNet's numbers for one of several people: 17 points, then a box and a score."""
PERSON_KEYS = ("trackid", "trackingid", "personid", "bodyid", "person", "idx", "id")
LABEL_KEYS = ("name", "part", "joint", "landmark", "keypoint", "label", "landmarkid", "id", "index", "idx")
_CONFIDENCE_KEYS = "visibility score confidence conf visible c v likelihood accuracy presence vis"
_PLACE_KEYS = ("position", "pos", "point", "coordinates", "coords", "xyz", "xy")
NOT_BODY = re.compile(
    r"hand|face|box|candidate|(?<!with)score|segment|connection|angle|annotations|veloc|rotation|orient"
)
PERSON_KEY = re.compile(r"(?:person|body|pose|player|track|id|p)?(\d+)")
_AXIS = "(?P<axis>x|y|z|v|vis|visibility|score|conf|confidence)"
_AXIS_FIRST = re.compile(rf"{_AXIS}_?(?P<name>\d+)", re.IGNORECASE)
_AXIS_LAST = re.compile(rf"(?P<name>.+?)[\W_]?{_AXIS}", re.IGNORECASE)
_NUMERAL = re.compile(r"-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?")
_MOST_NESTING = 6

Labels = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Pose:
    numbers: "array[float]"
    width: int
    """Numbers for each point, or 0 where they are in one flat list."""
    has_axes: bool = False
    """The numbers are x, y, z and a confidence, NaN where absent. Otherwise they are as the file has them."""
    labels: Labels | None = None
    person: str | None = None
    where: Labels = ()
    """The keys that lead to it from its frame."""


def poses_in(value: Any, where: Labels = (), person: str | None = None, depth: int = 0) -> Iterator[Pose]:
    value = opened(value)
    if not isinstance(value, dict | list) or depth > _MOST_NESTING:
        return
    if pose := _pose(value):
        yield replace(pose, where=where, person=person)
    elif isinstance(value, list):
        for member in value:
            yield from poses_in(member, where, person, depth + 1)
    else:
        members = {plain(key): member for key, member in value.items()}
        person = person_in(members) or person
        for key, member in members.items():
            if numbered := PERSON_KEY.fullmatch(key):
                yield from poses_in(member, where, numbered[1], depth + 1)
            elif not NOT_BODY.search(key):
                for pose in poses_in(member, (*where, key), person, depth + 1):
                    yield _with_scores(pose, members)


def person_in(members: dict[str, Any]) -> str | None:
    """The tracker's id for the person, if any. OpenPose writes [-1] for none."""
    for key in PERSON_KEYS:
        value = opened(members.get(key))
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        if isinstance(value, str) or (is_number(value) and value >= 0):
            return str(value)
    return None


def is_point(value: Any) -> bool:
    return isinstance(value, dict) and _keyed_point(value) is not None


def _pose(value: dict[str, Any] | list[Any]) -> Pose | None:
    if isinstance(value, dict) and (points := _from_columns(value)):
        value = points
    elif isinstance(value, dict):  # a frame's number or time may stand among its points
        value = {key: member for key, member in value.items() if not isinstance(member, str | int | float)}
    if not FEWEST_POINTS <= len(value) <= MAX_JOINTS:
        return None
    members = [*map(opened, value.values() if isinstance(value, dict) else value)]
    if isinstance(value, list) and _are_numbers(members):
        return Pose(_floats(members), 0) if len(members) >= 2 * FEWEST_POINTS else None
    keys = tuple(value) if isinstance(value, dict) else None
    keyed = [_keyed_point(one) if isinstance(one, dict) else None for one in members]
    if sum(point is not None for point in keyed) >= FEWEST_POINTS:
        numbers = _floats([number for point in keyed for number in point or [None] * 4])
        return Pose(numbers, 4, True, _shared(keys or _labels_in(members)))
    rows = [one if isinstance(one, list) and 2 <= len(one) <= 5 and _are_numbers(one) else [] for one in members]
    if sum(map(bool, rows)) >= FEWEST_POINTS:
        width = max(map(len, rows))
        numbers = _floats([number for row in rows for number in [*row, *[None] * (width - len(row))]])
        return Pose(numbers, width, False, _shared(keys))
    return None


def _from_columns(value: dict[str, Any]) -> dict[str, Any] | list[Any] | None:
    """Points from a list for each axis, or from a table's row with keys such as left_hip_x."""
    if isinstance(value.get("x"), list) and isinstance(value.get("y"), list):
        columns = {key: column for key, column in value.items() if isinstance(column, list) and column}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=False)]
    points: dict[str, Any] = {}
    for key, number in value.items() if len(value) >= 2 * FEWEST_POINTS else ():
        if is_number(number) and (found := _AXIS_FIRST.fullmatch(key) or _AXIS_LAST.fullmatch(key)):
            points.setdefault(found["name"], {})[found["axis"]] = number
    return points if len(points) >= FEWEST_POINTS else None


def _keyed_point(point: dict[str, Any]) -> list[Any] | None:
    """A point's x, y, z and confidence, or None if the object isn't a point."""
    x, y, z, confidence, place, _ = _keys_of(tuple(point))
    if x and y:
        return [point[x], point[y], point.get(z), point.get(confidence)]
    inner = point.get(place)
    if isinstance(inner, dict):
        inner = [inner.get(axis) for axis in _keys_of(tuple(inner))[:3]]
    if isinstance(inner, list) and len(inner) in (2, 3) and _are_numbers(inner):
        return [*[*inner, None][:3], point.get(confidence)]
    return None


@lru_cache(256)
def _keys_of(keys: Labels) -> Labels:
    """A point's own keys for x, y, z, its confidence, its place and its label. Empty where it has none."""
    own = {plain(key): key for key in keys}
    axes = [(axis, f"{axis}norm", f"{axis}px") for axis in "xyz"]
    kinds = (*axes, _CONFIDENCE_KEYS.split(), _PLACE_KEYS, LABEL_KEYS)
    return tuple(next((own[key] for key in kind if key in own), "") for kind in kinds)


def _labels_in(points: list[Any]) -> Labels | None:
    labels = [point.get(_keys_of(tuple(point))[-1]) if isinstance(point, dict) else None for point in points]
    texts = tuple(str(label) for label in labels if isinstance(label, str | int))
    return texts if len(set(texts)) == len(points) else None


@lru_cache(256)
def _shared(labels: Labels | None) -> Labels | None:
    """Return the cached copy of the labels, so that all frames share one."""
    return labels


def _with_scores(pose: Pose, members: dict[str, Any]) -> Pose:
    """The pose with its confidences, which MMPose and YOLO keep in a list of their own."""
    lists = (members[key] for key in ("keypointscores", "scores", "confidence", "conf") if key in members)
    scores = opened(next(lists, None))
    if pose.has_axes or pose.width not in (2, 3) or not isinstance(scores, list):
        return pose
    if len(scores) * pose.width != len(pose.numbers):
        return pose
    axes = [pose.numbers[axis :: pose.width] if axis < pose.width else [None] * len(scores) for axis in range(3)]
    numbers = _floats([number for point in zip(*axes, scores, strict=True) for number in point])
    return replace(pose, numbers=numbers, width=4, has_axes=True)


def _are_numbers(values: Sequence[Any]) -> bool:
    known = [value for value in values if value is not None]
    return bool(known) and all(type(value) in (float, int) or _is_numeral(value) for value in known)


def _floats(values: list[Any]) -> "array[float]":
    return array("f", [float(value) if is_number(value) or _is_numeral(value) else math.nan for value in values])


def _is_numeral(value: Any) -> bool:
    """Whether it is a number written as text, as JavaScript's rounding gives."""
    return type(value) is str and _NUMERAL.fullmatch(value) is not None
