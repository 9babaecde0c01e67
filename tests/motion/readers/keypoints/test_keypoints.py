"""Pose trackers' JSON in the shapes that people save, OpenPose's folders, NTU's skeletons and whole-body arrays."""

import json
import math
from datetime import datetime, timedelta

import numpy as np
import pytest
import writers
from takes import account, perform, read_take, style

import kinescribe
from kinescribe.errors import NoRateError, NotMotionError
from kinescribe.motion.kinematics import limits
from kinescribe.motion.kinematics.joints import JOINTS
from kinescribe.motion.readers import Given, read_takes
from kinescribe.performer import gestures

COCO = ["nose"] + [
    f"{side}_{joint}"
    for joint in ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
    for side in ("left", "right")
]
ORDERS = writers.ORDERS | {
    "openpose18": (18, [5, 2, 6, 3, 7, 4, 11, 8, 12, 9, 13, 10, 0]),
    "mpi": (15, [5, 2, 6, 3, 7, 4, 11, 8, 12, 9, 13, 10, 0]),
    "body_25b": (25, writers.ORDERS["coco"][1]),
    "body_135": (135, writers.ORDERS["coco"][1]),
}


@pytest.fixture(scope="module")
def waves():
    """Each side's wave, in metres."""
    both = [perform(gestures.wave(style(5), side, 3)).positions * 0.85 for side in ("left", "right")]
    return [one[: min(map(len, both))] for one in both]


def spread(joints, layout):
    """The points that aren't used lie at the head."""
    count, numbers = ORDERS[layout]
    points = np.repeat(joints[:, -1:], count, axis=1)
    points[:, numbers] = joints
    return points


def filmed(joints, x=0.0):
    """From the front, in fractions of the picture, with a confidence."""
    return np.dstack([0.5 + (joints[..., 0] + x) / 4, 0.9 - joints[..., 1] / 4, np.full(joints.shape[:2], 0.9)])


def joints_of(take):
    return take.locate([take.roles[joint] for joint in JOINTS], np.arange(len(take.times)))


def saved(path, document):
    lines = document if path.suffix == ".jsonl" else [document]
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def marks(pose):
    return [{"x": x, "y": y, "visibility": seen} for x, y, seen in pose]


def named(pose):
    return [{"y": y, "x": x, "score": score, "name": name} for name, (x, y, score) in zip(COCO, pose, strict=True)]


def y_first(pose):
    return [[y, x, score] for x, y, score in pose]


def flat(pose):
    return [number for point in pose for number in point]


def each(layout, frame, whole=lambda frames: frames):
    return layout, lambda poses: whole([frame(pose, number) for number, pose in enumerate(poses)])


START = datetime(2024, 5, 1, 23, 59, 59)
TIMED = {
    "ms": each("mediapipe", lambda pose, n: {"timestamp_ms": round(n * 100 / 3), "pose_landmarks": marks(pose)}),
    "tasks": each("mediapipe", lambda pose, n: {"t": n / 30, "result": {"landmarks": [marks(pose)]}}),
    "iso": each("coco", lambda pose, n: {"time": (START + timedelta(seconds=n / 30)).isoformat(), "pose": named(pose)}),
    "epoch": each("coco", lambda pose, n: {"timestamp": 1.7e12 + n * 100 / 3, "poses": [{"keypoints": named(pose)}]}),
    "slow computer": each(
        "mediapipe",
        lambda pose, n: {"frame": n, "timestamp": 1.7e9 + n / 7, "landmarks": marks(pose)},
        lambda frames: {"fps": 30, "frames": frames},
    ),
    "by number": each(
        "mediapipe",
        lambda pose, n: (f"frame_{n}", {str(at): point for at, point in enumerate(marks(pose))}),
        lambda frames: {"video_info": {"frameRate": 30}, "data": dict(sorted(frames, key=lambda one: one[0]))},
    ),
    "by second": each("coco", lambda pose, n: (f"{n / 30:.4f}", named(pose)), dict),
    "side by side": each(
        "mediapipe", lambda pose, n: pose, lambda poses: {"timestamps": [n / 30 for n in range(len(poses))], "p": poses}
    ),
    "freemocap": each(
        "coco",
        lambda pose, n: (
            n,
            {"timestamps": {"mean": n / 30}, "tracked_points": {f"body_{one['name']}": one for one in named(pose)}},
        ),
        lambda frames: {"info": {"schemas": []}, "data_by_frame": dict(frames)},
    ),
}
UNTIMED = {
    "lists": each("mediapipe", lambda pose, n: marks(pose)),
    "rows": each("mediapipe", lambda pose, n: pose),
    "numerals": each("mediapipe", lambda pose, n: marks([[f"{one:.7f}" for one in point] for point in pose])),
    "flat": each("mediapipe", lambda pose, n: flat(pose)),
    "holistic": each(
        "mediapipe", lambda pose, n: {"faceLandmarks": marks(pose * 2), "poseLandmarks": {"landmark": marks(pose)}}
    ),
    "some ids": each("mediapipe", lambda pose, n: [{"id": at, **marks(pose)[at]} for at in ORDERS["mediapipe"][1]]),
    "id, x, y": each("mediapipe", lambda pose, n: [[at, x, y] for at, (x, y, _) in enumerate(pose)]),
    "axes": each("mediapipe", lambda pose, n: {"x": [x for x, _, _ in pose], "y": [y for _, y, _ in pose]}),
    "by name": each("coco", lambda pose, n: {name.upper(): point for name, point in zip(COCO, pose, strict=True)}),
    "tfjs": each("coco", lambda pose, n: [{"score": 0.8, "keypoints": named(pose)}]),
    "posenet": each(
        "coco",
        lambda pose, n: {
            "keypoints": [
                {"part": one["name"], "position": marks([p])[0]} for one, p in zip(named(pose), pose, strict=True)
            ]
        },
    ),
    "movenet": each("coco", lambda pose, n: [[y_first(pose)]]),
    "movenet by name": each("coco", lambda pose, n: dict(zip(COCO, y_first(pose), strict=True))),
    "movenet multipose": each("coco", lambda pose, n: [[0.01] * 56, [*flat(y_first(pose)), 0, 0, 1, 1, 0.8]]),
    "alphapose": each("coco", lambda pose, n: {"image_id": f"{n}.jpg", "keypoints": flat(pose), "box": [1, 2, 3, 4]}),
    "mmpose": each(
        "coco",
        lambda pose, n: {
            "frame_id": n,
            "instances": [{"keypoints": [point[:2] for point in pose], "keypoint_scores": [0.9] * 17}],
        },
    ),
    "records": each(
        "coco", lambda pose, n: {f"{one['name']}_{axis}": one[axis] for one in named(pose) for axis in "xy"}
    ),
    "long records": each("coco", lambda pose, n: [{"frame": n, **one} for one in named(pose)], flat),
    "a list a joint": each(
        "coco", lambda pose, n: pose, lambda poses: dict(zip(COCO, zip(*poses, strict=True), strict=True))
    ),
    "a list a person": each(
        "coco",
        lambda pose, n: {"frame": n, "keypoints": pose},
        lambda frames: {"people": [{"id": 4, "frames": frames}]},
    ),
}


@pytest.mark.parametrize("shape", TIMED | UNTIMED)
def test_each_shape_gives_the_same_joints(waves, tmp_path, shape):
    layout, write = (TIMED | UNTIMED)[shape]
    path = saved(tmp_path / "take.json", write(filmed(spread(waves[0], layout)).tolist()))
    if shape in UNTIMED:
        with pytest.raises(NoRateError):
            read_take(path)
    take = read_take(path, 30 if shape in UNTIMED else None)
    assert (take.fps, take.space) == (30, "fractions of a picture")
    np.testing.assert_allclose(joints_of(take)[..., :2], filmed(waves[0])[..., :2], atol=1e-6)


@pytest.mark.parametrize("nothing", [None, [], [{"x": math.nan, "y": math.nan}] * 33, "left out"])
def test_lines_with_a_heading_and_frames_of_nobody_keep_their_time(waves, tmp_path, nothing):
    frames = [{"frame": n, "landmarks": marks(pose)} for n, pose in enumerate(filmed(spread(waves[0], "mediapipe")))]
    frames[5:10] = [] if nothing == "left out" else [{"frame": n, "landmarks": nothing} for n in range(5, 10)]
    description = kinescribe.describe(saved(tmp_path / "take.jsonl", [{"fps": 30}, *frames]))
    assert description.source.duration == pytest.approx(len(waves[0]) / 30, abs=1e-3)
    assert account(description) == [("wave", "left")]


def waves_of(description):
    return [(cue.mentions[0].person, cue.facts["side"]) for cue in description.cues if cue.action == "wave"]


def test_world_landmarks_are_used_and_the_picture_tells_people_apart(waves, tmp_path):
    frames, random = [], np.random.default_rng(1)
    bodies = [spread(one, "mediapipe") for one in waves]
    for number, both in enumerate(zip(*bodies, strict=True)):
        order = random.permutation(2) if number else [0, 1]
        world = [(both[who] - both[who][23:25].mean(axis=0)) * [1, -1, -1] for who in order]
        frames.append(
            {
                "landmarks": [marks(filmed(both[who][None], 2 * who - 1)[0]) for who in order],
                "worldLandmarks": [[dict(zip("xyz", point, strict=True)) for point in pose] for pose in world],
            }
        )
    path = saved(tmp_path / "take.json", frames)
    assert [take.space for take in read_takes(path, Given(30))] == ["from the hips"] * 2
    assert sorted(waves_of(kinescribe.describe(path, fps=30))) == [("p1", "left"), ("p2", "right")]


def openpose(folder, frames, video="clip", key="pose_keypoints_2d"):
    folder.mkdir(exist_ok=True)
    for number, poses in enumerate(frames):
        extras = {"person_id": [-1], "hand_left_keypoints_2d": [5, 6, 0.5] * 21, "face_keypoints_2d": [1, 2, 1] * 70}
        people = [{"pose_keypoints_3d": [], **extras, key: pose.ravel().tolist()} for pose in poses]
        saved(folder / f"{video}_{number:012}_keypoints.json", {"version": 1.3, "people": people})
    return folder


def in_pixels(joints, layout="openpose", x=0.0):
    return filmed(spread(joints, layout), x) * [1000, 1000, 1]


@pytest.mark.parametrize("layout", ["openpose", "openpose18", "mpi", "body_25b", "body_135"])
def test_each_of_openposes_models_is_read(waves, tmp_path, layout):
    take = read_take(openpose(tmp_path, in_pixels(waves[0], layout)[30:60, None]), 30)
    np.testing.assert_allclose(joints_of(take)[..., :2], filmed(waves[0])[30:60, :, :2] * 1000, atol=1e-3)


def test_openposes_points_in_space_are_read(waves, tmp_path):
    points = np.insert(spread(waves[0], "openpose"), 3, 1, axis=2)
    take = read_take(openpose(tmp_path, points[:, None], key="pose_keypoints_3d"), 30)
    np.testing.assert_allclose(joints_of(take), waves[0], atol=1e-5)


def test_a_folder_of_two_people_in_any_order_with_gaps_and_a_ghost(waves, tmp_path):
    random = np.random.default_rng(2)
    frames = [[*poses] for poses in zip(in_pixels(waves[0], x=-1), in_pixels(waves[1], x=1), strict=True)]
    frames[1:] = [[poses[who] for who in random.permutation(2)] for poses in frames[1:]]
    frames[8], frames[50] = [], frames[50][:1]
    frames[60].insert(0, frames[60][0] * [0.2, 0.2, 1])
    files = sorted(openpose(tmp_path / "frames", frames).iterdir())
    files[20].unlink()
    files[30].write_text(files[30].read_text()[:200])
    description = kinescribe.describe(tmp_path / "frames", fps=30)
    assert sorted(waves_of(description)) == [("p1", "left"), ("p2", "right")]
    assert description.source.duration == pytest.approx(len(frames) / 30, abs=1e-3)
    assert files[30].name in " ".join(description.source.notes)
    with pytest.raises(NotMotionError, match="name the folder"):
        kinescribe.describe(files[0], fps=30)


def test_people_who_pass_each_other_stay_themselves(waves, tmp_path):
    slide = np.linspace(-1.5, 1.5, len(waves[0]))[:, None]
    people = [in_pixels(waves[0], x=slide), in_pixels(waves[0], x=-slide)]
    frames = [sorted(poses, key=lambda pose: pose[0, 0]) for poses in zip(*people, strict=True)]
    for take, points in zip(read_takes(openpose(tmp_path, frames), Given(30)), people, strict=True):
        np.testing.assert_allclose(joints_of(take)[:, -1, :2], points[:, 0, :2], atol=15)


def test_each_video_in_a_folder_is_a_clip(waves, tmp_path):
    for name, joints in zip(("cam1", "cam2"), waves, strict=True):
        openpose(tmp_path, in_pixels(joints)[:, None], name)
    described = {one.source.clip: account(one) for one in kinescribe.describe_all(tmp_path, fps=30)}
    assert described == {"cam1": [("wave", "left")], "cam2": [("wave", "right")]}


RANDOM = np.random.default_rng(3).random((40, 17, 2)).tolist()


@pytest.mark.parametrize(
    "text",
    [
        *("", "3", "[]", "{}", "// settings\n{}", "[" * 5000, '{"left_wrist": "joint7"}'),
        json.dumps({"type": "Polygon", "coordinates": RANDOM}),
        json.dumps([{"landmarks": marks([[0.1 * at, 0.2, 1] for at in range(21)])}] * 9),
    ],
    ids=range(9),
)
def test_other_json_is_not_motion(tmp_path, text):
    (tmp_path / "other.json").write_text(text)
    with pytest.raises(NotMotionError):
        read_take(tmp_path / "other.json", 30)


def test_keypoints_that_are_cut_off_or_too_large_are_refused(waves, tmp_path, monkeypatch):
    frames = [{"keypoints": named(pose)} for pose in filmed(spread(waves[0], "coco")).tolist()]
    path = saved(tmp_path / "take.json", frames * 8)
    assert len(read_take(path, 30).times) == 8 * len(frames)
    path.write_bytes(path.read_bytes()[:-99])
    with pytest.raises(kinescribe.InputError, match="cut off"):
        read_take(path, 30)
    monkeypatch.setattr(limits, "MAX_JSON_MEGABYTES", 1)
    with pytest.raises(kinescribe.InputError, match="limit of 1 MB"):
        read_take(path, 30)


def test_ntus_bodies_are_people_and_its_ghosts_are_not(waves, tmp_path):
    random = np.random.default_rng(4)
    first, second = (spread(one, "kinect2") + np.array([x, -1, 3]) for one, x in zip(waves, (-1, 1), strict=True))
    chair = random.random((25, 3)) * 0.5 + random.normal(0, 0.02, first.shape)
    frames = [[(1, first[n]), (2 if n < 70 else 5, second[n]), (3, chair[n])] for n in range(len(first))]
    for n in range(10, 60):
        frames[n] = [(4, first[n] + 0.02), *frames[n][::-1]]
    frames[3] = []
    (tmp_path / "take.skeleton").write_text(writers.skeleton(frames))
    description = kinescribe.describe(tmp_path / "take.skeleton")
    assert (len(description.people), description.source.fps) == (2, 30)
    assert sorted(waves_of(description)) == [("p1", "left"), ("p2", "right")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("2\n0\n0\n", "nobody in any frame"), ("2\n0\n1\n7 0 1", "frame 2 of 2"), ("\0\x10[Serializer_v1.8]", "not NTU")],
)
def test_a_bad_skeleton_file_says_why(tmp_path, text, cause):
    (tmp_path / "take.skeleton").write_text(text)
    with pytest.raises(kinescribe.InputError, match=cause):
        read_take(tmp_path / "take.skeleton")


@pytest.mark.parametrize(("count", "first"), [(553, 0), (543, 0), (543, 489), (75, 0)])
@pytest.mark.parametrize("flattened", [False, True])
def test_the_body_is_found_among_hands_and_face(waves, tmp_path, count, first, flattened):
    points = np.random.default_rng(5).normal(1500, 30, (len(waves[0]), count, 3))
    points[:, first : first + 33] = spread(waves[0], "mediapipe") @ writers.Z_UP * 1000
    np.save(tmp_path / "take.npy", points.reshape(len(points), -1) if flattened else points)
    np.testing.assert_allclose(joints_of(read_take(tmp_path / "take.npy", 30)), waves[0] @ writers.Z_UP * 1000)


def test_of_freemocaps_cameras_the_one_that_sees_most_is_read(waves):
    views = np.full((3, len(waves[0]), 553, 2), np.nan)
    views[1, :, :33] = in_pixels(waves[1], "mediapipe")[..., :2]
    assert account(kinescribe.describe(views, fps=30)) == [("wave", "right")]


def test_movenets_own_array_has_y_first(waves):
    output = filmed(spread(waves[0], "coco"))[:, None, None][..., [1, 0, 2]]
    assert account(kinescribe.describe(output, fps=30)) == [("wave", "left")]
