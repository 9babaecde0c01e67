"""Whose a table's rows are, and when they were captured."""

import tracemalloc
from datetime import datetime, timedelta

import numpy as np
import pytest
from takes import ROUTINE, account, run
from writers import in_layout, table

import kinescribe
from kinescribe.errors import InputError, NoRateError, NotMotionError, SkeletonError
from kinescribe.motion.clips import Request, describe_file
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, JOINTS
from kinescribe.motion.readers import Given, read_takes
from kinescribe.review.playback.bodies import played_bodies

WIDE = [f"{joint}_{axis}" for joint in JOINTS for axis in "xyz"]


@pytest.fixture(scope="module")
def moves(routine):
    """The routine's wave and its kick, of one length."""
    cues = {cue.action: cue for cue in kinescribe.describe(routine.positions, fps=30, layout="kinescribe").cues}
    starts = (max(round(cues[action].start * 30) - 25, 0) for action in ("wave", "kick"))
    frames = np.arange(100)
    return [
        routine.positions[np.minimum(start + frames, len(routine.positions) - 1)] * ADULT_LEG_METRES for start in starts
    ]


@pytest.fixture
def saved(tmp_path):
    def save(header, rows):
        (tmp_path / "take.csv").write_text(table(header, rows))
        return tmp_path / "take.csv"

    return save


def rows_of(positions, *labels, long=True, first=0):
    """Each has the labels, a frame, and then a joint and its place, or else every joint's."""
    if not long:
        return [[*labels, frame, *pose.ravel()] for frame, pose in enumerate(positions, first)]
    return [
        [*labels, frame, joint, *place]
        for frame, pose in enumerate(positions, first)
        for joint, place in zip(JOINTS, pose, strict=True)
    ]


def heading(*labels, long=True):
    return [*labels, "frame", *(["joint", "x", "y", "z"] if long else WIDE)]


def held(path, fps=30):
    """Each take's clip, performer and positions."""
    takes = read_takes(path, Given(fps))
    return [(one.clip, one.performer, one.locate(range(13), np.arange(len(one.times)))) for one in takes]


def assert_holds(path, *expected, fps=30):
    found = held(path, fps)
    assert [one[:2] for one in found] == [one[:2] for one in expected]
    for (*_, positions), (*_, wanted) in zip(found, expected, strict=True):
        np.testing.assert_allclose(positions, wanted, atol=1e-5)


def doings(description):
    return {(cue.mentions[0].person, cue.action) for cue in description.cues if cue.action in ("wave", "kick")}


@pytest.mark.parametrize("long", [True, False])
@pytest.mark.parametrize(
    ("column", "in_turn", "are_people"),
    [
        ("Participant ID", False, True),
        ("id", False, True),
        ("trial", False, False),
        ("camera", True, False),
        ("colour", True, True),
        ("Versuch", False, False),
    ],
)
def test_participants_are_people_and_trials_are_clips(moves, saved, column, in_turn, are_people, long):
    rows = rows_of(moves[0], "a", long=long) + rows_of(moves[1], "b", long=long)
    path = saved(heading(column, long=long), sorted(rows, key=lambda row: row[1] * in_turn))
    names = [(None, name) if are_people else (name, None) for name in "ab"]
    assert_holds(path, (*names[0], moves[0]), (*names[1], moves[1]))


@pytest.mark.parametrize("columns", [("trial", "subject"), ("Versuch", "subject"), ("trial", "Tänzer")])
def test_each_trial_has_its_own_people(moves, saved, columns):
    rows = [
        row
        for trial in (0, 1)
        for person, name in enumerate(("Ann", "Bob"))
        for row in rows_of(moves[trial ^ person] + person, trial + 1, name)
    ]
    path = saved(heading(*columns), rows)
    first, second = kinescribe.describe_all(path, fps=30)
    assert (first.source.clip, doings(first)) == ("1", {("p1", "wave"), ("p2", "kick")})
    assert (second.source.clip, doings(second)) == ("2", {("p1", "kick"), ("p2", "wave")})
    assert kinescribe.describe(path, fps=30, clip="2").cues == second.cues


@pytest.mark.parametrize("column", ["label", "rep", "pose", "file"])
def test_a_column_that_labels_the_parts_of_one_take_splits_nothing(moves, saved, column):
    every = 1 if column == "file" else 30
    rows = [[row[0] // every, *row] for row in rows_of(moves[0], long=False)]
    assert_holds(saved(heading(column, long=False), rows), (None, None, moves[0]))


@pytest.mark.parametrize("long", [True, False])
@pytest.mark.parametrize(("frames", "in_turn"), [(100, True), (100, False), (10, True), (10, False)])
def test_rows_that_nothing_tells_apart_are_refused(moves, saved, long, frames, in_turn):
    rows = rows_of(moves[0], long=long) + rows_of(moves[1][:frames] + 1, long=long)
    path = saved(heading(long=long), sorted(rows, key=lambda row: row[0] * in_turn))
    with pytest.raises(InputError, match="several different rows for one frame; add a column called person or trial"):
        held(path)


def test_people_who_take_turns_need_no_frame_numbers(moves, saved):
    rows = [
        [side, *(moves[number][frame] + number).ravel()] for frame in range(100) for number, side in enumerate("ab")
    ]
    assert_holds(saved(["colour", *WIDE], rows), (None, "a", moves[0]), (None, "b", moves[1] + 1))
    with pytest.raises(InputError, match="back and forth between different bodies"):
        held(saved(WIDE, [row[1:] for row in rows]))


def test_a_stray_row_is_noted(moves, saved):
    path = saved(heading(), [*rows_of(moves[0]), [50, "head", 9, 9, 9]])
    assert_holds(path, (None, None, moves[0]))
    assert "ignored 1 row that repeats a frame with other values" in kinescribe.describe(path, fps=30).source.notes


def test_case_and_spacing_make_no_other_joint_or_person(moves, saved):
    rows = rows_of(moves[0], "Ann Lee", "1")
    rows[0][3], rows[17][3], rows[30][3] = "Left_Shoulder", " left wrist ", "LeftWrist"
    rows[0][0], rows[50][0], rows[60][1] = "ann  lee", "ANN LEE ", "1.0"
    assert_holds(saved(heading("person", "trial"), rows), (None, None, moves[0]))


@pytest.mark.parametrize("column", ["body", "Gelenk"])
def test_the_joints_column_is_told_by_its_cells(moves, saved, column):
    rows = [[JOINTS.index(row[1]), *row] for row in rows_of(moves[0])]
    assert_holds(saved(["id", "frame", column, "x", "y", "z"], rows), (None, None, moves[0]))


def test_merged_cells_reach_down(moves, saved):
    rows = rows_of(moves[0], "Ann") + rows_of(moves[1], "Bob")
    rows = [[row[0] * (at % 1300 == 0), "" if at % 13 else row[1], *row[2:]] for at, row in enumerate(rows)]
    assert_holds(saved(heading("person"), rows), (None, "Ann", moves[0]), (None, "Bob", moves[1]))


@pytest.mark.parametrize("stamp", [lambda frame, at: frame / 30 + at % 13 / 1e4, lambda frame, at: frame // 30])
def test_joints_that_share_no_time_still_share_a_frame(moves, saved, stamp):
    rows = [[stamp(row[0], at), *row[1:]] for at, row in enumerate(rows_of(moves[0]))]
    path = saved(["time (s)", "joint", "x", "y", "z"], rows)
    assert_holds(path, (None, None, moves[0]), fps=None)
    assert read_takes(path)[0].fps == 30


def handing_over(moves, saved, ids, stamps):
    """One person at a time, and the first comes back at the end."""
    turns = [rows_of(moves[turn % 2], turn % ids, long=False, first=100 * turn + 7) for turn in range(ids + 1)]
    rows = [
        [who, *(frame if one == "frame" else f"{frame / 30:.3f}" for one in stamps), *rest]
        for turn in turns
        for who, frame, *rest in turn
    ]
    return saved(["track_id", *stamps, *WIDE], rows)


@pytest.mark.parametrize(("stamps", "fps"), [(["frame", "time"], None), (["frame"], 30), (["time"], None)])
def test_people_who_come_and_go_keep_their_times(moves, saved, stamps, fps):
    path = handing_over(moves, saved, 6, stamps)
    (clip,) = describe_file(path, Request.of(fps=fps))
    alone = [kinescribe.describe(move, fps=30, layout="kinescribe") for move in moves]
    starts = [next(cue.start for cue in one.cues if cue.action in ("wave", "kick")) for one in alone]
    cues = [cue for cue in clip.description.cues if cue.action in ("wave", "kick")]
    assert [cue.mentions[0].person for cue in cues] == [f"p{turn % 6 + 1}" for turn in range(7)]
    assert [cue.start for cue in cues] == pytest.approx(
        [turn * 10 / 3 + starts[turn % 2] for turn in range(7)], abs=0.11
    )
    assert (clip.description.source.fps, clip.description.source.duration) == (30, pytest.approx(70 / 3, abs=0.01))
    assert clip.frames_between(4, 5) == ((127, 156) if "frame" in stamps else (120, 149))
    last = played_bodies(clip).figures[-1]
    assert (last.stretches[0][1], last.gaps[0][1]) == (pytest.approx(500, abs=2), pytest.approx(50 / 3, abs=0.1))


def test_a_replay_keeps_a_late_performers_times(moves, saved):
    path = handing_over(moves, saved, 2, ["time"])
    lines = run("live", path, "--fast").stdout.splitlines()
    (kick,) = [line for line in lines if "kicks" in line]
    assert "second person" in kick
    assert 10 / 3 < float(kick.split()[0]) < 20 / 3


def test_memory_grows_with_rows_and_not_with_frames_times_ids(moves, saved):
    rows = [row for who in range(12) for row in rows_of(moves[0][:30], who, long=False, first=50_000 * who)]
    path, request = saved(heading("track_id", long=False), rows), Request.of(fps=30)
    tracemalloc.start()
    (clip,) = describe_file(path, request)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert clip.description.cues[-1].end == pytest.approx(550_030 / 30, abs=0.1)
    assert peak < 10e6  # one body for the whole length would take 86 MB


def test_an_id_of_one_frame_is_left_out(moves, saved):
    rows = rows_of(moves[0], 1, long=False) + rows_of(moves[1][:1], 2, long=False, first=40)
    description = kinescribe.describe(saved(heading("track_id", long=False), rows), fps=30)
    assert doings(description) == {("p1", "wave")}
    assert any(note.startswith("left out 2, which holds only one frame") for note in description.source.notes)


def test_participants_of_different_days_and_rates_each_start_at_zero(moves, saved):
    rows = [
        [who, f"{86400 * who + frame / fps:.3f}", *rest]
        for who, fps in ((1, 30), (2, 60))
        for frame, *rest in rows_of(moves[0], long=False)
    ]
    takes = read_takes(saved(["participant", "time", *WIDE], rows))
    assert [(take.times[0], take.fps) for take in takes] == [(0, 30), (0, 60)]


def timed(saved, moves, cells, name="timestamp"):
    (take,) = read_takes(
        saved([name, *WIDE], [[cell, *pose.ravel()] for cell, pose in zip(cells, moves[0], strict=True)])
    )
    return take


CLOCKS = {
    "ISO": datetime.isoformat,
    "ISO with a zone": lambda moment: moment.isoformat(" ", "milliseconds") + "+02:00",
    "hh:mm:ss.fff": lambda moment: moment.time().isoformat("milliseconds"),
    "hh:mm:ss:fff": lambda moment: f"{moment:%H:%M:%S:%f}"[:-3],
    "hh:mm:ss": lambda moment: f"{moment:%H:%M:%S}",
    "timecode": lambda moment: f"{moment:%H:%M:%S}:{moment.microsecond // 33333:02}",
    "mm:ss.fff": lambda moment: f"{moment:%M:%S.%f}"[:-3],
    "American": lambda moment: f"{moment:%m/%d/%Y %I:%M:%S.%f %p}",
    "microseconds": lambda moment: str(round(moment.timestamp() * 1e6)),
}


@pytest.mark.parametrize("written", CLOCKS.values(), ids=CLOCKS)
@pytest.mark.parametrize("lacking", [None, 0, 70])
def test_times_as_text_may_cross_midnight_and_lack_a_cell(moves, saved, written, lacking):
    start = datetime(2025, 12, 31, 23, 59, 58, 500_100)
    cells = ["" if row == lacking else written(start + timedelta(seconds=row / 30)) for row in range(100)]
    take = timed(saved, moves, cells)
    assert take.fps == 30
    np.testing.assert_allclose(take.times, np.arange(100) / 30, atol=1e-3)


@pytest.mark.parametrize("written", ["{:.3f}".format, lambda second: f"0:{second // 60:02.0f}:{int(second % 60):02}"])
def test_a_pause_is_kept(moves, saved, written):
    seconds = np.arange(100) / 20 + 0.501 + 300 * (np.arange(100) >= 62)
    take = timed(saved, moves, list(map(written, seconds)))
    assert take.fps == 20
    np.testing.assert_allclose(take.times, seconds - seconds[0], atol=2e-3)


@pytest.mark.parametrize("written", ["{:.3f}", "10:00:{:06.3f}"])
def test_a_table_with_no_header_has_its_times_too(moves, saved, written):
    rows = [[written.format(frame / 25) * (frame != 9), *rest] for frame, *rest in rows_of(moves[0], long=False)]
    assert_holds(saved(None, rows), (None, None, moves[0]), fps=None)
    assert read_takes(saved(None, rows))[0].fps == 25


def test_points_that_may_mark_thousands_are_refused(moves, saved):
    rows = [
        [frame, *(f"{round(1000 * one):,}".replace(",", ".") for one in rest)]
        for frame, *rest in rows_of(moves[0], long=False)
    ]
    with pytest.raises(InputError, match="its point may mark thousands"):
        held(saved(heading(long=False), rows))


def test_a_time_that_is_none_is_named(moves, saved):
    with pytest.raises(InputError, match="'noon' among its times; correct that cell"):
        timed(saved, moves, ["noon" if row == 9 else f"10:00:{row / 30:06.3f}" for row in range(100)])
    with pytest.raises(NoRateError):
        timed(saved, moves, ["2025-01-01"] * 100, "date")


@pytest.mark.parametrize(
    "header",
    [
        "x,y,z,visibility",
        "frame,label,x,y,z,visibility",
        "time,x,y,z,visibility,presence",
        "frame,id,x,y,z",
        "X,Y,Z,class",
    ],
)
def test_a_header_may_name_one_landmarks_columns(routine, saved, header):
    names = header.split(",")
    rows = []
    for frame, pose in enumerate(in_layout(routine, "mediapipe")):
        lead = [
            {"frame": frame, "time": frame / 30, "label": "demo"}[name]
            for name in names
            if name in ("frame", "time", "label")
        ]
        more = [0.9] * len({"visibility", "presence"} & set(names))
        groups = [cell for number, place in enumerate(pose) for cell in [*[number] * ("id" in names), *place, *more]]
        rows.append(lead + groups + ["demo"] * ("class" in names))
    description = kinescribe.describe(saved(names, rows), fps=None if "time" in names else 30)
    assert (account(description), description.source.fps) == (ROUTINE, 30)
    assert "mediapipe layout" in description.source.notes


def test_repeated_columns_may_start_after_many_empty_frames(routine, saved):
    rows = [[frame] for frame in range(150)] + rows_of(in_layout(routine, "mediapipe"), long=False, first=150)
    assert account(kinescribe.describe(saved(["frame", *"xyz"], rows), fps=30)) == ROUTINE


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,x,y,z", lambda at: [at, 1, at, 3]),
        ("name,x,y", lambda at: [f"town {at}", at, 2]),
        ("frame,marker,x,y,z", lambda at: [at // 2, "ab"[at % 2], 1, at, 3]),
        ("time,x,y,z", lambda at: [at / 30, 1, at, 3]),
        (
            ",".join(f"{what}{n}_{axis}" for what in ("force", "gyro") for n in range(4) for axis in "xyz"),
            lambda at: [at] * 24,
        ),
    ],
)
def test_other_tables_of_places_hold_no_motion(saved, header, row):
    with pytest.raises(NotMotionError):
        held(saved(header.split(","), map(row, range(200))))


def test_deeplabcuts_numbered_sides_take_a_mapping(routine, saved):
    names = {joint: f"{joint.split('_')[-1]}{1 + joint.startswith('left')}" for joint in JOINTS}
    pixels = np.dstack([600 + routine.positions[:100, :, :2] * [200, -200], np.full((100, 13), 0.9)])
    above = [["bodyparts", *np.repeat(list(names.values()), 3)], ["coords", *["x", "y", "likelihood"] * 13]]
    path = saved(["scorer", *["DLC_resnet50"] * 39], above + rows_of(pixels, long=False))
    with pytest.raises(SkeletonError, match="--skeleton"):
        kinescribe.describe(path, fps=30)
    assert account(kinescribe.describe(path, fps=30, skeleton=names)) == ROUTINE[:1]
