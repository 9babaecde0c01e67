"""How many frames a C3D file holds, and its segment transforms."""

import struct

import ezc3d
import numpy as np
import pytest
import writers
from takes import ROUTINE, account, read_take

import kinescribe
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES

PARTS = ("uarm", "larm", "hand", "thigh", "shank", "foot")
SEGMENTS = [*(f"{side}_{part}_4X4" for part in PARTS for side in "lr"), "head_4X4", "worldbody_4X4"]


def transforms_of(posed):
    """(4, 4, segments, frames), in millimetres. They turn, so that rows can't pass for columns."""
    matrices = np.tile(np.eye(4), (len(posed.positions), len(SEGMENTS), 1, 1))
    matrices[:, :-1, :3, :3] = posed.pelvis.as_matrix()[:, None]
    matrices[:, :-1, :3, 3] = posed.positions @ writers.Z_UP * 1000 * ADULT_LEG_METRES
    return matrices.transpose(2, 3, 1, 0)


def written(path, transforms, tracks=None, rate=30, ratio=1, labels=SEGMENTS):
    file = ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [rate]
    file["parameters"]["POINT"]["LABELS"]["value"] = list(tracks or ())
    frames = transforms.shape[3] // ratio
    file["data"]["points"] = np.stack([*tracks.values()]).transpose(2, 0, 1) if tracks else np.zeros((3, 0, frames))
    file.add_parameter("ROTATION", "RATE", [float(rate * ratio)])
    file.add_parameter("ROTATION", "LABELS", labels)
    file["data"]["rotations"] = transforms
    file.write(str(path))
    return path


@pytest.mark.parametrize("ratio", [1, 2])
def test_segment_origins_are_what_ezc3d_reads(routine, tmp_path, ratio):
    transforms = transforms_of(routine)[..., :200]
    transforms[:, :, 4, 50:53] = np.nan
    path = written(tmp_path / "take.c3d", transforms, rate=30 // ratio, ratio=ratio)
    take, theirs = read_take(path), ezc3d.c3d(str(path))["data"]["rotations"][:3, 3, :13].T
    assert (take.fps, len(take.times), np.isnan(theirs).sum()) == (30, 200, 9)
    np.testing.assert_allclose(take.locate(range(13), np.arange(200)), theirs, atol=1e-3)


@pytest.mark.parametrize("tracks", [{}, {"ball": (9, 9, 9), "bat": (5, 5, 5)}])
def test_segments_are_described_where_the_markers_make_no_body(routine, tmp_path, tracks):
    tracks = {name: np.tile(place, (len(routine.positions), 1)) for name, place in tracks.items()}
    assert account(kinescribe.describe(written(tmp_path / "take.c3d", transforms_of(routine), tracks))) == ROUTINE


def test_markers_end_where_the_transforms_begin(routine, tmp_path):
    labels = [f"s{number}" for number in range(len(SEGMENTS))]
    path = written(tmp_path / "take.c3d", transforms_of(routine), writers.markers(routine), labels=labels)
    assert len(read_take(path).times) == len(routine.positions)
    assert account(kinescribe.describe(path)) == ROUTINE


def test_cut_off_segments_are_refused(routine, tmp_path):
    path = written(tmp_path / "take.c3d", transforms_of(routine))
    path.write_bytes(path.read_bytes()[:50_000])
    with pytest.raises(kinescribe.InputError, match="cut off"):
        read_take(path)


def test_bytes_after_the_last_frame_are_not_frames(routine, tmp_path):
    (tmp_path / "take.c3d").write_bytes(writers.c3d(writers.markers(routine)) + b"\x42" * 90_000)
    assert len(read_take(tmp_path / "take.c3d").times) == len(routine.positions)


@pytest.mark.parametrize(("long_count", "trailing"), [("wrapped", 0), ("LONG_FRAMES", 50_000), ("TRIAL", 50_000)])
def test_a_count_that_overflowed_reads_exactly_the_whole_take(routine, tmp_path, long_count, trailing):
    tracks = {name: track[np.arange(66_000) % len(track)] for name, track in writers.markers(routine).items()}
    content = writers.c3d(tracks, 6000, integers=True, long_count=long_count)
    if long_count == "wrapped":
        content = content[:2560].replace(b"\xff\xff", struct.pack("<H", 66_000 - 65_536)) + content[2560:]
    (tmp_path / "take.c3d").write_bytes(content + b"\x42" * trailing)
    assert len(read_take(tmp_path / "take.c3d").times) == 66_000
