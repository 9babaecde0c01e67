"""Joint positions in tables, arrays, AMASS and MVNX files."""

import io
import pickle
from dataclasses import replace

import numpy as np
import pytest
import writers
from scipy.spatial.transform import Rotation
from takes import ROUTINE, account, read_take
from writers import in_layout, table

import kinescribe
from kinescribe.errors import NotMotionError
from kinescribe.motion.kinematics.geometry import heading, sampled
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, JOINTS
from kinescribe.motion.readers.points.arrays import joints_of_features


def described(tmp_path, text, **options):
    (tmp_path / "take.csv").write_bytes(text.encode())
    return kinescribe.describe(tmp_path / "take.csv", **options)


def flat(joints):
    return joints.reshape(len(joints), -1)


@pytest.mark.parametrize("layout", writers.ORDERS)
def test_the_layout_is_told_from_the_numbers(routine, tmp_path, layout):
    joints = in_layout(routine, layout)
    np.save(tmp_path / "take.npy", joints.astype(np.float32))
    for description in (
        kinescribe.describe(tmp_path / "take.npy", fps=30),
        described(tmp_path, table(None, flat(joints)), fps=30),
    ):
        assert account(description) == ROUTINE
        assert f"{layout} layout" in description.source.notes


SPREADSHEETS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": lambda text: text.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": lambda text: "".join(
        '"' + line.replace(",", '";"').replace(".", ",").replace(";", ",") + '"\n' for line in text.splitlines()
    ),
    "spaces": lambda text: text.replace(",", "  "),
    "mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title": lambda text: "Session 12, take 3\n,,,\n\n" + text,
    "empty rows": lambda text: text.replace("\n1,", "\n\n,,,,\n1,") + ",,,\n\n",
    "capitals": str.upper,
    "trailing commas": lambda text: text.replace("\n", ",,\n"),
    "no last line end": str.rstrip,
    "units": lambda text: (
        text.replace("time", "Time (s)").replace("_x", " X [m]").replace("_y", " Y [m]").replace("_z", " Z [m]")
    ),
    "label column": lambda text: "note," + text.replace("\n", "\nok,").removesuffix("ok,"),
}


@pytest.mark.parametrize("change", SPREADSHEETS.values(), ids=SPREADSHEETS)
def test_a_table_as_spreadsheets_save_it_reads_the_same(routine, tmp_path, change):
    clean = writers.named_table(routine)
    expected = described(tmp_path, clean)
    assert (account(expected), expected.source.fps) == (ROUTINE, 30)
    assert described(tmp_path, change(clean)).cues == expected.cues


@pytest.mark.parametrize("cell", ["L{n}_{axis}", "{axis}{n}", "{axis}_{n}", "landmark {n} {axis}", "pose.{n}.{axis}"])
def test_numbered_columns(routine, tmp_path, cell):
    joints = in_layout(routine, "mediapipe")
    header = ["frame", *(cell.format(n=n, axis=axis) for n in range(33) for axis in "xyz")]
    text = table(header, np.column_stack([np.arange(len(joints)) + 100, flat(joints)]))
    with pytest.raises(kinescribe.InputError, match="--fps"):
        described(tmp_path, text)
    assert account(described(tmp_path, text, fps=30)) == ROUTINE
    assert read_take(tmp_path / "take.csv", 30).frames_between(1, 2) == (130, 159)


def test_kinects_names_and_milliseconds(routine, tmp_path):
    names = ["".join(joint.title().split("_")[::-1]) for joint in JOINTS]
    header = ["Timestamp", *(f"{name}.Position.{axis}" for name in names for axis in "XYZ")]
    stamps = [str(1_700_000_000_000 + round(frame * 1000 / 30)) for frame in range(len(routine.positions))]
    description = described(
        tmp_path, table(header, [[stamp, *row] for stamp, row in zip(stamps, flat(routine.positions), strict=True)])
    )
    assert (account(description), description.source.fps) == (ROUTINE, 30)


def test_a_row_for_each_joint_with_no_header(routine, tmp_path):
    rows = np.pad(in_layout(routine, "kinect").reshape(-1, 3), ((0, 0), (0, 1)), constant_values=1)
    assert account(described(tmp_path, table(None, rows, " "), fps=30)) == ROUTINE
    with pytest.raises(NotMotionError):
        described(tmp_path, table(None, np.random.default_rng(0).random(rows.shape), " "), fps=30)


@pytest.mark.parametrize("form", ["id", "pose_id", "repeated", "pandas", "prefixed", "named"])
def test_a_second_performer_is_never_dropped(routine, tmp_path, form):
    moving = flat(routine.positions)
    still, frames = moving[[0] * len(moving)] + 3, np.arange(len(moving))
    names = [f"{joint.title().replace('_', '')}_{axis}" for joint in JOINTS for axis in "xyz"]
    if form.endswith("id"):
        rows = [[frame, person, *one[frame]] for frame in frames for person, one in enumerate((moving, still))]
        text = table(["frame", form, *names], rows)
    else:
        patterns = {
            "repeated": ("{}", "{}"),
            "pandas": ("{}", "{}.1"),
            "prefixed": ("P1{}", "P2{}"),
            "named": ("Ann{}", "Bob{}"),
        }[form]
        text = table([pattern.format(name) for pattern in patterns for name in names], np.hstack([moving, still]))
    description = described(tmp_path, text, fps=30)
    assert (len(description.people), account(description)) == (2, ROUTINE)


def test_times_too_coarse_for_the_rows_give_no_rate(routine, tmp_path):
    header, *rows = writers.named_table(routine).splitlines()
    text = "\n".join([f"timestamp,{header}", *(f"{number // 30},{row}" for number, row in enumerate(rows))])
    assert described(tmp_path, text).source.fps == 30
    with pytest.raises(kinescribe.InputError, match="--fps"):
        described(tmp_path, text.replace(",time,", ",other,"))


@pytest.mark.parametrize("shape", [(24, 6), (24, 4), (216,)])
def test_rotations_in_another_form_are_refused(tmp_path, shape):
    np.savez(tmp_path / "take.npz", poses=np.full((30, *shape), 0.1), mocap_framerate=30)
    with pytest.raises(kinescribe.InputError, match="axis-angles"):
        kinescribe.describe(tmp_path / "take.npz")


def test_three_decimals_after_a_comma_are_not_thousands(routine, tmp_path):
    rows = [
        [str(frame), *(f"{value:.3f}".replace(".", ",") for value in row)]
        for frame, row in enumerate(flat(routine.positions) * 85 + 200)
    ]
    header = ["frame", *(f"{joint}_{axis}" for joint in JOINTS for axis in "xyz")]
    assert account(described(tmp_path, table(header, rows, ";"), fps=30)) == ROUTINE


def test_names_above_bare_axes(routine, tmp_path):
    names = ["", *(cell for joint in JOINTS for cell in (f"Ann:{joint}", "", ""))]
    text = table(
        names,
        [["Frame", *"XYZ" * 13], ["", *["m"] * 39], *([n, *row] for n, row in enumerate(flat(routine.positions)))],
    )
    assert account(described(tmp_path, text, fps=30)) == ROUTINE


def test_a_row_for_each_joint_of_each_person(routine, tmp_path):
    people = {"7": routine.positions, "9": routine.positions[[0] * len(routine.positions)] + [3, 0, 0]}
    rows = [
        [frame, person, joint, *positions[frame, number]]
        for frame in range(len(routine.positions))
        for person, positions in people.items()
        for number, joint in enumerate(JOINTS)
    ]
    description = described(tmp_path, table(["frame", "person_id", "joint", "x", "y", "z"], rows), fps=30)
    assert (len(description.people), account(description)) == (2, ROUTINE)


@pytest.mark.parametrize("fps", [None, 15, 60])
def test_utkinects_counter_times_its_rows(routine, tmp_path, fps):
    counters = np.cumsum(np.resize([4, 4, 0, 6, 2, 4], 999))
    counters = counters[counters < 2 * len(routine.positions)]
    rows = np.column_stack([counters + 190, flat(sampled(in_layout(routine, "kinect"), counters / 2))])
    description = described(tmp_path, table(None, rows, " "), fps=fps)
    assert account(description) == ROUTINE
    assert description.source.duration == pytest.approx(len(routine.positions) / 30, abs=0.15)


def test_rows_that_are_missing_keep_their_time_and_are_not_described(routine, tmp_path):
    lines = writers.named_table(routine).splitlines(keepends=True)
    description = described(tmp_path, "".join(lines[:150] + lines[210:]))
    assert description.source.duration == pytest.approx(len(routine.positions) / 30, abs=0.01)
    assert all(cue.end <= 5.01 or cue.start >= 6.95 for cue in description.cues)


@pytest.mark.parametrize("fps", [12.5, 25, 29.97, 50, 59.94, 100])
def test_a_rate_is_never_cut_to_a_whole_stride(routine, fps):
    joints = in_layout(routine, "humanml3d")
    resampled = sampled(joints, np.arange(round(len(joints) * fps / 30)) * 30 / fps)
    kicks = [
        [cue.start for cue in kinescribe.describe(one, fps=rate).cues if cue.action == "kick"]
        for one, rate in ((joints, 30), (resampled, fps))
    ]
    assert kicks[1] == pytest.approx(kicks[0], abs=0.15)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text.replace("\n1,", "\n1,oops", 1), "'oops.*' in line 32"),
        (lambda text: text.replace("\n1,", "\n1,5,", 1), "41 cells in line 32 for 40 columns"),
        (lambda text: text.replace("\n2,", "\n0.5,", 1), "goes back from second"),
        (lambda text: text.replace("\n1,", '\n"1,001",', 1), "1,001 in line 32, where the comma may mark thousands"),
        (lambda text: text[:-100], "cut off in its last row"),
        (lambda text: text.splitlines()[0], "no frames"),
        (lambda text: "name,price\nbolt,3\nnut,2\n", "no joint positions"),
    ],
)
def test_a_bad_table_says_why(routine, tmp_path, spoil, cause):
    with pytest.raises(kinescribe.InputError, match=cause):
        described(tmp_path, spoil(writers.named_table(routine)))


def features_of(joints, facing):
    """As HumanML3D makes them. The columns after the positions repeat those, and are left as ones."""
    root = joints[:, 0]
    undo = Rotation.from_rotvec(-facing[:, None] * [0, 1, 0])
    local = np.stack([undo.apply(joint - root * [1, 0, 1]) for joint in joints[:, 1:].swapaxes(0, 1)], axis=1)
    half_turns = np.arcsin((undo[1:] * undo[:-1].inv()).as_quat(canonical=True)[:, 1])
    steps = undo[1:].apply(np.diff(root, axis=0))[:, ::2]
    known = np.column_stack([half_turns, steps, root[:-1, 1], flat(local[:-1])])
    return np.pad(known, ((0, 0), (0, 12 * joints.shape[1] - 1 - known.shape[1])), constant_values=1)


def test_features_give_back_the_joints_through_a_turn(routine):
    facing = np.linspace(0, 4, len(routine.positions))
    turn = Rotation.from_rotvec(facing[:, None] * [0, 1, 0])
    joints = np.stack([turn.apply(joint) for joint in in_layout(routine, "humanml3d").swapaxes(0, 1)], axis=1)
    joints -= joints[0, 0] * [1, 0, 1]
    np.testing.assert_allclose(joints_of_features(features_of(joints, facing)), joints[:-1], atol=1e-6)


@pytest.mark.parametrize(("layout", "fps", "scale"), [("humanml3d", 20, [1, 1, 1]), ("kit", 12.5, [-1000, 1000, 1000])])
@pytest.mark.parametrize("as_features", [False, True])
def test_the_published_arrays_need_no_rate(routine, tmp_path, layout, fps, scale, as_features):
    """KIT-ML's are in millimetres, and a mirror image of their labels."""
    frames = np.arange(0, len(routine.positions), 30 / fps)
    joints = sampled(in_layout(routine, layout), frames) * scale
    facing = sampled(heading(routine.positions), frames)
    np.save(tmp_path / "take.npy", features_of(joints, facing) if as_features else joints)
    description = kinescribe.describe(tmp_path / "take.npy")
    assert (account(description), description.source.fps) == (ROUTINE, fps)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def amass_poses(routine):
    """SMPL rests in a T-pose, and the performer with its arms down."""
    rig, poses = writers.Armature.of(routine), np.zeros((len(routine.positions), 52, 3))
    turn = {rig.names[joint]: rotation for joint, rotation in rig.turns.items()}
    poses[:, 0], poses[:, 3] = (
        (Rotation.from_matrix(writers.Z_UP.T) * turn["Hips"]).as_rotvec(),
        turn["Chest"].as_rotvec(),
    )
    for number, side in enumerate(("Left", "Right")):
        down = Rotation.from_euler("z", 90 if number else -90, degrees=True)
        poses[:, 1 + number], poses[:, 4 + number] = turn[side + "Hip"].as_rotvec(), turn[side + "Knee"].as_rotvec()
        poses[:, 16 + number] = (turn[side + "Shoulder"] * down).as_rotvec()
        poses[:, 18 + number] = (down.inv() * turn[side + "Elbow"] * down).as_rotvec()
    return flat(poses), rig.path @ writers.Z_UP / 100


@pytest.mark.parametrize("split", [False, True])
def test_amass_is_read_and_its_pickles_are_left_alone(routine, tmp_path, split):
    poses, places = amass_poses(routine)
    parts = (
        {"root_orient": poses[:, :3], "pose_body": poses[:, 3:66], "mocap_frame_rate": 30}
        if split
        else {"poses": poses, "mocap_framerate": 30.0}
    )
    np.savez(
        tmp_path / "take.npz", trans=places, gender="male", markers_latent=np.array([Trap(tmp_path / "ran")]), **parts
    )
    description = kinescribe.describe(tmp_path / "take.npz")
    assert (account(description), description.source.notes[:2]) == (ROUTINE, ["Z up", "metres"])
    assert not (tmp_path / "ran").exists()


def test_nothing_is_ever_unpickled(tmp_path):
    trap = Trap(tmp_path / "ran")
    np.save(tmp_path / "a.npy", np.array([trap]))
    np.savez(tmp_path / "b.npz", poses=np.array([trap]))
    (tmp_path / "c.npy").write_bytes(pickle.dumps(trap))
    for name, cause in (("a.npy", "pickled"), ("b.npz", "pickled"), ("c.npy", "not a NumPy file")):
        with pytest.raises(kinescribe.InputError, match=cause):
            kinescribe.describe(tmp_path / name)
    assert not (tmp_path / "ran").exists()


def test_an_array_that_claims_terabytes_is_refused_unread(tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"shape": (10**10, 22, 3), "fortran_order": False, "descr": "<f8"})
    (tmp_path / "take.npy").write_bytes(header.getvalue())
    with pytest.raises(kinescribe.InputError, match="limit of 4 GB"):
        kinescribe.describe(tmp_path / "take.npy")


def test_an_array_of_something_else_is_no_motion(tmp_path):
    np.save(tmp_path / "Mean.npy", np.ones(263))
    with pytest.raises(NotMotionError, match=r"shape \(263,\)"):
        kinescribe.describe(tmp_path / "Mean.npy")


def test_mvnx_skips_its_calibration_poses(routine, tmp_path):
    (tmp_path / "take.mvnx").write_text(writers.mvnx(routine))
    description = kinescribe.describe(tmp_path / "take.mvnx")
    assert (account(description), description.source.duration) == (ROUTINE, round(len(routine.positions) / 30, 3))
    speed = next(cue.facts["speed"] for cue in description.cues if cue.action == "walk")
    assert speed == pytest.approx(1.3 * ADULT_LEG_METRES, rel=0.1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:5000], "cut off"),
        (lambda text: text.replace("<mvnx", '<!DOCTYPE a [<!ENTITY e "ha">]><mvnx'), "EntitiesForbidden"),
        (lambda text: text.replace("position>", "velocity>"), "Position ticked"),
        (lambda text: "<a>" * 600, "nested"),
    ],
)
def test_a_bad_mvnx_says_why(routine, tmp_path, spoil, cause):
    (tmp_path / "take.mvnx").write_text(spoil(writers.mvnx(routine)))
    with pytest.raises(kinescribe.InputError, match=cause):
        kinescribe.describe(tmp_path / "take.mvnx")


def test_joints_in_an_order_of_the_users_own_take_a_mapping(routine, tmp_path):
    joints = np.pad(routine.positions[:, ::-1], ((0, 0), (0, 4), (0, 0)), mode="edge")
    np.save(tmp_path / "take.npy", joints)
    mapping = {joint: str(12 - number) for number, joint in enumerate(JOINTS)}
    assert account(kinescribe.describe(tmp_path / "take.npy", fps=30, skeleton=mapping)) == ROUTINE
    text = table([f"j{number}_{axis}" for number in range(17) for axis in "xyz"], flat(joints))
    mapping = {joint: f"j{number}" for joint, number in mapping.items()}
    assert account(described(tmp_path, text, fps=30, skeleton=mapping)) == ROUTINE


def test_two_suits_of_different_lengths_are_two_people(routine, tmp_path):
    first, second = writers.mvnx(replace(routine, positions=routine.positions[:20])), writers.mvnx(routine)
    (tmp_path / "take.mvnx").write_text(first.removesuffix("</mvnx>") + second[second.index("<subject") :])
    description = kinescribe.describe(tmp_path / "take.mvnx")
    assert (len(description.people), account(description)) == (2, ROUTINE)
    kinescribe.index(tmp_path, tmp_path / "index.db")
    (kick,) = kinescribe.find("kicks", tmp_path / "index.db")
    assert kick.frames == pytest.approx((kick.start * 30, kick.end * 30), abs=2)


@pytest.mark.parametrize("turn", list(Rotation.create_group("O")))
def test_points_in_space_are_never_taken_for_a_picture(routine, turn):
    leaning = in_layout(routine, "mediapipe") @ Rotation.from_euler("x", 4, degrees=True).as_matrix()
    description = kinescribe.describe(leaning[:120] @ turn.as_matrix() + 5, fps=30)
    assert description.source.notes[1] == "metres"
