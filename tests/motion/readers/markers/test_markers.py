"""C3D and TRC."""

import ezc3d
import numpy as np
import pytest
import writers
from takes import ROUTINE, account, read_take

import kinescribe
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, LIMB_JOINTS
from kinescribe.motion.readers.markers.labelled.landmarks import find_landmarks


def saved(tmp_path, content):
    path = tmp_path / ("take.trc" if isinstance(content, str) else "take.c3d")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def joint_errors(path, posed):
    """In millimetres, the mean for each joint."""
    take = read_take(path)
    found = take.locate([take.roles[joint] for joint in LIMB_JOINTS], np.arange(len(take.times)))
    return np.linalg.norm(found - posed.positions[:, :12] @ writers.Z_UP * 1000 * ADULT_LEG_METRES, axis=2).mean(axis=0)


@pytest.mark.parametrize("processor", ["intel", "dec", "mips"])
@pytest.mark.parametrize("integers", [False, True])
def test_each_kind_of_c3d_number_is_read(routine, tmp_path, processor, integers):
    tracks = writers.markers(routine)
    take = read_take(saved(tmp_path, writers.c3d(tracks, 30, processor, integers, analogs=6)))
    assert take.fps == 30
    read = take.locate(range(len(tracks)), np.arange(len(take.times)))
    np.testing.assert_allclose(read, np.stack(list(tracks.values()), axis=1), atol=0.13)


def test_a_c3d_from_another_library_gives_the_same_account(routine, tmp_path):
    tracks = writers.markers(routine)
    file = ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [30]
    file["parameters"]["POINT"]["LABELS"]["value"] = [f"Ann:{name}" for name in tracks]
    file["data"]["points"] = np.stack(list(tracks.values()), axis=1).T
    file.write(str(tmp_path / "take.c3d"))
    assert account(kinescribe.describe(tmp_path / "take.c3d")) == ROUTINE


@pytest.mark.parametrize("clusters", [False, True])
def test_joints_are_estimated_to_within_three_centimetres(routine, tmp_path, clusters):
    path = saved(tmp_path, writers.trc(writers.markers(routine, clusters)))
    assert joint_errors(path, routine).max() < 30
    assert account(kinescribe.describe(path)) == ROUTINE


@pytest.mark.parametrize("long_count", ["LONG_FRAMES", "TRIAL", None])
def test_more_frames_than_the_header_can_count(routine, tmp_path, long_count):
    tracks = {name: track[np.arange(70_001) * len(track) // 70_001] for name, track in writers.markers(routine).items()}
    take = read_take(saved(tmp_path, writers.c3d(tracks, 6000, long_count=long_count)))
    assert 70_001 <= len(take.times) <= 70_001 + (long_count is None)  # with no count, padding passes for a lost frame
    np.testing.assert_allclose(take.locate([0], np.array([70_000]))[0, 0], tracks["CLAV"][-1], atol=0.01)


@pytest.mark.parametrize("write", [writers.c3d, writers.trc])
def test_a_hidden_marker_is_filled_from_its_neighbours(routine, tmp_path, write):
    tracks = writers.markers(routine)
    tracks["LASI"][100:220] = tracks["LWRA"][30:90] = tracks["RKNE"][150:155] = np.nan
    tracks["LKNM"] = tracks["LKNE"] * np.nan
    description = kinescribe.describe(saved(tmp_path, write(tracks)))
    assert account(description) == ROUTINE
    assert "not described" not in " ".join(description.source.notes)


@pytest.mark.parametrize("absent", ["RASI", "LPSI"])
def test_three_markers_make_a_pelvis(routine, tmp_path, absent):
    tracks = {name: track for name, track in writers.markers(routine).items() if name != absent}
    assert joint_errors(saved(tmp_path, writers.c3d(tracks)), routine).max() < 30


def test_a_long_loss_of_every_marker_is_not_described(routine, tmp_path):
    tracks = writers.markers(routine)
    for track in tracks.values():
        track[150:210] = 0
    cues = kinescribe.describe(saved(tmp_path, writers.c3d(tracks))).cues
    assert all(cue.end <= 5.01 or cue.start >= 6.99 for cue in cues)


def test_swapped_axes_do_not_swap_the_sides(routine, tmp_path):
    tracks = {name: track[:, [0, 2, 1]] for name, track in writers.markers(routine).items()}
    description = kinescribe.describe(saved(tmp_path, writers.trc(tracks)))
    assert account(description) == ROUTINE
    assert "forward" in {cue.facts.get("direction") for cue in description.cues}


def test_a_gait_labs_lower_body_says_nothing_of_the_arms(routine, tmp_path):
    tracks = {name: track for name, track in writers.markers(routine).items() if name[1:] not in "SHO ELB WRA WRB"}
    description = kinescribe.describe(saved(tmp_path, writers.c3d(tracks)))
    assert [named for named in account(description) if named[0] != "other"] == ROUTINE[1:]
    assert not any(word in cue.text for cue in description.cues for word in ("arm", "hand"))


@pytest.mark.parametrize(
    "labels", [("Ann:{}", "Bob:{}"), ("s1_{}", "s2_{}"), ("{}", "{}_2"), ("{}", "{}2"), ("{}", "{} ")]
)
def test_two_subjects_are_two_people(routine, tmp_path, labels):
    own = writers.markers(routine)
    tracks = {labels[0].format(name): track for name, track in own.items()}
    tracks |= {labels[1].format(name): track[[0] * len(track)] + [2000, 0, 0] for name, track in own.items()}
    description = kinescribe.describe(saved(tmp_path, writers.c3d(tracks | {"*17": own["CLAV"]})))
    assert [cue.text for cue in description.cues if cue.mentions[0].person == "p2"] == ["The second person stands."]
    assert account(description) == ROUTINE


@pytest.mark.parametrize(
    "labels",
    [
        "LFWT LKNE LANK LSHO LELB LWRA",
        "L.ASIS L.Knee.Lat L.Ankle.Lat L.Acromium L.Elbow L.Wrist.Med",
        "LASI LLFC LLMAL LACR LLEL LFAradius",
        "L.ASIS_study L_knee_study L_ankle_study L_shoulder_study L_lelbow_study L_lwrist_study",
        "L_IAS L_FLE L_FAL L_SAE L_HLE L_RSP",
        "L_IAS L_FLE L_FAL L_SAJ L_HLE L_UHE",
        "L.ASIS L_knee_lat L_lat_malleolus L_Shoulder L_elbow_lat L_wrist_radius",
        "Ann_WaistLFront Ann_LKneeOut Ann_LAnkleOut Ann_LShoulderTop Ann_LElbowOut Ann_LWristOut",
    ],
)
def test_each_marker_set_is_understood(labels):
    found = {numbers[0]: key for key, numbers in find_landmarks(labels.split()).items()}
    assert {side for side, _ in found.values()} == {"left"}
    assert [found[number][1] for number in range(1, 6)] == [
        "outer knee",
        "outer ankle",
        "shoulder top",
        "outer elbow",
        "wrist",
    ]
    assert found[0][1].startswith("front")


@pytest.mark.parametrize(
    ("pattern", "strays"), [("X{}", ""), ("Ann:V{}", ""), ("{}_filt", ""), ("{}.pos", ""), ("Q{}", "RELB LKNE")]
)
def test_a_stray_prefix_or_suffix_does_not_matter(routine, tmp_path, pattern, strays):
    tracks = writers.markers(routine)
    tracks = {pattern.format(name) if name in (strays or tracks) else name: one for name, one in tracks.items()}
    path = saved(tmp_path, writers.trc(tracks))
    assert joint_errors(path, routine).max() < 30
    assert read_take(path).notes == ["joints estimated from 20 markers"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda tracks: writers.c3d(tracks)[:30_000], r"cut off: it holds \d+ of its \d+ frames"),
        (lambda tracks: writers.trc(tracks, frames=900), "cut off: it holds"),
        (lambda tracks: writers.trc(tracks)[:-200], "cut off in its last row"),
        (lambda tracks: b"not markers" * 100, "not a C3D"),
        (lambda tracks: "some notes\n", "not a TRC"),
        (lambda tracks: writers.c3d({f"*{n}": tracks[name] for n, name in enumerate([*tracks][:9])}), "--skeleton"),
    ],
)
def test_a_bad_file_says_why(routine, tmp_path, spoil, cause):
    with pytest.raises(kinescribe.InputError, match=cause):
        kinescribe.describe(saved(tmp_path, spoil(writers.markers(routine))))


def test_a_trc_with_more_rows_than_it_says_is_read_whole(routine, tmp_path):
    description = kinescribe.describe(saved(tmp_path, writers.trc(writers.markers(routine), frames=50)))
    assert account(description) == ROUTINE
    assert "the header says 50 frames" in " ".join(description.source.notes)
