"""NTU RGB+D's .skeleton: for each frame, the bodies that a Kinect 2 tracked."""

from array import array
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.limits import check_joint_count, check_length
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import EXPORT_AGAIN, Given, count_notes
from kinescribe.motion.readers.keypoints.channels import points_of
from kinescribe.motion.readers.keypoints.people import Detections, takes_of_people
from kinescribe.motion.readers.keypoints.poses import Pose
from kinescribe.motion.readers.points.takes import Clock
from kinescribe.storage.text_files import open_text

_FPS = 30
_BODY_WORDS = 10  # its id, and the states of its hands and its lean
_JOINT_WORDS = 12  # x, y and z, its places in two pictures, its orientation, and its state
_KINECT_JOINTS = 25
_TRACKED = 2  # 1 is inferred, and 0 is lost


@np.errstate(all="ignore")
def read(path: Path, given: Given) -> list[Take]:
    with open_text(path) as file:
        words = (word for line in file for word in line.replace(",", ".").rstrip("\0\x1a").split())
        promised = next(words, "")
        if not (promised.isdecimal() and len(promised) < 10):
            raise NotMotionError("is not NTU RGB+D's kind of .skeleton; export the take as FBX or glTF")
        check_length(int(promised), given.fps or _FPS)
        frames, poses, held = list[int](), list[Pose](), 0
        while (count := next(words, "")) or held < int(promised):
            try:
                bodies = [_body(words) for _ in range(int(count))]
            except ValueError as error:
                raise InputError(f"is cut off or damaged in frame {held + 1} of {promised}; {EXPORT_AGAIN}") from error
            frames += [held] * len(bodies)
            poses += bodies
            held += 1
    if not poses:
        raise InputError("has nobody in any frame, like some hundreds of NTU's samples; leave this one out")
    is_kinect = len(poses[0].numbers) == 4 * _KINECT_JOINTS and not given.has_mapping
    points = points_of(poses, replace(given, layout=given.layout or ("kinect2" if is_kinect else None)))
    seen = Detections(
        np.array(frames), [pose.person for pose in poses], replace(points, has_true_depth=True), points.positions
    )
    clock = replace(Clock.even(held, given.fps or _FPS), notes=count_notes(int(promised), held))
    takes = takes_of_people(seen, clock)
    return [replace(take, up="Y", up_from="file", metres_per_unit=1) for take in takes]


def _body(words: Iterator[str]) -> Pose:
    person, *_, count = _next_words(words, _BODY_WORDS + 1)
    check_joint_count(int(count))
    cells = _next_words(words, _JOINT_WORDS * int(count))
    joints = np.array([cells[column::_JOINT_WORDS] for column in (0, 1, 2, _JOINT_WORDS - 1)], np.float32).T
    states = joints[:, -1:]
    if states.any():
        joints[states[:, 0] == 0, :3] = np.nan
    return Pose(array("f", np.hstack([joints[:, :3], states / _TRACKED]).tobytes()), 4, True, person=person)


def _next_words(words: Iterator[str], count: int) -> list[str]:
    if len(taken := list(islice(words, count))) < max(count, 1):
        raise ValueError(count)
    return taken
