"""Pose tables and JSON as people's own scripts save them."""

import json
from datetime import datetime, timedelta

import numpy as np
import pytest
import writers
from takes import account, perform, read_take, style

import kinescribe
from kinescribe.motion.kinematics.joints import JOINTS
from kinescribe.motion.readers import Given, read_takes
from kinescribe.performer import gestures

START = datetime(2024, 3, 5, 13, 59, 58)


@pytest.fixture(scope="module")
def waves():
    return [perform(gestures.wave(style(5), side, 3)) for side in ("left", "right")]


def filmed(posed, layout="mediapipe"):
    """x, y, z and a confidence, in fractions of the picture."""
    x, y, z = np.moveaxis(writers.in_layout(posed, layout), 2, 0)
    return np.dstack([0.5 + x / 4, 0.9 - y / 2.3, -z / 3, np.full(x.shape, 0.9)])


@pytest.fixture(scope="module")
def points(waves):
    return filmed(waves[0])[40:100]


def assert_holds(path, points, layout="mediapipe"):
    take = read_take(path, 30)
    limbs = take.locate([take.roles[joint] for joint in JOINTS[:12]], np.arange(len(take.times)))
    assert take.space == "fractions of a picture"
    np.testing.assert_allclose(limbs[..., :2], points[:, writers.ORDERS[layout][1][:12], :2], atol=1e-5)


def table(folder, header, rows):
    (folder / "take.csv").write_text(writers.table(header.split(",") if isinstance(header, str) else header, rows))
    return folder / "take.csv"


def document(folder, content):
    (folder / "take.json").write_text(json.dumps(content))
    return folder / "take.json"


def marks(pose):
    return [dict(zip(("x", "y", "z", "visibility"), point, strict=True)) for point in pose]


def beside(points, count):
    return points[:, :1] + np.random.default_rng(count).normal(0, 0.01, (count, 4))


@pytest.mark.parametrize("kept", [range(11, 33), writers.ORDERS["mediapipe"][1]])
def test_some_landmarks_keep_their_own_numbers(points, tmp_path, kept):
    rows = [[frame, number, *pose[number]] for frame, pose in enumerate(points) for number in kept]
    assert_holds(table(tmp_path, "frame,landmark,x,y,z,visibility", rows), points)


def test_a_row_may_give_its_place_two_ways(points, tmp_path):
    rows = [[n, at, *point[:2] * 640, *point] for n, pose in enumerate(points) for at, point in enumerate(pose)]
    assert_holds(table(tmp_path, "frame,landmark,x_px,y_px,x_norm,y_norm,z_norm,visibility", rows), points)


def test_spaces_in_a_label_do_not_separate_cells(points, tmp_path):
    rows = [["trial 1 b", n, at, *point] for n, pose in enumerate(points) for at, point in enumerate(pose)]
    (tmp_path / "take.tsv").write_text(writers.table(["trial", "frame", "landmark", *"xyzv"], rows, "\t"))
    assert_holds(tmp_path / "take.tsv", points)


@pytest.mark.parametrize("cell", ["1,250.5", "1.250,5", "1 250,5"])
def test_marks_between_thousands_are_named(tmp_path, cell):
    rows = [["Ann", frame, joint, cell, cell, "0,5"] for frame in range(9) for joint in JOINTS]
    (tmp_path / "take.tsv").write_text(writers.table(["person", "frame", "joint", *"xyz"], rows, "\t"))
    with pytest.raises(kinescribe.InputError, match=r"line 2.*between thousands"):
        read_take(tmp_path / "take.tsv", 30)


def test_axes_under_names_may_start_with_y(points, tmp_path):
    joints = points[:, writers.ORDERS["mediapipe"][1]][..., [1, 0, 3]]
    rows = [["y", "x", "score"] * 13, *joints.reshape(len(joints), -1)]
    assert_holds(table(tmp_path, [*np.repeat(JOINTS, 3)], rows), points)


def test_hands_and_face_are_not_people(points, tmp_path):
    parts = {"face": beside(points, 40), "left_hand": beside(points, 21), "pose": points}
    header = [f"{part}_{at}_{axis}" for part, own in parts.items() for at in range(own.shape[1]) for axis in "xyzv"]
    assert_holds(table(tmp_path, header, np.hstack([*parts.values()]).reshape(len(points), -1)), points)
    rows = [
        [frame, part, at, *point]
        for frame in range(len(points))
        for part, own in parts.items()
        for at, point in enumerate(own[frame])
    ]
    assert_holds(table(tmp_path, "frame,type,landmark_index,x,y,z,v", rows), points)


def test_the_face_may_be_numbered_on_from_the_body(points, tmp_path):
    rows = np.hstack([points, beside(points, 468)]).reshape(len(points), -1)
    assert_holds(table(tmp_path, [f"{axis}{at}" for at in range(1, 502) for axis in "xyzv"], rows), points)


def test_named_joints_come_before_numbered_extras(waves, tmp_path):
    extras = np.random.default_rng(1).random((len(waves[0].positions), 20, 3))
    header = [f"{name}_{axis}" for name in [*JOINTS, *(f"U{at}" for at in range(20))] for axis in "xyz"]
    path = table(tmp_path, header, np.hstack([waves[0].positions, extras]).reshape(len(extras), -1))
    assert account(kinescribe.describe(path, fps=30)) == [("wave", "left")]


@pytest.mark.parametrize("header", ["frame,landmark,x,y,z,v", "frame,x,y,z,v,...", "frame,x1,y1,z1,v1,x2,y2,z2,v2"])
def test_a_header_may_only_begin_to_name_the_landmarks(points, tmp_path, header):
    assert_holds(table(tmp_path, header, [[frame, *pose.ravel()] for frame, pose in enumerate(points)]), points)


@pytest.mark.parametrize("shape", [(17, 3), (1, 17, 3), (51,)])
def test_movenets_y_comes_first_in_any_shape(waves, tmp_path, shape):
    points = filmed(waves[0], "coco")
    np.save(tmp_path / "take.npy", points[..., [1, 0, 3]].reshape(-1, *shape))
    assert_holds(tmp_path / "take.npy", points, "coco")


@pytest.mark.parametrize(
    ("header", "stamps"),
    [
        ("time", lambda moment: [f"{moment:%H.%M.%S.%f}"]),
        ("time", lambda moment: [f"{moment:%H:%M:%S:%f}"]),
        ("time", lambda moment: [f"{moment:%Y-%m-%d_%H-%M-%S.%f}"]),
        ("time", lambda moment: [f"{moment:%Y%m%dT%H%M%S.%f}"]),
        ("time", lambda moment: [str((moment - START) // timedelta(microseconds=1))]),
        ("time,milliseconds", lambda moment: [f"{moment:%H:%M:%S}", moment.microsecond // 1000]),
    ],
)
def test_times_of_other_forms_give_the_rate(waves, tmp_path, header, stamps):
    rows = [[*stamps(START + timedelta(seconds=n / 30)), *pose.ravel()] for n, pose in enumerate(waves[0].positions)]
    columns = [f"{joint}_{axis}" for joint in JOINTS for axis in "xyz"]
    assert read_take(table(tmp_path, header.split(",") + columns, rows)).fps == 30


@pytest.mark.parametrize(
    "frame",
    [
        lambda pose: {f"landmark_{at}": point for at, point in enumerate(marks(pose))},
        lambda pose: {f"{axis}{at}": pose[at][column] for at in range(33) for column, axis in enumerate("xyzv")},
        lambda pose: {"keypoints_with_scores": marks(pose)},
    ],
)
def test_json_landmarks_may_be_numbered_and_timed_by_a_clock(points, tmp_path, frame):
    frames = [{"time": str(timedelta(seconds=n / 30)), **frame(pose)} for n, pose in enumerate(points.tolist())]
    assert_holds(document(tmp_path, frames), points)
    assert read_take(tmp_path / "take.json").fps == 30


@pytest.mark.parametrize(
    "whole",
    [
        dict,
        lambda videos: {"fps": 30, "videos": dict(videos)},
        lambda videos: [{"label": "wave", "video": name, "frames": frames} for name, frames in videos],
    ],
)
def test_each_video_in_a_json_file_is_a_clip(waves, tmp_path, whole):
    videos = [(f"take{n}.mp4", [*map(marks, filmed(posed).tolist())]) for n, posed in enumerate(waves)]
    described = kinescribe.describe_all(document(tmp_path, whole(videos)), fps=30)
    assert {one.source.clip: account(one) for one in described} == {
        "take0.mp4": [("wave", "left")],
        "take1.mp4": [("wave", "right")],
    }


def test_a_frame_unlike_the_others_is_lost(points, tmp_path):
    frames = points[..., :3].tolist()
    frames[0] = marks(points[0].tolist())
    points = np.concatenate([points[:1] * np.nan, points[1:]])
    assert_holds(document(tmp_path, [{"landmarks": pose} for pose in frames]), points)


def test_each_persons_own_list_is_a_person(waves, tmp_path):
    people = {f"person_{n}": (filmed(posed) + np.array([n / 3, 0, 0, 0])).tolist() for n, posed in enumerate(waves)}
    takes = read_takes(document(tmp_path, people), Given(30))
    assert [(take.clip, take.performer) for take in takes] == [(None, "id person_0"), (None, "id person_1")]
