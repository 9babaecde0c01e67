"""Each repetition and step: its times, its side and its angle, in a capture and in a picture."""

from itertools import pairwise

import numpy as np
import pytest
from msgspec import UNSET
from takes import REST_SECONDS, actions, describe_positions, perform, style

import kinescribe
from benchmarks.video.figures import projected
from kinescribe.motion.kinematics.geometry import sampled
from kinescribe.motion.measures.steps import find_steps, gait_facts
from kinescribe.performer import gaits, gestures, moves, pose
from kinescribe.performer.keyed.keys import Pose, performed


def knee_angles(positions, side=0):
    thigh, shin = (positions[:, top + 2 + side] - positions[:, top + side] for top in (6, 8))
    cosines = (thigh * shin).sum(axis=1) / np.linalg.norm(thigh, axis=1) / np.linalg.norm(shin, axis=1)
    return np.degrees(np.arccos(cosines.clip(-1, 1)))


def in_picture(positions, degrees):
    return kinescribe.describe(projected(positions, degrees)[:, :13, :2], fps=30, layout="kinescribe")


@pytest.fixture(scope="module")
def squats():
    """Three, each deeper than the last, with their bottoms at 2, 4.4 and 6.8 s."""
    low = [Pose(drop=drop, lean=0.6, shift=(0, -0.2)).but(hands=(0.2, 0, 0.6)) for drop in (0.35, 0.45, 0.55)]
    keys = [key for one in low for key in ((1, one), (1, Pose()), (0.4, Pose()))]
    return pose(performed(style(1), [(0, Pose()), (1, Pose()), *keys, (0.6, Pose())])).positions


def test_each_squat_has_its_own_times_and_depth(squats):
    (cue,) = actions(describe_positions(squats))
    assert (cue.action, cue.facts["count"], len(cue.repetitions)) == ("squat", 3, 3)
    knees = (knee_angles(squats) + knee_angles(squats, 1)) / 2
    for one, bottom in zip(cue.repetitions, (2, 4.4, 6.8), strict=True):
        assert (one.start, one.end) == pytest.approx((bottom - 0.85, bottom + 0.85), abs=0.2)
        assert one.joint == "knee" and one.side is UNSET
        assert one.angle[1] == pytest.approx(knees[round(one.start * 30) : round(one.end * 30)].max(), abs=2)
        assert one.angle[0] < 40


def test_one_camera_gives_the_knees_angle_from_the_side_and_not_from_the_front(squats):
    (aside,), (ahead,) = (actions(in_picture(squats, degrees)) for degrees in (90, 0))
    assert aside.facts["count"] == ahead.facts["count"] == 3
    deepest = [knee_angles(squats, 1)[round(bottom * 30)] for bottom in (2, 4.4, 6.8)]
    assert [one.angle[1] for one in aside.repetitions] == pytest.approx(deepest, abs=5)
    assert [one.angle for one in ahead.repetitions] == [UNSET] * 3


@pytest.mark.parametrize(
    ("move", "count", "side"),
    [
        (lambda: gestures.wave(style(1), "left", 4), 4, "left"),
        (lambda: moves.kick(style(3), "right", 2), 2, "right"),
        (lambda: moves.jump(style(2), 3), 3, UNSET),
        (lambda: gestures.clap(style(2), 5), 5, UNSET),
        (lambda: moves.jumping_jacks(style(2), 4), 4, UNSET),
    ],
)
def test_there_are_as_many_repetitions_as_the_sentence_says_in_order_and_within_it(move, count, side):
    (cue,) = actions(describe_positions(perform(move()).positions))
    assert cue.facts["count"] == count and [one.side for one in cue.repetitions] == [side] * count
    edges = [cue.start, *(edge for one in cue.repetitions for edge in (one.start, one.end)), cue.end]
    assert edges == sorted(edges) and all(one.start < one.end for one in cue.repetitions)


def walking(period, lag=0.5, way=1, seconds=6):
    """Legs that swing as pendulums, the right `lag` of a stride after the left. Each is foremost at phase 0."""
    positions = perform().positions[:1].repeat(seconds * 30, axis=0)
    phases = np.arange(len(positions)) / 30 / period
    phases = np.interp(phases % 1, [0, lag, 1], [0, 0.5, 1])
    for side, sign in enumerate((1, -1)):
        swing = 0.35 * sign * np.cos(2 * np.pi * phases)
        positions[:, 10 + side, 2] += way * swing
        positions[:, 8 + side, 2] += way * swing / 2
        positions[:, 10 + side, 1] += 0.1 * np.maximum(-sign * np.sin(2 * np.pi * phases), 0)
    return positions


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(("period", "lag"), [(1.0, 0.5), (1.3, 0.5), (0.7, 0.5), (1.2, 0.42)])
def test_cadence_and_symmetry_follow_the_steps(period, lag, way):
    steps = find_steps(walking(period, lag, way))
    facts = gait_facts(steps)
    assert facts["cadence"] == pytest.approx(120 / period, abs=1)
    assert facts["symmetry"] == pytest.approx(lag / (1 - lag), abs=0.06)
    left = [step.end / 30 / period for step in steps if step.leg == 0]
    assert left == pytest.approx(np.round(left), abs=0.04)


def test_a_walk_has_steps_on_alternate_sides_and_one_camera_gives_no_symmetry():
    positions = perform(gaits.walk(style(2), 5, speed=1.3)).positions
    (captured,), (filmed,) = actions(describe_positions(positions)), actions(in_picture(positions, 80))
    assert len(captured.repetitions) >= 6 and captured.repetitions[0].start > REST_SECONDS - 0.1
    assert all({one.side, other.side} == {"left", "right"} for one, other in pairwise(captured.repetitions))
    assert captured.facts["symmetry"] > 0.95 and "symmetry" not in filmed.facts
    assert filmed.facts["cadence"] == pytest.approx(captured.facts["cadence"], abs=4)
    faster = sampled(positions, np.arange(0, len(positions) - 1, 1.2))
    assert actions(describe_positions(faster))[0].facts["cadence"] == pytest.approx(
        1.2 * captured.facts["cadence"], abs=4
    )


def test_a_camera_at_the_side_names_no_hand():
    positions = perform(gestures.punch(style(1), "left", 2)).positions
    cues = actions(in_picture(positions, 90))
    assert [cue.action for cue in cues] == ["punch"] and "side" not in cues[0].facts and "left" not in cues[0].text
