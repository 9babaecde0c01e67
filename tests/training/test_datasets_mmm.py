"""Master Motor Map XML."""

import contextlib

import numpy as np
import pytest
from data_sets import mmm_file, mmm_motion, mmm_subject, play
from hypothesis import given
from hypothesis import strategies as st
from takes import ROUTINE, account, read_take, run

import kinescribe
from kinescribe.errors import NotMotionError

QUARTER = np.pi / 2
PROP = "<Motion name='cup'><MotionFrames><MotionFrame><Timestep>0</Timestep></MotionFrame></MotionFrames></Motion>"


def held(angles=None, turn=(0, 0, 0)):
    """A subject of 2 m, for three frames."""
    return mmm_file(mmm_motion("a", [0, 0.01, 0.02], [[0, 0, 1060]] * 3, [turn] * 3, angles or {}, height=2))


@pytest.mark.parametrize(
    ("angles", "turn", "joint", "place"),
    [
        ({}, (0, 0, 0), "left_wrist", (-220, 0, 970)),
        ({}, (0, 0, 0), "right_ankle", (104, 0, 78)),
        ({}, (0, 0, 0), "head", (0, 0, 1872)),
        ({"RHx": QUARTER, "RKx": -QUARTER}, (0, 0, 0), "right_ankle", (104, 490, 568)),
        ({"LSy": QUARTER, "LEx": QUARTER}, (0, 0, 0), "left_wrist", (-596, 290, 1636)),
        # X is outermost, then Z: the arm goes out by Y, forward by Z, and up by X.
        ({"RSy": -QUARTER, "RSz": QUARTER, "RSx": QUARTER}, (0, 0, 0), "right_elbow", (220, 0, 2012)),
        ({"BPx": -QUARTER}, (0, 0, 0), "right_shoulder", (220, 496, 1140)),
        # The root falls on its face by the roll, and then turns left by the yaw.
        ({}, (-QUARTER, 0, QUARTER), "head", (-812, 0, 1060)),
    ],
)
def test_the_reference_body_is_posed_as_worked_out(tmp_path, angles, turn, joint, place):
    (tmp_path / "a.xml").write_text(held(angles, turn))
    take = read_take(tmp_path / "a.xml")
    np.testing.assert_allclose(take.locate([take.roles[joint]], np.arange(1))[0, 0], place, atol=0.1)


def test_a_take_is_described_and_props_are_passed_over(routine, tmp_path):
    (tmp_path / "a.xml").write_text(mmm_file(PROP, mmm_subject(routine)))
    description = kinescribe.describe(tmp_path / "a.xml")
    assert (account(description), description.source.fps) == (ROUTINE, 100)
    assert next(cue for cue in description.cues if cue.action == "walk").facts["direction"] == "forward"
    assert kinescribe.describe(tmp_path / "a.xml", fps=50).source.duration == 2 * description.source.duration


def test_each_subject_is_a_person(tmp_path):
    subjects = [mmm_subject(play([action]).posed, action) for action in ("kick", "wave")]
    (tmp_path / "a.xml").write_text(mmm_file(*subjects))
    cues = kinescribe.describe(tmp_path / "a.xml").cues
    assert {(cue.mentions[0].person, cue.action) for cue in cues} >= {("p1", "kick"), ("p2", "wave")}


OTHER_XML = [
    "<svg/>",
    "not XML",
    "<!DOCTYPE a [<!ENTITY b 'c'>]><MMM>&b;</MMM>",
    "<?xml version='1.0' encoding='unknown'?><a/>",
    mmm_file(PROP),
]


def test_other_xml_is_not_motion_and_an_index_passes_over_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, text in enumerate(OTHER_XML):
        (tmp_path / f"{number}.xml").write_text(text)
        with pytest.raises(NotMotionError):
            kinescribe.describe(tmp_path / f"{number}.xml")
    (tmp_path / "kick.xml").write_text(mmm_file(mmm_subject(play(["kick"]).posed)))
    indexed = run("index", tmp_path, "--jobs", 1)
    assert indexed.exit_code == 0
    assert "1 described, 0 unchanged, 0 forgotten, 0 failed" in indexed.output
    assert "kick.xml" in run("find", "kick").output


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (held()[:-80], "is cut off"),
        (held().replace("0 0 1060", "0 1060"), "has 2 values for RootPosition in frame 0, not 3"),
        (held().replace("1060", "tall"), "something other than a number in frame 0"),
        (held().replace("<Height>2", "<Height>200"), "height as '200'; write it in metres"),
        (held().replace("LKx", "LQx"), "has no angle LKx_joint"),
        (mmm_file(mmm_motion("a", [0], [[0, 0, 0]], [[0, 0, 0]], {})), "only one frame"),
        (mmm_file("<Motion><Sensors/></Motion>"), "version 2"),
        (mmm_file("<a>" * 600), "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_gets_its_cause(tmp_path, text, cause):
    (tmp_path / "a.xml").write_text(text)
    with pytest.raises(kinescribe.InputError, match=cause):
        kinescribe.describe(tmp_path / "a.xml")


@given(at=st.integers(0, 2400), span=st.integers(0, 9), text=st.sampled_from(["", "nan", "1e308", "-9", "<", " ", "x"]))
def test_damage_raises_only_our_own_errors(tmp_path_factory, at, span, text):
    sound, path = held({"LKx": -0.3}), tmp_path_factory.getbasetemp() / "damaged.xml"
    path.write_text(sound[:at] + text + sound[at + span :])
    with contextlib.suppress(kinescribe.KinescribeError):
        assert kinescribe.describe(path).cues
