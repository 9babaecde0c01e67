"""Measured descriptions: what geometry says of a movement with no name."""

from dataclasses import replace

import numpy as np
import pytest
from takes import style

from kinescribe.english.inflection import participle, third_person
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.features import mirrored
from kinescribe.motion.kinematics.geometry import middle, turned
from kinescribe.motion.kinematics.joints import FACE, FPS, HIPS
from kinescribe.motion.text.measured import FORMS, means, movement
from kinescribe.performer import gestures, pose
from kinescribe.performer.keyed.falls import KNEELING, LEVEL, ON_ALL_FOURS
from kinescribe.performer.keyed.keys import Pose, performed

STANDING = Pose()
ONE_KNEE = KNEELING.but(left_foot=(0.05, 0, 0.9))
OVERHEAD = (0.25, 0.62, 0.05)


def through(*poses, seconds=0.8):
    keys = [(0, poses[0]), *(key for one in poses[1:] for key in ((seconds, one), (0.4, one)))]
    return pose(performed(style(0), keys)).with_face


def clauses(positions, **lacks):
    return movement(positions, Body(positions, 0.85, [], [], **lacks))


def said(positions, **lacks):
    return " ".join(words for words, _, _ in clauses(positions, **lacks)).replace(" ,", ",")


def test_each_clause_is_timed_to_its_own_event():
    positions = through(STANDING, ONE_KNEE, ONE_KNEE.but(hands=OVERHEAD))
    assert said(positions) == "drops to one knee, then raises both arms overhead"
    times = np.array([times for _, *times in clauses(positions)]) * len(positions) / FPS
    assert 0 <= times[0, 0] < times[0, 1] < 1.1 and times[1] == pytest.approx([1.3, 1.9], abs=0.15)


@pytest.mark.parametrize(
    ("poses", "words"),
    [
        ([STANDING, STANDING.but(right=(0.2, 0, 0.7))], "reaches the right arm forward"),
        ([STANDING, STANDING.but(hands=(0.85, 0, 0))], "stretches both arms out to the sides"),
        ([STANDING, STANDING.but(left=(0.06, 0.12, 0.18))], "brings the left hand up to the head"),
        ([STANDING, STANDING.but(tilt=0.6, left=(0.12, -0.65, 0), right=(0.2, -0.7, 0))], "leans to the right"),
        ([STANDING, STANDING.but(look=(1.0, 0))], "turns the head to the left"),
        ([STANDING, STANDING.but(right_foot=(0, 0.6, 0.1))], "lifts the right knee"),
        ([STANDING, STANDING.but(turn=np.pi)], "turns around to the left"),
        ([STANDING, STANDING.but(travel=(0, -1))], "moves backward"),
        ([STANDING, ON_ALL_FOURS], "goes down on all fours"),
        ([STANDING, Pose(pitch=-LEVEL)], "goes down onto the back"),
    ],
)
def test_a_change_is_said_whichever_way_the_body_faces_and_in_a_mirror(poses, words):
    positions = through(*poses)
    assert said(positions).startswith(words)
    assert said(turned(positions, np.full(len(positions), 2.0))) == said(positions)
    swapped = {"left": "right", "right": "left"}
    assert said(mirrored(positions)).startswith(" ".join(swapped.get(word, word) for word in words.split()))


def test_a_quick_arm_swings_and_a_slow_one_is_lowered():
    raised = STANDING.but(right=OVERHEAD)
    assert said(through(raised, STANDING, seconds=0.2)).startswith("swings the right arm down from overhead")
    assert said(through(raised, STANDING, seconds=1.5)).startswith("lowers the right arm")


def test_a_leg_that_kicks_out_doesnt_move_the_body():
    assert "moves" not in said(through(STANDING, STANDING.but(right_foot=(0, 0.9, 1.6)), STANDING))


def test_feet_that_come_up_to_the_body_are_no_drop_to_the_knees():
    positions = through(STANDING, KNEELING)
    assert "drops" not in said(positions - middle(positions, HIPS)[:, None] + [0, 1, 0])


def test_hands_that_nearly_mirror_each_other_are_both():
    positions = through(STANDING, STANDING.but(left=(0.2, -0.1, 0.47), right=(0.2, -0.1, 0.53)))
    assert "both" in said(positions) and "left" not in said(positions)


def test_a_held_pose_is_said():
    poised = ONE_KNEE.but(right=(0.2, 0, 0.7))
    still = through(poised, poised)[[0] * FPS]
    assert said(still) == "stays on one knee with the right arm out in front"


def test_a_cartoon_measures_as_an_adult_does():
    positions = through(STANDING, STANDING.but(right=(0.2, 0, 0.7)))
    pelvis, cartoon = middle(positions, HIPS)[:, None], positions.copy()
    upper = [*range(HIPS.start), FACE - 1, FACE]
    cartoon[:, upper] = pelvis + 2.2 * (positions[:, upper] - pelvis)
    assert said(cartoon) == said(positions)


def test_nothing_is_said_that_the_capture_cannot_show():
    positions = through(STANDING, STANDING.but(right=(0.2, 0, 0.7), left_foot=(0, 0.6, 0.1)))
    assert {"arm", "knee"} <= set(said(positions).split())
    assert "knee" not in said(positions, seen="upper") and "arm" not in said(positions, seen="lower")
    assert "forward" not in said(positions, depth_is_known=False)
    assert not {"left", "right"} & set(said(positions, sides_are_known=False).split())
    assert "head" not in said(through(STANDING, STANDING.but(look=(1.0, 0)))[:, :FACE])


def test_a_hand_that_goes_to_and_fro_is_one_clause():
    positions = pose(gestures.hammer(style(1), "left", 6)).positions
    assert sum("left" in words for words, _, _ in clauses(positions)) <= 2 and "up and down" in said(positions)


def test_the_means_of_a_vague_verb_are_participles():
    positions = through(STANDING, STANDING.but(hands=OVERHEAD))
    body = Body(positions, 0.85, [], [])
    assert means(positions, body)[0][0] == "by raising both arms overhead"
    assert means(positions, replace(body, seen="lower")) == []


def test_the_written_verb_forms_are_the_dictionarys():
    assert all(forms == [verb, third_person(verb), participle(verb)] for verb, forms in FORMS.items())
