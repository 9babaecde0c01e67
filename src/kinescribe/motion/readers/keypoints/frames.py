"""The frames in a JSON document: which list they are, and when each was captured."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import Any

from kinescribe.motion.kinematics.limits import MAX_PERFORMERS
from kinescribe.motion.readers.keypoints.documents import is_number, opened, plain
from kinescribe.motion.readers.keypoints.poses import LABEL_KEYS, PERSON_KEY, Pose, is_point, person_in, poses_in
from kinescribe.motion.readers.tables.cells.time_text import reading_of

_FRAME_KEY = re.compile(r"frames?(?:id|idx|index|indices|number|num|no|count)?s?|imageid|index|n")
_TIME_KEY = re.compile(
    r"(?:frame|video|media|elapsed)?(?:time(?:stamp)?s?|ts?|pts|offset|elapsed|sec(?:ond)?s?)"
    r"(?:in)?(ms(?:ec)?|milli\w*|us|micro\w*|ns|nano\w*|s|sec\w*)?"
)
_RATE_KEY = re.compile(r"(?:video|source)?(?:fps|framerate|framespersecond)")
_PEOPLE_KEYS = ("people", "persons", "bodies", "instances", "detections", "tracks")
_NUMBER = re.compile(r"(\d{1,18})\D*$")
_SECONDS = re.compile(r"\d{1,18}\.\d+")
_MOST_NESTING = 3
_FRAMES_TRIED = 200
MOST_PEOPLE = 8
"""The most poses in a bare list that are taken for people. More are likelier to be frames."""


@dataclass(frozen=True, slots=True)
class Frame:
    poses: list[Pose]
    number: float | None = None
    time: float | None = None
    time_unit: str = ""


def frames_in(document: Any, depth: int = 0) -> list[Frame]:
    """The frames of the list that has the most poses. Empty if the document is one frame, or has no poses."""
    document = opened(document)
    if not isinstance(document, dict | list) or depth > _MOST_NESTING:
        return []
    found = [_frames(values, keys) for values, keys in _sequences(document) if len(values) > 1 and _has_poses(values)]
    if any(found):
        return max(found, key=lambda frames: sum(len(frame.poses) for frame in frames))
    if isinstance(document, list):
        return _of_each_person(document, depth)
    if sum(bool(PERSON_KEY.fullmatch(plain(key))) for key in document) == len(document) > 1:
        return _of_each_person(document, depth)
    inside = [
        _of_each_person(member, depth) if plain(key) in _PEOPLE_KEYS else frames_in(member, depth + 1)
        for key, member in document.items()
        if plain(key) != "annotations"  # a data set's unrelated pictures
    ]
    return max(inside, key=len, default=[])


def frame_of(value: Any) -> Frame:
    value = opened(value)
    frame = Frame(list(poses_in(value)))
    for key, stamp in _scalars(value):
        if frame.number is None and _FRAME_KEY.fullmatch(key):
            frame = replace(frame, number=_counted(stamp))
        elif frame.time is None and (named := _TIME_KEY.fullmatch(key)):
            unit = "seconds" if isinstance(stamp, str) and reading_of(stamp) else named[1] or ""
            frame = replace(frame, time=_timed(stamp), time_unit=unit)
    return frame


def rate_in(document: Any) -> float | None:
    """The frame rate that the document states, if any. In JSON Lines, that is in the first line."""
    document = opened(document)
    header = opened(document[0]) if isinstance(document, list) and document else document
    rates = (_timed(value) for key, value in _scalars(header) if _RATE_KEY.fullmatch(key))
    return next(filter(None, rates), None)


def _sequences(document: dict[str, Any] | list[Any]) -> Iterator[tuple[Sequence[Any], Sequence[str]]]:
    """Each way to take the document as a run of frames, with their keys if they have any."""
    if isinstance(document, list):
        yield _gathered(document), ()
        return
    numbered = [key for key in document if _NUMBER.search(key) and not plain(key).endswith(("2d", "3d"))]
    if len(numbered) > len(document) / 2:
        yield [document[key] for key in numbered], numbered
        return
    members = {key: opened(member) for key, member in document.items() if plain(key) not in _PEOPLE_KEYS}
    lists = {key: member for key, member in members.items() if isinstance(member, list) and key != "annotations"}
    for length in Counter(map(len, lists.values())):  # lists of one length run side by side
        alike = {key: _gathered(member) for key, member in lists.items() if len(member) == length}
        yield [dict(zip(alike, row, strict=True)) for row in zip(*alike.values(), strict=False)], ()


def _gathered(values: list[Any]) -> list[Any]:
    """A table with a record for each point becomes one with a record for each pose."""
    first = opened(values[0]) if values else {}
    if not is_point(first) or not any(_FRAME_KEY.fullmatch(plain(key)) and "frame" in key.lower() for key in first):
        return values
    keys = [
        key for key in first if plain(key).startswith(("frame", "person", "track")) and plain(key) not in LABEL_KEYS
    ]
    points = (point for point in map(opened, values) if isinstance(point, dict))
    poses = ([*group] for _, group in groupby(points, lambda point: [point.get(key) for key in keys]))
    own = ("x", "y", *LABEL_KEYS)  # a point's other fields, such as its time, are its pose's
    return [{key: pose[0][key] for key in pose[0] if plain(key) not in own} | {"points": pose} for pose in poses]


def _has_poses(values: Sequence[Any]) -> bool:
    """Whether the values hold poses, with each value one frame and not a whole take."""
    for value in values[:: len(values) // _FRAMES_TRIED + 1]:
        if poses := list(islice(poses_in(value), MOST_PEOPLE + 1)):
            return len(poses) <= MOST_PEOPLE or not _is_a_take(value)
    return False


def _is_a_take(value: Any) -> bool:
    """Whether the value's poses follow each other in time, or are too many for one crowd."""
    frames = frames_in(value, _MOST_NESTING - 1)
    return len(frames) > MAX_PERFORMERS or len({(frame.number, frame.time) for frame in frames}) > MOST_PEOPLE


def _frames(values: Sequence[Any], keys: Sequence[str]) -> list[Frame]:
    frames = [frame_of(value) for value in values]
    if not keys:
        return frames
    keyed = zip(frames, keys, strict=True)
    if all(map(_SECONDS.fullmatch, keys)):
        return sorted((replace(frame, time=float(key), number=None) for frame, key in keyed), key=_moment)
    numbered = (replace(frame, number=_counted(key)) if frame.number is None else frame for frame, key in keyed)
    return sorted(numbered, key=_moment)


def _of_each_person(people: Any, depth: int) -> list[Frame]:
    """The frames of a document in which each person has a list of frames of their own."""
    people, frames = opened(people), []
    members = people.items() if isinstance(people, dict) else enumerate(people if isinstance(people, list) else ())
    for key, member in members:
        member = opened(member)
        name = isinstance(member, dict) and person_in({plain(key): value for key, value in member.items()})
        for count, frame in enumerate(frames_in(member, depth + 1)):
            poses = [replace(pose, person=pose.person or name or str(key)) for pose in frame.poses]
            is_stamped = frame.number is not None or frame.time is not None
            frames.append(replace(frame, poses=poses, number=frame.number if is_stamped else count))
    return sorted(frames, key=_moment)


def _moment(frame: Frame) -> float:
    return frame.number if frame.number is not None else frame.time or 0


def _scalars(value: Any) -> Iterator[tuple[str, Any]]:
    """An object's numbers and texts by their plain keys, and then those of the objects in it."""
    level = [value]
    for _ in range(_MOST_NESTING):
        members = [(plain(key), opened(one)) for own in level if isinstance(own, dict) for key, one in own.items()]
        yield from ((key, one) for key, one in members if isinstance(one, str) or is_number(one))
        # FreeMoCap's time is the mean of its cameras'.
        yield from ((key, one["mean"]) for key, one in members if isinstance(one, dict) and is_number(one.get("mean")))
        level = [one for _, one in members if isinstance(one, dict) and len(one) < 100 and not is_point(one)]


def _counted(stamp: Any) -> float | None:
    """A frame's number, perhaps from its picture's name."""
    if not isinstance(stamp, str):
        return float(stamp)
    found = _NUMBER.search(stamp)
    return float(found[1]) if found else None


def _timed(stamp: Any) -> float | None:
    with suppress(ValueError):
        return float(stamp)
    reading = reading_of(stamp)
    return reading[0] if reading else None
