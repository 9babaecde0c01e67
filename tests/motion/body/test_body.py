import numpy as np
import pytest
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation
from takes import ROUTINE, account, actions, describe_positions, edit_rows, perform, style

import kinescribe
from kinescribe.motion.body.units import find_size
from kinescribe.motion.kinematics.features import mirrored
from kinescribe.performer import gaits, moves, pose, to_bvh


def assert_same_cues(first, second):
    assert account(first) == account(second) == ROUTINE
    for one, other in zip(actions(first), actions(second), strict=True):
        assert (one.start, one.end) == pytest.approx((other.start, other.end), abs=0.15)


@pytest.mark.parametrize(
    ("scale", "units", "size"),
    [
        (1, "metres", 1),
        (1000, "millimetres", 1),
        (1 / 0.0564, "CMU units (0.0564 m)", 1),
        (65, "centimetres", 0.65),
        (0.45, "metres", 0.45),
        (39.37, "inches or centimetres, so no speed is given", None),
        (49, "inches or centimetres, so no speed is given", None),
        (26, "unknown units, so no speed is given", None),
    ],
)
def test_units_change_only_the_speed_which_is_never_a_guess(routine, scale, units, size):
    description = describe_positions(routine.positions * scale)
    assert_same_cues(description, describe_positions(routine.positions))
    assert description.source.notes[1] == units
    assert actions(description)[1].facts.get("speed") == (size and pytest.approx(1.3 * 0.85 * size, rel=0.1))


@pytest.mark.parametrize(
    ("leg", "stated", "metres"),
    [(42, 0.01, 0.42), (33, 0.0254, 0.84), (17, 0.05, 0.85), (85, 1, 0.85), (2.8, 1, None), (45, 1, None)],
)
def test_stated_units_are_believed_if_they_fit_a_person(leg, stated, metres):
    size = find_size(leg, stated)
    assert (size.leg_metres if size.is_known else None) == (metres and pytest.approx(metres, abs=0.01))


@pytest.mark.parametrize("count", [1, 2])
def test_a_locked_root_gives_no_count_of_jumps(tmp_path, count):
    path = tmp_path / "take.bvh"
    path.write_text(to_bvh(perform(moves.jump(style(0), count=count))))
    assert [cue.facts["count"] for cue in actions(kinescribe.describe(path))] == [count]
    edit_rows(path, lambda rows: np.column_stack([np.tile(rows[0, :3], (len(rows), 1)), rows[:, 3:]]))
    assert [(cue.action, cue.facts.get("count")) for cue in actions(kinescribe.describe(path))] == [("jump", None)]


@pytest.mark.parametrize(
    ("axis", "degrees", "up"),
    [("x", 90, "Z"), ("x", -90, "-Z"), ("z", -90, "X"), ("z", 90, "-X"), ("x", 180, "-Y"), ("y", 137, "Y")],
)
def test_axes_are_found_and_never_mirror_the_body(routine, axis, degrees, up):
    description = describe_positions(routine.positions @ Rotation.from_euler(axis, degrees, degrees=True).as_matrix().T)
    assert description.source.notes[0] == f"{up} up"
    assert_same_cues(description, describe_positions(routine.positions))


@pytest.mark.parametrize("fps", [24, 25, 59.99999, 120, 250])
def test_frame_rate_changes_nothing(routine, fps):
    curve = CubicSpline(np.arange(len(routine.positions)) / 30, routine.positions)
    resampled = curve(np.arange(0, curve.x[-1], 1 / fps))
    assert_same_cues(describe_positions(resampled, fps), describe_positions(routine.positions))


def test_a_mirror_image_swaps_sides(routine):
    assert account(describe_positions(mirrored(routine.positions))) == [
        ("wave", "right"),
        ("walk", None),
        ("kick", "left"),
    ]


def test_a_leading_reference_pose_is_ignored_and_times_are_kept(bvh):
    clean = kinescribe.describe(bvh)
    edit_rows(bvh, lambda rows: np.vstack([np.zeros_like(rows[:1]), rows[1:]]))
    description = kinescribe.describe(bvh)
    assert description.cues == clean.cues
    assert "T-pose" in description.source.notes[-1]
    assert not any("T-pose" in note for note in clean.source.notes)


@pytest.mark.parametrize("degrees", [0, 120])
@pytest.mark.parametrize("fps", [30, 120])
def test_a_looped_walk_goes_on_forward_across_its_cuts(degrees, fps):
    walk = pose(gaits.walk(style(0), 5, speed=1.3)).positions
    loop = CubicSpline(np.arange(len(walk)) / 30, walk)(np.arange(1, 3.2, 1 / fps))
    turns = [Rotation.from_euler("y", degrees * number, degrees=True).as_matrix() for number in range(4)]
    description = describe_positions(np.concatenate([loop @ turn for turn in turns]), fps)
    (cue,) = description.cues
    facts = {name: value for name, value in cue.facts.items() if name not in ("cadence", "symmetry")}
    assert (cue.action, facts) == ("walk", {"direction": "forward", "speed": pytest.approx(1.1, abs=0.1)})
    assert description.source.notes[-1].startswith("closed 3 cuts")


def test_fast_motion_has_no_cuts():
    take = perform(gaits.run(style(0), speed=9), moves.cartwheel(style(0)), gaits.turn(style(0), 720)).positions
    assert not any("cut" in note for note in describe_positions(take[::2], 24).source.notes)


def lose(frames):
    def change(rows):
        rows[frames] = np.nan
        return rows

    return change


@pytest.mark.parametrize("spelling", ["nan", "NaN", "-1.#IND", "-nan(ind)", "inf"])
def test_a_short_run_of_nan_is_bridged_and_noted(bvh, spelling):
    edit_rows(bvh, lose(slice(10, 15)))
    bvh.write_text(bvh.read_text().replace("nan", spelling))
    description = kinescribe.describe(bvh)
    assert account(description) == ROUTINE
    assert "bridged 5 frames with missing values (NaN)" in description.source.notes


def test_nothing_is_said_about_a_long_gap(bvh):
    edit_rows(bvh, lose(slice(60, 120)))
    description = kinescribe.describe(bvh)
    assert all(cue.end <= 2.01 or cue.start >= 3.99 for cue in description.cues)
    assert account(description)[-2:] == ROUTINE[-2:]
    assert "2.0-4.0 s" in description.source.notes[-1]


def test_nan_throughout_is_refused(bvh):
    edit_rows(bvh, lose(slice(None)))
    with pytest.raises(kinescribe.InputError, match="NaN"):
        kinescribe.describe(bvh)


def test_a_take_that_lies_throughout_keeps_its_up_axis(bvh):
    def lie_back(rows):
        rows = rows[:25]
        rows[:, 1], rows[:, 4] = 11, -90
        return rows

    edit_rows(bvh, lie_back)
    description = kinescribe.describe(bvh)
    assert description.source.notes[0] == "Y up"
    assert [cue.action for cue in description.cues] == ["lie"]
