"""The tables that Vicon Nexus, Qualisys Track Manager, Motive and OpenSim export, and TRC's oddities."""

import numpy as np
import pytest
import vendor_writers as vendors
import writers
from takes import ROUTINE, account

import kinescribe
from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, JOINTS, LIMB_JOINTS
from kinescribe.motion.readers import read_takes

PARTS = {
    "motive": "UArm FArm Hand Thigh Shin Foot",
    "vicon": "_Humerus _Elbow _Wrist _Femur _Tibia _Foot",
    "qualisys": "Arm ForeArm Hand UpLeg Leg Foot",
}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="take.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


@pytest.fixture(scope="module")
def markers(routine):
    return writers.markers(routine)


def bones(routine, vendor, prefix=""):
    """In millimetres."""
    sides = ("Left", "Right") if vendor == "qualisys" else "LR"
    names = [prefix + side + part for part in PARTS[vendor].split() for side in sides] + [prefix + "Head"]
    return dict(zip(names, routine.positions.swapaxes(0, 1) * 1000 * ADULT_LEG_METRES, strict=True))


def of(subject, tracks, shift=0):
    return {subject + name: track + shift for name, track in tracks.items()}


def assert_holds(path, tracks, metres=0.001):
    """One take, with these tracks under these names."""
    (take,) = read_takes(path)
    found = take.locate([take.names.index(name) for name in tracks], np.arange(len(take.times)))
    np.testing.assert_allclose(found, np.stack(list(tracks.values()), axis=1), rtol=1e-6, atol=1e-3)
    assert (take.fps, take.metres_per_unit, take.roles.keys() >= set(LIMB_JOINTS)) == (30, metres, True)
    return take


def with_a_gap(markers):
    tracks = {name: track.copy() for name, track in markers.items()}
    tracks["CLAV"][:3] = tracks["RANK"][:5] = tracks["RANK"][50:55] = np.nan
    return tracks


@pytest.mark.parametrize("order", ["T", "EDT", "TDE", "DJMST", "STM"])
def test_vicons_sections_come_in_any_order(routine, markers, saved, order):
    tracks, other = of("Ann:", with_a_gap(markers)), of("Ann:", markers, 5)
    sections = {
        "T": vendors.vicon_section("Trajectories", tracks | {"*21": markers["CLAV"]}),
        "E": vendors.vicon_events(150),
        "D": vendors.vicon_section("Devices", {"Plate - Force": np.ones((2000, 3))}, "Fx Fy Fz", "N N N", 1000),
        "J": vendors.vicon_section("Joints", other, "RX RY RZ", "deg deg deg"),
        "M": vendors.vicon_section("Model Outputs", other, units="deg deg deg"),
        "S": vendors.vicon_section("Segments", bones(routine, "vicon", "Ann:"), "TX TY TZ"),
    }
    path = saved("\ufeff" + "".join(sections[letter] for letter in order))
    assert assert_holds(path, tracks).frames_between(0, 1) == (101, 130)
    description = kinescribe.describe(path)
    assert (len(description.people), account(description), description.source.notes[0]) == (1, ROUTINE, "Z up")


def test_vicons_segments_and_model_points_stand_in_for_markers(routine, saved):
    tracks = bones(routine, "vicon", "Ann:")
    turned = {name: np.pad(track, ((0, 0), (3, 0)), constant_values=20) for name, track in tracks.items()}
    assert_holds(saved(vendors.vicon_section("Segments", turned, "RX RY RZ TX TY TZ", "deg deg deg mm mm mm")), tracks)
    centres = dict(zip((f"Ann:{side}{joint}JC" for joint in "SEWHKA" for side in "LR"), tracks.values(), strict=False))
    angles = {f"Ann:{side}{joint}": np.ones_like(tracks["Ann:Head"]) for joint in ("Hip", "Knee") for side in "LR"}
    units = dict.fromkeys(centres, "mm mm mm") | dict.fromkeys(angles, "deg deg deg")
    take = assert_holds(saved(vendors.vicon_section("Model Outputs", angles | centres, units=units)), centres)
    assert not angles.keys() & set(take.names)


def test_vicons_subjects_are_people_and_its_props_are_not(markers, saved):
    wand = {f"Wand:Wand{number}": markers["LWRA"] + number for number in range(7)}
    unknown = {f"Cy:M{number}": np.full_like(markers["CLAV"], 9 + number) for number in range(20)}
    text = vendors.vicon_section("Trajectories", of("Ann:", markers) | wand | of("Bob:", markers, 900) | unknown)
    description = kinescribe.describe(saved(text))
    assert len(description.people) == 2
    assert [note.split(",")[0] for note in description.source.notes if "left out" in note] == ["left out Cy"]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"stamps": True, "events": 150},
        {"headings": True, "gap": "NULL"},
        {"headings": True, "stamps": True, "types": True},
        {"stamps": True, "types": True, "gap": ""},
    ],
)
def test_qualisys_markers(markers, saved, options):
    tracks = with_a_gap(markers) | {"Unused": markers["CLAV"] * np.nan}
    assert_holds(saved(vendors.qualisys(tracks, **options), "take.tsv"), tracks)


@pytest.mark.parametrize("stamp", ["10:00:{:02.0f}:00", "{:.7f}"])
def test_a_qualisys_timestamp_may_follow_the_time(markers, saved, stamp):
    rows = [line.split("\t") for line in vendors.qualisys(markers, stamps=True).splitlines()]
    rows = [[*row[:2], stamp.format(float(row[1])), *row[2:]] if row[0].isdigit() else row for row in rows]
    assert_holds(saved(writers.table(None, rows, "\t"), "take.tsv"), markers)


def test_qualisys_markers_with_column_headings_alone(markers, saved):
    tracks = with_a_gap(markers)
    assert_holds(saved(vendors.qualisys(tracks, settings=False, headings=True, stamps=True), "take.tsv"), tracks, None)


def test_a_qualisys_skeleton(routine, saved):
    tracks = bones(routine, "qualisys")
    assert_holds(saved(vendors.qualisys_skeleton(tracks), "take.tsv"), tracks)
    with pytest.raises(InputError, match="relative to its parent; export it from QTM with the Global reference"):
        read_takes(saved(vendors.qualisys_skeleton(tracks, "Local"), "take.tsv"))


def test_a_shortened_export_is_read_and_noted(markers, saved):
    (take,) = read_takes(saved("".join(vendors.qualisys(markers).splitlines(keepends=True)[:58])))
    assert f"the header says {len(markers['CLAV'])} frames; read the 50 that the file holds" in take.notes


def motive_assets(routine, markers, prefix):
    return {
        "Rigid Body": {"Bat": markers["LWRA"]},
        "Rigid Body Marker": {f"Bat:Marker{number}": markers["LWRA"] + number for number in range(14)},
        "Bone": bones(routine, "motive", prefix),
        "Bone Marker": of(prefix, markers),
        "Marker": of(prefix, markers) | {f"Unlabeled {1000 + at}": one for at, one in enumerate(markers.values())},
    }


@pytest.mark.parametrize(
    ("prefix", "options"),
    [("Ann_", {"version": "1.21"}), ("Ann:", {"rotation": "ZXY"}), ("Ann:", {"version": "1.25", "units": "Meters"})],
)
def test_one_motive_performer_is_one_person(routine, markers, saved, prefix, options):
    path = saved(vendors.motive(motive_assets(routine, markers, prefix), **options))
    assert_holds(path, bones(routine, "motive", "Ann:"), 1 if "units" in options else 0.001)


def test_two_motive_performers_are_two(routine, markers, saved):
    assets = motive_assets(routine, markers, "Ann:")
    assets["Marker"] |= of("Bob:", markers, 900)
    assets["Bone"] |= {name: track * np.nan for name, track in bones(routine, "motive", "Bob:").items()}  # not solved
    assert [take.performer for take in read_takes(saved(vendors.motive(assets)))] == ["Ann", "Bob"]


def test_motives_local_bones_give_way_to_markers_or_are_refused(routine, markers, saved):
    assets = motive_assets(routine, markers, "Ann:")
    assert_holds(saved(vendors.motive(assets, space="Local")), of("Ann:", markers))
    with pytest.raises(InputError, match="relative to its parent; export it from Motive with world coordinates"):
        read_takes(saved(vendors.motive({"Bone": assets["Bone"]}, space="Local")))


@pytest.mark.parametrize(
    "text",
    [
        vendors.vicon_section("Devices", {"Plate - Force": np.ones((20, 3))}, "Fx Fy Fz", "N N N"),
        vendors.vicon_events(3),
        vendors.motive({"Rigid Body": {"Drone": np.ones((20, 3))}}),
        vendors.qualisys({"Ball": np.ones((20, 3))}),
        "NO_OF_SAMPLES\t2\nFREQUENCY\t1000\nCHANNEL_NAMES\tEMG1\tEMG2\n1\t2\n3\t4\n",
    ],
    ids=["forces", "events", "drone", "ball", "analog"],
)
def test_an_export_with_no_body_holds_no_motion(saved, text):
    with pytest.raises(NotMotionError, match="export it from"):
        read_takes(saved(text))


def opensim_bodies(routine):
    """Each one's start and end, and the share of the way at which the generic models have its centre of mass."""
    at, bodies = dict(zip(JOINTS, routine.positions.swapaxes(0, 1) * ADULT_LEG_METRES, strict=True)), {}
    for side in ("right", "left"):
        shoulder, elbow, wrist, hip, knee, ankle = (at[joint] for joint in LIMB_JOINTS if joint.startswith(side))
        own = {"femur": (hip, knee, 0.43), "tibia": (knee, ankle, 0.434), "talus": (ankle, ankle - 0.01, 0)}
        own |= {
            "calcn": (ankle - 0.04, ankle - 0.1, 0),
            "humerus": (shoulder, elbow, 0.57),
            "ulna": (elbow, wrist, 0.5),
        }
        own |= {"radius": (elbow, wrist, 0.5), "hand": (wrist, 2 * wrist - elbow, 0.28)}
        bodies |= {f"{name}_{side[0]}": body for name, body in own.items()}
    return bodies


def test_pose2sims_bodies_start_at_joints(routine, saved):
    bodies = opensim_bodies(routine)
    header = ["# times", *(f" {name}_{turn}{axis}" for name in bodies for turn in ("", "rot") for axis in "xyz")]
    values = np.hstack([np.pad(start, ((0, 0), (0, 3)), constant_values=0.1) for start, _, _ in bodies.values()])
    path = saved(writers.table(header, [[frame / 30, *row] for frame, row in enumerate(values)]))
    assert account(kinescribe.describe(path)) == ROUTINE


@pytest.mark.parametrize("at_centres", [True, False])
def test_body_kinematics_give_back_the_joints(routine, saved, at_centres):
    bodies = {name: (start, end, share * at_centres) for name, (start, end, share) in opensim_bodies(routine).items()}
    (take,) = read_takes(saved(vendors.body_kinematics(bodies), "take.txt"))
    found = take.locate([take.roles[joint] for joint in LIMB_JOINTS], np.arange(len(take.times)))
    np.testing.assert_allclose(found, routine.positions[:, :12] * ADULT_LEG_METRES, atol=0.015)
    with pytest.raises(NotMotionError, match="pos_global"):
        read_takes(saved(vendors.body_kinematics(bodies, "Velocities"), "take.txt"))


def in_rows(change):
    return lambda lines: lines[:6] + [change(at, line) for at, line in enumerate(lines[6:])]


TRC_HABITS = {
    "late unnamed markers": in_rows(lambda at, line: line + "\t1\t2\t3\t\t\t\t4\t5\t6" * (at > 150)),
    "unnamed markers after a tab": in_rows(lambda at, line: line + "\t" + "\t1\t2\t3" * (at > 150)),
    "Windows' words for NaN": in_rows(lambda at, line: line.replace("\t\t\t", "\t-nan(ind)\t-1.#IND00\t1.#QNAN0")),
    "trailing spaces": in_rows(lambda at, line: line + " "),
    "trailing tabs": in_rows(lambda at, line: line + "\t" * (at % 5)),
    "short rows": in_rows(lambda at, line: line.rstrip()),
    "a blank name": lambda lines: [line.replace("CLAV", "") for line in lines],
    "names closed up": lambda lines: [*lines[:3], lines[3].replace("\t\t\t", "\t"), *lines[4:]],
}


@pytest.mark.parametrize("change", TRC_HABITS.values(), ids=TRC_HABITS)
def test_trc_as_exporters_write_it(markers, saved, change):
    tracks = with_a_gap(markers)
    text = "\n".join(change(writers.trc(tracks).splitlines())) + "\n"
    del tracks["CLAV"]
    assert_holds(saved(text, "take.trc"), tracks)
