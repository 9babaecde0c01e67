from dataclasses import replace

import numpy as np
import pytest
import writers
from scipy.spatial.transform import Rotation
from takes import ROUTINE, account, describe_positions, run, style
from writers import Armature

import kinescribe
from kinescribe.motion.body.axes import rotation_to_y_up
from kinescribe.motion.kinematics.joints import HEAD, HIPS
from kinescribe.performer import Controls, gaits, pose


def about_x(degrees):
    return Rotation.from_euler("x", degrees, degrees=True)


def tipped(posed, degrees, height):
    """Turned about the pelvis, which is held at that height. A positive angle is face down."""
    rig = Armature.of(posed)
    return replace(rig, turns=rig.turns | {0: about_x(degrees) * rig.turns[0]}, path=0 * rig.path + [0, height, 0])


def written(folder, suffix, rig):
    path = folder / f"take.{suffix}"
    if suffix == "glb":
        path.write_bytes(writers.glb(*writers.gltf({"Take": [rig]})))
    else:
        path.write_text(writers.bvh(rig) if suffix == "bvh" else writers.fbx({"Take": rig}))
    return path


def told(path):
    description = kinescribe.describe(path)
    return description.source.notes[0], *(cue.text for cue in description.cues)


@pytest.mark.parametrize("suffix", ["bvh", "glb", "fbx"])
@pytest.mark.parametrize(
    ("degrees", "height", "words"), [(-90, 12, "on the ground"), (-90, 60, "on the back"), (90, 150, "face down")]
)
def test_a_lying_body_lies_at_any_height(tmp_path, suffix, degrees, height, words):
    path = written(tmp_path, suffix, tipped(pose(Controls.still(2)), degrees, height))
    assert told(path) == ("Y up", f"A person lies {words}.")


@pytest.mark.parametrize("suffix", ["bvh", "glb"])
@pytest.mark.parametrize(("degrees", "way"), [(85, "face down"), (-85, "on the back")])
def test_a_swimmer_does_not_walk(tmp_path, suffix, degrees, way):
    up, *sentences = told(written(tmp_path, suffix, tipped(pose(gaits.walk(style(0), 6)), degrees, 90)))
    assert up == "Y up"
    assert sentences and all(f"lying {way}" in one or f"lies {way}" in one or "swims" in one for one in sentences)


def test_live_says_how_somebody_lies_on_a_bed(tmp_path):
    path = written(tmp_path, "bvh", tipped(pose(Controls.still(3)), -90, 60))
    assert "A person lies on the back." in run("live", path, "--fast").stdout
    assert "A person stands." in run("live", path, "--fast", "--up", "-z").stdout


@pytest.mark.parametrize(("suffix", "up"), [("bvh", "Z"), ("fbx", "Z"), ("glb", "X")])
@pytest.mark.parametrize("frames", [25, None], ids=["standing", "moving"])
def test_a_file_that_is_wrong_about_its_axis_is_overruled_by_its_floor(routine, tmp_path, suffix, up, frames):
    """The rest pose has Y up, and so has the format. The glTF's root turns Z into X."""
    rig = Armature.of(routine)
    turns = {joint: turn[:frames] for joint, turn in (rig.turns | {0: about_x(90) * rig.turns[0]}).items()}
    description = kinescribe.describe(
        written(tmp_path, suffix, replace(rig, turns=turns, path=about_x(90).apply(rig.path[:frames])))
    )
    assert (description.source.notes[0], account(description)) == (f"{up} up", [] if frames else ROUTINE)


def test_a_rest_pose_with_z_up_is_believed(tmp_path):
    rig = tipped(pose(Controls.still(2)), -90, 60)
    turn = about_x(90)
    turns = {joint: turn * one * turn.inv() for joint, one in rig.turns.items()}
    rig = replace(rig, offsets=turn.apply(rig.offsets), turns=turns, path=turn.apply(rig.path))
    assert told(written(tmp_path, "bvh", rig)) == ("Z up", "A person lies on the back.")


@pytest.mark.parametrize("up", ["Y", "Z", "X", "-Y"])
def test_points_measured_from_a_camera_at_hip_height_stand_upright(routine, up):
    """Seen along the camera's other axes, the body would seem to lie on a floor at zero."""
    waving = routine.positions[:120]
    from_camera = waving - waving[0, HIPS].mean(axis=0) + [0.3, 0, 2.5]
    description = describe_positions(from_camera @ rotation_to_y_up(up))
    assert (description.source.notes[0], account(description)) == (f"{up} up", ROUTINE[:1])


def test_a_stream_of_points_takes_an_up_axis(routine):
    live = kinescribe.Live(fps=30, layout="kinescribe", up="Z")
    events = live.push(routine.positions[:25]) + live.finish()
    assert (live.notes[0], events[-1].cue.action) == ("Z up", "lie")


def test_the_users_up_axis_is_believed_over_the_body(routine):
    standing = routine.positions[:25]
    assert [cue.action for cue in describe_positions(standing).cues] == ["stand"]
    description = describe_positions(standing, up=" z")
    assert (description.source.notes[0], [cue.action for cue in description.cues]) == ("Z up", ["lie"])


@pytest.mark.parametrize(("typed", "note"), [("-z", "-Z up"), ("Y", "Y up"), ("+x", "X up")])
def test_the_command_takes_an_up_axis(bvh, typed, note):
    assert f": {note};" in run("describe", bvh, "--up", typed).stderr


def test_what_is_no_axis_is_refused(bvh):
    assert run("describe", bvh, "--up", "north").exit_code == 2
    with pytest.raises(kinescribe.InputError, match="'north' is not an up axis; give one of x, y, z, -x"):
        kinescribe.describe(bvh, up="north")


@pytest.mark.parametrize(("up", "turn"), [("x", [[0, 1], [-1, 0]]), ("-x", [[0, -1], [1, 0]])])
def test_a_picture_on_its_side_is_read_given_its_up_axis(routine, up, turn):
    pixels = routine.positions[:120, : HEAD + 1, :2] * [200, -200]
    on_its_side = pixels @ np.array(turn) + 500
    with pytest.raises(kinescribe.InputError, match="--up"):
        describe_positions(on_its_side)
    with pytest.raises(kinescribe.InputError, match="no z"):
        describe_positions(on_its_side, up="z")
    assert account(describe_positions(on_its_side, up=up)) == ROUTINE[:1]
