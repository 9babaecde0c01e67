"""Keypoints through every command, where a source may be a folder, or a .json file as its description is."""

import json
import shutil

import httpx
import numpy as np
import pytest
import writers
from pages import served
from takes import account, perform, run, style

import kinescribe
from kinescribe.performer import gestures
from kinescribe.progress import silent
from kinescribe.review.opening.opened import open_file

CORRECTION = {"kind": "ChangeCue", "cue": "c1", "text": "A person fidgets."}
SAVED_AS = {
    "take.json": "take.description.json",
    "frames": "frames.json",
    "film.mp4": "film.mp4.json",  # a folder
    "take.skeleton": "take.json",
    "take.vrma": "take.wave.json",
}


@pytest.fixture(scope="module")
def wave():
    return perform(gestures.wave(style(5), "left", 3))


def written(path, posed):
    joints = writers.in_layout(posed, "openpose")
    pixels = np.dstack([500 + 250 * joints[..., 0], 900 - 250 * joints[..., 1], np.ones(joints.shape[:2])])
    frames = [{"people": [{"pose_keypoints_2d": pose.ravel().tolist()}]} for pose in pixels]
    if path.suffix == ".json":
        path.write_text(json.dumps(frames))
    elif path.suffix == ".skeleton":
        path.write_text(writers.skeleton([[(1, pose)] for pose in writers.in_layout(posed, "kinect2")]))
    elif path.suffix == ".vrma":
        path.write_bytes(writers.glb(*writers.gltf({"wave": [writers.Armature.of(posed)]})))
    else:
        path.mkdir()
        for number, frame in enumerate(frames):
            (path / f"film_{number:012}_keypoints.json").write_text(json.dumps(frame))
    return path


def corrected(source):
    with served(source, fps=30) as address:
        answer = httpx.post(f"{address}order", json={"revision": 0, "do": CORRECTION}, trust_env=False)
    return answer.json()["standing"]["file"]


def indexed(folder, db):
    return kinescribe.index(folder, db, fps=30, jobs=1)


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_correction_is_saved_beside_its_source_and_found_again(wave, tmp_path, name):
    source = written(tmp_path / name, wave)
    draft = kinescribe.describe(source, fps=30)
    assert account(draft) == [("wave", "left")]
    assert corrected(source) == SAVED_AS[name]
    assert kinescribe.describe(source, fps=30) == draft
    assert "holds corrections" in run("describe", source, "--fps", 30).stderr
    for opened in (
        open_file(source, None, None, silent, fps=30),
        open_file(tmp_path / SAVED_AS[name], None, None, silent),
    ):
        assert (opened.description.cues[0].text, opened.source) == ("A person fidgets.", source)
        assert opened.picture and not any("No picture" in note for note in opened.notes)
    assert run("export", tmp_path / SAVED_AS[name], "-o", tmp_path / "take.vtt").exit_code == 0
    assert "first run kinescribe describe" in run("export", source, "-o", tmp_path / "other.vtt").stderr


def test_an_output_never_replaces_keypoints(wave, tmp_path):
    source, folder = written(tmp_path / "take.json", wave), written(tmp_path / "frames", wave)
    frame = min(folder.iterdir())
    before = source.read_bytes(), frame.read_bytes()
    assert run("describe", folder, "--fps", 30, "-o", tmp_path / "out.json").exit_code == 0
    for command in (
        ("describe", source, "--fps", 30, "-o", source),
        ("describe", folder, "--fps", 30, "-o", frame),
        ("view", source, "--fps", 30, "--save", source, "-o", tmp_path / "page.html"),
        ("export", tmp_path / "out.json", "-o", source),
    ):
        assert run(*command).exit_code == 1
    assert (source.read_bytes(), frame.read_bytes()) == before


def test_the_folder_may_be_the_current_one(wave, tmp_path, monkeypatch):
    monkeypatch.chdir(written(tmp_path / "frames", wave))
    assert run("describe", ".", "--fps", 30, "-o", "inside.json").exit_code == 0
    assert run("view", ".", "--fps", 30, "-o", tmp_path / "page.html").exit_code == 0
    assert open_file(tmp_path / "frames" / "inside.json", None, None, silent).source == tmp_path / "frames"


def test_a_library_of_keypoints_among_other_json(wave, tmp_path):
    (library := tmp_path / "library").mkdir()
    db, sources = tmp_path / "index.db", [written(library / name, wave) for name in ("frames", "take.json")]
    (library / "settings.json").write_text('{"name": "studio"}')
    (library / "cut.json").write_bytes(sources[1].read_bytes()[:999])
    for source in sources:
        corrected(source)
    done = indexed(library, db)
    assert (done.described, [*done.failed], done.passed_over) == (2, [str(library / "cut.json")], {})
    for found in (kinescribe.find("fidgets", db), kinescribe.find(db=db, like=sources[0], fps=30)):
        assert {match.path for match in found} == {*map(str, sources)} and not found.notes
    assert (indexed(sources[0], db).unchanged, indexed(library, db).unchanged) == (1, 2)
    max(sources[0].iterdir()).unlink()
    assert indexed(library, db).described == 1
    shutil.rmtree(sources[0])
    assert indexed(library, db).forgotten == 1
