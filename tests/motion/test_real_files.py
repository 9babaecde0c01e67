"""Files as other tools wrote them."""

import re
import shutil
import tarfile

import ezc3d
import numpy as np
import pytest
from takes import actions, read_take

import kinescribe
from kinescribe.training.motion.labels.sources import read_set

SAMPLES = {
    "axis_neuron": ("Y", "centimetres", {"other", "stand"}),
    "blender_mblab_run_6ch": ("Y", "centimetres", {"run"}),
    "cgspeed_walk": ("Y", "CMU", {"walk"}),
    "daz_dance": ("Y", "centimetres", {"dance"}),
    "inches_walk": ("Y", "inches", {"walk"}),
    "kinect_brekel_6ch": ("Y", "centimetres", {"other", "dance"}),
    "metres_walk_turn_right": ("Y", "metres", {"walk"}),
    "mixamo_prefixed": ("Y", "centimetres", {"walk", "turn"}),
    "mocapbank": ("Y", "centimetres", {"stand", "kneel down", "kneel", "crouch", "stand up", "look around", "other"}),
    "poser_walk_6ch": ("Y", "centimetres", {"walk"}),
    "rokoko_dance": ("Y", "centimetres", {"dance", "other"}),
    "video2bvh_zup_mm": ("Z", "millimetres", {"dance", "other"}),
    "zup_wave": ("Z", "unknown", {"wave", "stand"}),
    "zup_zombie_walk": ("Z", "unknown", {"walk", "turn", "other"}),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_is_described_truly_with_or_without_its_names(motion_data, tmp_path, name):
    up, units, true_actions = SAMPLES[name]
    path = shutil.copy(motion_data / "formats" / f"{name}.bvh", tmp_path / "take.bvh")
    description = kinescribe.describe(path)
    assert description.source.notes[0] == f"{up} up"
    assert description.source.notes[1].startswith(units)
    said = {cue.action for cue in description.cues}
    assert said <= true_actions and said != {"stand"}
    path.write_text(re.sub(r"(ROOT|JOINT) .*", lambda found: f"{found[1]} joint{found.start()}", path.read_text()))
    assert [cue.text for cue in kinescribe.describe(path).cues] == [cue.text for cue in description.cues]


def test_a_real_right_turn_is_measured(motion_data):
    (cue,) = kinescribe.describe(motion_data / "formats" / "metres_walk_turn_right.bvh").cues
    assert cue.facts["turn"] == pytest.approx(-90, abs=15)


def test_real_acclaim_files_make_a_body(motion_data):
    source = kinescribe.describe(motion_data / "formats" / "acclaim" / "135_04.amc", show_joints=True).source
    assert (source.duration, source.fps, source.notes[:2]) == (2.5, 120, ["Y up", "CMU units (0.0564 m)"])
    assert "left_knee=ltibia" in source.notes[-1]


def said(path, **options):
    return [(cue.action, cue.facts.get("direction")) for cue in kinescribe.describe(path, **options).cues]


def test_markers_and_the_bvh_of_one_take_agree(motion_data, tmp_path):
    with tarfile.open(next((motion_data / "cmu").glob("*.tar.xz"))) as archive:
        archive.extract("05_13.bvh", tmp_path, filter="data")
    markers, angles = map(kinescribe.describe, (motion_data / "formats" / "cmu_05_13.c3d", tmp_path / "05_13.bvh"))
    # Only the BVH has the head's rotation, so it has more to say of a pause.
    assert [cue.text for cue in actions(markers)] == [cue.text for cue in actions(angles) if "head" not in cue.text]
    assert markers.cues[-1].start == pytest.approx(angles.cues[-1].start, abs=0.15)


@pytest.mark.parametrize("name", ["cmu_05_13", "cmu_85_02", "hdm05_mm_01-02_03"])
def test_real_markers_are_where_ezc3d_has_them(motion_data, name):
    path = motion_data / "formats" / f"{name}.c3d"
    theirs, take = ezc3d.c3d(str(path)), read_take(path)
    ours = take.locate(
        [next(n for n, label in enumerate(take.names) if label.endswith(":RANK"))], np.arange(len(take.times))
    )
    number = next(
        n for n, label in enumerate(theirs["parameters"]["POINT"]["LABELS"]["value"]) if label.endswith(":RANK")
    )
    np.testing.assert_allclose(ours[:, 0], theirs["data"]["points"][:3, number].T, atol=1e-3)


def test_the_other_formats(motion_data):
    formats = motion_data / "formats"
    assert said(formats / "opensim_walk.trc") == [("walk", "forward")]  # on a treadmill
    assert {action for action, _ in said(formats / "mediapipe_image_jump.csv", fps=30)} == {"stand", "jump"}
    clips = {one.source.clip: one.cues[0].action for one in kinescribe.describe_all(formats / "soldier_skinned.glb")}
    assert clips == {"Idle": "stand", "Run": "run", "TPose": "stand", "Walk": "walk"}


@pytest.mark.parametrize("suffix", ["bvh", "mvnx"])
def test_a_real_upper_body_suit_says_nothing_of_legs(motion_data, suffix):
    (cue,) = kinescribe.describe(motion_data / "formats" / f"xsens_upper_body.{suffix}").cues
    assert cue.action in ("gesture", "other") and "the left arm" in cue.text
    assert not re.search("stand|leg|knee|foot|right arm", cue.text)


def test_a_person_on_all_fours_is_still_a_person(motion_data):
    takes = [
        *read_set(motion_data, "cmu", lambda name, _: name == "29_14"),
        *read_set(motion_data, "sfu", lambda name, _: "Crawl" in name),
    ]
    assert [take.body.seen for take in takes] == ["whole", "whole"]
