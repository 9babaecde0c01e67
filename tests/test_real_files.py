"""Files as other tools wrote them."""

import re
import shutil

import pytest

import kinescribe

SAMPLES = {
    "axis_neuron": ("Y", "centimetres", {"other", "stand"}),
    "blender_mblab_run_6ch": ("Y", "centimetres", {"run"}),
    "cgspeed_walk": ("Y", "CMU", {"walk"}),
    "daz_dance": ("Y", "centimetres", {"dance"}),
    "inches_walk": ("Y", "inches", {"walk"}),
    "kinect_brekel_6ch": ("Y", "centimetres", {"other", "dance"}),
    "metres_walk_turn_right": ("Y", "metres", {"walk"}),
    "mixamo_prefixed": ("Y", "centimetres", {"walk", "turn"}),
    "mocapbank": ("Y", "centimetres", {"stand", "kneel down", "kneel", "crouch", "stand up", "other"}),
    "poser_walk_6ch": ("Y", "centimetres", {"walk"}),
    "rokoko_dance": ("Y", "centimetres", {"dance", "other"}),
    "video2bvh_zup_mm": ("Z", "millimetres", {"dance", "other"}),
    "zup_wave": ("Z", "unknown", {"wave", "stand"}),
    "zup_zombie_walk": ("Z", "unknown", {"walk", "turn"}),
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
    source = kinescribe.describe(motion_data / "formats" / "acclaim" / "135_04.amc").source
    assert (source.duration, source.fps, source.notes[:2]) == (2.5, 120, ["Y up", "CMU units (0.0564 m)"])
    assert "left_knee=ltibia" in source.notes[2]
