"""The table of repetitions, and a pose as TRC."""

import csv

import numpy as np
import pytest
from takes import ROUTINE, account, actions, perform, read_take, run, style

import kinescribe
from benchmarks.video.figures import projected
from kinescribe import Description, Person, Source, Track
from kinescribe.export import formats_for
from kinescribe.performer import gestures, moves


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_table_has_a_row_for_each_repetition_and_step(bvh, tmp_path):
    description = kinescribe.describe(bvh)
    description.people[0].name = "=Ann"
    kinescribe.save(description, saved := tmp_path / "take.json")
    assert run("export", saved, "-o", tmp_path / "reps.csv", "--format", "repetitions").exit_code == 0
    rows, (wave, walk, _) = rows_of(tmp_path / "reps.csv"), actions(description)
    assert [row["action"] for row in rows] == ["wave"] * 3 + ["walk"] * len(walk.repetitions) + ["kick"]
    second, one = rows[1], wave.repetitions[1]
    assert (second["person"], second["number"], second["side"], second["joint"]) == ("'=Ann", "2", "left", "elbow")
    assert [float(second[name]) for name in ("start", "end", "range")] == [one.start, one.end, np.ptp(one.angle)]
    assert (second["cadence"], rows[3]["cadence"]) == ("", str(walk.facts["cadence"]))


def test_a_takes_pose_reads_back_as_the_same_movement_in_metres(bvh, tmp_path):
    run("describe", bvh, "-o", tmp_path / "take.json")
    assert run("export", tmp_path / "take.json", "-o", tmp_path / "pose.trc").exit_code == 0
    before, after = kinescribe.describe(bvh), kinescribe.describe(tmp_path / "pose.trc")
    assert account(after) == ROUTINE and "metres" in after.source.notes
    assert actions(after)[1].facts["speed"] == pytest.approx(actions(before)[1].facts["speed"], abs=0.03)


def test_a_stretch_keeps_its_own_times(bvh, tmp_path):
    run("describe", bvh, "--from", 2, "--to", 3, "-o", tmp_path / "pose.trc")
    rows = [line.split("\t") for line in (tmp_path / "pose.trc").read_text().splitlines()[6:]]
    assert (len(rows), rows[0][:2]) == (30, ["61", "2.00000"])


def test_a_take_that_needed_options_is_not_read_again_without_them(bvh, tmp_path):
    run("describe", bvh, "--up", "z", "-o", tmp_path / "take.json")
    result = run("export", tmp_path / "take.json", "-o", tmp_path / "pose.trc")
    assert result.exit_code == 1 and "--up" in result.stderr and not (tmp_path / "pose.trc").exists()
    assert run("describe", bvh, "--up", "z", "-o", tmp_path / "pose.trc").exit_code == 0


def posed(track, person, performance, start=0, joints=range(13)):
    points = projected(performance.positions[::2], 30)[..., :2] / [320, 240]
    poses = [
        (start + frame / 15, [tuple(place) if joint in joints else None for joint, place in enumerate(pose.tolist())])
        for frame, pose in enumerate(points)
    ]
    return Track(track, person, [(start, 0.4, 0.1, 0.1, 0.1)], poses)


@pytest.fixture
def filmed(tmp_path):
    """Ann squats from 2 s on. Only the upper half of the other shows."""
    tracks = [
        posed("t1", "p1", perform(moves.squat(style(1), 2)), 2),
        posed("t2", "p2", perform(gestures.wave(style(1), "left", 3)), joints=[*range(6), 12]),
    ]
    people = [Person("p1", "person 1", "Ann"), Person("p2", "person 2"), Person("p3", "person 3")]
    source = Source("gone.mp4", None, "0" * 64, "film", 12, 15, [], 320, 240)
    kinescribe.save(
        Description(source=source, model="film-1", cues=[], people=people, tracks=tracks), tmp_path / "a.json"
    )
    return tmp_path / "a.json"


def test_a_videos_pose_is_written_for_the_person_who_is_asked_for(filmed, tmp_path):
    result = run("export", filmed, "-o", tmp_path / "ann.trc", "--person", "ann")
    assert "estimated from one camera" in result.stderr
    (squat,) = actions(kinescribe.describe(tmp_path / "ann.trc"))
    assert (squat.action, squat.facts["count"]) == ("squat", 2) and squat.start == pytest.approx(3, abs=0.5)


def test_legs_that_were_not_seen_are_left_empty(filmed, tmp_path):
    kinescribe.save(kinescribe.load(filmed), tmp_path / "upper.trc", person="p2")
    take = read_take(tmp_path / "upper.trc")
    assert {"left_wrist", "right_wrist"} <= take.roles.keys()
    cells = (tmp_path / "upper.trc").read_text().splitlines()[30].split("\t")[2:]
    assert [bool(cell) for cell in cells] == [True] * 18 + [False] * 18


@pytest.mark.parametrize(
    ("options", "cause"),
    [((), "several people"), (("--person", "p3"), "no pose of p3"), (("--person", "Bo"), "p1 (Ann)")],
)
def test_whose_pose_it_is_is_never_guessed(filmed, tmp_path, options, cause):
    result = run("export", filmed, "-o", tmp_path / "pose.trc", *options)
    assert result.exit_code == 1 and cause in result.stderr and not (tmp_path / "pose.trc").exists()
    assert {"trc", "repetitions"}.isdisjoint(one.name for one in formats_for(kinescribe.load(filmed)))


def test_a_person_is_not_ignored_by_other_formats(filmed, tmp_path):
    result = run("export", filmed, "-o", tmp_path / "all.vtt", "--person", "p1")
    assert result.exit_code == 2 and "leave --person out" in result.stderr
