"""`--cut` for the formats that aren't BVH, and one file for a file's many clips."""

import csv
import json
import shutil

import numpy as np
import pytest
import writers
from takes import account, perform, read_take, run, style

import kinescribe
from kinescribe.motion.readers import Given, read_takes
from kinescribe.performer import gestures, moves

WRITERS = {
    "glb": lambda rigs: writers.glb(*writers.gltf({name: [rig] for name, rig in rigs.items()})),
    "fbx": lambda rigs: writers.fbx(rigs).encode(),
}


@pytest.fixture(scope="module")
def rigs(routine):
    return {"A/1": writers.Armature.of(routine), "B": writers.Armature.of(perform(gestures.wave(style(5), "right", 3)))}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "takes").mkdir()
    return tmp_path / "takes"


def cut(folder, query):
    kinescribe.index(folder, db := folder.with_name("index.db"))
    (match,) = kinescribe.find(query, db, limit=1, cut=folder.with_name("cuts"))
    (path,) = folder.with_name("cuts").iterdir()
    return match, path


def assert_is_those_frames(path, source, frames):
    clip, rows = read_take(path), np.arange(frames[0], frames[1] + 1)
    joints = [at for at, name in enumerate(source.names) if name and np.isfinite(source.locate([at], rows)).all()]
    own = clip.locate([clip.names.index(source.names[joint]) for joint in joints], np.arange(len(clip.times)))
    wanted = source.locate(joints, rows) * (source.metres_per_unit or 1)
    assert own == pytest.approx(wanted[..., [0, 2, 1]] * [1, 1, -1] if source.up == "Z" else wanted, abs=1e-3)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_cut_is_a_glb_on_the_same_skeleton(rigs, folder, kind):
    (source := folder / f"pack.{kind}").write_bytes(WRITERS[kind](rigs))
    match, path = cut(folder, "kicks with the right leg")
    assert path.name == f"pack_A_1_{match.frames[0]}-{match.frames[1]}.glb"
    assert_is_those_frames(path, read_takes(source, Given())[0], match.frames)
    assert account(kinescribe.describe(path)) == [("kick", "right")]


def test_an_xsens_take_is_cut_with_its_joints(motion_data, folder):
    source = shutil.copy(motion_data / "formats" / "xsens_upper_body.mvnx", folder / "quokka.mvnx")
    match, path = cut(folder, "quokka")
    assert_is_those_frames(path, read_take(source), match.frames)
    clip = read_take(path)
    assert clip.names[clip.parents[clip.names.index("LeftForeArm")]] == "LeftUpperArm"


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [("a.csv", writers.named_table, "no skeleton"), ("a.mvnx", writers.mvnx, "with Orientation ticked")],
)
def test_saving_nothing_is_a_failure(folder, name, write, cause):
    (folder / name).write_text(write(perform(moves.kick(style(3), "left"))))
    kinescribe.index(folder, db := folder.with_name("index.db"))
    result = run("find", "kicks", "--db", db, "--cut", folder.with_name("cuts"))
    assert result.exit_code == 1 and name in result.stderr and cause in result.stderr


def test_one_table_or_json_holds_all_of_a_files_clips(rigs, folder):
    (source := folder / "pack.glb").write_bytes(WRITERS["glb"](rigs))
    for name in ("all.csv", "all.json"):
        assert run("describe", source, "-o", folder / name).exit_code == 0
    rows = csv.DictReader((folder / "all.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {("A/1", "kick"), ("B", "wave")} <= {(row["clip"], row["action"]) for row in rows}
    assert [clip["clip"] for clip in json.loads((folder / "all.json").read_text())] == ["A/1", "B"]
