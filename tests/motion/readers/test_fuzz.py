"""However a file is damaged, only kinescribe's own errors come out. KINESCRIBE_FUZZ sets how many tries."""

import contextlib
import io
import json
import os
import re
from dataclasses import replace

import numpy as np
import pytest
import writers
from hypothesis import given, settings
from hypothesis import strategies as st
from writers import AMC, ASF

import kinescribe

TRIES = int(os.environ.get("KINESCRIBE_FUZZ", 60))
NASTY = [
    b"",
    b"0",
    b"-1",
    b"nan",
    b"1e308",
    b"99999999999",
    b"\n",
    b",",
    b'"',
    b"{",
    b"}",
    b"\xff\xff",
    b"\0",
    b"0.0001",
    b"x",
]


def saved(save, *arrays, **named):
    content = io.BytesIO()
    save(content, *arrays, **named)
    return content.getvalue()


@pytest.fixture(scope="module")
def folder(routine, tmp_path_factory):
    part = slice(40, 52)
    posed = replace(
        routine, **{name: getattr(routine, name)[part] for name in ("positions", "pelvis", "chest", "head")}
    )
    rig, tracks, kinect = (
        writers.Armature.of(posed),
        writers.markers(posed, clusters=True),
        writers.in_layout(posed, "kinect"),
    )
    long = [
        [frame, 1, joint, 500 + 99 * x, 500 - 99 * y]
        for frame, pose in enumerate(writers.in_layout(posed, "coco"))
        for joint, (x, y, _) in enumerate(pose)
    ]
    picture = 0.5 - writers.in_layout(posed, "coco")[..., :2] / 4
    frames = [
        {"frame": frame, "t": frame / 30, "people": [{"id": 1, "keypoints": [{"x": x, "y": y} for x, y in pose]}]}
        for frame, pose in enumerate(picture.round(3).tolist())
    ]
    samples = {
        "a.amc": AMC.encode(),
        "a.bvh": writers.bvh(rig).encode(),
        "a.c3d": writers.c3d(tracks),
        "a.trc": writers.trc(tracks).encode(),
        "a.glb": writers.glb(*writers.gltf({"a": [rig]})),
        "a.gltf": writers.gltf_text(*writers.gltf({"a": [rig]}, "CUBICSPLINE")).encode(),
        "a.mvnx": writers.mvnx(posed).encode(),
        "a.csv": writers.named_table(posed).encode(),
        "long.csv": writers.table(["frame", "person", "joint", "x", "y"], long).encode(),
        "a.txt": writers.table(None, np.column_stack([np.arange(12) ** 2 * 2, kinect.reshape(12, -1)]), " ").encode(),
        "a.npy": saved(np.save, kinect),
        "a.npz": saved(np.savez, poses=np.full((4, 66), 0.1), trans=np.ones((4, 3)), mocap_framerate=30),
        "a.json": json.dumps({"fps": 30, "frames": frames}).encode(),
        "a.jsonl": "\n".join(json.dumps([pose.ravel().tolist()] * 2) for pose in picture).encode(),
        "a.skeleton": writers.skeleton(
            [[(1, pose), (2, pose + 1)] for pose in writers.in_layout(posed, "kinect2")]
        ).encode(),
    }
    folder = tmp_path_factory.mktemp("fuzz")
    for name, content in (samples | {"damaged.asf": ASF.encode()}).items():
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "name",
    [
        *(
            "a.amc",
            "a.bvh",
            "a.c3d",
            "a.trc",
            "a.glb",
            "a.gltf",
            "a.mvnx",
            "a.csv",
            "long.csv",
            "a.txt",
            "a.npy",
            "a.npz",
        ),
        *("a.json", "a.jsonl", "a.skeleton"),
    ],
)
@settings(max_examples=TRIES)
@given(random=st.randoms(use_true_random=True), fps=st.sampled_from([None, 30]))
def test_damage_raises_only_our_own_errors(folder, name, random, fps):
    content = bytearray((folder / name).read_bytes())
    for _ in range(random.choice([1, 1, 2, 5])):
        at = int(random.random() ** 2 * len(content))  # mostly in the header
        number = re.compile(rb"[-\d.]+").search(content, at)
        match random.randrange(6):
            case 0:
                del content[at + 1 : at + random.choice([2, 30, 10**6])]
            case 1:
                content[at:at] = content[at : at + random.randrange(300)]
            case 2 | 3 if number:
                content[number.start() : number.end()] = random.choice(NASTY)
            case _:
                content[at : at + 1] = [random.choice([0, 1, 127, 128, 255, random.randrange(256)])]
    path = (folder / name).with_stem("damaged")
    path.write_bytes(content)
    with contextlib.suppress(kinescribe.KinescribeError):
        for description in kinescribe.describe_all(path, fps=fps):
            assert all(0 <= cue.start <= cue.end <= description.source.duration + 0.1 for cue in description.cues)
