"""Loops, root motion, footfalls, the direction of a gait in place, and moments of impact."""

import numpy as np
import pytest
from takes import perform, style

import kinescribe
from kinescribe.motion.kinematics.geometry import middle
from kinescribe.motion.kinematics.joints import FPS, HIPS
from kinescribe.motion.kinematics.loops import loops, played_round
from kinescribe.motion.measures.footfalls import contacts
from kinescribe.motion.measures.moments import moment_in
from kinescribe.motion.measures.travel import travel_direction
from kinescribe.performer import Controls, gaits, moves, pose, to_bvh
from kinescribe.performer.keyed import falls, stances
from kinescribe.performer.keyed.keys import Pose, performed

WAYS = ("forward", "backward", "left", "right")


def in_place(controls):
    controls.velocity[:] = 0
    return controls


def stride(gait=gaits.run, way="forward", seed=0):
    """One round of a gait, with its first frame repeated last, as games export it."""
    controls = gait(style(seed), 4, way)
    lifts = controls.feet[FPS:, 0, 1]
    first, last = FPS + np.flatnonzero((lifts[1:-1] > lifts[:-2]) & (lifts[1:-1] >= lifts[2:]))[:2]
    return Controls(*(value[[*range(first, last), first]] for value in vars(controls).values()))


def described(controls, tmp_path, **options):
    (tmp_path / "clip.bvh").write_text(to_bvh(pose(controls)))
    return kinescribe.describe(tmp_path / "clip.bvh", **options)


@pytest.mark.parametrize("gait", [gaits.walk, gaits.run])
@pytest.mark.parametrize("way", [*WAYS, "in place"])
def test_a_gait_with_a_still_root_goes_against_its_planted_foot(gait, way):
    for seed in range(4):
        positions = pose(in_place(gait(style(seed), 4, way, speed=1.5))).positions
        assert travel_direction(positions, on_foot=True) == way
        assert travel_direction(positions) == "in place"


@pytest.mark.parametrize("way", WAYS)
def test_direction_is_as_the_character_faces_when_a_stance_turns_the_hips(way):
    walking = gaits.walk(style(1), 4, way, speed=1.3)
    aiming = performed(
        style(1), [(0, side_on := stances.pistol_raised(style(2)).but(hips=-1.1, twist=0)), (4, side_on)]
    )
    walking.spin, walking.arms, walking.head = aiming.spin, aiming.arms, aiming.head
    assert travel_direction(pose(walking).with_face) == way != travel_direction(pose(walking).positions)


def test_a_glance_aside_is_not_a_sidestep():
    walking = gaits.walk(style(1), 4, speed=1.3)
    walking.head[:, 0] = 1.2
    assert travel_direction(pose(walking).with_face) == "forward"


def test_a_loop_is_known_with_or_without_its_last_frame():
    positions = pose(stride()).positions
    assert loops(positions) and loops(positions[:-1]) and not loops(positions[:-5])
    assert not loops(perform(moves.squat(style(0))).positions[: 2 * FPS])


def test_a_loop_plays_on_from_where_it_ended():
    positions = pose(stride()).positions
    for exported in (positions, positions[:-1]):
        steps = np.diff(middle(played_round(exported, 2 * FPS), HIPS)[:, 2])
        assert steps.min() > 0.8 * steps.max() > 0


@pytest.mark.parametrize("gait", [gaits.walk, gaits.run])
@pytest.mark.parametrize("prepare", [in_place, lambda controls: controls])
def test_feet_are_down_when_the_performer_planted_them(gait, prepare):
    for seed in range(5):
        controls = prepare(gait(style(seed), 4))
        found = np.zeros((len(controls.roll), 2), bool)
        for foot, times in zip(found.T, contacts(pose(controls).positions), strict=True):
            for start, stop in times:
                foot[start:stop] = True
        assert np.mean(found == (controls.feet[..., 1] < 0.01), where=controls.times[:, None] % 3.6 > 0.4) > 0.85


def test_a_description_says_whether_a_clip_loops_and_travels(tmp_path):
    moving, still = (described(one, tmp_path).people[0].animation for one in (stride(), in_place(stride())))
    assert (moving.loops, moving.root_motion, still.loops, still.root_motion) == (True, True, True, False)
    assert len(still.contacts.left) == 1 and still.contacts.right
    assert not described(stride(), tmp_path, start=0.2).people[0].animation.loops
    assert not described(gaits.walk(style(0), 4), tmp_path, end=2).people[0].animation.loops


def test_contacts_are_in_the_files_own_frames(tmp_path):
    at_30 = described(stride(gaits.walk), tmp_path).people[0].animation.contacts
    at_24 = described(stride(gaits.walk), tmp_path, fps=24).people[0].animation.contacts
    assert np.array(at_24.left) == pytest.approx(np.array(at_30.left), abs=2)


def test_a_short_run_in_place_is_a_run_in_its_direction(tmp_path):
    (cue,) = described(in_place(stride(way="backward")), tmp_path).cues
    assert (cue.text, cue.facts) == ("A person runs backward.", {"direction": "backward"})
    assert described(in_place(stride(way="left")), tmp_path).cues[0].text == "A person strafes to the left."


READY = Pose().but(hands=(0.15, -0.1, 0.2))


@pytest.mark.parametrize(
    ("action", "keys", "name", "second"),
    [
        ("punch", [(0.5, READY), (0.15, out := READY.but(right=(0.1, 0, 0.8))), (0.3, out)], "impact_frame", 0.65),
        ("kick", [(0.5, READY), (0.3, READY.but(left_foot=(0, 1, 0.95)))], "impact_frame", 0.8),
        ("get hit", [(0.6, READY), (0.1, READY.but(lean=-0.5))], "impact_frame", 0.6),
        ("fall", [(0.4, READY), (0.5, flat := Pose(pitch=-falls.LEVEL)), (2, flat)], "impact_frame", 0.87),
        (
            "throw",
            [(0.6, READY.but(right=(0.3, 0.3, -0.3))), (0.2, READY.but(right=(0.2, 0.2, 0.6)))],
            "release_frame",
            0.7,
        ),
    ],
)
def test_the_moment_of_impact_or_release(action, keys, name, second):
    positions = pose(performed(style(0), [(0, READY), *keys, (1, READY)])).with_face
    assert moment_in(positions, action) == (name, pytest.approx(second * FPS, abs=2))
    assert moment_in(positions, "wave") is None


def test_a_kicks_impact_is_among_its_facts(tmp_path):
    controls = Controls.joined([Controls.still(1), moves.kick(style(3), "right"), Controls.still(1)])
    (kick,) = (cue for cue in described(controls, tmp_path).cues if cue.action == "kick")
    assert kick.facts["impact_frame"] == pytest.approx(controls.feet[:, 1, 1].argmax(), abs=2)
