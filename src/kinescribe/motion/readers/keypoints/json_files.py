"""Keypoints in JSON: a file of frames, or a folder with a file for each."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

import numpy as np

from kinescribe.errors import InputError, NoRateError, NotMotionError, some_of
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import MAX_CLIPS, check_count
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import A_FOLDER, EXPORT_AGAIN, Given
from kinescribe.motion.readers.keypoints.channels import Points, points_of
from kinescribe.motion.readers.keypoints.documents import NO_KEYPOINTS, opened, read_document
from kinescribe.motion.readers.keypoints.frames import Frame, frame_of, frames_in, rate_in
from kinescribe.motion.readers.keypoints.people import Detections, takes_of_people
from kinescribe.motion.readers.keypoints.poses import Labels, Pose
from kinescribe.motion.readers.keypoints.series import frame_series
from kinescribe.motion.readers.keypoints.videos import videos_in
from kinescribe.motion.readers.points.takes import Clock
from kinescribe.motion.readers.tables.cells.clock import clock_of

_Video = TypeVar("_Video")
_ONE_FRAME = "is a single frame of keypoints; name the folder that holds every frame's file"
_POSES_TRIED = 300
_EPOCH = 1e9  # a time beyond this is the computer's, and not the video's


@np.errstate(all="ignore")
def read(path: Path, given: Given) -> list[Take]:
    if path.is_dir():
        return _read_folder(path, given)
    document = opened(read_document(path))
    if videos := videos_in(document):
        check_count(len(videos), MAX_CLIPS, "clips")
        rate = rate_in(document)
        return _clips(videos, lambda video: _takes(frames_in(video), rate_in(video) or rate, given))
    if frames := frames_in(document):
        return _takes(frames, rate_in(document), given)
    is_frame = frame_of(document).poses or (isinstance(document, dict) and document.get("people") == [])
    raise NotMotionError(_ONE_FRAME if is_frame else NO_KEYPOINTS)


def _read_folder(folder: Path, given: Given) -> list[Take]:
    """Read a folder with a file for each frame. Each video whose frames are in it is a clip."""
    series = frame_series(folder)
    if not series:
        raise NotMotionError(A_FOLDER)
    check_count(len(series), MAX_CLIPS, "clips", "give each video's frames a folder of their own")
    return _clips(series, lambda files: _read_series(files, given))


def _clips(videos: Mapping[str, _Video], takes_of: Callable[[_Video], list[Take]]) -> list[Take]:
    takes, faults = list[Take](), dict[str, InputError]()
    for name, video in videos.items():
        try:
            takes += [replace(take, clip=name if len(videos) > 1 else None) for take in takes_of(video)]
        except InputError as error:
            faults[name] = error
    if not takes:
        raise next(iter(faults.values()))
    notes = [f"left out clip {name!r}, which {fault.cause}" for name, fault in faults.items()]
    return [replace(takes[0], notes=[*takes[0].notes, *notes]), *takes[1:]]


def _read_series(files: Mapping[int, Path], given: Given) -> list[Take]:
    frames, damaged, rate = list[Frame](), list[str](), None
    for number, path in files.items():
        try:
            document = opened(read_document(path))
        except (InputError, OSError):  # a tracker that is stopped leaves its last file unfinished
            document = None
            damaged.append(path.name)
        rate = rate if frames else rate_in(document)
        frames.append(replace(frame_of(document), number=number))
    if len(damaged) > len(files) / 2:
        raise InputError(f"has {len(damaged)} files that can't be read ({some_of(damaged)}); {EXPORT_AGAIN}")
    notes = [f"passed over what can't be read: {some_of(damaged)}"] if damaged else []
    return [replace(take, notes=[*take.notes, *notes]) for take in _takes(frames, rate, given)]


def _takes(frames: list[Frame], rate: float | None, given: Given) -> list[Take]:
    frames = _one_for_each_moment(frames)
    body, placed = _kinds(frames, given)
    clock, kept = _clock(frames, rate, given.fps)
    rows, poses, places = list[int](), list[Pose](), list[Pose]()
    for row, frame in enumerate(frames[number] for number in np.arange(len(frames))[kept]):
        own, beside = ([pose for pose in frame.poses if pose.where == where] for where in (body, placed))
        if len(own) == len(beside):
            rows += [row] * len(own)
            poses += own
            places += beside
    if not poses:
        raise NotMotionError(NO_KEYPOINTS)
    points = points_of(poses, given)
    places_in = points if body == placed else points_of(places, given)
    return takes_of_people(
        Detections(np.array(rows), [pose.person for pose in poses], points, places_in.positions), clock
    )


def _one_for_each_moment(frames: list[Frame]) -> list[Frame]:
    """Merge records of the same moment, as some files have one for each person, and drop any heading."""
    for stamp in ("number", "time"):
        stamped = [frame for frame in frames if getattr(frame, stamp) is not None]
        if len({getattr(frame, stamp) for frame in stamped}) < 2 or any(
            frame.poses and getattr(frame, stamp) is None for frame in frames
        ):
            continue
        keys = [(getattr(frame, stamp), frame.poses[0].person if frame.poses else None) for frame in stamped]
        if len(set(keys)) == len(keys):
            stamped.sort(key=attrgetter(stamp))
        elif stamp == "time":  # too coarse to tell frames apart
            break
        groups = ([*group] for _, group in groupby(stamped, attrgetter(stamp)))
        return [replace(group[0], poses=[pose for frame in group for pose in frame.poses]) for group in groups]
    return frames


def _kinds(frames: Sequence[Frame], given: Given) -> tuple[Labels, Labels]:
    """The keys of the best points in each frame, and the keys of the points that tell people apart.

    A body in space is best, but MediaPipe measures it from each person's hips.
    """
    samples: dict[Labels, list[Pose]] = {}
    for pose in (pose for frame in frames for pose in frame.poses if any(pose.numbers)):
        samples.setdefault(pose.where, []).append(pose)
    bodies, fault = dict[Labels, Points](), None
    for where, _ in Counter({where: len(poses) for where, poses in samples.items()}).most_common(12):
        try:
            bodies[where] = points_of(_some(samples[where]), given)
        except InputError as error:
            fault = fault or error
    if not bodies:
        raise fault or InputError("has nobody in any frame; run the tracker on a video that shows a person")
    most = max(len(samples[where]) for where in bodies)
    usual = [where for where in bodies if len(samples[where]) > 0.8 * most]
    in_space = [where for where in usual if any(word in "".join(where) for word in ("world", "3d"))]
    return (in_space or usual)[0], ([where for where in usual if where not in in_space] or usual)[0]


def _some(poses: list[Pose]) -> list[Pose]:
    """A random sample. Every nth pose could be the same empty place in each frame's list."""
    return poses if len(poses) <= _POSES_TRIED else random.Random(0).sample(poses, _POSES_TRIED)


def _clock(frames: Sequence[Frame], rate: float | None, fps: float | None) -> tuple[Clock, Array | slice]:
    numbers, times = (np.array([getattr(frame, stamp) for frame in frames], float) for stamp in ("number", "time"))
    unit = next((frame.time_unit for frame in frames if frame.time is not None), "")
    if rate and not fps and times[0] > _EPOCH and np.isfinite(numbers).all():
        fps = rate
    try:
        return clock_of(len(frames), numbers, times, unit, fps)
    except NoRateError:
        return clock_of(len(frames), numbers, None, unit, rate)
