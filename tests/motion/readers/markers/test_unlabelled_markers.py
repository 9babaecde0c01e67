"""Markers whose labels are unknown, in part or in whole."""

import re

import numpy as np
import pytest
import writers
from takes import ROUTINE, account, perform, style

import kinescribe
from benchmarks.markers import suits, things
from kinescribe.motion.readers.markers import unlabelled
from kinescribe.motion.readers.points.layouts import LAYOUTS
from kinescribe.motion.recognise.facts import Measured
from kinescribe.motion.recognise.partial_capture import _without_sides
from kinescribe.performer import gaits

LEGS_ONLY = ROUTINE[1:]


def as_table(tracks):
    flat = np.concatenate([*tracks.values()], axis=1)
    header = ["time", *(f"{name}_{axis}" for name in tracks for axis in "xyz")]
    return writers.table(header, np.column_stack([np.arange(len(flat)) / 30, flat]))


@pytest.fixture
def describe(tmp_path):
    def described(tracks, suffix="c3d", **options):
        content = {"c3d": writers.c3d, "trc": writers.trc, "csv": as_table}[suffix](tracks)
        path = tmp_path / f"take.{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return kinescribe.describe(path, **options)

    return described


@pytest.fixture
def tracks(routine):
    return writers.markers(routine)


def hidden(tracks, but=""):
    """In another order, with labels such as `mk` that say nothing."""
    names = np.random.default_rng(0).permutation([*tracks]).tolist()
    return {
        name if name in but.split() else f"m{chr(97 + n // 11)}{chr(97 + n % 11)}": tracks[name]
        for n, name in enumerate(names)
    }


def label_of(track, tracks):
    return next(name for name, own in tracks.items() if np.array_equal(own, track))


def mirrored(tracks):
    return {name: track * [-1, 1, 1] for name, track in tracks.items()}


def named(description):
    return [said for said in account(description) if said[0] != "other"]


def notes(description):
    return "; ".join(description.source.notes)


@pytest.mark.parametrize("suit", suits.SUITS)
def test_each_marker_set_is_found_among_props_ghosts_and_gaps(routine, describe, suit):
    random = style(5)
    tracks = suits.cluttered(suits.suited(routine.positions, suit, random), random)
    description = describe(suits.unlabelled(tracks, random))
    assert named(description) == (ROUTINE if "LWRA" in tracks else LEGS_ONLY)
    assert "forward" in {cue.facts.get("direction") for cue in description.cues}


@pytest.mark.parametrize("axes", [[0, 1, 2], [1, 2, 0]])
def test_units_and_the_up_axis_do_not_matter(tracks, describe, axes):
    description = describe({name: track[:, axes] / 1000 for name, track in hidden(tracks).items()}, "trc")
    assert account(description) == ROUTINE
    assert "markers identified by geometry" in notes(description)


def test_joint_centres_with_unknown_names_are_found(routine, describe):
    tracks = {f"j{chr(97 + number)}": track for number, track in enumerate(routine.positions.swapaxes(0, 1))}
    assert [action for action, _ in account(describe(tracks, "csv"))] == ["wave", "walk", "kick"]


def test_numbered_markers_are_not_taken_for_a_trackers_joints(tracks, describe):
    numbered = {f"M{number}": track for number, track in enumerate(hidden(tracks).values(), 1)}
    assert len(numbered) == len(LAYOUTS["kit"])
    assert [action for action, _ in account(describe(numbered, "csv"))] == ["wave", "walk", "kick"]


def test_a_slip_in_a_joints_name_is_made_good(routine, tmp_path):
    (tmp_path / "take.csv").write_text(writers.named_table(routine).replace("left_wrist", "left_wirst"))
    assert account(kinescribe.describe(tmp_path / "take.csv")) == ROUTINE


@pytest.mark.parametrize("change", [dict, mirrored])
def test_a_table_that_tells_no_side_gets_none(tracks, describe, change):
    description = describe(change(hidden(tracks)), "csv")
    assert account(description) == [("wave", None), ("walk", None), ("kick", None)]
    text = " ".join(cue.text for cue in description.cues)
    assert "one hand" in text and "forward" in text and not re.search("left|right", text)
    assert "no side is named" in notes(description)


def test_a_turn_has_no_side_either(describe):
    tracks = writers.markers(perform(gaits.walk(style(2), 5, speed=1.3, turn=90)))
    assert "left" in " ".join(cue.text for cue in describe(tracks, "csv").cues)
    cues = describe(hidden(tracks), "csv").cues
    assert "to one side" in " ".join(cue.text for cue in cues)
    assert not any("turn" in cue.facts for cue in cues)


@pytest.mark.parametrize(
    ("slot", "sided", "sideless"),
    [
        ("<limb>", "the left arm and the right leg", "one arm and one leg"),
        ("<limb>", "both hands", "both hands"),
        ("<direction>", "to the left", "sideways"),
        ("<turn>", "around to the right", "around"),
        ("<turn>", "slightly left", "slightly"),
        ("<turn>", "right by about 90 degrees", "by about 90 degrees"),
    ],
)
def test_each_phrase_has_a_form_with_no_side(slot, sided, sideless):
    measured = _without_sides(Measured({"direction": "left", "count": 2}, {slot: sided}))
    assert measured == Measured({"count": 2}, {slot: sideless})


@pytest.mark.parametrize("change", [dict, mirrored])
def test_one_known_label_tells_the_sides(tracks, describe, change):
    assert account(describe(change(hidden(tracks, but="RKNE")), "csv")) == ROUTINE


@pytest.mark.parametrize("change", [dict, mirrored])
def test_unknown_labels_in_pairs_tell_the_sides(tracks, describe, change):
    tracks = {f"{name[:0:-1].lower()}q_{name[0]}": track for name, track in tracks.items()}
    assert account(describe(change(tracks), "trc")) == ROUTINE


@pytest.mark.parametrize("suffix", ["csv", "trc"])
def test_mapping_one_joint_tells_the_sides(tracks, describe, suffix):
    mapping = {"left_wrist": label_of(tracks["LWRA"], hidden(tracks))}
    assert account(describe(mirrored(hidden(tracks)), suffix, skeleton=mapping)) == ROUTINE


@pytest.mark.parametrize("unknown", ["KNE", "SHO", "ELB|WRA|WRB", "ASI|PSI", "RELB"])
def test_geometry_fills_in_for_a_few_unknown_labels(tracks, describe, unknown):
    known = " ".join(name for name in tracks if not re.search(unknown, name))
    assert account(describe(hidden(tracks, but=known))) == ROUTINE


def test_exchanged_wrist_labels_are_put_right(tracks, describe):
    other = {"L": "R", "R": "L"}
    tracks |= {name: tracks[other[name[0]] + name[1:]] for name in tracks if "WR" in name}
    assert account(describe(tracks)) == ROUTINE


@pytest.mark.parametrize("labelled", [False, True])
def test_good_legs_and_one_arm_are_a_lower_body(tracks, describe, labelled):
    tracks = {name: track for name, track in tracks.items() if name not in ("RELB", "RWRA", "RWRB")}
    description = describe(tracks if labelled else hidden(tracks))
    assert named(description) == LEGS_ONLY
    assert "no point was identified as" in notes(description) and "tracked" not in notes(description)


def test_a_joint_that_is_named_but_empty_was_not_tracked(routine, describe):
    tracks = dict(zip(writers.JOINTS, routine.positions.swapaxes(0, 1), strict=True))
    description = describe(tracks | {"right_wrist": tracks["right_wrist"] * np.nan}, "csv")
    assert "right_wrist wasn't tracked, so nothing is said of the arms" in notes(description)


@pytest.mark.parametrize("change", [dict, mirrored])
def test_a_label_on_a_doubtful_arm_tells_no_side(tracks, describe, change):
    tracks = {name: track for name, track in tracks.items() if "ELB" not in name}
    assert named(describe(change(hidden(tracks, but="LWRA")), "csv")) == [("walk", None), ("kick", None)]


def test_a_missing_arm_is_not_made_up_from_the_trunks_markers(routine, describe):
    tracks = suits.suited(routine.positions, "Plug-in Gait", style(1))
    description = describe(
        hidden({name: one for name, one in tracks.items() if not re.match("L(UPA|ELB|FRM|WR|FIN)", name)})
    )
    assert named(description) == LEGS_ONLY
    assert "nothing is said of the arms" in notes(description)


@pytest.mark.parametrize("labelled", [False, True])
def test_only_absent_arms_were_not_tracked(routine, describe, labelled):
    tracks = suits.suited(routine.positions, "CAST, legs and trunk", style(1))
    assert "the arms weren't tracked" in notes(describe(tracks if labelled else hidden(tracks)))


def test_unknown_names_in_a_picture_are_not_called_untracked(routine, tmp_path):
    """Geometry needs depth, so these stay unidentified until they are mapped."""
    names = [joint.replace("knee", "rodilla").replace("ankle", "tobillo") for joint in writers.JOINTS]
    pixels = (routine.positions[:120, :, :2] * [300, -300] + [600, 700]).reshape(120, -1)
    path = tmp_path / "take.csv"
    path.write_text(writers.table([f"{name}_{axis}" for name in names for axis in "xy"], pixels))
    said = notes(kinescribe.describe(path, fps=30))
    assert "no point was identified as left_knee" in said and "--skeleton" in said and "tracked" not in said


def test_two_people_with_unknown_labels_are_two(tracks, describe):
    ann = {f"Ann:{name}": track for name, track in hidden(tracks).items()}
    bob = {
        f"Bob:{name}": track[np.maximum(np.arange(len(track)) - 20, 0)] * 0.9 + [2500, 0, 0]
        for name, track in hidden(tracks).items()
    }
    description = describe(ann | bob)
    assert sorted(account(description), key=str) == sorted(2 * ROUTINE, key=str)
    assert "person is Ann" in notes(description) and "person is Bob" in notes(description)


@pytest.mark.parametrize("thing", things.THINGS)
def test_what_is_no_person_is_refused(describe, thing):
    with pytest.raises(kinescribe.SkeletonError, match="--skeleton"):
        describe(things.markers_on(thing, style(1)))


def test_a_doll_is_refused(tracks, describe):
    with pytest.raises(kinescribe.SkeletonError):
        describe({name: track / 10 for name, track in hidden(tracks).items()})


@pytest.mark.parametrize("suit", ["Plug-in Gait", "Helen Hayes, legs", "CAST, legs and trunk"])
def test_labels_that_suffice_cost_no_search(routine, describe, monkeypatch, suit):
    monkeypatch.delattr(unlabelled, "find_bodies")
    assert ("walk", None) in account(describe(suits.suited(routine.positions, suit, style(1))))
